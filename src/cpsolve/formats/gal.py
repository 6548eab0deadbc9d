"""GAL files, from GeoDa and PySAL: for each region a line `ID COUNT`, then its neighbours' ids."""

from collections.abc import Iterator

from cpsolve.colouring.problem import MapColouring
from cpsolve.formats.mentions import Mentions, to_map
from cpsolve.formats.request import Request
from cpsolve.formats.table.layout import is_count
from cpsolve.formats.table.rows import numbered_lines


def read(request: Request) -> MapColouring:
    lines = ((number, line.split()) for number, line in numbered_lines(request) if line.strip())
    top, header = next(lines, (1, [""]))
    count = header[1] if len(header) > 1 and header[0] == "0" else " ".join(header)
    if not is_count(count):
        raise request.error(
            "expected 'N' or '0 N name field'; if this is not GAL, give --format", top
        )
    declared = request.region_count(int(count), top)

    neighbours: dict[str, tuple[int, list[str]]] = {}
    for number, words in lines:
        if len(words) != 2 or not is_count(words[1]) or words[0] in neighbours:
            raise request.error("expected a new region's id, then its number of neighbours", number)
        at, listed = next(lines, (number, [])) if int(words[1]) else (number, [])
        if len(listed) != int(words[1]):
            raise request.error(
                f"{words[0]} should have {words[1]} neighbours, not {len(listed)}", at
            )
        neighbours[words[0]] = at, listed
    if len(neighbours) != declared:
        raise request.error(
            f"{declared:,} regions are declared, but {len(neighbours):,} follow; "
            "check that the file is whole",
            top,
        )

    def pairs() -> Iterator[tuple[str, str]]:
        yield from ((region, "") for region in neighbours)
        for region, (line, listed) in neighbours.items():
            for other in listed:
                if other not in neighbours:
                    raise request.error(f"the neighbour {other} has no entry of its own", line)
                yield region, other

    return to_map(Mentions.of(pairs()).as_text(), request)
