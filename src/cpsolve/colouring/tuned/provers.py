"""The portfolio's members that raise the bound. They work on what is left at the bound's count."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import count
from random import Random

import numpy as np

from cpsolve.colouring.tuned.board import Board, Piece
from cpsolve.colouring.tuned.bounds.clique_tabu import CliqueTabu
from cpsolve.colouring.tuned.bounds.clique_tree import CliqueTree
from cpsolve.colouring.tuned.bounds.mycielski import Mycielski
from cpsolve.colouring.tuned.deciding import Decider
from cpsolve.colouring.tuned.graph import Graph, renumbered
from cpsolve.colouring.tuned.portfolio import FAVOUR, IDLE, Member
from cpsolve.engines.kernels import random_state

# These methods hold a cell for every two regions.
_MOST_FOR_CLIQUES = 6000
_MOST_FOR_TOWERS = 3000
_MOST_FOR_FRACTIONS = 2000
# In a sparser graph the colour classes are too large and too many to search.
_LEAST_DENSITY_FOR_FRACTIONS = 0.15
# Each storey doubles a tower, so they are not found on large cliques.
_HIGHEST_BASE = 16

_CLIQUE_WALKS, _CLIQUE_STEPS = 20, 3000
_TOWER_EFFORT = 1_000_000_000
_PIECES_AT_ONCE = 6


def provers(board: Board) -> list[Member]:
    def one_short() -> bool:
        return board.best.next_count == board.best.target

    return [
        Member("clique", 1, cliques(board)),
        Member("mycielski", 0.5, towers(board, _TOWER_EFFORT)),
        Member("fractional", 2.5, fractions(board), one_short),
        Member("model", 1.5, Decider(board).work(), one_short),
    ]


def cliques(board: Board) -> Iterator[int]:
    """Tabu search and then exhaustive search, among the regions that were peeled last."""
    run, size = board.run, min(board.peeled.core_size(board.best.bound), _MOST_FOR_CLIQUES)
    if not size:
        return
    joined = renumbered(run, board.peeled.graph, np.arange(size)).matrix()
    ones, tabu = np.ones(size, np.int64), CliqueTabu(run, joined, random_state(run.budget.seed, 1))
    for _ in range(_CLIQUE_WALKS):
        [clique] = tabu.cliques(ones, 1, _CLIQUE_STEPS)
        board.prove(int(clique.sum()), "clique", "clique", np.flatnonzero(clique))
        yield tabu.effort(1, _CLIQUE_STEPS)
    tree = CliqueTree(run, joined, ones, 0)
    for turn in count():
        tree.raise_floor(board.best.bound + 1)
        found, effort = tree.advance(run.slice)
        for clique in found:
            board.prove(int(clique.sum()), "clique", "clique", np.flatnonzero(clique))
        if tree.finished:
            return
        yield effort * (1 + turn // 10)  # a tree that is not soon done may never be


def towers(board: Board, allowed: int) -> Iterator[int]:
    """Spend up to `allowed` on each piece. If that raised the bound, begin again on what is left."""
    bound = None
    while bound != board.best.bound and board.best.bound <= _HIGHEST_BASE:
        bound = board.best.bound
        for piece in _at_the_bound(board):
            if piece.graph.size <= _MOST_FOR_TOWERS:
                yield from _tower(board, piece, min(allowed, 100_000 * piece.graph.size**2))


def _tower(board: Board, piece: Piece, allowed: int) -> Iterator[int]:
    search, charged = Mycielski(piece.graph, Random(board.run.budget.seed)), 0
    while piece.is_open and charged <= allowed:
        colours, clique, regions = search.attempt()
        if colours == clique:
            board.prove(colours, "clique", "clique", piece.regions[regions])
        else:
            board.prove(colours, "mycielski", "mycielski", piece.regions[regions], base=clique)
        yield search.effort - charged
        charged = search.effort


def fractions(board: Board) -> Iterator[int]:
    """The pieces take turns. Each better colouring is a better start, so then all begin afresh."""
    while pieces := _at_the_bound(board):
        colours, suited = board.best.colours, [p for p in pieces if _suits_fractions(p.graph)]
        works = deque(_fraction(board, piece) for piece in suited)
        # Paid ahead, so that little is begun while colourings still come fast.
        yield 250 * sum(len(piece.graph.neighbours) for piece in suited)
        while board.best.colours == colours and (works or all(p.is_open for p in pieces)):
            effort = next(works[0], None) if works else IDLE
            if effort is None:
                works.popleft()
            else:
                works.rotate()
                yield effort


def _fraction(board: Board, piece: Piece) -> Iterator[int]:
    with board.run.budget.loading():
        from cpsolve.colouring.tuned.bounds.branching import colouring_from
        from cpsolve.colouring.tuned.bounds.fractional import Fractional

    best, random = board.best, random_state(board.run.budget.seed, 2)
    fractional = Fractional(board.run, piece.graph, board.colouring_of(piece.regions), random)
    for effort in fractional.raise_bound(best.bound, partial(best.prove, by="fractional")):
        yield effort // FAVOUR if fractional.hoped > best.next_count else effort
    colours = best.target
    while (classes := (yield from fractional.usable_classes(colours))) is not None:
        colouring = yield from colouring_from(board.run, classes, fractional.weights, colours)
        if colouring is not None:
            piece.offer(colouring, "branching")
            return
        best.prove(colours := colours + 1, by="branching")


def _suits_fractions(graph: Graph) -> bool:
    dense = len(graph.neighbours) >= _LEAST_DENSITY_FOR_FRACTIONS * graph.size**2
    return dense and graph.size <= _MOST_FOR_FRACTIONS


def _at_the_bound(board: Board) -> list[Piece]:
    """The few smallest pieces, and the few largest."""
    turns = range(-_PIECES_AT_ONCE // 2, _PIECES_AT_ONCE // 2)
    pieces = (board.next_piece(board.best.target, turn) for turn in turns)
    return sorted(dict.fromkeys(filter(None, pieces)), key=lambda piece: len(piece.regions))
