"""What counts as a border between two polygons."""

import math
from dataclasses import dataclass
from numbers import Real

from cpsolve.core.errors import InputError, unknown_name

CONTIGUITIES = ("rook", "queen")


@dataclass(frozen=True)
class Contact:
    contiguity: str = "rook"
    """With rook, a shared line or an overlap. With queen, a shared point too."""
    tolerance: float = 0
    min_border: float = 0

    def __post_init__(self) -> None:
        if self.contiguity not in CONTIGUITIES:
            raise InputError(unknown_name("contiguity", self.contiguity, CONTIGUITIES))
        for flag, value in (("--tolerance", self.tolerance), ("--min-border", self.min_border)):
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise InputError(f"{flag} must be a distance of 0 or more, not {value!r}")
