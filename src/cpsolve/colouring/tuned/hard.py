"""For what the first steps leave open: a brief try, and then the whole portfolio."""

from collections import deque

from cpsolve.colouring.tuned.board import Board
from cpsolve.colouring.tuned.colourers import colourers
from cpsolve.colouring.tuned.deciding import FIRST_EFFORT, Decider
from cpsolve.colouring.tuned.kempe import is_like_a_map
from cpsolve.colouring.tuned.portfolio import play
from cpsolve.colouring.tuned.provers import provers, towers
from cpsolve.core.budget import Errand
from cpsolve.engines.runner import DirectRunner

_WORKERS_PER_TEAM = 5
_FIRST_TOWER_EFFORT = 50_000_000


def improve(board: Board, allowance: float) -> None:
    if not board.run.compiled or is_like_a_map(board.peeled.graph):
        _brief_try(board)
    if not board.best.settled:
        hand_to_portfolio(board, compiled=True)
        teams = range(1 + board.run.budget.workers // _WORKERS_PER_TEAM)
        searchers = [member for team in teams for member in colourers(board, team)]
        play([*provers(board), *searchers], board.run, allowance)


def hand_to_portfolio(board: Board, *, compiled: bool) -> None:
    """From here on, everything stops as soon as anyone settles the question."""
    errand = Errand(board.run.budget, until=lambda: board.best.settled)
    board.run = DirectRunner(errand, compiled=compiled)


def _brief_try(board: Board) -> None:
    """What is left of a map, or of a small graph, is seldom worth compiling the portfolio for."""
    deque(towers(board, _FIRST_TOWER_EFFORT), 0)
    decider = Decider(board)
    while piece := board.next_piece(board.best.target):
        decider.attempt(piece, FIRST_EFFORT)
        if piece.is_open:
            return
