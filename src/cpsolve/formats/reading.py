"""Read a map from a file, recognising its format."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

from cpsolve.colouring.problem import MAX_REGIONS, MapColouring
from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError, unknown_name, whole_number
from cpsolve.core.files import PathLike, display_name, read_bytes
from cpsolve.core.text import as_utf8
from cpsolve.formats import census, dimacs
from cpsolve.formats.request import Request
from cpsolve.formats.table import reader as table

FORMATS: dict[str, Callable[[Request], MapColouring]] = {
    "table": table.read_any,
    "csv": table.read_any,
    "tsv": table.read_any,
    "pairs": table.read_pairs,
    "adjacency": table.read_adjacency,
    "matrix": table.read_matrix,
    "dimacs": dimacs.read,
    "census": census.read,
}
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_HEAD_BYTES = 1 << 16


def read_map(
    path: PathLike,
    format: str | None = None,
    *,
    header: bool | None = None,
    columns: Sequence[str | int] | None = None,
    separator: str | None = None,
    regions: int | None = None,
    encoding: str | None = None,
    budget: Budget | None = None,
) -> MapColouring:
    """Read a map from `path`, or from standard input for "-".

    The options are the command line's. What the reader noticed is in the map's `warnings` and
    `notes`. Bad input raises `InputError`.
    """
    if format is not None and format not in FORMATS:
        raise InputError(unknown_name("format", format, FORMATS))
    request = Request(
        display_name(path),
        read_bytes(path),
        budget or Budget(None),
        header=header,
        columns=columns.split(",") if isinstance(columns, str) else columns,
        separator=_separator(separator),
        regions=None if regions is None else whole_number("--regions", regions, 0, MAX_REGIONS),
        encoding=encoding,
    )
    request.data = as_utf8(request.data, request.name, encoding, request.warnings.append)
    if (not request.data or request.data.isspace()) and not regions:
        raise request.error("the file is empty; write a pair of bordering regions on each line")
    return FORMATS[format or _recognise(request)](request)


def _recognise(request: Request) -> str:
    head = request.data[:_HEAD_BYTES]
    if dimacs.recognises(head) or PurePath(request.name).suffix.lower() == ".col":
        return "dimacs"
    return "census" if census.recognises(head) else "table"


def _separator(given: str | None) -> str | None:
    separator = None if given is None else _SEPARATOR_NAMES.get(given, given)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\0'):
        raise InputError(f"--separator takes one character, 'tab' or 'space', not {given!r}")
    return separator
