"""Matrix Market files, through SciPy. Every stored entry is a border, whatever its value."""

import io
import re

import numpy as np

from cpsolve.colouring.problem import MapColouring
from cpsolve.core.errors import InputError
from cpsolve.core.text import with_plain_newlines
from cpsolve.formats.mentions import numbered_map
from cpsolve.formats.request import Request


def read(request: Request) -> MapColouring:
    from scipy import io as matrix_io

    data = with_plain_newlines(request.data).strip() + b"\n"
    try:
        rows, columns, entries, layout, _, symmetry = matrix_io.mminfo(io.BytesIO(data))
        if rows != columns:
            raise request.error(f"a map's matrix is square, and this is {rows:,} by {columns:,}")
        request.region_count(rows)
        # SciPy takes memory for what the header promises.
        if entries > len(data) * (1 if symmetry == "general" else 2):
            raise request.error(f"{entries:,} entries are declared; check that the file is whole")
        if not entries:
            return numbered_map(rows, np.empty((0, 2), np.int32), request)
        matrix = matrix_io.mmread(io.BytesIO(data), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError) as error:
        place = re.match(r"Line (\d+): ", str(error))
        cause = f"this is not valid Matrix Market: {str(error)[place.end() if place else 0 :]}"
        raise request.error(cause, int(place[1]) if place else None) from None
    ends = np.argwhere(matrix) if layout == "array" else np.column_stack([matrix.row, matrix.col])
    return numbered_map(rows, ends, request)
