"""Hot loops, written once and run either as plain Python or compiled by numba.

A kernel is a function marked `@kernel` over integers, arrays and named tuples of them. It allocates
nothing: its caller passes every array in. It calls only the helpers below and kernels in its own
file, because numba's cache does not notice an edit anywhere else.
"""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from cpsolve.core.budget import Budget
from cpsolve.core.threads import run_watched

P = ParamSpec("P")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Array: TypeAlias = NDArray[Any]

BLOCK = 16
MARKED: list[Callable[..., Any]] = []
_ticket_lock = threading.Lock()
_RANDOM_MODULUS = 2**31 - 1


def kernel(function: F) -> F:
    MARKED.append(function)
    return function


def is_set(flag: Array) -> bool:
    """Read a flag that another thread sets. Compiled, the read is never hoisted out of a loop."""
    return bool(flag[0])


def take_ticket(counter: Array) -> int:
    """Add one to a 64-bit counter that threads share, and return what it was."""
    with _ticket_lock:
        counter[0] += 1
        return int(counter[0] - 1)


def prefetch(array: Array, index: int) -> None:
    """Compiled, start fetching an element that will be needed soon. Any index is safe."""


def trailing_zeros(bits: int) -> int:
    """The position of the lowest set bit."""
    return (bits & -bits).bit_length() - 1


def least_in_block(array: Array, start: int) -> int:
    """The least of the `BLOCK` unsigned numbers from `start`. Compiled, it is one vector step."""
    return int(min(array[start : start + BLOCK]))


def unsigned(index: int) -> int:
    """Compiled, spares an index that is never negative the test for counting from the end."""
    return index


@kernel
def random_below(state: Array, limit: int) -> int:
    """Park and Miller's generator, which gives the same numbers plain and compiled."""
    state[0] = state[0] * 48271 % _RANDOM_MODULUS
    return int(state[0] * limit // _RANDOM_MODULUS)


def random_state(seed: int, stream: int = 0) -> Array:
    start = np.random.SeedSequence([seed, stream]).generate_state(1)[0]
    return np.array([int(start) % (_RANDOM_MODULUS - 1) + 1], np.int64)


class Runner:
    """Runs kernels under a budget. Small inputs are not worth loading numba for."""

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
        return run_watched(works, self.budget, partial(self.stop.fill, 1))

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
