"""What the members of the portfolio share: the best so far, and the open parts of each question."""

import threading
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cpsolve.colouring.best import Best
from cpsolve.colouring.tuned.components import spanning_forest
from cpsolve.colouring.tuned.graph import Graph, renumbered
from cpsolve.colouring.tuned.greedy import first_fit
from cpsolve.colouring.tuned.peel import Peeled
from cpsolve.colouring.tuned.reducing import Reduced, reduce
from cpsolve.engines.kernels import Array
from cpsolve.engines.runner import Runner

_QUESTIONS_KEPT = 4


class Board:
    """Colourings and regions here are in the numbering of the peeled graph."""

    def __init__(self, run: Runner, peeled: Peeled, best: Best, stats: dict[str, Any]) -> None:
        self.run, self.peeled, self.best, self.stats = run, peeled, best, stats
        self.lock = threading.RLock()
        self._questions: dict[int, Question] = {}
        self._irreducible: _Core | None = None

    def offer(self, colouring: Array | None, by: str) -> None:
        if colouring is not None:
            self.best.offer(self.peeled.restored(colouring), by)

    def prove(self, bound: int, by: str, kind: str, regions: Any, **details: int) -> None:
        if len(regions):
            self.best.prove(bound, kind, self.peeled.original[regions].tolist(), by, **details)

    def colouring_of(self, regions: Array) -> Array:
        assert self.best.colouring is not None
        return self.best.colouring.take(self.peeled.original[regions])

    def next_piece(self, colours: int, turn: int = 0) -> "Piece | None":
        """A part that stands between the best colouring and `colours`, or the nearest open count.

        Smaller parts come at earlier turns. Returns None once everything is settled.
        """
        while not self.best.settled:
            self.run.budget.check()
            colours = max(self.best.target, min(colours, self.best.next_count))
            if (piece := self._piece(colours, turn)) and piece.is_open:
                return piece
        return None

    def _piece(self, colours: int, turn: int) -> "Piece | None":
        with self.lock:
            question = self._questions.pop(colours, None) or Question(
                self, colours, self._core(colours)
            )
            self._questions[colours] = question
            if len(self._questions) > _QUESTIONS_KEPT:
                del self._questions[next(iter(self._questions))]
            if not question.open:
                question.submit("reductions")
            return question.open[turn % len(question.open)] if question.open else None

    def _core(self, colours: int) -> "_Core":
        size = self.peeled.core_size(colours)
        if self._irreducible and self._irreducible.graph.size == size:
            return self._irreducible
        whole = renumbered(self.run, self.peeled.graph, np.arange(size))
        reduced = reduce(self.run, whole, colours)
        graph = renumbered(self.run, whole, reduced.kept) if len(reduced.removed) else whole
        core = _Core(reduced, graph, spanning_forest(self.run, graph).component)
        if graph is whole:
            self._irreducible = core  # it serves every number of colours with the same core
        return core


@dataclass(frozen=True)
class _Core:
    reduced: Reduced
    graph: Graph
    component: Array


class Question:
    """Are `colours` enough? Only the components of the reduced graph that use more are open."""

    def __init__(self, board: Board, colours: int, core: _Core) -> None:
        self.board, self.colours, self.core = board, colours, core
        self.colouring = board.colouring_of(core.reduced.kept)
        component = core.component
        members = np.flatnonzero(np.isin(component, component[self.colouring > colours]))
        members = members[np.argsort(component[members], kind="stable")]
        parts = np.split(members, np.flatnonzero(np.diff(component[members])) + 1)
        self.open = deque(Piece(self, part) for part in sorted(parts, key=len) if len(part))

    def submit(self, by: str) -> None:
        board = self.board
        core = self.core.reduced.extended(board.run, self.colouring)
        board.offer(first_fit(board.run, board.peeled.graph, core), by)


class Piece:
    """A connected graph that must be coloured with `colours`, or shown to need more."""

    def __init__(self, question: Question, members: Array) -> None:
        self._question, self._board, self._members = question, question.board, members
        self.colours = question.colours
        self.regions = question.core.reduced.kept[members]
        self._solved = False

    @cached_property
    def graph(self) -> Graph:
        core = self._question.core.graph
        whole = len(self._members) == core.size
        return core if whole else renumbered(self._board.run, core, self._members)

    @property
    def is_open(self) -> bool:
        best = self._board.best
        return not (self._solved or best.settled) and best.bound <= self.colours <= best.next_count

    def offer(self, colouring: Array, by: str) -> None:
        """Take a valid colouring of this piece, from 1. It may use more colours than were asked."""
        question = self._question
        with self._board.lock:
            if self._solved or colouring.max() >= question.colouring[self._members].max():
                return
            question.colouring[self._members] = colouring
            if colouring.max() <= self.colours:
                self._solved = True
                question.open.remove(self)
            fewer = not self._solved and question.colouring.max() < (self._board.best.colours or 0)
            if fewer or not question.open:
                question.submit(by)
