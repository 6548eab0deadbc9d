"""Colouring with pins, reduced to colouring without.

Peeling, Kempe swaps and clique fixing all assume that colours are interchangeable, and pins break
that. So the k colours become k extra regions that all border each other, and a pinned region
borders those that it may not take. On that map every tool is sound again.
"""

import numpy as np

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.tuned import schedule
from cpsolve.colouring.tuned.graph import from_borders, renumbered
from cpsolve.colouring.tuned.greedy import first_fit
from cpsolve.core.budget import Budget
from cpsolve.engines.kernels import Array


def improve(problem: MapColouring, budget: Budget, best: Best, stats: dict[str, int]) -> None:
    # Unpinned regions can always take new colours, so only the pinned can make the map impossible.
    pinned = np.array(sorted(problem.allowed), np.int32)
    begun = _with_colours(problem.part(pinned), problem.highest_pin, budget, stats)
    if begun is None:
        best.impossible = True
        return
    best.offer(_completed(problem, pinned, begun, budget))

    unpinned = problem.asking(fix=None, colours=None)
    without_pins = Best(unpinned)
    schedule.improve(unpinned, budget, without_pins, stats, bounds_only=True)
    if witness := without_pins.witness:
        best.prove(without_pins.bound, witness["kind"], witness["regions"])

    while not best.settled:
        colours = best.next_count
        colouring = _with_colours(problem, colours, budget, stats)
        if colouring is None:
            best.prove(colours + 1)
        else:
            best.offer(colouring)


def _with_colours(
    problem: MapColouring, colours: int, budget: Budget, stats: dict[str, int]
) -> Array | None:
    """A colouring within 1..colours that keeps the pins, or None if there is none."""
    size = problem.regions
    barred = [
        (region, size + colour)
        for region, allowed in problem.allowed.items()
        for colour in range(colours)
        if colour + 1 not in allowed
    ]
    palette = np.column_stack(np.triu_indices(colours, 1)) + size
    pairs = np.vstack([problem.borders, palette, np.array(barred, int).reshape(-1, 2)])
    widened = MapColouring.from_positions(range(size + colours), *pairs.T).asking(colours=colours)
    found = Best(widened)
    found.prove(colours, "clique", range(size, size + colours))
    schedule.improve(widened, budget, found, stats)
    if found.colouring is None or found.bound > colours:
        return None
    real_colour = np.zeros(colours + 1, np.int32)
    real_colour[found.colouring[size:]] = np.arange(1, colours + 1)
    return real_colour.take(found.colouring[:size])


def _completed(problem: MapColouring, pinned: Array, begun: Array, budget: Budget) -> Array:
    run = schedule.runner_for(problem, budget)
    order = np.concatenate([pinned, np.setdiff1d(np.arange(problem.regions), pinned)])
    graph = renumbered(run, from_borders(run, problem.regions, problem.borders), order)
    colouring = np.empty(problem.regions, np.int32)
    colouring[order] = first_fit(run, graph, begun)
    return colouring
