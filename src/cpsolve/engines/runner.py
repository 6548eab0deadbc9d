"""Run kernels under a budget, as plain Python or compiled."""

import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, ParamSpec, TypeVar

import numpy as np

from cpsolve.core.budget import Budget
from cpsolve.core.threads import run_watched
from cpsolve.engines.kernels import Array

P = ParamSpec("P")
T = TypeVar("T")


class Runner:
    """Small inputs are not worth loading numba for."""

    def __init__(self, budget: Budget, *, compiled: bool) -> None:
        self.budget = budget
        self.compiled = compiled
        self.slice = 20_000_000 if compiled else 100_000
        """Effort, in compiled nanoseconds, that keeps a resumable kernel busy for a moment."""
        self.stop: Array = np.zeros(1, np.uint8)
        """Set once the budget runs out. A kernel that may run long takes it and polls it."""

    def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a kernel. Raises `Stopped` if the budget is out and it does not return in time."""
        return self.in_parallel(function, [args])[0]

    def in_parallel(self, function: Callable[..., T], calls: Sequence[Sequence[Any]]) -> list[T]:
        """Run a kernel once for each argument list, each in its own thread."""
        self.budget.check()
        works = [partial(self._call, function, args) for args in calls]
        listens = any(argument is self.stop for args in calls for argument in args)
        return run_watched(works, self.budget, partial(self.stop.fill, 1) if listens else None)

    def _call(self, function: Callable[..., T], args: Sequence[Any]) -> T:
        if not self.compiled:
            return function(*map(_with_python_ints, args))
        with nullcontext() if "numba" in sys.modules else self.budget.loading():
            from cpsolve.engines.compiler import compiled_for

        return compiled_for(function, args, self.budget)(*args)


class DirectRunner(Runner):
    """Runs short kernels in the calling thread, for callers that are themselves being watched.

    Their watcher sets `stop`.
    """

    def __call__(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        self.budget.check()
        return self._call(function, args)


def _with_python_ints(argument: Any) -> Any:
    """A memoryview indexes faster than an array, and yields ints that cannot overflow."""
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return type(argument)(*map(_with_python_ints, argument))
    return argument
