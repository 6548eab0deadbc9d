"""Decide whether k colours are enough, working only on the pieces of the k-core that use more."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cpsolve.colouring.tuned.cliques import large_clique
from cpsolve.colouring.tuned.components import spanning_forest
from cpsolve.colouring.tuned.graph import Graph, renumbered
from cpsolve.colouring.tuned.greedy import first_fit
from cpsolve.colouring.tuned.kempe import kempe_colouring
from cpsolve.colouring.tuned.peel import Peeled, peel
from cpsolve.engines.kernels import Array, Runner

if TYPE_CHECKING:
    from cpsolve.colouring.tuned.model import Model

_KEMPE_RETRIES = 3
_SMALLEST_PATCH = 100
_LARGEST_PATCH = 2000
_PATCH_GROWTH = 4


class Pieces:
    def __init__(self, run: Runner, peeled: Peeled, random: Array, stats: dict[str, int]) -> None:
        self._run, self._peeled, self._random, self._stats = run, peeled, random, stats

    def recolour(self, colouring: Array, colours: int) -> Array | None:
        """Bring a colouring of the peeled graph down to `colours`. None proves that impossible."""
        graph = self._peeled.graph
        core = colouring[: self._peeled.core_size(colours)].copy()
        for members in self._over(core, colours):
            found = self._colour_piece(renumbered(self._run, graph, members), colours)
            if found is None:
                return None
            core[members] = found
        return first_fit(self._run, graph, core)

    def _over(self, core: Array, colours: int) -> list[Array]:
        """The core's components that use too many colours, smallest first."""
        component = spanning_forest(self._run, self._peeled.graph, len(core)).component
        members = np.flatnonzero(np.isin(component, component[core > colours]))
        members = members[np.argsort(component[members], kind="stable")]
        pieces = np.split(members, np.flatnonzero(np.diff(component[members])) + 1)
        return sorted((piece for piece in pieces if len(piece)), key=len)

    def _colour_piece(self, piece: Graph, colours: int) -> Array | None:
        for _ in range(_KEMPE_RETRIES):
            colouring, stuck_at = kempe_colouring(self._run, piece, colours, self._random)
            if stuck_at < 0:
                return colouring
            # What defeats Kempe chains on a large map is nearly always small, and close by.
            for patch in _patches(piece, stuck_at):
                if self._by_model(renumbered(self._run, piece, patch), colours) is None:
                    return None
        return self._by_model(piece, colours)

    def _by_model(self, graph: Graph, colours: int) -> Array | None:
        peeled = peel(self._run, graph)
        core = renumbered(self._run, peeled.graph, np.arange(peeled.core_size(colours)))
        clique = [member for member in large_clique(self._run, peeled) if member < core.size]
        found = self._model.colour(core, colours, clique)
        return None if found is None else peeled.restored(first_fit(self._run, peeled.graph, found))

    @cached_property
    def _model(self) -> "Model":
        # Most maps never get here, and CP-SAT takes longer to import than they take to solve.
        with self._run.budget.phase("build"):
            from cpsolve.colouring.tuned.model import Model

        return Model(self._run.budget, self._stats)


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
