import pytest

from cpsolve import Budget
from cpsolve.core import budget as budget_module
from cpsolve.core import machine
from cpsolve.core.budget import OVERTIME_SECONDS, Overtime, Stopped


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


def stopped_by_time(clock):
    budget = Budget(5)
    clock.now += 5
    assert budget.exhausted()
    return budget


def test_last_steps_share_one_overtime_that_waits_for_compiling(clock):
    budget = stopped_by_time(clock)
    first = Overtime(budget)
    with first.preparing("compiling"):
        clock.now += 100
    clock.now += 0.75 * OVERTIME_SECONDS
    second = Overtime(budget)
    assert not first.exhausted() and not second.exhausted()
    clock.now += 0.5 * OVERTIME_SECONDS
    assert first.exhausted() and second.exhausted()


def test_ctrl_c_ends_an_overtime_and_the_next_does_not_wait_for_compiling(clock):
    budget = stopped_by_time(clock)
    before = Overtime(budget)
    budget.cancel.set()
    after = Overtime(budget)
    assert before.exhausted() and not after.exhausted()
    with after.preparing("compiling"):
        clock.now += 2 * OVERTIME_SECONDS
        assert after.exhausted()


@pytest.mark.parametrize(
    ("quota", "cores"),
    [
        (["150000 100000"], 2),
        (["max 100000"], 64),
        (["-1", "100000"], 64),
        (["300000", "100000"], 3),
    ],
)
def test_a_containers_quota_limits_the_workers(monkeypatch, file, quota, cores):
    paths = [file(f"{text}\n", f"quota{at}") for at, text in enumerate(quota)]
    monkeypatch.setattr(machine, "_CONTAINER_CPU_QUOTAS", [paths])
    monkeypatch.setattr(machine.os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert Budget().workers == cores
