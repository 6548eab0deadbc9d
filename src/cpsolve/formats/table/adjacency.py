"""Adjacency lists: a region and then all its neighbours, as `A: B, C` or in a row of cells."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.words import quoted
from cpsolve.formats.mentions import Mentions, to_map
from cpsolve.formats.request import Request
from cpsolve.formats.table.layout import is_count, is_heading
from cpsolve.formats.table.rows import Row, Rows, first_lines, is_comment, numbered_lines

_HEAD = re.compile(r'\s*(?:"((?:[^"]|"")*)"\s*|([^":\t;|]+)):(.*)', re.DOTALL)
_LIST = re.compile(r"[,;| \[]")
_PUNCTUATED = re.compile(r"[,;|]|^\[.*\]$|^[0-9]+( +[0-9]+)+$")
_BRACKETED = re.compile(r"[\[({](.*)[\])}],?")
_QUOTED = re.compile(r'"[^"]*"')


def has_colons(request: Request) -> bool:
    """Whether the lines read `region: neighbours`, a title or two aside."""
    lines = first_lines(request)
    listed = [_HEAD.match(line) and _QUOTED.sub("", line).count(":") == 1 for line in lines]
    heads = [match[2] or "" for line in lines if (match := _HEAD.match(line))]
    # In `A,B,12:30` and `A B 12:30` the colon belongs to a later column.
    later_column = all(re.search(r"[, ]", head.strip()) for head in heads) and not any(
        re.search(r":(\s|$)", line) for line in lines
    )
    return sum(map(bool, listed)) > 0.6 * len(lines) and not later_column


def read_with_colons(request: Request) -> MapColouring:
    return _from_lists(list(_colon_rows(request)), request)


def read_cells(rows: Rows) -> MapColouring:
    return _from_lists(list(rows), rows.request)


def with_lists_spread(mentions: Mentions, request: Request) -> Mentions:
    """In a table of pairs, read a neighbour cell such as `B, C` as the list that it is."""
    if mentions.names is None:
        return mentions
    names, ends = mentions.names, mentions.ends
    has_row = np.zeros(len(names), bool)
    has_row[ends[:, 0]] = True
    only_neighbours = [names[at] for at in np.flatnonzero(~has_row).tolist()]
    candidates = list(filter(_LIST.search, only_neighbours))
    regions = set(names) if candidates else set()
    # `Cook, IL` and `West Virginia` are names: their parts are not regions.
    parted = {name: _listed(name, regions) for name in candidates if _PUNCTUATED.search(name)}
    if 2 * sum(not regions.isdisjoint(parts) for parts in parted.values()) <= len(parted):
        parted = {}
    spaced = {
        name: parts for name in candidates if regions.issuperset(parts := _listed(name, regions))
    }
    if not (lists := {**spaced, **parted}):
        return mentions
    request.warnings.append(
        f"cells such as {quoted(next(iter(lists)))} were read as lists of neighbours; "
        "if they are names, give --format pairs"
    )
    cells = [*names, ""]
    return Mentions.of(
        (cells[a], neighbour)
        for a, b in ends.tolist()
        for neighbour in lists.get(cells[b], [cells[b]]) or [""]
    )


def _listed(cell: str, regions: set[str]) -> list[str]:
    """Spaces and "and" part a list only where nothing else does, since names hold them too."""
    inside = cell.strip("[]")
    if inside != cell and (only := inside.strip(" '\"")) in regions:
        return [only]
    separator = next((mark for mark in ("[,;|]", " and ") if re.search(mark, inside)), " ")
    parts = re.split(separator, inside)
    return [label for part in parts if (label := part.strip(" '\""))]


def _colon_rows(request: Request) -> Iterator[Row]:
    lists: list[tuple[int, str, str]] = []
    for number, line in numbered_lines(request):
        if not line.strip() or is_comment(line):
            continue
        if match := _HEAD.match(line):
            region = match[2] or match[1].replace('""', '"')
            inside = _BRACKETED.fullmatch(match[3].strip())
            neighbours = re.sub(r"'([^'\"]*)'", r'"\1"', inside[1]) if inside else match[3]
            lists.append((number, region.strip(), neighbours.strip()))
        elif lists:
            raise request.error(
                f"expected 'region: neighbour, neighbour', not {quoted(line.strip())}", number
            )
        elif is_count(line.strip()):
            yield Row(number, [line.strip()])
        else:
            request.notes.append(f"skipped line {number} as a title: {quoted(line.strip())}")
    separator = request.separator or _list_separator(lists)
    for number, region, neighbours in lists:
        if neighbours.count('"') % 2:
            raise request.error("a quote is never closed; close it, or remove it", number)
        listed = neighbours.replace("\t", " ") if separator == " " else neighbours
        try:
            cells = next(csv.reader([listed], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise request.error(f"this list cannot be read: {error}", number) from None
        yield Row(number, [region, *map(str.strip, cells), ""])


def _list_separator(lists: list[tuple[int, str, str]]) -> str:
    bare = "\n".join(_QUOTED.sub("", neighbours) for *_, neighbours in lists)
    regions = {region for _, region, _ in lists}
    for separator in ";|\t":
        if separator in bare:
            return separator
    spaced_names = any(" " in region for region in regions)
    return "," if "," in bare or " and " in bare or spaced_names else " "


def _from_lists(rows: list[Row], request: Request) -> MapColouring:
    declared = None
    mentioned = {cell for row in rows[1:] for cell in row.cells}
    if rows and (first := rows[0]):
        stranger = mentioned.isdisjoint(first.filled)
        numbered = all(map(is_count, mentioned - {""})) and not any(map(is_count, first.filled))
        worded = len(first.filled) > 1 and all(map(is_heading, first.filled))
        if len(first.cells) == 1 and is_count(first.cells[0]) and _is_total(first, mentioned):
            declared, rows = int(first.cells[0]), rows[1:]
            request.notes.append(f"read line {first.line} as the count of regions")
        elif request.header or (
            request.header is None and rows[1:] and stranger and (numbered or worded)
        ):
            request.notes.append(f"skipped line {first.line} as a header")
            rows = rows[1:]
    for row in rows:
        if not row.cells[0]:
            raise request.error("each row must begin with its own region", row.line)

    def pairs() -> Iterator[tuple[int, tuple[str, str]]]:
        for row in rows:
            for neighbour in row.filled[1:] or [""]:
                yield row.line, (row.cells[0], neighbour)

    mentions = with_lists_spread(Mentions.of(pair for _, pair in pairs()).unescaped(), request)
    return to_map(
        mentions, request, lambda at: next(islice(pairs(), at, None), (None,))[0], declared=declared
    )


def _is_total(first: Row, mentioned: set[str]) -> bool:
    """A lone first number is a count, rather than an island, if no region is above it."""
    numbers = [int(cell) for cell in mentioned if is_count(cell)]
    return bool(numbers) and max(numbers) <= int(first.cells[0])
