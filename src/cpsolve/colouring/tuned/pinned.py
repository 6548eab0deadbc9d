"""Colouring with pins, reduced to colouring without.

Peeling, Kempe swaps and clique fixing all assume that colours are interchangeable, and pins break
that. So the k colours become k extra regions that all border each other, and a pinned region
borders those that it may not take. On that map every tool is sound again.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.colouring.tuned import schedule
from cpsolve.colouring.tuned.graph import from_borders, renumbered
from cpsolve.colouring.tuned.greedy import first_fit
from cpsolve.core.budget import Budget
from cpsolve.engines.kernels import Array

Schedule = Callable[[MapColouring, Budget, Best, dict[str, Any]], None]
"""Settles a map without pins, or raises `Stopped`."""


def improve(
    problem: MapColouring, budget: Budget, best: Best, stats: dict[str, Any], settle: Schedule
) -> None:
    def with_colours(part: MapColouring, colours: int) -> tuple[Array | None, str | None]:
        widened = _widened(part, colours)
        found = Best(widened)
        found.prove(colours, "clique", range(part.regions, widened.regions))
        settle(widened, budget, found, stats)
        if found.colouring is None or found.bound > colours:
            return None, found.bound_by
        return _in_real_colours(found.colouring, colours), found.colouring_by

    # Unpinned regions can always take new colours, so only the pinned can make the map impossible.
    pinned = np.array(sorted(problem.allowed), np.int32)
    begun, _ = with_colours(problem.part(pinned), problem.highest_pin)
    if begun is None:
        best.impossible = True
        return
    best.offer(_completed(problem, pinned, begun, budget), "greedy")

    unpinned = problem.asking(fix=None, colours=None)
    without_pins = Best(unpinned)
    schedule.first_steps(unpinned, budget, without_pins, stats, kempe=False)
    if witness := without_pins.witness:
        best.prove(without_pins.bound, witness["kind"], witness["regions"])

    while not best.settled:
        colours = best.next_count
        colouring, by = with_colours(problem, colours)
        if colouring is None:
            best.prove(colours + 1, by=by)
        else:
            best.offer(colouring, by)


def _widened(problem: MapColouring, colours: int) -> MapColouring:
    size = problem.regions
    barred = [
        (region, size + colour)
        for region, allowed in problem.allowed.items()
        for colour in range(colours)
        if colour + 1 not in allowed
    ]
    palette = np.column_stack(np.triu_indices(colours, 1)) + size
    pairs = np.vstack([problem.borders, palette, np.array(barred, int).reshape(-1, 2)])
    return MapColouring.from_positions(range(size + colours), *pairs.T).asking(colours=colours)


def _in_real_colours(colouring: Array, colours: int) -> Array:
    real_colour = np.zeros(colours + 1, np.int32)
    real_colour[colouring[-colours:]] = np.arange(1, colours + 1)
    return real_colour.take(colouring[:-colours])


def _completed(problem: MapColouring, pinned: Array, begun: Array, budget: Budget) -> Array:
    run = schedule.runner_for(problem, budget)
    order = np.concatenate([pinned, np.setdiff1d(np.arange(problem.regions), pinned)])
    graph = renumbered(run, from_borders(run, problem.regions, problem.borders), order)
    colouring = np.empty(problem.regions, np.int32)
    colouring[order] = first_fit(run, graph, begun)
    return colouring
