"""Run work that cannot watch the budget in a thread, while the caller watches it instead.

Native code holds off Python's signal handlers until it returns, so the calling thread only waits.
"""

import ctypes
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from cpsolve.core.budget import Budget, Stopped

T = TypeVar("T")

THREAD_NAME = "cpsolve-worker"
_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.4
_PLAIN_PACKAGES = ("cpsolve_models", "cpsolve.colouring", "ortools", "constraint")
_FREED_AT_ONCE = 200_000
_catching_warnings = threading.RLock()


def run_watched(
    works: Sequence[Callable[[], T]],
    budget: Budget,
    ask_to_stop: Callable[[], None] | None = None,
) -> list[T]:
    """Run each work in its own thread, and return their values.

    When the budget runs out they are asked to stop, and may still return what they have. If they
    are slow to, or cannot be asked, `Stopped` is raised and they wind down by themselves.
    """
    futures = [_start(work) for work in works]
    try:
        while not budget.exhausted():
            done, running = wait(futures, _POLL_SECONDS, FIRST_EXCEPTION)
            if not running or any(future.exception() for future in done):
                break
    except KeyboardInterrupt:
        budget.stop("interrupt")  # or work that goes by the budget would run on behind the caller
        raise
    finally:
        # Asked again and again, since CP-SAT loses a request that comes before its search begins.
        give_up_at = time.monotonic() + _GRACE_SECONDS
        while ask_to_stop and not all(f.done() for f in futures) and time.monotonic() < give_up_at:
            ask_to_stop()
            wait(futures, _POLL_SECONDS)
    values = [future.result() for future in futures if future.done()]
    if len(values) < len(futures):
        raise Stopped
    return values


def run_interruptibly(work: Callable[[], T], budget: Budget, *, patient: bool = False) -> T:
    """Run plain Python that knows nothing of budgets, such as a model's declaration.

    `patient` gives work that does watch the budget a moment to return by itself.
    """
    working: list[int] = []
    lock = threading.Lock()
    polls_since_sent = 0

    def enrolled() -> T:
        working.append(threading.get_ident())
        try:
            return work()
        finally:
            with lock:
                working.clear()

    def raise_in_worker() -> None:
        nonlocal polls_since_sent
        with lock:
            polls_since_sent += 1
            # An exception that lands in a finaliser is printed and lost, so wait a little for the
            # worker to be in code that is known to have none.
            frame = sys._current_frames().get(working[0]) if working else None
            known = frame and frame.f_globals.get("__name__", "").startswith(_PLAIN_PACKAGES)
            if frame and ((known and not patient) or polls_since_sent > 10):
                polls_since_sent = 0
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(working[0]), ctypes.py_object(Stopped)
                )

    budget.check()
    return run_watched([enrolled], budget, raise_in_worker)[0]


def discard(*containers: Any) -> None:
    """Empty large lists, sets and dicts in the background. Freeing millions of nodes takes seconds."""

    def empty() -> None:
        for container in containers:
            pop = getattr(container, "popitem", container.pop)
            while container:
                pop()

    if sum(map(len, containers)) > _FREED_AT_ONCE:
        _start(empty)


@contextmanager
def caught_warnings() -> Iterator[list[warnings.WarningMessage]]:
    """Collect warnings in place of showing them, in one thread at a time.

    Python swaps global state for this, so two blocks that overlapped would leave it swapped.
    """
    with _catching_warnings, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def any_winding_down() -> bool:
    return any(thread.name == THREAD_NAME for thread in threading.enumerate())


def _start(work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name=THREAD_NAME).start()
    return future
