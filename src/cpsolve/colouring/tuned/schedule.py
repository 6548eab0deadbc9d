"""For a map without pins: cheap steps first, then a portfolio of methods for what is left."""

import math
from collections import deque
from typing import Any

import numpy as np

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.tuned.board import Board
from cpsolve.colouring.tuned.bounds.cliques import large_clique
from cpsolve.colouring.tuned.bounds.wheels import odd_wheel
from cpsolve.colouring.tuned.colourers import colourers
from cpsolve.colouring.tuned.components import spanning_forest
from cpsolve.colouring.tuned.deciding import FIRST_EFFORT, Decider
from cpsolve.colouring.tuned.graph import from_borders
from cpsolve.colouring.tuned.greedy import first_fit, three_colours_by_force
from cpsolve.colouring.tuned.kempe import is_like_a_map, kempe_colouring
from cpsolve.colouring.tuned.peel import peel
from cpsolve.colouring.tuned.portfolio import play
from cpsolve.colouring.tuned.provers import provers, towers
from cpsolve.core.budget import Budget, Errand
from cpsolve.engines.kernels import random_state
from cpsolve.engines.runner import DirectRunner, Runner

# Below this many regions and borders, plain Python is done before numba would have loaded.
COMPILE_FROM = 100_000
_DENSE_BORDER_COST = 15
_WORKERS_PER_TEAM = 5
_BRIEF_MODELS = 2
_FIRST_TOWER_EFFORT = 50_000_000


def improve(
    problem: MapColouring,
    budget: Budget,
    best: Best,
    stats: dict[str, Any],
    allowance: float = math.inf,
) -> None:
    """Work until `best` is settled or the portfolio has spent `allowance`; or raise `Stopped`."""
    board = first_steps(problem, budget, best, stats)
    if board is None:
        return
    if not board.run.compiled or is_like_a_map(board.peeled.graph):
        _brief_try(board)
    if not best.settled:
        hand_to_portfolio(board, compiled=True)
        teams = range(1 + budget.workers // _WORKERS_PER_TEAM)
        play(
            [*provers(board), *(m for team in teams for m in colourers(board, team))],
            board.run,
            allowance,
        )
    if not best.settled:
        budget.check()


def runner_for(problem: MapColouring, budget: Budget) -> Runner:
    borders = len(problem.borders)
    cost = _DENSE_BORDER_COST if borders > 10 * problem.regions else 1
    return Runner(budget, compiled=problem.regions + cost * borders >= COMPILE_FROM)


def first_steps(
    problem: MapColouring,
    budget: Budget,
    best: Best,
    stats: dict[str, Any],
    *,
    kempe: bool = True,
) -> Board | None:
    """The steps that settle nearly every map. Returns the board if this one is still open."""
    _start(problem, best)
    if best.settled:
        return None
    # With pins these steps come once for each count, and a map that needs models is no easy one.
    hard = stats["models"] >= _BRIEF_MODELS
    run = Runner(budget, compiled=True) if hard else runner_for(problem, budget)
    board = Board(run, peel(run, from_borders(run, problem.regions, problem.borders)), best, stats)
    graph = board.peeled.graph

    board.offer(first_fit(run, graph), "greedy")
    clique = large_clique(run, board.peeled)
    board.prove(len(clique), "clique", "clique", clique)
    if best.settled:
        return None

    forest = spanning_forest(run, graph)
    if not forest.odd_cycle:
        board.offer(forest.side, "two sides")
    board.prove(3, "odd-cycle", "odd-cycle", forest.odd_cycle)
    if not best.settled and best.target == 3:
        board.offer(three_colours_by_force(run, graph), "forcing")
    if not best.settled and best.bound == 3:
        board.prove(4, "odd-wheel", "odd-wheel", odd_wheel(run, graph))
    if not best.settled and kempe and is_like_a_map(graph):
        random = random_state(budget.seed)
        attempt = kempe_colouring(run, graph, best.target, random, forest.component)
        board.offer(attempt.colouring, "kempe")
    return None if best.settled else board


def hand_to_portfolio(board: Board, *, compiled: bool) -> None:
    """From here on, everything stops as soon as anyone settles the question."""
    errand = Errand(board.run.budget, until=lambda: board.best.settled)
    board.run = DirectRunner(errand, compiled=compiled)


def _start(problem: MapColouring, best: Best) -> None:
    """A colouring and a bound that cost nothing, so that there is an answer from the first."""
    if len(problem.borders):
        best.prove(2, "clique", problem.borders[0].tolist())
        best.offer(np.arange(problem.regions), "start")
    else:
        best.prove(min(problem.regions, 1), "clique", [0])
        best.offer(np.zeros(problem.regions), "start")


def _brief_try(board: Board) -> None:
    """What is left of a map, or of a small graph, is seldom worth compiling the portfolio for."""
    deque(towers(board, _FIRST_TOWER_EFFORT), 0)
    decider = Decider(board)
    while piece := board.next_piece(board.best.target):
        decider.attempt(piece, FIRST_EFFORT)
        if piece.is_open:
            return
