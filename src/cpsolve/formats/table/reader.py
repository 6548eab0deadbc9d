"""Tell a table's kind (pairs, adjacency lists or a matrix), and read it."""

import re
from collections.abc import Callable

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.text import with_plain_newlines
from cpsolve.formats.request import Request
from cpsolve.formats.table import adjacency, matrix, pairs
from cpsolve.formats.table.rows import Rows, first_lines, sniff_separator

Reader = Callable[[Request], MapColouring]

_BRACKETED_LINE = re.compile(r"\s*[(\[{].*,.*[)\]}][\s,;.]*|[\s\[\]]*")
_WITH_ATTRIBUTES = re.compile(r"[^{:]+[ \t,;]\{.*\}\s*")  # as networkx writes an edge list
_BRACKETED_PAIR = re.compile(rb"[(\[{]([^()\[\]{}\n]*,[^()\[\]{}\n]*)[)\]}]")


def read_any(request: Request) -> MapColouring:
    _tidy(request)
    if request.columns is not None:
        return pairs.read(_rows(request))
    if adjacency.has_colons(request):
        return adjacency.read_with_colons(request)
    rows = _rows(request)
    return matrix.read(rows) if matrix.recognises(rows) else pairs.read(rows)


def read_pairs(request: Request) -> MapColouring:
    _tidy(request)
    return pairs.read(_rows(request), surely_pairs=True)


def read_adjacency(request: Request) -> MapColouring:
    _tidy(request)
    if adjacency.has_colons(request):
        return adjacency.read_with_colons(request)
    return adjacency.read_cells(_rows(request))


def read_matrix(request: Request) -> MapColouring:
    _tidy(request)
    return matrix.read(_rows(request))


def _rows(request: Request) -> Rows:
    return Rows(request, request.separator or sniff_separator(request))


def _tidy(request: Request) -> None:
    request.data = with_plain_newlines(request.data)
    lines = first_lines(request)
    if lines and all(map(_WITH_ATTRIBUTES.fullmatch, lines)):
        # Calling a function for each match lets the thread that watches the clock run.
        request.data = re.sub(rb"(?m)[ \t,;]+\{[^\n]*\}[ \r]*$", lambda _: b"", request.data)
        request.notes.append("ignored the attributes in braces after each pair")
    listed = lines[1:] if lines and lines[0].strip().isdecimal() else lines
    if listed and all(map(_BRACKETED_LINE.fullmatch, listed)):
        _unbracket(request)


def _unbracket(request: Request) -> None:
    """Textbooks write the pairs as `(1, 2), (1, 3)`."""
    lines = []
    for line in request.data.split(b"\n"):
        found = _BRACKETED_PAIR.findall(line)
        outside = _BRACKETED_PAIR.sub(b"", line).strip(b" \t\r,;.()[]{}")
        if line.lstrip().startswith(b"#") or (outside and not found):
            lines.append(line)
        elif outside:
            return
        else:
            lines.append(b"\n".join(re.sub(rb"'([^'\"]*)'", rb'"\1"', pair) for pair in found))
    request.data = b"\n".join(lines)
