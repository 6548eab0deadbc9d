import threading

import pytest

from cpsolve import Budget
from cpsolve.core.budget import Stopped
from cpsolve.core.threads import run_interruptibly, run_watched


def test_endless_python_is_interrupted_and_its_thread_ends():
    ended = threading.Event()

    def spin():
        try:
            while True:
                pass
        finally:
            ended.set()

    with pytest.raises(Stopped):
        run_interruptibly(spin, Budget(0.1))
    assert ended.wait(10)


def test_one_workers_error_stops_the_others_and_is_raised():
    stop = threading.Event()
    with pytest.raises(ZeroDivisionError):
        run_watched([stop.wait, lambda: 1 / 0], Budget(None), stop.set)
    assert stop.is_set()
