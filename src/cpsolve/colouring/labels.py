"""Regions' labels. Solvers know regions only by their position among these."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

Labels: TypeAlias = Sequence[Hashable]

NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
"""A label that counts as a number: it sorts by value, and no spreadsheet runs it."""


class NumberLabels(Sequence[str]):
    """Labels that are plain whole numbers, kept in an array: ten million strings cost 600 MB."""

    def __init__(self, numbers: NDArray[np.integer]) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[str]:
        return map(str, self.numbers.tolist())

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> "NumberLabels": ...
    def __getitem__(self, index: int | slice) -> "str | NumberLabels":
        if isinstance(index, slice):
            return NumberLabels(self.numbers[index])
        return str(self.numbers[index])
