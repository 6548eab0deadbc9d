"""What the rest of cpsolve needs to know about a puzzle's problem."""

import dataclasses
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from cpsolve.core.errors import InputError, unknown_name

Witness = dict[str, Any]
"""Why nothing better exists: a `kind`, and whatever that kind needs."""

SEARCH = "search"
"""The kind of witness that rests on a solver's exhaustive search alone."""


class Problem(ABC):
    """One instance of a puzzle, with the question asked of it. Subclasses are frozen dataclasses.

    Solvers work on a plain form of solutions and witnesses (region indexes, say). `present` turns
    that into what users see (region labels), and `recover` turns saved JSON back.
    """

    puzzle: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()
    """The fields that `solve(problem, **options)` may set."""

    warnings: tuple[str, ...] = ()

    def asking(self, **options: Any) -> Self:
        """The same instance with another question."""
        for name in options:
            if name not in self.options:
                raise InputError(unknown_name(f"{self.puzzle} option", name, self.options))
        return dataclasses.replace(self, **options) if options else self  # type: ignore[type-var]

    @property
    def ceiling(self) -> int | None:
        """The highest objective that the question accepts, if it sets one."""
        return None

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The `problem` field of the JSON result."""

    @abstractmethod
    def check_solution(self, solution: Any) -> int | None:
        """Return the solution's objective, if the puzzle has one, or raise `CheckError`."""

    def check_witness(self, witness: Witness) -> float | None:
        """Return the lower bound that the witness proves, or raise `CheckError`.

        Infinity means that no solution exists, and None that the witness cannot be checked.
        """
        return None

    def present(self, solution: Any) -> Any:
        return solution

    def recover(self, saved: Any) -> Any:
        return saved

    def present_witness(self, witness: Witness) -> Witness:
        return witness

    def recover_witness(self, saved: Witness) -> Witness:
        return saved
