"""The process of one run. It takes a job on standard input, and answers in lines of JSON.

Standard input then stays open as a lifeline: when the supervisor dies, by any means, it closes.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NoReturn, TextIO

from cpsolve.catalogue import find_solver
from cpsolve.core import machine
from cpsolve.core.budget import Budget, Observer, Phase, Stopped
from cpsolve.core.errors import CheckError, InputError, SolverError, Unsupported
from cpsolve.core.external import own_file
from cpsolve.experiments.loading import loader
from cpsolve.solving import run_solver, unread

# A solver that watches its memory stops here, in time to report before it would be killed.
_GRACEFUL_SHARE = 0.9
_REHEARSAL_SECONDS = 2


class _Channel:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self._lock = stream, threading.Lock()

    def send(self, **message: Any) -> None:
        line = json.dumps(message, default=_plain) + "\n"
        with self._lock:
            self._stream.write(line)
            self._stream.flush()


class _WatchedBudget(Budget):
    """Tells the supervisor how its clock stands. One-time work makes the run a mere rehearsal."""

    loading_phase = "prepare"

    def __init__(self, order: dict[str, Any], channel: _Channel) -> None:
        job = order["job"]
        super().__init__(
            job["time_limit"],
            workers=job["workers"],
            seed=job["seed"],
            memory_limit=int(order["memory_limit"] * _GRACEFUL_SHARE),
            observer=_Rehearser(self) if order["may_rehearse"] else None,
            cpsat_parameters=job["parameters"],
        )
        self.channel, self.rehearsing = channel, False
        self.report_clock()

    def report_clock(self) -> None:
        with self._lock:
            if self.rehearsing:
                self.time_limit = self.elapsed() + _REHEARSAL_SECONDS
            self.channel.send(elapsed=self.elapsed(), paused=self.paused)

    def rehearse(self) -> None:
        self.rehearsing, self._memory_limit = True, None
        self.channel.send(rehearsal=True)

    @contextmanager
    def _booked(self, name: Phase) -> Iterator[None]:
        try:
            with super()._booked(name):
                self.report_clock()
                yield
        finally:
            self.report_clock()


class _Rehearser(Observer):
    def __init__(self, budget: _WatchedBudget) -> None:
        self._budget = budget

    def preparing(self, work: str) -> None:
        self._budget.rehearse()


def _perform(order: dict[str, Any], channel: _Channel) -> dict[str, Any]:
    job, files = order["job"], order["files"]
    own = own_file(job["solver"])
    solver = find_solver(job["puzzle"], f"{files[own[0]]}:{own[1]}" if own else job["solver"])
    solver = replace(solver, name=job["solver"])
    solver.load()
    channel.send(elapsed=0, paused=True)
    load = loader(job["recipe"], files, job["puzzle"])
    channel.send(cpu_before=(cpu_before := _cpu_seconds()))
    budget = _WatchedBudget(order, channel)
    try:
        with budget.phase("read"):
            problem = load(budget).asking(**job["question"], **job["options"])
        result = run_solver(solver, problem, budget)
    except Stopped:
        result = unread(solver, budget)
    channel.send(elapsed=budget.elapsed(), paused=True)  # wording a huge answer takes a while
    used = {"cpu_seconds": _cpu_seconds() - cpu_before, "peak_memory": machine.peak_memory()}
    answer = result.to_dict()
    bulky = ("solution", "solutions", "witness")
    return used | {
        "result": {name: value for name, value in answer.items() if name not in bulky},
        "answer": json.dumps(answer, default=_plain),
    }


def _plain(value: Any) -> Any:
    """A user's solver may give numpy's numbers."""
    return value.tolist()


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _hold_lifeline() -> None:
    """A process of its own does the waiting where it can, since a solver may never yield."""
    lifeline, run = os.dup(0), os.getpid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if not hasattr(os, "fork"):
        threading.Thread(target=_end_with, args=[lifeline, run], daemon=True).start()
    elif go_between := os.fork():
        os.waitpid(go_between, 0)
    elif os.fork():
        os._exit(0)  # so that a solver which waits for all its children does not wait for ours
    else:
        os.close(1)
        _end_with(lifeline, run)


def _end_with(lifeline: int, run: int) -> NoReturn:
    try:
        os.read(lifeline, 1)
        import psutil

        for descendant in psutil.Process(run).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()
    finally:
        if hasattr(os, "killpg"):
            os.killpg(0, signal.SIGKILL)  # the supervisor gave this run a process group to itself
        os._exit(1)


def main() -> NoReturn:
    order = json.loads(sys.stdin.buffer.readline())
    _hold_lifeline()
    channel = _Channel(os.fdopen(os.dup(1), "w", encoding="ascii"))
    os.dup2(2, 1)  # whatever a solver prints goes to the log
    sys.set_int_max_str_digits(0)
    try:
        ending = _perform(order, channel)
    except MemoryError:
        ending = {"outcome": "memory"}
    except Unsupported as error:
        ending = {"outcome": "unsupported", "error": str(error)}
    except (SolverError, InputError) as error:
        ending = {"outcome": "crash", "error": str(error)}
    except CheckError as error:
        ending = {"outcome": "wrong", "error": str(error)}
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    channel.send(ending=ending)
    os._exit(0)


if __name__ == "__main__":
    main()
