"""Decide a piece outright: by Kempe chains if it is like a map, and else by a CP-SAT model."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cpsolve.colouring.tuned.board import Board, Piece
from cpsolve.colouring.tuned.graph import Graph, renumbered
from cpsolve.colouring.tuned.kempe import is_like_a_map, kempe_colouring
from cpsolve.colouring.tuned.portfolio import IDLE
from cpsolve.engines.kernels import Array, random_state

if TYPE_CHECKING:
    from cpsolve.colouring.tuned.model import Model

FIRST_EFFORT = 300_000_000
_GROWTH = 1.8
_MOST_EFFORT = 10**17
_KEMPE_RETRIES = 3
_SMALLEST_PATCH = 100
_LARGEST_PATCH = 2000
_PATCH_GROWTH = 4


class Decider:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._random = random_state(board.run.budget.seed, 3)

    def work(self) -> Iterator[int]:
        """CP-SAT cannot be paused, so each try starts afresh with more effort, paid for ahead."""
        effort, failures = FIRST_EFFORT, 0
        while True:
            yield effort
            piece = self._board.next_piece(self._board.best.target, failures)
            if piece is None:
                return
            self.attempt(piece, effort)
            if piece.is_open:
                effort, failures = min(int(effort * _GROWTH), _MOST_EFFORT), failures + 1
                yield IDLE  # the model may be too large for any try

    def attempt(self, piece: Piece, effort: int) -> None:
        run, graph = self._board.run, piece.graph
        for _ in range(_KEMPE_RETRIES if is_like_a_map(graph) else 0):
            colouring, stuck_at = kempe_colouring(run, graph, piece.colours, self._random)
            piece.offer(colouring, "kempe")
            # What defeats Kempe chains on a large map is nearly always small, and close by.
            for patch in _patches(graph, stuck_at) if piece.is_open else ():
                self._model.colour(piece, renumbered(run, graph, patch), effort)
            if not piece.is_open:
                return
        if (found := self._model.colour(piece, graph, effort)) is not None:
            piece.offer(found, "model")

    @cached_property
    def _model(self) -> "Model":
        # Most maps never get here, and CP-SAT takes longer to import than they take to solve.
        with self._board.run.budget.loading():
            from cpsolve.colouring.tuned.model import Model

        return Model(self._board)


def _patches(graph: Graph, centre: int) -> Iterator[Array]:
    """Growing sets of the regions nearest to `centre`, while they are small beside the whole."""
    reached, seen, size = [centre], {centre}, _SMALLEST_PATCH
    for region in reached:
        if size > min(graph.size // 10, _LARGEST_PATCH):
            return
        beside = graph.neighbours[graph.start[region] : graph.start[region + 1]].tolist()
        reached.extend(other for other in beside if other not in seen)
        seen.update(beside)
        if len(reached) >= size:
            yield np.array(reached[:size])
            size *= _PATCH_GROWTH
