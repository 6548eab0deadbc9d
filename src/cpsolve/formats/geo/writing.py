"""Write the features back with all their attributes, their coordinate system, and a colour."""

import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import pyproj
import shapely
from numpy.typing import ArrayLike, NDArray

from cpsolve.colouring.shapes.atlas import Atlas
from cpsolve.core.threads import caught_warnings
from cpsolve.formats.geo.layer import Layer


def write_geojson(atlas: Atlas, colouring: ArrayLike, path: Path) -> None:
    layer: Layer = atlas.source
    document = layer.document or _as_document(layer)
    field = _unused("colour", layer.fields)
    features = [
        {**feature, "properties": {**(feature.get("properties") or {}), field: colour}}
        for feature, colour in zip(document["features"], _colours(atlas, colouring), strict=True)
    ]
    text = json.dumps({**document, "features": features}, ensure_ascii=False, default=_as_text)
    path.write_text(text + "\n", "utf-8", "backslashreplace")


def write_geopackage(atlas: Atlas, colouring: ArrayLike, path: Path, name: str) -> None:
    layer: Layer = atlas.source
    given = [*layer.fields.items(), *([("id", layer.ids)] if layer.ids else [])]
    columns: dict[str, NDArray[Any]] = {}
    masks = []
    for key, values in [*given, ("colour", _colours(atlas, colouring))]:
        # Column names ignore case here.
        columns[_unused(key, columns)] = _column(values, layer.dtypes.get(key))
        masks.append(np.array([value is None for value in values]))
    shapes = _shapes(layer)
    kinds = {shape.geom_type + " Z" * shape.has_z for shape in shapes if shape is not None}
    degrees = layer.crs is None and layer.document is not None and atlas.units == "degrees"
    try:
        with caught_warnings():  # that there is no coordinate system, where none was read
            pyogrio.raw.write(
                path,
                shapely.to_wkb(shapes),
                list(columns.values()),
                list(columns),
                masks,
                layer=name,
                driver="GPKG",
                geometry_type=kinds.pop() if len(kinds) == 1 else "Unknown",
                crs="EPSG:4326" if degrees else layer.crs,
                layer_options={
                    "FID": _unused("fid", columns),
                    "GEOMETRY_NAME": _unused("geom", columns),
                },
            )
    except (RuntimeError, UnicodeError) as error:
        raise OSError(str(error)) from None


def _colours(atlas: Atlas, colouring: ArrayLike) -> list[int]:
    return list(map(int, np.asarray(colouring)[atlas.region_of]))


def _unused(name: str, taken: Iterable[str]) -> str:
    folded = {each.casefold() for each in taken}
    spellings = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(spelling for spelling in spellings if spelling.casefold() not in folded)


def _shapes(layer: Layer) -> NDArray[Any]:
    """As they came. Reading JSON kept only the polygons, flat, and made each a multipolygon."""
    if layer.document is None:
        return layer.geometries
    texts = [json.dumps(feature.get("geometry")) for feature in layer.document["features"]]
    shapes = shapely.from_geojson(texts, on_invalid="ignore")
    return np.where(shapely.is_missing(shapes), layer.geometries, shapes)


def _as_document(layer: Layer) -> dict[str, Any]:
    features = [
        {
            "type": "Feature",
            "properties": {name: values[at] for name, values in layer.fields.items()},
            "geometry": shape and shapely.geometry.mapping(shape),
        }
        for at, shape in enumerate(layer.geometries)
    ]
    crs = {}
    if layer.crs not in (None, "EPSG:4326"):
        # The 2008 form of GeoJSON, which GDAL and QGIS read. It takes WKT where there is no code.
        code = pyproj.CRS(layer.crs).to_authority(min_confidence=100)
        name = "urn:ogc:def:crs:{}::{}".format(*code) if code else layer.crs
        crs = {"crs": {"type": "name", "properties": {"name": name}}}
    return {"type": "FeatureCollection", **crs, "features": features}


def _column(values: list[Any], dtype: str | None) -> NDArray[Any]:
    present = [value for value in values if value is not None]
    kinds = set(map(type, present))
    if dtype == "datetime64[D]":
        return np.array(values, dtype)
    if dtype in (None, "object") or dtype.startswith(("datetime", "list")):
        largest = 2**53 if float in kinds else 2**63
        exact = all(abs(value) < largest for value in present if type(value) is int)
        numeric = kinds and kinds <= {int, float} and exact
        dtype = (
            "bool"
            if kinds == {bool}
            else ("float64" if float in kinds else "int64")
            if numeric
            else None
        )
    if dtype is None:
        return np.array([None if value is None else _as_text(value) for value in values], object)
    return np.array([0 if value is None else value for value in values], dtype)


def _as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.hex()
    return (
        json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict | list | bool)
        else str(value)
    )
