"""What each puzzle's command provides to `solve`, `compare` and `verify`."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from cpsolve.core.budget import Budget
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result


class PuzzleArguments(ABC):
    """A dataclass whose fields are the command's arguments, and whose docstring is its help."""

    names: ClassVar[tuple[str, ...]]
    """The puzzle's name, then other spellings of it."""
    unit: ClassVar[str]
    """What the objective counts."""

    @abstractmethod
    def load(self, budget: Budget) -> Problem: ...

    @abstractmethod
    def introduction(self, problem: Problem) -> Iterator[str]:
        """The lines that say what was read."""

    @abstractmethod
    def text(self, result: Result) -> Iterator[str]:
        """The answer, in chunks with their line ends. Called only when there is one."""

    @abstractmethod
    def summary(self, result: Result) -> Iterator[str]:
        """What was found, in a phrase; then any lines of explanation."""

    def json_solution(self, result: Result) -> Iterator[str]:
        yield json.dumps(result.solution)
