"""The portfolio's members that look for colourings."""

from collections.abc import Callable, Generator, Iterator
from itertools import count
from typing import Protocol

import numpy as np

from cpsolve.colouring.tuned.board import Board, Piece
from cpsolve.colouring.tuned.graph import Graph
from cpsolve.colouring.tuned.local import iterated_greedy, tabu
from cpsolve.colouring.tuned.local.memetic import Memetic
from cpsolve.colouring.tuned.local.weighting import Weighting
from cpsolve.colouring.tuned.portfolio import IDLE, Member
from cpsolve.engines.kernels import Array, random_state
from cpsolve.engines.runner import Runner

_FIRST_PROBE_PER_BORDER_END = 3000
_PROBE_GROWTH = 1.2
_GREEDY_ROUNDS = 20
_GOLDEN = 0.618


class Search(Protocol):
    colouring: Array

    @property
    def solved(self) -> bool: ...
    def begin(self, colouring: Array) -> None: ...
    def advance(self, effort: int) -> int: ...


Method = Callable[[Runner, Graph, int, Array], Search]


def colourers(board: Board, team: int = 0) -> list[Member]:
    """Each team draws its own random numbers."""
    seed, streams = board.run.budget.seed, count(100 * (team + 1))

    def member(name: str, share: float, work: Iterator[int]) -> Member:
        # Whoever found the best colouring is the likeliest to find the next.
        return Member(name, share, work, favoured=lambda: board.best.colouring_by == name)

    def descending(name: str, share: float, method: Method) -> Member:
        return member(name, share, descend(board, name, method, random_state(seed, next(streams))))

    return [
        member("probing", 1.5, probe(board, random_state(seed, next(streams)))),
        descending("weighting", 2, Weighting),
        descending("tabucol", 0.7, tabu.TabuCol),
        descending("memetic", 2, Memetic),
        descending("partialcol", 0.4, tabu.PartialCol),
        member("iterated greedy", 0.2, regroup(board, np.random.default_rng([seed, team]))),
    ]


def descend(board: Board, name: str, method: Method, random: Array) -> Iterator[int]:
    """Aim one colour below the best colouring, starting from it."""
    while piece := board.next_piece(board.best.next_count):
        if method is not Weighting and not tabu.fits(piece.graph, piece.colours):
            while piece.is_open:
                yield IDLE
            continue
        search = method(board.run, piece.graph, piece.colours, random)
        search.begin(_largest_classes(board, piece))
        yield from _pursue(board, piece, search, name)


def probe(board: Board, random: Array) -> Iterator[int]:
    """Aim at the bound, and at counts between it and the best colouring.

    A graph with a hidden colouring is often easier there than just above it. A search that fails
    may still have found most of the hidden classes, so greedy rounds finish what it leaves.
    """
    best, generator = board.best, np.random.default_rng(int(random[0]))
    for turn in count():
        way_up = 0 if turn % 3 == 0 else 0.5 + 0.3 * ((turn - 0.5) * _GOLDEN % 1)
        piece = board.next_piece(best.target + int(way_up * (best.next_count - best.target)))
        if piece is None:
            return
        graph = piece.graph
        by_weights = turn % 6 == 0 or not tabu.fits(graph, piece.colours)
        search = (Weighting if by_weights else tabu.PartialCol)(
            board.run, graph, piece.colours, random
        )
        search.begin(np.full(graph.size, -1, np.int32))
        allowed = (
            _FIRST_PROBE_PER_BORDER_END * len(graph.neighbours) * _PROBE_GROWTH ** min(turn, 40)
        )
        yield from _pursue(board, piece, search, "probing", allowed if way_up else allowed / 4)
        if piece.is_open:
            yield from _greedy_rounds(board, piece, search.colouring, generator, "probing")


def regroup(board: Board, random: np.random.Generator) -> Iterator[int]:
    while piece := board.next_piece(board.best.next_count):
        colouring = board.colouring_of(piece.regions) - 1
        while piece.is_open:
            colouring = yield from _greedy_rounds(
                board, piece, colouring, random, "iterated greedy"
            )


def _pursue(
    board: Board, piece: Piece, search: Search, name: str, allowed: float = np.inf
) -> Iterator[int]:
    setting_up = 5 * len(piece.graph.neighbours)
    while piece.is_open and allowed > 0:
        effort = search.advance(board.run.slice)
        if search.solved:
            piece.offer(search.colouring + 1, name)
        allowed -= effort
        yield effort + setting_up
        setting_up = 0


def _greedy_rounds(
    board: Board, piece: Piece, colouring: Array, random: np.random.Generator, name: str
) -> Generator[int, None, Array]:
    for _ in range(_GREEDY_ROUNDS):
        colouring = iterated_greedy.regrouped(board.run, piece.graph, colouring, random)
        piece.offer(colouring + 1, name)
        yield iterated_greedy.effort_of_round(piece.graph)
    return colouring


def _largest_classes(board: Board, piece: Piece) -> Array:
    """The best colouring, with the classes that do not fit made blank."""
    colouring = board.colouring_of(piece.regions)
    rank = np.argsort(np.argsort(-np.bincount(colouring), kind="stable"))
    return np.where(rank < piece.colours, rank, -1).astype(np.int32).take(colouring)
