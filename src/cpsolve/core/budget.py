"""What one run may spend (time, memory, workers), its seed, and how it is stopped and watched."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from numbers import Real
from typing import Any, Literal

from cpsolve.core import machine
from cpsolve.core.errors import InputError, whole_number

StopReason = Literal["time", "memory", "horizon", "limit", "interrupt"]
Phase = Literal["read", "prepare", "build", "solve"]

DEFAULT_TIME_LIMIT = 60.0
MAX_WORKERS = 1024
OVERTIME_SECONDS = 0.4
"""What a last quick step may take after the budget has run out."""
_MEMORY_CHECK_INTERVAL = 0.2
_FIRST_MEMORY_CHECK = 1.0


class Stopped(Exception):
    """Unwinds a solver whose budget has run out. `Budget.stopped_by` says why."""


class Observer:
    """Hears from a run as it goes. Override what you need; any thread may call."""

    tracing = False
    """Textbook solvers word their steps only when this is set."""
    streaming = False
    """When set, enumerated solutions go to `solution` alone, and are not kept in the result."""

    def progress(self, objective: int | None, bound: int | None) -> None:
        """The best answer so far, or the proved bound, has improved."""

    def preparing(self, work: str) -> None:
        """One-time work, such as compiling, has begun."""

    def prepared(self, share: float) -> None:
        """That work is this far along, from 0 to 1."""

    def step(self, text: str) -> None:
        """A textbook solver has taken a step."""

    def solution(self, solution: Any) -> None:
        """An enumeration has found, and the checker has passed, one more solution."""

    def tracer(self) -> Callable[..., None]:
        """A function from a format string and its values to `step`, free when not tracing."""
        if not self.tracing:
            return lambda *_: None
        return lambda text, *values: self.step(text.format(*values))


class Budget:
    """The clock starts when the budget is made, and stands still during one-time preparation."""

    loading_phase: Phase = "build"
    """Where the time that it takes to import an engine is booked."""

    def __init__(
        self,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        *,
        workers: int | None = None,
        seed: int = 0,
        memory_limit: int | None = None,
        cancel: threading.Event | None = None,
        observer: Observer | None = None,
        cpsat_parameters: Mapping[str, Any] | None = None,
    ) -> None:
        self.time_limit = _seconds(time_limit)
        if workers is None:
            workers = min(machine.usable_cores(), MAX_WORKERS)
        self.workers = whole_number("workers", workers, 1, MAX_WORKERS)
        self.seed = whole_number("the seed", seed, 0)
        if memory_limit is not None:
            memory_limit = whole_number("the memory limit, in bytes,", memory_limit, 1)
        self._memory_limit = memory_limit
        self.cancel = cancel or threading.Event()
        self.observer = observer or Observer()
        self.cpsat_parameters = cpsat_parameters or {}
        self.stopped_by: StopReason | None = None

        self._held_back = 0.0
        self._lock = threading.RLock()
        self._started = self._phase_started = time.monotonic()
        self._next_memory_check = self._started + _MEMORY_CHECK_INTERVAL
        if memory_limit is None:  # loading the meter would slow every short run, and start-up
            self._next_memory_check = self._started + _FIRST_MEMORY_CHECK
        self._phases: list[Phase] = ["solve"]
        self._spent: dict[Phase, float] = {"read": 0.0, "prepare": 0.0, "build": 0.0, "solve": 0.0}

    @property
    def memory_limit(self) -> int:
        """Resident bytes that the whole process may reach."""
        if self._memory_limit is None:
            self._memory_limit = machine.memory_ceiling()
        return self._memory_limit

    def seconds(self) -> dict[str, float]:
        """Time so far: the total, and its split over the phases."""
        with self._lock:
            self._charge_phase()
            spent: dict[str, float] = {str(name): value for name, value in self._spent.items()}
            return {"total": self._phase_started - self._started, **spent}

    @property
    def paused(self) -> bool:
        return self._phases[-1] == "prepare"

    def elapsed(self) -> float:
        """The time that counts towards the limit."""
        with self._lock:
            clock = self._phase_started if self.paused else time.monotonic()
            return clock - self._started - self._spent["prepare"]

    def remaining(self) -> float:
        return max(0.0, self.time_limit - self._held_back - self.elapsed())

    def hold_back(self, seconds: float) -> None:
        """Stop this much early, to leave time for checking and printing a huge answer."""
        self._held_back = seconds

    def exhausted(self) -> bool:
        """Whether the run must stop. Once true it stays true."""
        if self.stopped_by is None:
            if self.cancel.is_set():
                self.stopped_by = "interrupt"
            elif self.remaining() <= 0:
                self.stopped_by = "time"
            elif (now := time.monotonic()) >= self._next_memory_check:
                self._next_memory_check = now + _MEMORY_CHECK_INTERVAL
                if machine.memory_in_use() > self.memory_limit:
                    self.stopped_by = "memory"
        return self.stopped_by is not None

    def check(self) -> None:
        """Raise `Stopped` if the run must stop."""
        if self.exhausted():
            raise Stopped

    def stop(self, reason: StopReason) -> Stopped:
        """End the run for a reason of the solver's own: `raise budget.stop("horizon")`."""
        self.stopped_by = self.stopped_by or reason
        return Stopped()

    def reserve(self, size: float) -> None:
        """Stop the run now if `size` more bytes would not fit."""
        if size > 1e7 and machine.memory_in_use() + size > self.memory_limit:
            raise self.stop("memory")

    def phase(self, name: Phase) -> AbstractContextManager[None]:
        """Book the time inside the block to `name`."""
        return self._booked(name)

    @contextmanager
    def _booked(self, name: Phase) -> Iterator[None]:
        with self._lock:
            self._charge_phase()
            self._phases.append(name)
        try:
            yield
        finally:
            with self._lock:
                self._charge_phase()
                # Threads may leave their phases in any order.
                del self._phases[len(self._phases) - 1 - self._phases[::-1].index(name)]

    def loading(self) -> AbstractContextManager[None]:
        """Import an engine inside this block, so that solve times can be compared."""
        return self.phase(self.loading_phase)

    @contextmanager
    def preparing(self, work: str) -> Iterator[None]:
        """Announce one-time work, and keep it off the time limit."""
        with self.phase("prepare"):
            self.observer.preparing(work)
            yield

    def _charge_phase(self) -> None:
        now = time.monotonic()
        self._spent[self._phases[-1]] += now - self._phase_started
        self._phase_started = now


