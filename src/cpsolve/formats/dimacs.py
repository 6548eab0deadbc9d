"""DIMACS graphs: a line `p edge N M`, then a line `e A B` for each border."""

import io
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cpsolve.colouring.labels import NumberLabels
from cpsolve.colouring.problem import MAX_REGIONS, MapColouring
from cpsolve.core.words import quoted
from cpsolve.formats import scan
from cpsolve.formats.digits import number_rows
from cpsolve.formats.request import Request

_PROBLEM_LINE = re.compile(rb"p\s+(?:edges?|col)\s+([0-9]{1,30})\s+([0-9]{1,30})", re.IGNORECASE)
# Comments, and the weights and parameters that the format allows and colouring has no use for.
_IGNORED = frozenset(b"cC#%ndvx")


def recognises(head: bytes) -> bool:
    return bool(re.search(rb"(?im)(^|\r)[ \t]*" + _PROBLEM_LINE.pattern, head))


def read(request: Request) -> MapColouring:
    # A carriage return inside a line is white space: published files have them.
    data = request.data if b"\n" in request.data.strip() else request.data.replace(b"\r", b"\n")
    stream = io.BytesIO(data)
    lines = _significant_lines(stream, request)
    problem_line, regions, declared = _problem(lines, request)
    ends = _scanned(data, stream.tell(), regions, request)
    if ends is None:
        ends = np.fromiter(_edge_ends(lines, regions, request), np.int32).reshape(-1, 2)
    problem = _map(regions, ends, request)
    # Some files count each border once, and some count it in both directions.
    accepted = (len(ends), len(problem.borders), 2 * len(ends))
    if declared not in accepted and declared > len(ends):
        raise request.error(
            f"{declared:,} edges are declared, but {len(ends):,} follow; "
            "the file may be cut short, or else correct this line",
            problem_line,
        )
    if declared not in accepted and 2 * declared != len(ends):
        return problem.warning(f"{declared:,} edges are declared, but {len(ends):,} were read")
    return problem


def write(problem: MapColouring) -> Iterator[bytes]:
    """Regions are numbered from 1, in order."""
    yield f"p edge {problem.regions} {len(problem.borders)}\n".encode()
    yield from number_rows("e {} {}\n", problem.borders[:, 0] + 1, problem.borders[:, 1] + 1)


def _map(regions: int, ends: NDArray[np.int32], request: Request) -> MapColouring:
    ends -= 1
    return MapColouring.from_positions(
        NumberLabels(np.arange(1, regions + 1, dtype=np.int32)),
        ends[:, 0],
        ends[:, 1],
        warnings=request.warnings,
        notes=request.notes,
    )


def _significant_lines(stream: io.BytesIO, request: Request) -> Iterator[tuple[int, bytes]]:
    for number, raw in enumerate(stream, 1):
        if not number & 0xFFF:
            request.budget.check()
        if (line := raw.strip()) and line[0] not in _IGNORED:
            yield number, line


def _problem(lines: Iterator[tuple[int, bytes]], request: Request) -> tuple[int, int, int]:
    number, line = next(lines, (1, b""))
    match = _PROBLEM_LINE.fullmatch(line)
    if not match:
        raise request.error(
            f"expected 'p edge REGIONS BORDERS', not {_shown(line)}; "
            "if this is not a DIMACS file, give --format",
            number,
        )
    regions = int(match[1]) if request.regions is None else request.regions
    if regions > MAX_REGIONS:
        raise request.error(f"{regions:,} regions are above the limit of {MAX_REGIONS:,}", number)
    return number, regions, int(match[2])


def _scanned(data: bytes, begin: int, regions: int, request: Request) -> NDArray[np.int32] | None:
    if len(data) < 4 * scan.SCAN_FROM_BYTES:  # these lines are quick to read plainly
        return None
    scanned = scan.scan(data, begin, scan.Shape(ord(" "), 3, 1, 2), request.budget)
    if scanned is None or scanned.mentions.names is not None:
        return None
    ends = scanned.mentions.ends
    all_edges = 0 < len(ends) == data.count(b"\ne ", begin - 1)
    return ends if all_edges and ends.min() >= 1 and ends.max() <= regions else None


def _edge_ends(lines: Iterator[tuple[int, bytes]], regions: int, request: Request) -> Iterator[int]:
    for number, line in lines:
        tag, *cells = line.split()
        if tag not in (b"e", b"E") or len(cells) not in (2, 3):  # a third number is a weight
            raise request.error(f"expected 'e REGION REGION', not {_shown(line)}", number)
        for cell in cells[:2]:
            if not (cell.isdigit() and len(cell) < 20 and 1 <= (region := int(cell)) <= regions):
                raise request.error(
                    f"region {_shown(cell)} is not among 1..{regions} (DIMACS counts from 1); "
                    "correct it, or the 'p' line",
                    number,
                )
            yield region


def _shown(text: bytes) -> str:
    return quoted(text.decode(errors="replace"))
