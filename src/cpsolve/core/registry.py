"""The one list of solvers, over all puzzles."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any, Literal

from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError, unknown_name
from cpsolve.core.external import external_function, own_file
from cpsolve.core.result import Answer

Kind = Literal["declarative", "hand-written", "hybrid"]
SolverFunction = Callable[[Any, Budget], Answer]


@dataclass(frozen=True)
class Solver:
    """A registered solver."""

    puzzle: str
    name: str
    function: SolverFunction | str
    """The function; or "module:function" or "path.py:function", imported only when it runs."""
    kind: Kind = "hand-written"
    exact: bool = False
    """Given time, it settles the question: it proves the best answer, or that there is none."""
    summary: str = ""
    model: str | None = None
    """The module that declares its model."""
    holds_interpreter: bool = False
    """It works in plain Python, so running it on several problems at once takes processes."""
    external: bool = False
    """It comes from a user's file or another package, so it is not trusted to behave."""

    def load(self) -> SolverFunction:
        if not isinstance(self.function, str):
            return self.function
        if self.external:
            return external_function(self.function)
        function: SolverFunction = resolve_name(self.function)
        return function

    @property
    def source_file(self) -> str | None:
        """The file to read: the model where there is one, else the solver."""
        if not isinstance(self.function, str):
            return inspect.getsourcefile(self.function)
        if own := own_file(self.function):
            return own[0]
        with suppress(ImportError):
            spec = find_spec(self.model or self.function.partition(":")[0])
            return spec.origin if spec else None
        return None


def family(puzzle: str, package: str) -> Callable[..., Solver]:
    """A short way to describe a puzzle's own solvers. Each is `solve` in the file of its name."""

    def describe(
        name: str,
        kind: Kind,
        summary: str,
        model: str | None = None,
        *,
        exact: bool = True,
        at: str | None = None,
        holds_interpreter: bool = False,
    ) -> Solver:
        function = f"{package}.{at or name + ':solve'}"
        model = model and f"cpsolve_models.{model}"
        return Solver(puzzle, name, function, kind, exact, summary, model, holds_interpreter)

    return describe


class Registry:
    def __init__(self) -> None:
        self._by_puzzle: dict[str, dict[str, Solver]] = {}

    def add(self, solver: Solver) -> None:
        named = self._by_puzzle.setdefault(solver.puzzle, {})
        if solver.name in named:
            raise InputError(f"{solver.puzzle} already has a solver named {solver.name!r}")
        named[solver.name] = solver

    def solvers(self, puzzle: str | None = None) -> list[Solver]:
        if puzzle is None:
            return [solver for named in self._by_puzzle.values() for solver in named.values()]
        if puzzle not in self._by_puzzle:
            raise InputError(unknown_name("puzzle", puzzle, self._by_puzzle))
        return list(self._by_puzzle[puzzle].values())

    def find(self, puzzle: str, name: str) -> Solver:
        named = {solver.name: solver for solver in self.solvers(puzzle)}
        if name not in named:
            raise InputError(unknown_name(f"{puzzle} solver", name, named))
        return named[name]
