"""A table with a border on each row: the classic list of pairs, CSV and TSV."""

from collections.abc import Iterator
from itertools import dropwhile, islice

import numpy as np

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.words import counted, quoted
from cpsolve.formats import scan
from cpsolve.formats.mentions import NOBODY, Mentions, to_map
from cpsolve.formats.request import Request
from cpsolve.formats.table.adjacency import with_lists_spread
from cpsolve.formats.table.columns import choose_columns
from cpsolve.formats.table.first_row import counts_in_first_row, rows_of_heading, without_first
from cpsolve.formats.table.layout import Layout, find_layout, is_number
from cpsolve.formats.table.rows import WHITE_SPACE, Row, Rows

# Choosing among many columns needs enough rows for a shuffled map to repeat some labels.
_SAMPLE_ROWS = {"two columns": 500, "more": 20_000}


def read(rows: Rows, *, surely_pairs: bool = False) -> MapColouring:
    request = rows.request
    layout = find_layout(list(islice(rows, _SAMPLE_ROWS["two columns"])), request)
    if layout.width > 2:
        layout = find_layout(list(islice(rows, _SAMPLE_ROWS["more"])), request)
    table = _Table(rows, layout, choose_columns(layout, request, surely_pairs=surely_pairs))
    mentions = table.mentions()
    _tell_what_was_skipped(layout, rows)

    skipped, declared = 0, None
    if layout.counts:
        declared = _declared(layout.counts, len(mentions.ends), request)
    elif layout.body and not layout.header:
        lines = [row.line for row in layout.body[:12]]
        if len(layout.body[0].filled) == 2:
            declared = counts_in_first_row(mentions, request, lines[0])
        if declared is not None or (request.header and mentions.names is None):
            skipped = 1
        else:
            skipped = rows_of_heading(
                mentions, request, lines, spaced=rows.separator == WHITE_SPACE
            )
    mentions = without_first(mentions, skipped).unescaped()
    if not surely_pairs:
        mentions = with_lists_spread(mentions, request)
    _doubt_the_columns(mentions, request)
    return to_map(
        mentions,
        request,
        lambda row: next((found.line for found in islice(table.body(), row + skipped, None)), None),
        declared=declared,
    )


class _Table:
    def __init__(self, rows: Rows, layout: Layout, columns: tuple[int, int]) -> None:
        self._rows, self._layout, self._columns = rows, layout, columns
        self._request = rows.request

    def body(self) -> Iterator[Row]:
        if not self._layout.body:
            return iter(())
        rows = dropwhile(lambda row: row.line < self._layout.body[0].line, self._rows)
        if header := self._layout.header:
            # Files that were joined end to end repeat their header.
            return (row for row in rows if row.cells != header.cells)
        return rows

    def mentions(self) -> Mentions:
        return self._scanned() or Mentions.of(map(self._pair, self.body()))

    def _scanned(self) -> Mentions | None:
        data, separator, layout = self._request.data, self._rows.separator, self._layout
        if len(data) < scan.SCAN_FROM_BYTES or not layout.body or not separator.isascii():
            return None
        begin = 0
        for _ in range(layout.body[0].line - 1):
            begin = data.index(b"\n", begin) + 1
        shape = scan.Shape(ord(separator), layout.width, *self._columns)
        scanned = scan.scan(data, begin, shape, self._request.budget)
        if scanned is None:
            return None
        heading = layout.header.cells[self._columns[0]] if layout.header else None
        if heading and heading in (scanned.mentions.names or ()):
            return None
        next(self.body())  # counts the empty rows above
        self._rows.empty += scanned.empty_rows
        return scanned.mentions

    def _pair(self, row: Row) -> tuple[str, str]:
        cells, (first, second) = row.cells, self._columns
        if len(cells) != self._layout.width:
            self._check_width(row)
        if not cells[first]:
            raise self._request.error(
                f"column {first + 1} is empty; each row must name its own region "
                f"(if the neighbour comes first, give --columns {second + 1},{first + 1})",
                row.line,
            )
        return cells[first], cells[second]

    def _check_width(self, row: Row) -> None:
        width, spaced = self._layout.width, self._rows.separator == WHITE_SPACE
        if len(row.cells) <= max(self._columns):
            island = 'write "" as the neighbour' if spaced else "end the row with the separator"
            raise self._request.error(
                f"expected a pair of regions, but found only {quoted(' '.join(row.cells))}; "
                f"add its neighbour, or for an island {island} "
                "(--separator names what parts a pair; --format adjacency reads longer lists)",
                row.line,
            )
        # Between spaces, a missing cell shifts the others, unless it is only a weight.
        short = spaced and len(row.cells) < width and not all(map(is_number, row.cells))
        if (any(row.cells[width:]) or short) and self._request.columns is None:
            raise self._request.error(
                f"this row has {len(row.cells)} cells where others have {width}; put quotes round "
                "a name that holds the separator, pick two columns with --columns, or give "
                "--format adjacency if each row lists a region and all its neighbours",
                row.line,
            )


def _doubt_the_columns(mentions: Mentions, request: Request) -> None:
    """A table of something else, such as names and populations, also has two columns."""
    first, second = mentions.ends.T
    if len(first) > 1 and second.max() == NOBODY:
        request.warnings.append("no row names a neighbour; check the file, or give --columns")
    elif mentions.names is not None and len(first) > 2 and first.min() != first.max():
        has_row = np.zeros(len(mentions.names) + 1, bool)
        has_row[first] = True
        if not has_row[second].any():
            request.warnings.append(
                "no label is in both columns, so this may not be a list of borders; "
                "check --columns, --separator and --layer"
            )


def _declared(counts: Row, pairs: int, request: Request) -> int:
    regions, *promised = map(int, counts.cells)
    if promised and promised[0] != pairs and not request.header:
        raise request.error(
            f"this line counts {promised[0]:,} pairs, but {pairs:,} follow; check that the file is "
            "whole, then give --header (or, if the line is a border, give it its missing cells)",
            counts.line,
        )
    request.notes.append(f"read line {counts.line} as the count of regions")
    return regions


def _tell_what_was_skipped(layout: Layout, rows: Rows) -> None:
    request = rows.request
    numbered = all(is_number(row.filled[0]) for row in layout.body)
    for title in layout.titles:
        told = request.notes if layout.header or numbered else request.warnings
        told.append(f"skipped line {title.line} as a title: {quoted(' '.join(title.filled))}")
    if header := layout.header:
        request.notes.append(
            f"skipped line {header.line} as a header: {quoted(', '.join(header.filled))}"
        )
    if rows.empty:
        request.notes.append(f"skipped {counted(rows.empty, 'empty row')}")
