"""Shapefiles and GeoPackages, through pyogrio. GDAL is shown only files that are what they claim."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pyogrio
import shapely

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.errors import InputError
from cpsolve.core.files import read_bytes, scratch_folder
from cpsolve.core.threads import caught_warnings
from cpsolve.formats import magic
from cpsolve.formats.archives import Archive
from cpsolve.formats.geo.layer import Layer, layer_map
from cpsolve.formats.magic import GEOPACKAGE, SHAPEFILE
from cpsolve.formats.request import Request


def read_shapefile(request: Request) -> MapColouring:
    beside = magic.shapefile_companions(Path(request.name))
    files = {suffix: read_bytes(file) for suffix, file in beside.items()}
    return _shapefile({".shp": request.data, **files}, request)


def read_zipped_shapefile(archive: Archive, member: str, request: Request) -> MapColouring:
    paths = map(PurePosixPath, archive.names)
    own = [path for path in paths if path.with_suffix("") == PurePosixPath(member).with_suffix("")]
    wanted = (".shp", *magic.SHAPEFILE_COMPANIONS)
    return _shapefile(
        {p.suffix.lower(): archive.read(str(p)) for p in own if p.suffix.lower() in wanted}, request
    )


def read_geopackage(request: Request) -> MapColouring:
    if not request.data.startswith(GEOPACKAGE):
        raise request.error("this is not a GeoPackage; give the right --format")
    # A copy, since SQLite leaves files of its own beside whatever it opens.
    with _copied({".gpkg": request.data}, request) as folder:
        path = folder / "map.gpkg"
        layers = pyogrio.list_layers(path).tolist()
        if not layers:
            raise request.error("it holds no layers")
        usual = next((at for at, (_, kind) in enumerate(layers) if "Polygon" in (kind or "")), 0)
        name = layers[request.choose("layer", [name for name, _ in layers], usual)][0]
        layer = _layer(path, name, request)
    return layer_map(layer, request)


def _shapefile(files: dict[str, bytes], request: Request) -> MapColouring:
    shapes = files.get(".shp", b"")
    if not shapes.startswith(SHAPEFILE):
        raise request.error("this is not a shapefile; name the file that ends in .shp")
    # GDAL would read the missing shapes as null ones, and so lose their borders.
    if 2 * int.from_bytes(shapes[24:28], "big") > len(shapes):
        raise request.error("the shapefile is cut short; fetch it again")
    if ".shx" not in files:
        raise request.error("its .shx file is missing; keep the .shp, .shx, .dbf and .prj together")
    if ".dbf" not in files:
        request.warnings.append("its .dbf file is missing, so the features have no attributes")
    with _copied(files, request) as folder:
        layer = _layer(folder / "map.shp", None, request)
    if len(layer.geometries) < (len(files[".shx"]) - 100) // 8:
        request.warnings.append("some shapes have no live row in the .dbf file, and were left out")
    return layer_map(layer, request)


@contextmanager
def _copied(files: dict[str, bytes], request: Request) -> Iterator[Path]:
    with scratch_folder() as folder, caught_warnings() as caught:
        try:
            for suffix, data in files.items():
                (folder / f"map{suffix}").write_bytes(data)
            yield folder
        except InputError:
            raise
        except (
            RuntimeError,
            ValueError,
            LookupError,
            OSError,
            shapely.errors.ShapelyError,
        ) as error:
            hint = "give --encoding" if isinstance(error, UnicodeError) else "export it again"
            raise request.error(
                f"it cannot be read ({str(error).replace(str(folder), '')}); {hint}"
            ) from None
        told = (str(each.message) for each in caught if each.category is RuntimeWarning)
        request.warnings += list(dict.fromkeys(text.replace(str(folder), "") for text in told))[:3]


def _layer(path: Path, name: str | None, request: Request) -> Layer:
    meta, fids, shapes, columns = pyogrio.raw.read(
        path, layer=name, encoding=request.encoding, return_fids=True, datetime_as_string=True
    )
    if shapes is None:
        raise request.error(f"the layer {name} has no shapes; choose another with --layer")
    dtypes = dict(zip(meta["fields"], map(str, meta["dtypes"]), strict=True))
    fields = {
        key: _values(column, dtypes[key]) for key, column in zip(dtypes, columns, strict=True)
    }
    # A GeoPackage's key is an attribute too, unless it only counts the rows.
    key = name and pyogrio.read_info(path, layer=name)["fid_column"]
    if key and (key != "fid" or fids.tolist() != list(range(1, len(fids) + 1))):
        fields, dtypes = {key: fids.tolist(), **fields}, {key: "int64", **dtypes}
    return Layer(shapely.from_wkb(shapes, on_invalid="fix"), fields, meta["crs"], dtypes=dtypes)


def _values(column: Any, dtype: str) -> list[Any]:
    """pyogrio turns whole numbers and truth values into floats where one is missing."""
    restore = bool if dtype == "bool" else int if dtype.startswith("int") else None
    return [
        None if value is None or value != value else restore(value) if restore else value
        for value in (
            each.tolist() if isinstance(each, np.ndarray) else each for each in column.tolist()
        )
    ]
