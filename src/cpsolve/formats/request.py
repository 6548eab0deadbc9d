"""One reading of one map file: the user's options, and what the reader has to tell them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError


@dataclass
class Request:
    name: str
    """The file, as messages call it."""
    data: bytes
    budget: Budget
    header: bool | None = None
    columns: Sequence[str | int] | None = None
    separator: str | None = None
    regions: int | None = None
    encoding: str | None = None

    warnings: list[str] = field(default_factory=list)
    """What may be a mistake, in the file or in our reading of it."""
    notes: list[str] = field(default_factory=list)
    """What was skipped or chosen, where there is little doubt."""

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)
