"""What each puzzle's command provides to `solve`, `compare` and `verify`."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.words import counted


class PuzzleArguments(ABC):
    """A dataclass whose fields are the command's arguments, and whose docstring is its help."""

    names: ClassVar[tuple[str, ...]]
    """The puzzle's name, then other spellings of it."""
    unit: ClassVar[str]
    """What the objective counts."""
    picture_types: ClassVar[tuple[str, ...]] = (".svg", ".png", ".pdf")

    @property
    def destination(self) -> str | None:
        """A file that takes the answer in place of standard output."""
        return None

    def save(self, result: Result, path: str) -> None:
        raise InputError(f"{self.names[0]} prints its answer, and writes no file")

    def ask(self) -> None:  # noqa: B027
        """Prompt for anything missing. This comes before the clock starts."""

    @abstractmethod
    def load(self, budget: Budget) -> Problem: ...

    def introduction(self, problem: Problem) -> Iterator[str]:
        """The lines that say what was read."""
        return iter(())

    @abstractmethod
    def text(self, result: Result) -> Iterator[str]:
        """The answer, in chunks with their line ends. Called only when there is one."""

    @abstractmethod
    def summary(self, result: Result) -> Iterator[str]:
        """What was found, in a phrase; then any lines of explanation."""

    @abstractmethod
    def draw(self, result: Result, path: str) -> None: ...

    def listed(self, problem: Problem, solution: Any, number: int) -> Iterator[str]:
        """One solution of `--all`, as text."""
        yield json.dumps(solution) + "\n"

    def json_solution(self, result: Result) -> Iterator[str]:
        yield json.dumps(result.solution)


def enumeration_summary(result: Result, noun: str) -> str:
    if result.count_at_least is None:
        return counted(result.count or 0, noun)
    return f"at least {counted(result.count_at_least, noun)}; the total is not known"


def lower_bound(result: Result) -> Iterator[str]:
    if result.bound and result.bound != result.objective:
        yield f"no plan can do better than {result.bound:,}"
