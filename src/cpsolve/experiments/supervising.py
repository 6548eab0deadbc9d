"""Run one job in a process of its own, hold it to its limits, and describe how it ended."""

import json
import math
import os
import platform
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import IO, Any

import psutil

from cpsolve import __version__
from cpsolve.core import machine
from cpsolve.experiments.probing import IMPORT_SECONDS

GRACE_SECONDS = 1.0
"""A run that has not stopped this long after its time limit is killed."""
_LONGEST_PAUSE = 3600
_MOST_REHEARSALS = 8
_POLL_SECONDS = 0.02
_POLLS_PER_CENSUS = 10
_LOG_BYTES = 2000
_MOST_LOG_BYTES = 10**7
_PACKAGES = ("ortools", "python-constraint2", "numba", "numpy")

Record = dict[str, Any]


class Abandoned(Exception):
    """Nobody wants this run's result any more."""


def execute(
    job: dict[str, Any], files: Mapping[str, Path], wanted: Callable[[], bool], jobs: int
) -> Record:
    """`jobs` runs go at once on this machine, and share its memory unless they have a limit."""
    order: Record = {
        "job": job,
        "files": {name: str(path.absolute()) for name, path in files.items()},
        "memory_limit": job["memory_limit"] or _memory_at_first() // jobs,
    }
    rehearsals, was_terminated = 0, False
    while True:
        started = datetime.now(UTC).isoformat(timespec="seconds")
        with tempfile.TemporaryFile(buffering=0) as log:
            watch = _Watch(order | {"may_rehearse": rehearsals < _MOST_REHEARSALS}, log)
            watch.run(wanted)
            record = watch.record()
        if watch.rehearsal:  # it compiled or built tables, which no figure may include
            rehearsals += 1
        elif watch.terminated and not was_terminated:
            # Probably the machine is being shut down, and this process is next.
            was_terminated = True
            time.sleep(GRACE_SECONDS)
        else:
            setting = {"started": started, "rehearsals": rehearsals, "job": job}
            return record | setting | _environment()


class _Watch:
    def __init__(self, order: Record, log: IO[bytes]) -> None:
        self._order, self._log = order, log
        self._time_limit = order["job"]["time_limit"] or math.inf
        self._memory_limit = order["memory_limit"]
        self._process = subprocess.Popen(
            # -P keeps a file in the working folder from standing in for a library.
            [sys.executable, "-P", "-m", "cpsolve.experiments.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
            env={"OPENBLAS_NUM_THREADS": str(order["job"]["workers"]), **os.environ},
        )
        self._family = [psutil.Process(self._process.pid)]
        self._clock = (0.0, True, time.monotonic())
        """The run's elapsed time, whether it is paused, and when it said so."""
        self._longest_pause = IMPORT_SECONDS
        self._ending: Record = {}
        self._over = threading.Event()
        self._seconds = self._cpu_seconds = self._cpu_before = 0.0
        self._peak_memory = 0
        self.rehearsal = False

    @property
    def terminated(self) -> bool:
        return not self._ending and self._process.returncode == -signal.SIGTERM

    def run(self, wanted: Callable[[], bool]) -> None:
        lifeline, verdict = self._process.stdin, None
        assert lifeline
        listener = threading.Thread(target=self._listen, daemon=True)
        listener.start()
        try:
            with suppress(OSError):
                lifeline.write(json.dumps(self._order).encode() + b"\n")
                lifeline.flush()
            polls = 0
            while not verdict and not self._over.wait(_POLL_SECONDS):
                if not wanted():
                    raise Abandoned
                polls += 1
                verdict = self._breach(census=polls % _POLLS_PER_CENSUS == 0)
                if self._process.poll() is not None:
                    self._over.wait(GRACE_SECONDS)  # a child of its own may hold the pipe open
                    break
        finally:
            self._seconds = self._elapsed()
            self._end_family()
            with suppress(OSError):
                lifeline.close()
        if verdict:
            self._ending = {"outcome": verdict, "error": "killed at the limit"}

    def record(self) -> Record:
        self._log.seek(max(0, self._log.tell() - _LOG_BYTES))
        log = self._log.read(_LOG_BYTES).decode(errors="replace")
        ending = self._ending or {"outcome": "crash", "error": self._death(log)}
        peak = max(self._peak_memory, ending.get("peak_memory") or 0)
        cpu_seconds = max(self._cpu_seconds - self._cpu_before, ending.get("cpu_seconds", 0))
        record = {"seconds": self._seconds, **ending, "cpu_seconds": cpu_seconds}
        if result := ending.get("result"):
            record["seconds"] = max(0, result["seconds"]["total"] - result["seconds"]["prepare"])
            by_stop = {"time": "timeout", "memory": "memory"}
            record["outcome"] = by_stop.get(result["stopped_by"], "finished")
            if peak > self._memory_limit:  # it rose and fell between two looks
                record["outcome"] = "memory"
            elif record["seconds"] > self._time_limit:
                record["outcome"] = "timeout"
        return record | {"peak_memory": peak, "log": log}

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines, suppress(ValueError):  # cut off in mid-line
            for message in map(json.loads, lines):
                if "elapsed" in message:
                    self._clock = (message["elapsed"], message["paused"], time.monotonic())
                    self._longest_pause = _LONGEST_PAUSE
                self._cpu_before = message.get("cpu_before", self._cpu_before)
                self.rehearsal |= message.get("rehearsal", False)
                if "ending" in message:
                    self._ending = message["ending"]
                    break
        self._over.set()

    def _elapsed(self) -> float:
        elapsed, paused, told_at = self._clock
        return elapsed if paused else elapsed + time.monotonic() - told_at

    def _breach(self, *, census: bool) -> str | None:
        memory, cpu_seconds = 0, 0.0
        with suppress(psutil.Error):
            if census:
                self._family[1:] = self._family[0].children(recursive=True)
        for member in self._family:
            with suppress(psutil.Error):
                # Processes may share pages, which their plain sizes would count several times.
                sizes = member.memory_full_info() if self._family[1:] else member.memory_info()
                memory += getattr(sizes, "pss", sizes.rss)
                cpu_seconds += sum(member.cpu_times()[:2])
        if self._log.tell() > _MOST_LOG_BYTES:
            self._log.seek(0)
            self._log.truncate()
        self._peak_memory = max(self._peak_memory, memory)
        self._cpu_seconds = max(self._cpu_seconds, cpu_seconds)
        if memory > (_memory_at_first() if self.rehearsal else self._memory_limit):
            return "memory"
        _, paused, told_at = self._clock
        stalled = paused and time.monotonic() - told_at > self._longest_pause
        overdue = self._elapsed() > self._time_limit + GRACE_SECONDS
        return "timeout" if stalled or overdue else None

    def _end_family(self) -> None:
        if self._over.is_set() and not self._ending:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS)  # it is dying, and its exit code will say why
        with suppress(psutil.Error):
            self._family += self._family[0].children(recursive=True)
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self._process.wait()

    def _death(self, log: str) -> str:
        code = self._process.returncode
        how = f"exit code {code}" if code >= 0 else f"signal {-code} ({signal.strsignal(-code)})"
        last_words = "".join(f": {line}" for line in log.strip().splitlines()[-1:])
        return f"its process ended with {how}{last_words}"


_memory_at_first = cache(machine.memory_ceiling)


@cache
def _environment() -> Record:
    versions = {"cpsolve": __version__, "python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return {"versions": versions, "machine": machine.describe()}
