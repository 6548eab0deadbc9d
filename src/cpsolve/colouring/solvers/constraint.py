"""Run the python-constraint model in `cpsolve_models.colouring_constraint`."""

from contextlib import suppress
from functools import partial

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.core.budget import Budget, Stopped
from cpsolve.core.result import Answer
from cpsolve.core.threads import run_interruptibly
from cpsolve.engines.constraint import Engine
from cpsolve_models.colouring_constraint import colouring
from cpsolve_models.colouring_start import clique_and_palette


def solve(problem: MapColouring, budget: Budget) -> Answer:
    """Ask for one colour fewer each time, so that there is an answer to show if time runs out."""
    best, engine = Best(problem, budget), Engine(budget)
    with budget.phase("build"):
        clique, palette = run_interruptibly(
            lambda: clique_and_palette(problem.regions, problem.pairs()), budget
        )
    best.prove(len(clique), "clique", clique)
    if not problem.regions:
        best.offer([])  # python-constraint finds no solution to a model with no variables

    colours = min(palette, problem.colours or palette)
    with suppress(Stopped):
        while not best.settled:
            model = partial(colouring, problem.regions, problem.pairs(), colours, clique)
            found = next(engine.solutions(model, len(problem.borders)), None)
            if found is None:
                best.prove(colours + 1)
            else:
                best.offer([found[region] for region in range(problem.regions)])
                colours = len(set(found.values())) - 1
    return best.answer(engine.stats)
