"""Tell, from a table's first rows, where the borders begin and what stands above them."""

import re
from collections import Counter
from dataclasses import dataclass, field

from cpsolve.formats.request import Request
from cpsolve.formats.table.rows import Row

_MOST_ROWS_ABOVE = 12
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_HEADER_WORDS = frozenset(
    """from to source target src dst dest destination origin start end focal first second left right
    head tail node nodes vertex edge id code name label key fips geoid iso index weight length
    region regions area zone district country county state province territory unit municipality
    neighbour neighbours neighbor neighbors border borders bordering adjacent adjacency touches
    col column field var of the one two other with next
    von nach quelle ziel gebiet kreis land gemeinde nachbar nachbarn
    de vers région pays commune département voisin voisins
    desde hasta origen destino región país vecino vecinos vizinho regione vicino
    район регион область страна сосед соседи""".split()  # noqa: SIM905
)
_WORDS = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_])|[A-Z]?[a-z]+(?=[A-Z])|[^\W\d_]+")


@dataclass
class Layout:
    body: list[Row]
    """The sampled rows from the first border on. The first may yet prove to be a header."""
    width: int
    header: Row | None = None
    titles: list[Row] = field(default_factory=list)
    counts: Row | None = None
    """A line `N` or `N M`, where its length shows that it is no border."""


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_count(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 30


def words_of(cell: str) -> list[str]:
    """`FromNodeId` and `from_node_id2` both give from, node, id."""
    return [word.lower() for word in _WORDS.findall(cell)]


def find_layout(sample: list[Row], request: Request) -> Layout:
    widths = Counter(len(row.cells) for row in reversed(sample) if len(row.filled) > 1)
    width = widths.most_common(1)[0][0] if widths else 2
    at = _header_position(sample, width, request)
    layout = Layout(sample, width)
    above = []
    if at is not None:
        above, layout.header, layout.body = sample[:at], sample[at], sample[at + 1 :]
        layout.width = max(width, len(layout.header.cells)) if layout.body else width
    while layout.body and _stands_apart(layout.body, width) and len(above) < _MOST_ROWS_ABOVE:
        if layout.header and not _is_counts(layout.body[0], width):
            break
        above.append(layout.body[0])
        layout.body = layout.body[1:]
        if _is_counts(above[-1], width):
            break
    for row in above:
        if layout.counts is None and _is_counts(row, width):
            layout.counts = row
        else:
            layout.titles.append(row)
    return layout


def _is_counts(row: Row, width: int) -> bool:
    return len(row.cells) < min(width, 3) and all(map(is_count, row.cells))


def _stands_apart(rows: list[Row], width: int) -> bool:
    """Whether the first row is a count or a title, in a table with no header to go by."""
    first, rest = rows[0], rows[1:]
    if _is_counts(first, width):
        return len(first.cells) == 1 or first.cells[0] != rest[0].cells[0]
    if not rest or all(map(is_number, first.filled)):
        return False
    odd_shape = len(first.cells) != width or len(first.filled) == 1
    if odd_shape and _numbered(rest[-1:]) and not is_number(first.filled[0]):
        return _numbered(
            [row for row in rest if len(row.cells) == width and row.cells[1:2] != [""]]
        )
    return len(first.cells) != width and _is_stranger(first, rest)


def _numbered(rows: list[Row]) -> bool:
    return bool(rows) and all(is_number(cell) for row in rows for cell in row.filled[:2])


def _is_stranger(row: Row, others: list[Row]) -> bool:
    """Whether none of the row's words is a cell anywhere else, copies of the row aside."""
    words = {cell for cell in row.filled if not is_number(cell)}
    return all(words.isdisjoint(other.cells) for other in others if other.cells != row.cells)


def _header_position(sample: list[Row], width: int, request: Request) -> int | None:
    if request.header is False:
        return None
    top = sample[:_MOST_ROWS_ABOVE]
    full = [at for at, row in enumerate(top) if len(row.filled) > 1 and len(row.cells) >= width]
    found = None
    for at, row in enumerate(top):
        below = sample[at + 1 :]
        if at in full and _reads_as_header(row, below):
            if found is None or (_is_stranger(row, below) and not _outranks(top[found], row)):
                found = at
        elif (at in full and (found is not None or _numbered([row]))) or not _is_stranger(
            row, below
        ):
            break
    if found is None and full and (request.header or _named_by(top[full[0]], request)):
        return None if all(map(is_count, top[full[0]].filled)) else full[0]
    return found


def _outranks(header: Row, row: Row) -> bool:
    """Under plain headings, a row with none is a border, even if all the later ones are numbers."""
    return all(map(is_heading, header.filled)) and not any(map(is_heading, row.filled))


def _named_by(row: Row, request: Request) -> bool:
    names = [str(column) for column in request.columns or () if not is_count(str(column))]
    return bool(names) and set(names) <= set(row.cells)


def _reads_as_header(row: Row, below: list[Row]) -> bool:
    worded = [is_heading(cell) for cell in row.filled]
    if not _is_stranger(row, below) or any(map(is_number, row.filled[:2])):
        return False
    for column, cell in enumerate(row.cells):
        under = [
            other.cells[column]
            for other in below
            if other.cells[column:] and other.cells[column] and other.cells != row.cells
        ]
        if cell and under and not is_number(cell) and all(map(is_number, under)):
            return True
    # Labels such as "Region 1" are worded like headings, but then so are the rows below.
    alike = any(
        all(map(is_heading, other.filled)) and other.cells != row.cells for other in below[-3:]
    )
    return 2 * sum(worded) > len(worded) and not alike


def is_heading(cell: str) -> bool:
    words = words_of(cell)
    long_words = [word for word in words if len(word) > 1]
    return bool(long_words) and all(word in _HEADER_WORDS for word in long_words)
