"""The `--fix` file: on each line a region's label, then its colour or its allowed colours."""

import re
from collections.abc import Callable, Collection

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.errors import InputError
from cpsolve.core.files import PathLike, display_name
from cpsolve.core.text import read_text
from cpsolve.core.words import quoted
from cpsolve.formats.inert import restored

_MAX_BYTES = 1 << 30
_QUOTED = re.compile(r'"((?:[^"]|"")*)"(.*)')
_COLOURS = re.compile(r'[\s,;|:="\[\]]*([0-9]{1,9}[\s,;|"\[\]]+)*[0-9]{1,9}[\s,;|"\[\]]*')


def with_pins(problem: MapColouring, path: PathLike) -> MapColouring:
    guesses: list[str] = []
    fix = read_pins(path, list(map(str, problem.labels)), guesses.append)
    for guess in guesses:
        problem = problem.warning(f"{display_name(path)}: {guess}")
    return problem.asking(fix=fix or None)


def read_pins(
    path: PathLike, labels: Collection[str], warn: Callable[[str], None]
) -> dict[str, list[int]]:
    """The map's own labels say where a label ends, so one with spaces needs no quotes."""
    name, known = display_name(path), set(labels)
    pins: dict[str, list[int]] = {}
    lines = enumerate(map(str.strip, read_text(path, _MAX_BYTES, warn).split("\n")), 1)
    rows = [(number, line) for number, line in lines if line.strip(",;|") and line[0] != "#"]
    for number, line in rows:
        readings = _readings(line, known)
        if not readings and not pins and re.search(r"(?i)colou?rs?\W*$", line):
            continue  # a header
        if len(readings) != 1:
            raise InputError(_complaint(line, readings), name, number)
        [(label, colours)] = readings
        if pins.setdefault(label, colours) != colours:
            raise InputError(f"{label} was given other colours above; keep one line", name, number)
        if colours[0] < 1:
            raise InputError("colours count from 1", name, number)
    if not pins:
        raise InputError("it pins nothing; write a region and its colour on each line", name)
    return pins


def _readings(line: str, known: set[str]) -> list[tuple[str, list[int]]]:
    if match := _QUOTED.fullmatch(line):
        splits = [[(match[1].replace('""', '"'), match[2])]]
    else:
        splits = [
            [(line[: gap.start()], line[gap.start() :]) for gap in re.finditer(gaps, line[:1000])]
            for gaps in (r"[\t,;|:=]", " +")
        ]
    for candidates in splits:
        readings = [
            (label, sorted(set(map(int, re.findall("[0-9]+", rest)))))
            for start, rest in candidates
            if (label := _label(start.strip(), known)) in known and _COLOURS.fullmatch(rest)
        ]
        if readings:
            return readings
    return []


def _label(cell: str, known: set[str]) -> str:
    return restored(cell) if restored(cell) in known else cell


def _complaint(line: str, readings: list[tuple[str, list[int]]]) -> str:
    if readings:
        return f"this could pin {readings[0][0]!r} or {readings[1][0]!r}; put the label in quotes"
    return (
        f"expected a region of the map and then its colours, as numbers from 1, not {quoted(line)}; "
        "spell the label as `cpsolve colour` prints it"
    )
