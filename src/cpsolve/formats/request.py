"""One reading of one map file: the user's options, and what the reader has to tell them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cpsolve.colouring.problem import MAX_REGIONS
from cpsolve.colouring.shapes.contact import Contact
from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError, unknown_name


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
    layer: str | int | None = None
    id_field: str | None = None
    dissolve: str | None = None
    contact: Contact = field(default_factory=Contact)
    member: str | None = None
    """The name of the file within a zip file."""

    warnings: list[str] = field(default_factory=list)
    """What may be a mistake, in the file or in our reading of it."""
    notes: list[str] = field(default_factory=list)
    """What was skipped or chosen, where there is little doubt."""

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)

    def region_count(self, count: int, line: int | None = None) -> int:
        """Pass a declared number of regions, or refuse it before any memory is taken for it."""
        if count > MAX_REGIONS:
            raise self.error(f"{count:,} regions are above the limit of {MAX_REGIONS:,}", line)
        return count

    def choose(
        self, what: str, names: Sequence[str], usual: int = 0, *, quietly: bool = False
    ) -> int:
        """The index of the layer, sheet or graph to read: `--layer`'s, or else the usual one."""
        asked = "" if self.layer is None else str(self.layer)
        if asked in names:
            usual = names.index(asked)
        elif asked.isdecimal() and len(asked) < 20 and 1 <= int(asked) <= len(names):
            usual = int(asked) - 1
        elif asked:
            raise self.error(f"--layer: {unknown_name(what, asked, names[:20])}")
        if len(names) > 1:
            others = ", ".join(names[:8]) + (", ..." if len(names) > 8 else "")
            told = self.notes if asked or quietly else self.warnings
            told.append(
                f"read {what} {names[usual]}, of {len(names):,} ({others}); --layer picks another"
            )
        return usual
