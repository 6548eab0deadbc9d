"""The local searches of `auto`, alone. Cheap bounds tell it when to stop, and it seeks no other."""

from collections.abc import Iterator
from typing import Any

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.solvers import auto
from cpsolve.colouring.tuned import hard, schedule
from cpsolve.colouring.tuned.colourers import colourers
from cpsolve.colouring.tuned.portfolio import Member, play
from cpsolve.core.budget import Budget, Stopped
from cpsolve.core.result import Answer

_COMPILE_FROM_REGIONS = 16
# It gives up after this effort, times the regions cubed, without a better colouring: about a
# second for 100 regions and two minutes for 500.
_PATIENCE = 1000
_WORKERS_PER_TEAM = 3


def solve(problem: MapColouring, budget: Budget) -> Answer:
    return auto.solve(problem, budget, improve)


def improve(
    problem: MapColouring,
    budget: Budget,
    best: Best,
    stats: dict[str, Any],
    allowance: float = 0,
) -> None:
    """It has no other work to turn to, so it goes by its own patience and not by `allowance`."""
    board = schedule.first_steps(problem, budget, best, stats, kempe=False)
    if board is None:
        return
    hard.hand_to_portfolio(board, compiled=problem.regions >= _COMPILE_FROM_REGIONS)
    teams = range(1 + budget.workers // _WORKERS_PER_TEAM)
    members = [member for team in teams for member in colourers(board, team)]
    shares = sum(member.share for member in members)

    def lose_patience() -> Iterator[int]:
        colours = None
        while colours != best.colours:
            colours = best.colours
            yield int(_PATIENCE * problem.regions**3 / shares)
        board.run.budget.stop("limit")

    play([*members, Member("patience", 1, lose_patience())], board.run)
    if not best.settled:
        budget.check()
        raise Stopped
