"""Find which polygons border each other, by their geometry, on a spatial index."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import shapely
from numpy.typing import NDArray

from cpsolve.colouring.shapes.contact import Contact
from cpsolve.core.budget import Budget

Geometries: TypeAlias = NDArray[Any]

_PAIRS_PER_CHUNK = 500
# A gap is a near miss when it is this small beside the side of a typical region.
_NEAR_MISS = 1e-4
# At a corner, about twice the tolerance of each outline lies within it of the other shape.
_CORNER = 2
_MORE_THAN_A_CORNER = 2.5


class Borders(NamedTuple):
    pairs: NDArray[np.intp]
    near_misses: NDArray[np.intp]
    gap: float
    """A tolerance that would make borders of the near misses."""


def find_borders(shapes: Geometries, contact: Contact, budget: Budget) -> Borders:
    present = shapes[~shapely.is_empty(shapes)]
    side = float(np.sqrt(np.median(shapely.area(present)))) if len(present) else 0
    gap = float(f"{_NEAR_MISS * side:.1g}")
    reach = contact.tolerance or gap
    boxes = shapely.box(*(shapely.bounds(shapes) + np.array([-reach, -reach, reach, reach])).T)
    candidates = shapely.STRtree(shapes).query(boxes).T
    candidates = candidates[candidates[:, 0] < candidates[:, 1]]

    def judge(pairs: NDArray[np.intp]) -> NDArray[np.bool_]:
        budget.check()
        return _judge(shapes[pairs[:, 0]], shapes[pairs[:, 1]], contact, gap)

    chunks = np.array_split(candidates, len(candidates) // _PAIRS_PER_CHUNK + 1)
    # GEOS fills in a shape's bounds on first use. The index has done that, so threads only read.
    with ThreadPoolExecutor(budget.workers) as pool:
        border, missed = np.concatenate(list(pool.map(judge, chunks)), axis=1)
    return Borders(candidates[border], candidates[missed], gap)


def _judge(a: Geometries, b: Geometries, contact: Contact, gap: float) -> NDArray[np.bool_]:
    """Two rows: whether each pair is a border, and whether it only just misses being one."""
    # The DE-9IM matrix: place 0 is how the interiors meet, and place 4 how the outlines do.
    matrix = shapely.relate(a, b).astype("S9").view("S1").reshape(-1, 9)
    sharing = (matrix[:, 0] != b"F") | (matrix[:, 4] == b"1")
    touching = sharing | (matrix[:, 4] == b"0")
    border = touching.copy() if contact.contiguity == "queen" else sharing.copy()
    missed, length = np.zeros(len(a), bool), np.zeros(len(a))
    if contact.min_border:
        length[sharing] = _shared_length(a[sharing], b[sharing])

    reach = contact.tolerance or gap
    close = ~border | (length < contact.min_border) if contact.tolerance else ~touching
    close[close] = shapely.distance(a[close], b[close]) <= reach
    alongside = np.minimum(_within(a[close], b[close], reach), _within(b[close], a[close], reach))
    counts = (contact.contiguity == "queen") | (alongside > _MORE_THAN_A_CORNER * reach)
    if contact.tolerance:
        border[close] |= counts
        length[close] = np.maximum(length[close], alongside - _CORNER * reach)
    else:
        missed[close] = counts
    return np.array([border & (length >= contact.min_border), missed])


def _shared_length(a: Geometries, b: Geometries) -> NDArray[np.float64]:
    """The length of shared lines, and of each overlap as if it were a sliver: half its outline."""
    parts, pair = shapely.get_parts(shapely.intersection(a, b), return_index=True)
    lengths = shapely.length(parts) / np.maximum(shapely.get_dimensions(parts), 1)
    return np.bincount(pair, lengths, len(a)).astype(np.float64)


def _within(a: Geometries, b: Geometries, distance: float) -> NDArray[np.float64]:
    """How much of each outline of `a` lies within `distance` of `b`."""
    near = shapely.intersection(shapely.boundary(a), shapely.buffer(b, distance))
    return np.asarray(shapely.length(near), np.float64)
