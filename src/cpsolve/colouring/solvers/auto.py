"""The tuned path. Its parts, and the schedule that runs them, are in `colouring.tuned`."""

from contextlib import suppress

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.tuned import pinned, schedule
from cpsolve.core.budget import Budget, Stopped
from cpsolve.core.result import Answer


def solve(problem: MapColouring, budget: Budget) -> Answer:
    best, stats = Best(problem, budget.observer), {"nodes": 0, "models": 0}
    with suppress(Stopped):
        improve(problem, budget, best, stats)
    return best.answer(stats)


def improve(problem: MapColouring, budget: Budget, best: Best, stats: dict[str, int]) -> None:
    if problem.allowed:
        pinned.improve(problem, budget, best, stats)
    else:
        schedule.improve(problem, budget, best, stats)
