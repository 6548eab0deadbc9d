"""The tuned path. Its parts, and the schedule that runs them, are in `colouring.tuned`."""

import math
from contextlib import suppress
from typing import Any

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.tuned import pinned, schedule
from cpsolve.colouring.tuned.graph import from_borders
from cpsolve.colouring.tuned.greedy import first_fit
from cpsolve.core.budget import Budget, Overtime, Stopped
from cpsolve.core.result import Answer

_CLOSING_SECONDS_PER_BORDER = 6e-8
_QUICK_PASS = 4_000_000
"""The most borders that one greedy pass gets through in overtime."""


def solve(
    problem: MapColouring, budget: Budget, unpinned: pinned.Schedule = schedule.improve
) -> Answer:
    best, stats = Best(problem, budget), {"nodes": 0, "models": 0}
    budget.hold_back(_CLOSING_SECONDS_PER_BORDER * len(problem.borders))
    with suppress(Stopped):
        improve(problem, budget, best, stats, unpinned)
    if not best.settled and best.colouring_by == "start" and len(problem.borders) <= _QUICK_PASS:
        # Stopped so early that each region still has a colour to itself. One pass does far better.
        with suppress(Stopped):
            run = schedule.runner_for(problem, Overtime(budget))
            graph = from_borders(run, problem.regions, problem.borders)
            best.offer(first_fit(run, graph), "greedy")
    return best.answer(stats, credited=True)


def improve(
    problem: MapColouring,
    budget: Budget,
    best: Best,
    stats: dict[str, Any],
    unpinned: pinned.Schedule = schedule.improve,
) -> None:
    if problem.allowed:
        pinned.improve(problem, budget, best, stats, unpinned)
    else:
        unpinned(problem, budget, best, stats, math.inf)
