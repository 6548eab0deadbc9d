"""Korf's IDA*, compiled, with additive pattern databases."""

from contextlib import suppress

from cpsolve.core.budget import Budget, Stopped
from cpsolve.core.result import Answer
from cpsolve.engines.runner import Runner
from cpsolve.sliding.best import Best
from cpsolve.sliding.patterns import descent
from cpsolve.sliding.patterns.database import Database
from cpsolve.sliding.problem import SlidingPuzzle
from cpsolve.sliding.solvers import searches

# An iteration is shared among the workers once the last one took this many nodes.
_SHARE_FROM = 50_000


def solve(problem: SlidingPuzzle, budget: Budget) -> Answer:
    if problem.heuristic not in (None, "pdb") or budget.observer.tracing:
        return searches.idastar(problem, budget)
    best = Best(budget)
    with suppress(Stopped):
        deepening = Deepening(problem, budget, best)
        while not best.proved:
            deepening.step()
    return best.answer()


class Deepening:
    """Each step looks for a plan as short as the bound, and raises the bound if there is none."""

    def __init__(self, problem: SlidingPuzzle, budget: Budget, best: Best) -> None:
        self._problem, self._budget, self._best = problem, budget, best
        self._database = Database(problem, budget)
        self._run = Runner(budget, compiled=self._database.compiled)
        self.last_nodes = 0
        best.prove(self._database.estimate(problem.tiles))
        if not best.bound:
            best.offer([])

    def step(self) -> None:
        best, horizon = self._best, self._problem.horizon
        if horizon is not None and best.bound > horizon:
            raise self._budget.stop("horizon")
        shared = self._run.compiled and self.last_nodes >= _SHARE_FROM
        workers = self._budget.workers if shared else 1
        plan, self.last_nodes = descent.search(
            self._run, self._database, self._problem.tiles, best.bound, workers
        )
        best.nodes += self.last_nodes
        best.offer(plan)
        if self._run.stop[0]:
            raise Stopped
        if plan is None:
            best.prove(best.bound + 2)  # all plans for one board have the same parity
