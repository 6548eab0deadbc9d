"""The tuned path. Its parts, and the schedule that runs them, are in `colouring.tuned`."""

from contextlib import suppress

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.tuned import pinned, schedule
from cpsolve.colouring.tuned.graph import from_borders
from cpsolve.colouring.tuned.greedy import first_fit
from cpsolve.core.budget import OVERTIME_SECONDS, Budget, Stopped
from cpsolve.core.result import Answer


def solve(problem: MapColouring, budget: Budget) -> Answer:
    best, stats = Best(problem, budget.observer), {"nodes": 0, "models": 0}
    with suppress(Stopped):
        improve(problem, budget, best, stats)
    if not best.settled and not problem.allowed and best.colours == problem.regions:
        # Stopped so early that each region still has a colour to itself. One pass does far better.
        with suppress(Stopped):
            run = schedule.runner_for(problem, Budget(OVERTIME_SECONDS))
            best.offer(first_fit(run, from_borders(run, problem.regions, problem.borders)))
    return best.answer(stats)


def improve(problem: MapColouring, budget: Budget, best: Best, stats: dict[str, int]) -> None:
    if problem.allowed:
        pinned.improve(problem, budget, best, stats)
    else:
        schedule.improve(problem, budget, best, stats)
