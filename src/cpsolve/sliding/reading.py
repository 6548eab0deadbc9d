"""Read boards: as text, as lists from Python, and by the batch."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from cpsolve.core.audit import is_integer
from cpsolve.core.errors import InputError, whole_number
from cpsolve.core.files import PathLike, display_name
from cpsolve.core.text import read_text
from cpsolve.core.words import quoted

MAX_SIDE = 50
_MAX_BATCH_BYTES = 1 << 30

Rows = tuple[tuple[int, ...], ...]
"""A board, with 0 for the blank."""
Shape = tuple[int, int]
"""Rows, then columns."""

_BLANKS = ("_", "__", ".", "x", "X")
_ROW_BREAK = re.compile(r"[\n\r/]|\]\s*,?\s*\[|\)\s*,?\s*\(")
_CELL = re.compile(r"[^\s,;|\[\]()\"']+")


def shape_of(size: str | Iterable[int] | None) -> Shape | None:
    if size is None:
        return None
    match = (
        re.fullmatch(r"\s*(\d{1,9})\s*[xX*\u00d7]\s*(\d{1,9})\s*", size)
        if isinstance(size, str)
        else None
    )
    sides = [*map(int, match.groups())] if match else [*size] if isinstance(size, Iterable) else []
    if len(sides) != 2 or any(isinstance(side, str) for side in sides):
        raise InputError(f"--size takes rows and columns, as in 3x4, not {size!r}")
    rows, columns = (whole_number("a board's side", side, 2, MAX_SIDE) for side in sides)
    return rows, columns


def board_rows(board: Any, shape: Shape | None) -> Rows:
    """Rows or a flat list, as text or as lists. Any other shape than a square needs saying."""
    rows = _text_rows(board) if isinstance(board, str) else _listed_rows(board)
    cells = [cell for row in rows for cell in row]
    if not cells:
        raise InputError("the board is empty; give its tiles, as in 1 2 3/4 0 6/7 5 8")
    if len(cells) < 4:
        raise InputError(
            f"{quoted(' '.join(map(str, cells)))} is too short for a board; give every tile "
            "(in a CSV cell, with spaces between them)"
        )
    height, width = _fitted(rows, len(cells), shape)
    tiles = [_tile(cell, len(cells)) for cell in cells]
    _require_each_once(tiles)
    return tuple(tuple(tiles[row * width : (row + 1) * width]) for row in range(height))


def looks_like_tiles(text: str) -> bool:
    return bool(re.fullmatch(r"[0-9_.xX\s,;|/\[\]()]*", text)) and text != "."


def _text_rows(text: str) -> list[list[Any]]:
    text = re.sub(r"(?m)^\s*#.*", "", text).strip()
    if re.fullmatch(r"[0-9_.xX]{4,9}|[0-9_.xX]{3}([/\n][0-9_.xX]{3}){1,2}", text):  # as 123/406/758
        return list(map(list, re.split("[/\n]", text)))
    if re.fullmatch(r"(\S+,[^\s,]+ +)+\S+,\S+", text) and "/" not in text:  # as 1,2 3,0
        text = text.replace(" ", "/")
    lines = _ROW_BREAK.split(text)
    if len(lines) == 1 and re.search("[ ,]", text):
        lines = re.split("[;|]", text)
    return [cells for line in lines if (cells := _CELL.findall(line))]


def _listed_rows(board: Any) -> list[list[Any]]:
    if not isinstance(board, Iterable):
        raise InputError(f"a board is a list of rows or of tiles, not {board!r}")
    return [
        _CELL.findall(row)
        if isinstance(row, str)
        else list(row)
        if isinstance(row, Iterable)
        else [row]
        for row in board
    ]


def _fitted(rows: list[list[Any]], cells: int, shape: Shape | None) -> Shape:
    if len(rows) > 1 and any(len(row) > 1 for row in rows):
        usual = Counter(map(len, rows)).most_common(1)[0][0]
        for number, row in enumerate(rows, 1):
            if len(row) != usual:
                raise InputError(
                    f"row {number} has {len(row)} tiles where others have {usual}; "
                    "write the blank as 0 or _"
                )
        found = len(rows), usual
    else:
        side = math.isqrt(cells)
        found = shape or (side, side)
    if shape and (found != shape or cells != math.prod(shape)):
        given = "{}x{}".format(*found) if found != shape else f"{cells} tiles"
        raise InputError("expected a {}x{} board, but this is {}".format(*shape, given))
    if cells != math.prod(found):
        raise InputError(
            f"{cells} tiles do not make a square; add what is missing (the blank is 0 or _), "
            "or give --size RxC, or part the rows with /"
        )
    shape_of(found)
    return found


def _tile(cell: Any, cells: int) -> int:
    if cell is None or (isinstance(cell, str) and cell in _BLANKS):
        return 0
    spelled = isinstance(cell, str) and cell.isdecimal() and len(cell) < 10
    if not (spelled or is_integer(cell)) or not 0 <= int(cell) <= cells:
        raise InputError(
            f"{quoted(str(cell))} is not a tile of this board; use 1 to {cells - 1}, "
            "and 0 or _ for the blank"
        )
    return int(cell) % cells


def _require_each_once(tiles: list[int]) -> None:
    def named(group: list[int], verb: str) -> str:
        names = [f"tile {tile}" if tile else "the blank" for tile in group[:8]]
        more = " and more" if len(group) > 8 else ""
        return f"{', '.join(names)}{more} {'is' if len(group) == 1 else 'are'} {verb}"

    times = Counter(tiles)
    if repeated := sorted(tile for tile in times if times[tile] > 1):
        missing = [tile for tile in range(len(tiles)) if not times[tile]]
        raise InputError(
            f"{named(repeated, 'repeated')}, and {named(missing, 'missing')}; give each once"
        )


class Entry(NamedTuple):
    line: int
    id: str
    board: str


def read_batch(path: PathLike, warn: Callable[[str], None]) -> list[Entry]:
    return batch_entries(read_text(path, _MAX_BATCH_BYTES, warn), display_name(path))


def batch_entries(text: str, name: str) -> list[Entry]:
    """A board on each line, or a table with a `tiles` column and perhaps an `id` column."""
    lines = [(n, line) for n, line in enumerate(io.StringIO(text), 1) if line.strip(" \t\r\n,;")]
    lines = [(number, line) for number, line in lines if not line.lstrip().startswith("#")]
    entries = list(_entries(lines))
    if not entries:
        raise InputError("it holds no boards; write one on each line", name)
    return entries


def _entries(lines: list[tuple[int, str]]) -> Iterator[Entry]:
    for at, (_, line) in enumerate(lines[:10]):
        for separator in re.findall(r"[,;\t|]", line) or [","]:
            headings = [heading.strip(' "\r\n').lower() for heading in line.split(separator)]
            if "tiles" in headings:
                return _table_entries(lines[at + 1 :], headings, separator)
    return (Entry(number, str(number), line) for number, line in lines)


def _table_entries(
    lines: list[tuple[int, str]], headings: list[str], separator: str
) -> Iterator[Entry]:
    for number, line in lines:
        # Each line is read alone, so that one stray quote cannot swallow the boards after it.
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            cells = []
        row = dict(zip(headings, map(str.strip, cells), strict=False))
        yield Entry(
            number,
            row.get("id") or str(number),
            line if len(headings) == 1 else row.get("tiles", ""),
        )
