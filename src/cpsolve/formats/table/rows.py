"""Split text into rows of trimmed cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

from cpsolve.formats.request import Request

WHITE_SPACE = " "
_SEPARATORS = "\t;|,"
_LINES_TO_SNIFF = 200
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*')  # Excel's way to name it
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_NUMBERS = re.compile(r"\s*[0-9]+\s+[0-9]+(\s+[-+]?[0-9][0-9.,]*)*\s*")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Rows:
    """The rows of a file that hold anything. It can be gone through more than once."""

    def __init__(self, request: Request, separator: str) -> None:
        self.request, self.separator = request, separator
        self.empty = 0
        """How many empty rows the latest pass has skipped."""

    def __iter__(self) -> Iterator[Row]:
        self.empty = 0
        for row in self._split():
            if any(row.cells):
                yield row
            else:
                self.empty += 1

    def _split(self) -> Iterator[Row]:
        lines = numbered_lines(self.request)
        for number, line in lines:
            if is_comment(line) or (number == 1 and _SEPARATOR_LINE.fullmatch(line)):
                continue
            if '"' not in line:
                cells = line.split(None if self.separator == WHITE_SPACE else self.separator)
            elif self.separator == WHITE_SPACE:
                cells = self._quoted_words(line, number)
            else:
                cells = self._quoted_cells(line, number, lines)
            yield Row(number, [cell.strip() for cell in cells])

    def _quoted_words(self, line: str, number: int) -> list[str]:
        words = _WORD.findall(line)
        if any(bare.startswith('"') for _, bare in words):
            raise self._unclosed(number)
        return [bare or inside.replace('""', '"') for inside, bare in words]

    def _quoted_cells(self, line: str, number: int, rest: Iterator[tuple[int, str]]) -> list[str]:
        taken = [line]

        def feed() -> Iterator[str]:
            yield line
            for _, more in rest:
                taken.append(more)
                yield more
            raise self._unclosed(number)

        try:
            cells = next(csv.reader(feed(), delimiter=self.separator, skipinitialspace=True))
            if len(taken) > 1:
                # A stray quote closed by the next cell's opening one must not swallow the lines.
                next(
                    csv.reader(taken, delimiter=self.separator, skipinitialspace=True, strict=True)
                )
        except csv.Error:
            raise self._unclosed(number) from None
        return cells

    def _unclosed(self, line: int) -> Exception:
        return self.request.error("a quote is never closed; close it, or remove it", line)


def numbered_lines(request: Request) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(request.data), "utf-8"), 1):
        if not number & 0xFFF:
            request.budget.check()
        yield number, line


def is_comment(line: str) -> bool:
    return line.lstrip(" ").startswith("#")


def first_lines(request: Request) -> list[str]:
    lines = (line for _, line in numbered_lines(request) if line.strip() and not is_comment(line))
    return [line.rstrip("\n") for line in islice(lines, _LINES_TO_SNIFF)]


def sniff_separator(request: Request) -> str:
    """The separator that splits the first lines most evenly, title lines aside."""
    lines = first_lines(request)
    if lines and (named := _SEPARATOR_LINE.fullmatch(lines[0])) and named[1] != '"':
        return named[1]
    bare = [re.sub(r'"[^"]*"', "q", line) for line in lines]
    evenness = {separator: _evenness(bare, separator) for separator in _SEPARATORS}
    best = max(evenness, key=evenness.__getitem__)
    if best == "\t" and evenness[best] == 1 and sum(best in line for line in bare) > len(bare) / 2:
        return best
    # A comma among spaced numbers is a decimal mark, and uneven tabs are only alignment.
    spaced_numbers = sum(bool(_NUMBERS.fullmatch(line)) for line in bare) > len(bare) / 2
    aligned = best == "\t" and len({len(line.split()) for line in bare}) == 1
    return WHITE_SPACE if spaced_numbers or aligned or not evenness[best] else best


def _evenness(lines: list[str], separator: str) -> float:
    """The share of lines with the usual count of separators, or 0 if too few have any."""
    counts = list(dropwhile(lambda count: not count, (line.count(separator) for line in lines)))
    holding = [count for count in counts if count]
    title_lines = len(lines) - len(counts)
    if 2 * len(holding) <= len(counts) or title_lines > 2 * len(holding) + 1:
        return 0
    usual = Counter(reversed(holding)).most_common(1)[0][0]
    return (holding.count(usual) / len(counts)) * (1 if title_lines <= len(holding) else 0.5)
