"""Run one solver on many problems at once, and hand the results back in order."""

import multiprocessing
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from typing import Any

from cpsolve.core.budget import Budget, Observer
from cpsolve.core.errors import CheckError, InputError
from cpsolve.core.problem import Problem
from cpsolve.core.registry import Solver
from cpsolve.core.result import Result
from cpsolve.solving import run_solver

Outcome = Result | InputError | CheckError

# Enough work is queued that one slow problem does not leave the other workers idle.
_QUEUED_PER_JOB = 256
_process_cancel: Any = None


def solve_each(
    solver: Solver, problems: Iterable[Problem | InputError], jobs: int, budget: Budget
) -> Generator[Outcome, None, None]:
    """Each problem gets `budget`'s time limit afresh. An error in place of one is passed through.

    Threads share their tables. After `budget.cancel`, only the problems under way are reported.
    """
    limits = {
        "time_limit": budget.time_limit,
        "workers": budget.workers // jobs,
        "seed": budget.seed,
    }
    pool: Executor
    if solver.holds_interpreter and jobs > 1:
        context = multiprocessing.get_context("spawn")
        cancel: Any = context.Event()
        pool = ProcessPoolExecutor(jobs, context, _enrol_process, (cancel,))
        watch: tuple[Any, ...] = ()
        limits["memory_limit"] = budget.memory_limit // jobs
    else:
        cancel = threading.Event()
        pool, watch = ThreadPoolExecutor(jobs), (cancel, budget.observer)
        limits["memory_limit"] = budget.memory_limit

    queue: deque[Future[Outcome | None]] = deque()
    waiting = iter(problems)
    try:
        while True:
            while len(queue) < jobs * _QUEUED_PER_JOB and (problem := next(waiting, None)):
                with _ctrl_c_held_back():
                    queue.append(pool.submit(_solve_one, solver, problem, limits, *watch))
            if not queue:
                return
            while not budget.cancel.is_set() and wait([queue[0]], 0.05).not_done:
                pass
            if budget.cancel.is_set():
                cancel.set()
            if (outcome := queue.popleft().result()) is None:
                return
            yield outcome
    except BrokenExecutor:
        if not budget.cancel.is_set():
            raise MemoryError from None  # the usual reason for the system to end a worker
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process that starts in here inherits the block, so Ctrl-C cannot end it while it loads."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _enrol_process(cancel: Any) -> None:
    global _process_cancel
    _process_cancel = cancel
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent passes Ctrl-C on, by the event


def _solve_one(
    solver: Solver,
    problem: Problem | InputError,
    limits: dict[str, Any],
    cancel: threading.Event | None = None,
    observer: Observer | None = None,
) -> Outcome | None:
    budget = Budget(**limits, cancel=cancel or _process_cancel, observer=observer)
    if budget.cancel.is_set():
        return None
    if isinstance(problem, InputError):
        return problem
    try:
        return run_solver(solver, problem, budget)
    except (InputError, CheckError) as error:
        return error
