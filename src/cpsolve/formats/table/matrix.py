"""A square table with a row and a column for each region. A cell other than 0 is a border."""

from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.words import quoted
from cpsolve.formats.mentions import Mentions, to_map
from cpsolve.formats.table.layout import is_number
from cpsolve.formats.table.rows import Row, Rows

_NO, _YES = {"", "0", "-", "false", "no", "n"}, {"1", "x", "true", "yes", "y"}
_MOST_TITLES = 5


def recognises(rows: Rows) -> bool:
    return _labelled_header(rows) is not None or _is_bare(rows)


def read(rows: Rows) -> MapColouring:
    request, header = rows.request, _labelled_header(rows)
    if header:
        labels = _column_labels(header, next(_below(rows, header)))
        body = list(_below(rows, header))
        for title in takewhile(lambda row: row.line < header.line, rows):
            request.notes.append(f"skipped line {title.line} as a title")
    elif not any(rows):
        raise request.error("it holds no matrix; write a row of 0 and 1 for each region")
    else:
        top, *rest = rows
        counted, headed = len(top.cells) == 1 and bool(rest), len(top.cells) == len(rest)
        plain = rest if counted or headed else [top, *rest]
        labels = top.cells if headed and not counted else [str(n + 1) for n in range(len(plain))]
        body = [
            Row(row.line, [label, *row.cells]) for label, row in zip(labels, plain, strict=True)
        ]
    request.notes.append("read the table as an adjacency matrix")
    if len(set(labels)) < len(labels) or sorted(row.cells[0] for row in body) != sorted(labels):
        odd = sorted({row.cells[0] for row in body}.symmetric_difference(labels))
        cause = f"{quoted(odd[0])} has only one of them" if odd else "a label is repeated"
        raise request.error(
            f"a matrix needs one row and one column for each region, but {cause}; "
            "correct it, or give --format pairs if this is no matrix",
            header and header.line,
        )

    def pairs() -> Iterator[tuple[str, str]]:
        yield from ((label, "") for label in labels)
        for line, (region, *cells) in body:
            request.budget.check()
            if len(cells) < len(labels) or any(cells[len(labels) :]):
                raise request.error(
                    f"expected a cell for each of the {len(labels)} regions, not {len(cells)}",
                    line,
                )
            for other, cell in zip(labels, cells, strict=False):
                if cell != "0" and (marked := _marked(cell)) is not False:
                    if marked is None:
                        raise request.error(f"expected 0 or 1, not {quoted(cell)}", line)
                    yield region, other

    return to_map(Mentions.of(pairs()), request)


def _marked(cell: str) -> bool | None:
    if cell.lower() in _NO | _YES:
        return cell.lower() in _YES
    return float(cell.replace(",", ".")) != 0 if is_number(cell) else None


def _below(rows: Rows, header: Row) -> Iterator[Row]:
    return dropwhile(lambda row: row.line <= header.line, rows)


def _column_labels(header: Row, first: Row) -> list[str]:
    has_corner = len(header.cells) >= len(first.cells)
    labels = header.cells[has_corner:]
    while labels and not labels[-1]:
        labels = labels[:-1]
    return labels


def _labelled_header(rows: Rows) -> Row | None:
    """A loose match, so that a damaged matrix gets its own error and is never read as pairs."""
    top = list(islice(rows, _MOST_TITLES + 20))
    for at, header in enumerate(top[:_MOST_TITLES]):
        if len(body := top[at + 1 :]) < 2:
            break
        labels = {label.casefold() for label in _column_labels(header, body[0])}
        regions = {row.cells[0].casefold() for row in body}
        cells = [cell for row in body for cell in row.cells[1:]]
        if len(regions) < len(body) or 2 * len(regions & labels) <= len(regions):
            continue
        # Three numbers on each of three rows are far likelier to be weighted pairs.
        cornered = len(header.cells) < len(body[0].cells) or not is_number(header.cells[0])
        named = not all(map(is_number, labels)) or not header.cells[0]
        marks = sum(_marked(cell) is not None if named else cell in _NO | _YES for cell in cells)
        if cornered and len(body[0].cells) > len(labels) > 1 and marks > 0.7 * len(cells):
            return header
    return None


def _is_bare(rows: Rows) -> bool:
    """Only 0 and 1, and square, perhaps below a count or the columns' labels."""
    top = list(islice(rows, 1, 4))
    if len(top) < 2 or not all(len(row.cells) > 2 and set(row.cells) <= {"0", "1"} for row in top):
        return False
    return sum(1 for _ in rows) - len(top[0].cells) in (0, 1)
