"""Excel workbooks. A sheet is turned into CSV, row for line, and read as any other table."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.budget import Stopped
from cpsolve.core.errors import InputError
from cpsolve.core.threads import caught_warnings
from cpsolve.core.words import as_label
from cpsolve.formats.archives import Archive
from cpsolve.formats.request import Request
from cpsolve.formats.table import reader

_MOST_ROWS = 1 << 20  # Excel's own limit


def read(request: Request, kind: reader.Reader = reader.read_any) -> MapColouring:
    Archive(request)  # checks the unpacked size
    try:
        with caught_warnings():  # about styles, which are not read
            rows = _chosen_sheet(request)
    except (InputError, Stopped, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise request.error(f"this workbook cannot be read ({error}); save it as CSV") from None
    width = max(map(len, rows), default=0)
    if width <= 1:  # text that was pasted into one column
        return kind(replace(request, data="\n".join(map("".join, rows)).encode()))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(row + [""] * (width - len(row)) for row in rows)
    return kind(replace(request, data=text.getvalue().encode(), separator=","))


def _chosen_sheet(request: Request) -> list[list[str]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(request.data), read_only=True, data_only=True)
    sheets = book.worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # the stored size is often wrong
    usual = next((at for at, sheet in enumerate(sheets) if any(_rows(sheet, request))), 0)
    at = request.choose("sheet", [sheet.title for sheet in sheets], usual, quietly=True)
    return list(_rows(sheets[at], request))


def _rows(sheet: Any, request: Request) -> Iterator[list[str]]:
    for line, row in enumerate(sheet.iter_rows(max_row=None), 1):
        request.budget.check()
        if line > _MOST_ROWS:
            raise request.error(f"a sheet may have up to {_MOST_ROWS:,} rows", line)
        cells = [_text(cell, line, request) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _text(cell: Any, line: int, request: Request) -> str:
    if cell.data_type == "e":
        raise request.error(f"cell {cell.coordinate} holds {cell.value}; correct it", line)
    text = as_label(cell.value)
    padded = cell.data_type == "n" and text.isdecimal() and re.fullmatch("0+", cell.number_format)
    return text.zfill(len(cell.number_format)) if padded else text