class Errand(Budget):
    """Part of a run, on the run's clock. It can end, or be stopped, while the run goes on."""

    def __init__(
        self, whole: Budget, until: Callable[[], bool], workers: int | None = None
    ) -> None:
        super().__init__(
            whole.time_limit,
            workers=workers or whole.workers,
            seed=whole.seed,
            memory_limit=whole.memory_limit,
            cancel=whole.cancel,
            observer=whole.observer,
            cpsat_parameters=whole.cpsat_parameters,
        )
        self.loading_phase = whole.loading_phase
        self._whole, self._until = whole, until

    @property
    def paused(self) -> bool:
        return self._whole.paused

    def elapsed(self) -> float:
        return self._whole.elapsed()

    def remaining(self) -> float:
        return self._whole.remaining()

    def exhausted(self) -> bool:
        return self.stopped_by is not None or self._whole.exhausted() or self._until()

    def phase(self, name: Phase) -> AbstractContextManager[None]:
        """Errands run side by side, so only the phase that stops the clock is booked."""
        return self._whole.phase(name) if name == "prepare" else nullcontext()


class Overtime(Errand):
    """A moment more, for a last quick step, in a run that has been stopped."""

    def __init__(self, whole: Budget) -> None:
        interrupted = whole.cancel.is_set()
        # The run's own clock stands still while kernels compile. After Ctrl-C nobody waits for that.
        clock = time.monotonic if interrupted else whole.elapsed
        # Counted from the limit, so that two last steps share one overtime.
        end = OVERTIME_SECONDS + (clock() if interrupted else min(clock(), whole.time_limit))
        super().__init__(whole, lambda: clock() > end or whole.cancel.is_set() != interrupted)

    def exhausted(self) -> bool:
        return self._until()


def _seconds(time_limit: object) -> float:
    if time_limit is None:
        return math.inf
    if isinstance(time_limit, Real) and not isinstance(time_limit, bool) and float(time_limit) > 0:
        return float(time_limit)
    raise InputError(
        f"the time limit must be a positive number of seconds, or inf for none, not {time_limit!r}"
    )
