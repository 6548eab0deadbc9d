"""From features to a map: repair them, merge them if asked, and find their borders."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from cpsolve.colouring.shapes.borders import Geometries, find_borders
from cpsolve.colouring.shapes.contact import Contact
from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError
from cpsolve.core.words import counted

_POLYGONAL = (shapely.GeometryType.POLYGON, shapely.GeometryType.MULTIPOLYGON)
_ECCENTRICITY = 0.0818191908426  # of the WGS 84 ellipsoid


@dataclass(frozen=True, eq=False)
class Atlas:
    shapes: Geometries
    """A valid shape for each region, which may be empty."""
    region_of: NDArray[np.intp]
    """For each feature of the input, its region."""
    crs: Any = None
    source: Any = None
    """The features as they were read, for writing them back."""

    @cached_property
    def units(self) -> str:
        """Of the coordinates. With no system given, those that fit a globe are taken as degrees."""
        if self.crs is None:
            west, south, east, north = shapely.total_bounds(self.shapes)
            on_a_globe = west > -361 and east < 361 and south > -91 and north < 91
            return "degrees" if on_a_globe else "unknown units"
        import pyproj

        try:
            system = pyproj.CRS.from_user_input(self.crs)
            return "degrees" if system.is_geographic else f"{system.axis_info[0].unit_name}s"
        except (pyproj.exceptions.CRSError, IndexError):
            return "unknown units"

    def areas(self) -> NDArray[np.float64]:
        """In proportion to the true areas on longitude and latitude, and as drawn otherwise."""
        shapes = self.shapes
        if self.units == "degrees":
            shapes = shapely.transform(shapely.segmentize(shapes, 1), _equal_area)
        return np.asarray(shapely.area(shapes), np.float64)


class Survey(NamedTuple):
    """What the shapes say: the regions, which of them border, and what to tell the user."""

    labels: list[Hashable]
    pairs: NDArray[np.integer]
    atlas: Atlas
    warnings: list[str]
    notes: list[str]


def survey(
    geometries: Geometries,
    labels: Sequence[Hashable],
    contact: Contact,
    budget: Budget,
    *,
    crs: Any = None,
    source: Any = None,
    order: Sequence[Hashable] | None = None,
) -> Survey:
    """Features with the same label become one region. `order` lists the regions for the output."""
    warnings: list[str] = []
    shapes = _repaired(geometries, labels, warnings)
    regions = list(dict.fromkeys(labels) if order is None else order)
    position = {label: at for at, label in enumerate(regions)}
    region_of = np.array([position[label] for label in labels], np.intp)
    atlas = Atlas(_merged(shapes, region_of, budget), region_of, crs, source)

    pairs, misses, gap = find_borders(atlas.shapes, contact, budget)
    if len(misses):
        a, b = (regions[at] for at in misses[0])
        warnings.append(
            f"{counted(len(misses), 'pair')} of regions came close to sharing a border "
            f"(such as {a} and {b}); to count them, give --tolerance {gap:.1g} "
            f"(in the file's {atlas.units})"
        )
    notes = [
        f"{flag} is {value:g} in the file's {atlas.units}"
        for flag, value in (
            ("--tolerance", contact.tolerance),
            ("--min-border", contact.min_border),
        )
        if value
    ]
    return Survey(regions, pairs, atlas, warnings, notes)


def _repaired(
    geometries: Geometries, labels: Sequence[Hashable], warnings: list[str]
) -> Geometries:
    def warn(which: NDArray[np.bool_], what: str) -> None:
        if which.any():
            first = labels[int(which.argmax())]
            warnings.append(
                f"{what}: {counted(int(which.sum()), 'feature')} (the first is {first})"
            )

    shapes: Geometries = shapely.force_2d(geometries)
    shapes[shapely.is_missing(shapes)] = shapely.Polygon()
    coordinates, owners = shapely.get_coordinates(shapes, return_index=True)
    if not (sound := (np.abs(coordinates) < 1e100).all(axis=1)).all():
        raise InputError(f"{labels[owners[sound.argmin()]]} has a coordinate that is not a number")
    invalid = ~shapely.is_valid(shapes)
    # "structure" joins parts that overlap, where the default method would cut the overlap out.
    shapes[invalid] = shapely.make_valid(shapes[invalid], method="structure", keep_collapsed=False)
    warn(invalid, "invalid shapes were repaired")
    for at in np.flatnonzero(~np.isin(shapely.get_type_id(shapes), _POLYGONAL)):
        parts = shapely.get_parts(shapes[at])
        parts = parts[shapely.get_dimensions(parts) == 2]
        shapes[at] = shapely.union_all(parts) if len(parts) else shapely.Polygon()
    empty = shapely.is_empty(shapes)
    if len(shapes) and empty.all():
        raise InputError(
            "it holds no polygons, and only those have borders; choose another layer or file"
        )
    warn(empty, "null shapes, points and lines were kept as islands")
    return shapes


def _merged(shapes: Geometries, region_of: NDArray[np.intp], budget: Budget) -> Geometries:
    sizes = np.bincount(region_of)
    by_region, ends = np.argsort(region_of, kind="stable"), np.cumsum(sizes)
    merged: Geometries = shapes[by_region[ends - 1]]
    for region in np.flatnonzero(sizes > 1):
        budget.check()
        merged[region] = shapely.union_all(
            shapes[by_region[ends[region] - sizes[region] : ends[region]]]
        )
    return merged


def _equal_area(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The cylindrical equal-area projection of the ellipsoid, up to a scale."""
    sine = _ECCENTRICITY * np.sin(np.radians(points[:, 1]))
    return np.column_stack([points[:, 0], sine / (1 - sine**2) + np.arctanh(sine)])
