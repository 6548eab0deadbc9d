"""For a map without pins: cheap bounds and colourings first, then the model for the rest."""

import numpy as np

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.tuned.cliques import large_clique
from cpsolve.colouring.tuned.components import spanning_forest
from cpsolve.colouring.tuned.graph import from_borders
from cpsolve.colouring.tuned.greedy import first_fit, three_colours_by_force
from cpsolve.colouring.tuned.kempe import kempe_colouring
from cpsolve.colouring.tuned.peel import peel
from cpsolve.colouring.tuned.pieces import Pieces
from cpsolve.colouring.tuned.wheels import odd_wheel
from cpsolve.core.budget import Budget
from cpsolve.engines.kernels import Array, Runner, random_state

# Below this many regions and borders, plain Python is done before numba would have loaded.
COMPILE_FROM = 100_000


def runner_for(problem: MapColouring, budget: Budget) -> Runner:
    return Runner(budget, compiled=problem.regions + len(problem.borders) >= COMPILE_FROM)


def improve(
    problem: MapColouring,
    budget: Budget,
    best: Best,
    stats: dict[str, int],
    *,
    bounds_only: bool = False,
) -> None:
    """Work on `best` until it is settled, or raise `Stopped`."""
    _start(problem, best)
    if not best.settled:
        _refine(problem, budget, best, stats, bounds_only)


def _start(problem: MapColouring, best: Best) -> None:
    """A colouring and a bound that cost nothing, so that there is an answer from the first."""
    if len(problem.borders):
        best.prove(2, "clique", problem.borders[0].tolist())
        best.offer(np.arange(problem.regions))
    else:
        best.prove(min(problem.regions, 1), "clique", [0])
        best.offer(np.zeros(problem.regions))


def _refine(
    problem: MapColouring, budget: Budget, best: Best, stats: dict[str, int], bounds_only: bool
) -> None:
    run = runner_for(problem, budget)
    random = random_state(budget.seed)
    peeled = peel(run, from_borders(run, problem.regions, problem.borders))
    graph = peeled.graph

    def offer(colouring: Array | None) -> None:
        if colouring is not None:
            best.offer(peeled.restored(colouring))

    def prove(bound: int, kind: str, regions: list[int]) -> None:
        if regions:
            best.prove(bound, kind, peeled.original[regions].tolist())

    offer(first_fit(run, graph))
    clique = large_clique(run, peeled)
    prove(len(clique), "clique", clique)
    if best.settled:
        return

    forest = spanning_forest(run, graph)
    if not forest.odd_cycle:
        offer(forest.side)
    prove(3, "odd-cycle", forest.odd_cycle)
    if not best.settled and best.target == 3:
        offer(three_colours_by_force(run, graph))
    if not best.settled and best.bound == 3:
        prove(4, "odd-wheel", odd_wheel(run, graph))
    if bounds_only:
        return
    if not best.settled:
        offer(kempe_colouring(run, graph, best.target, random, forest.component).colouring)

    pieces = Pieces(run, peeled, random, stats)
    while not best.settled:
        assert best.colouring is not None
        colours = best.next_count
        colouring = pieces.recolour(best.colouring[peeled.original], colours)
        if colouring is None:
            best.prove(colours + 1)
        offer(colouring)
