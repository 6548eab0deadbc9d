import pytest

from cpsolve import Budget
from cpsolve.core import budget as budget_module
from cpsolve.core.budget import Stopped


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

    monkeypatch.setattr(budget_module, "time", Clock())
    return budget_module.time


def test_preparation_is_booked_but_not_charged(clock):
    budget = Budget(5)
    with budget.phase("read"):
        clock.now += 1
        with budget.preparing("compiling"):
            clock.now += 100
            assert not budget.exhausted()
    clock.now += 3
    assert budget.remaining() == 1
    assert budget.seconds() == {"total": 104, "read": 1, "prepare": 100, "build": 0, "solve": 3}
    clock.now += 1
    with pytest.raises(Stopped):
        budget.check()
    assert budget.stopped_by == "time"


def test_memory_in_use_stops_a_run(clock):
    budget = Budget(memory_limit=1)
    clock.now += 1
    assert budget.exhausted() and budget.stopped_by == "memory"


def test_memory_that_would_not_fit_is_refused_beforehand():
    budget = Budget()
    with pytest.raises(Stopped):
        budget.reserve(1e18)
    assert budget.stopped_by == "memory"
