import threading
import warnings

import pytest

from cpsolve import Budget
from cpsolve.core.budget import Stopped
from cpsolve.core.threads import any_winding_down, caught_warnings, run_interruptibly, run_watched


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


def test_work_that_cannot_be_asked_to_stop_is_left_behind():
    release = threading.Event()
    with pytest.raises(Stopped):
        run_watched([release.wait], Budget(0.01))
    assert any_winding_down()
    release.set()


def test_two_threads_that_catch_warnings_leave_the_filters_as_they_were():
    before, inside, left = list(warnings.filters), threading.Event(), threading.Event()

    def second():
        with caught_warnings():
            inside.set()
            left.wait()

    with caught_warnings():
        (thread := threading.Thread(target=second)).start()
        inside.wait(0.1)
    left.set()
    thread.join()
    assert warnings.filters == before


def test_ctrl_c_in_the_caller_ends_work_that_goes_by_the_budget():
    caller, ended = threading.current_thread(), threading.Event()

    class CtrlC(threading.Event):
        def is_set(self):
            if threading.current_thread() is caller:
                raise KeyboardInterrupt
            return super().is_set()

    def work():
        while not budget.exhausted():
            ended.wait(0.01)
        ended.set()

    budget = Budget(None, cancel=CtrlC())
    with pytest.raises(KeyboardInterrupt):
        run_watched([work], budget)
    in_time = ended.wait(10)
    budget.cancel.set()
    assert in_time
