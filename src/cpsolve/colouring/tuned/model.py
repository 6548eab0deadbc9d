"""Ask the CP-SAT model whether one open piece can be coloured."""

import numpy as np

from cpsolve.colouring.solvers.cpsat import PARAMETERS, colours_of
from cpsolve.colouring.tuned.graph import Graph
from cpsolve.core.budget import Budget, Stopped
from cpsolve.engines.cpsat import Engine
from cpsolve.engines.kernels import Array
from cpsolve_models.colouring_cpsat import minimum_colouring


class Model:
    def __init__(self, budget: Budget, stats: dict[str, int]) -> None:
        self._budget, self._stats = budget, stats

    def colour(self, graph: Graph, colours: int, clique: list[int]) -> Array | None:
        """A colouring, or None if there is none. Raises `Stopped` if that stays open."""
        engine = Engine(self._budget)
        model, has = engine.build(
            lambda: minimum_colouring(
                graph.size, graph.borders().tolist(), colours, clique, at_least=colours
            ),
            terms=colours * (2 * graph.size + len(graph.neighbours)),
        )
        found: list[list[int]] = []
        outcome = engine.solve(
            model, lambda values: found.append(colours_of(values, has)), parameters=PARAMETERS
        )
        self._stats["models"] += 1
        self._stats["nodes"] += engine.stats["nodes"]
        if found:
            return np.array(found[0], np.int32)
        if not outcome.impossible:
            raise Stopped
        return None
