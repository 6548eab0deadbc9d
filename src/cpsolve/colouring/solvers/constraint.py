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

    palette += problem.highest_pin
    colours = min(palette, problem.colours or palette)
    with suppress(Stopped):
        while not best.settled:
            model = partial(
                colouring, problem.regions, problem.pairs(), colours, clique, problem.allowed
            )
            found = next(engine.solutions(model, len(problem.borders)), None)
            if found is None:
                best.rule_out(colours, ample=colours == palette)
            else:
                best.offer([found[region] + 1 for region in range(problem.regions)])
                colours = best.next_count
    return best.answer(engine.stats)
