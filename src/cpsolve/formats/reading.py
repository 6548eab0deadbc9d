"""Read a map from a file, whatever it is packed in and whichever format it has."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from cpsolve.colouring.problem import MAX_REGIONS, MapColouring
from cpsolve.colouring.shapes.contact import Contact
from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError, unknown_name, whole_number
from cpsolve.core.extras import require_geo
from cpsolve.core.files import PathLike, display_name, read_bytes
from cpsolve.core.text import as_utf8
from cpsolve.formats import (
    archives,
    census,
    dimacs,
    gal,
    gml,
    graph6,
    graphml,
    json_maps,
    magic,
    matrix_market,
    metis,
    workbook,
)
from cpsolve.formats.recognising import text_format
from cpsolve.formats.request import Request
from cpsolve.formats.table import reader as table

_TABLES: dict[str, table.Reader] = {
    "pairs": table.read_pairs,
    "adjacency": table.read_adjacency,
    "matrix": table.read_matrix,
}
TEXT_FORMATS: dict[str, Callable[[Request], MapColouring]] = {
    **_TABLES,
    **dict.fromkeys(("table", "csv", "tsv"), table.read_any),
    "snap": table.read_pairs,
    "census": census.read,
    "dimacs": dimacs.read,
    "mtx": matrix_market.read,
    "metis": metis.read,
    "gal": gal.read,
    "graph6": graph6.read,
    "graphml": graphml.read,
    "gml": gml.read,
    **dict.fromkeys(("json", "geojson", "topojson"), json_maps.read),
}
# These are told by their first bytes, so naming one only insists on it.
BINARY_FORMATS = ("xlsx", "shapefile", "geopackage")
_CLOSING_SECONDS_PER_BYTE = 1.5e-9
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_map(
    path: PathLike,
    format: str | None = None,
    *,
    header: bool | None = None,
    columns: Sequence[str | int] | None = None,
    separator: str | None = None,
    regions: int | None = None,
    encoding: str | None = None,
    layer: str | int | None = None,
    id_field: str | None = None,
    dissolve: str | None = None,
    contiguity: str = "rook",
    tolerance: float = 0,
    min_border: float = 0,
    budget: Budget | None = None,
) -> MapColouring:
    """Read a map from `path`, or from standard input for "-".

    The options are the command line's. What the reader noticed is in the map's `warnings` and
    `notes`. Bad input raises `InputError`.
    """
    if format not in (None, *TEXT_FORMATS, *BINARY_FORMATS):
        raise InputError(unknown_name("format", format, [*TEXT_FORMATS, *BINARY_FORMATS]))
    request = Request(
        display_name(path),
        read_bytes(path),
        budget or Budget(None),
        header=header,
        columns=columns.split(",") if isinstance(columns, str) else columns,
        separator=_separator(separator),
        regions=None if regions is None else whole_number("--regions", regions, 0, MAX_REGIONS),
        encoding=encoding,
        layer=layer,
        id_field=id_field,
        dissolve=dissolve,
        contact=Contact(contiguity, tolerance, min_border),
    )
    request.data = archives.decompressed(request)
    # A huge map that is read at the last moment could not be coloured, checked and printed in time.
    request.budget.hold_back(_CLOSING_SECONDS_PER_BYTE * len(request.data))
    problem = (
        _read_zip(request, format) if request.data.startswith(magic.ZIP) else _read(request, format)
    )
    if problem.atlas is None and (id_field or dissolve or request.contact != Contact()):
        return problem.warning(
            "this file lists its borders, so --id-field, --dissolve, --contiguity, --tolerance and "
            "--min-border do nothing"
        )
    return problem


def _read(request: Request, format: str | None) -> MapColouring:
    shapefile = request.data.startswith(magic.SHAPEFILE) or format == "shapefile"
    if shapefile or request.data.startswith(magic.GEOPACKAGE) or format == "geopackage":
        require_geo(request.name)
        from cpsolve.formats.geo import ogr

        return ogr.read_shapefile(request) if shapefile else ogr.read_geopackage(request)
    if request.data.startswith(magic.OLD_EXCEL) or format == "xlsx":
        raise request.error("this is not an .xlsx workbook; save it as one, or as CSV")
    if format in (None, "dimacs") and dimacs.is_binary(request.data):
        return dimacs.read_binary(request)

    request.data = as_utf8(request.data, request.name, request.encoding, request.warnings.append)
    if not request.data or request.data.isspace():
        raise request.error("the file is empty; write a pair of bordering regions on each line")
    return TEXT_FORMATS[format or text_format(request)](request)


def _read_zip(request: Request, format: str | None) -> MapColouring:
    archive = archives.Archive(request)
    if "[Content_Types].xml" in archive.names:
        return workbook.read(request, _TABLES.get(format or "", table.read_any))
    shapefiles = [name for name in archive.names if name.lower().endswith(".shp")]
    if shapefiles:
        require_geo(request.name)
        from cpsolve.formats.geo import ogr

        at = request.choose("layer", [PurePosixPath(name).stem for name in shapefiles])
        return ogr.read_zipped_shapefile(archive, shapefiles[at], request)
    if len(archive.names) != 1:
        raise request.error(
            f"it holds {len(archive.names)} files and no shapefile; unpack the map first"
        )
    [member] = archive.names
    return _read(replace(request, data=archive.read(member), member=member), format)


def _separator(given: str | None) -> str | None:
    separator = None if given is None else _SEPARATOR_NAMES.get(given, given)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\0'):
        raise InputError(f"--separator takes one character, 'tab' or 'space', not {given!r}")
    return separator
