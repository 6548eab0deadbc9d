"""What every registered solver owes its users. A new solver is picked up by itself."""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

import cpsolve
from cpsolve.colouring.generate import generate
from cpsolve.core.problem import Problem
from tests.support import WHEEL


@dataclass
class Cases:
    easy: Problem
    optimum: int | None
    impossible: Problem
    endless: Problem
    """No exact solver can finish it."""
    endless_if_inexact: Problem | None = None

    def too_hard_for(self, solver):
        return (not solver.exact and self.endless_if_inexact) or self.endless


CASES = {
    "colour": Cases(
        easy=cpsolve.MapColouring.from_pairs(WHEEL),
        optimum=4,
        impossible=cpsolve.MapColouring.from_pairs(WHEEL).asking(colours=3),
        endless=generate("queen", 18),
    ),
    "queens": Cases(
        easy=cpsolve.Queens(8),
        optimum=None,
        impossible=cpsolve.Queens(3),
        endless=cpsolve.Queens(24, count=True),
        endless_if_inexact=cpsolve.Queens(40_000),
    ),
    "river": Cases(
        easy=cpsolve.RiverCrossing.missionaries(),
        optimum=11,
        impossible=cpsolve.RiverCrossing.missionaries(4, 4),
        endless=cpsolve.RiverCrossing.missionaries(10**6, 10**5, 3),
    ),
    "slide": Cases(
        easy=cpsolve.SlidingPuzzle([[4, 1, 3], [7, 2, 6], [5, 8, 0]]),
        optimum=8,
        impossible=cpsolve.SlidingPuzzle([[2, 1], [3, 0]]),
        endless=cpsolve.SlidingPuzzle(
            [*range(15, 0, -1), 0], size="2x8", goal=[2, 1, *range(3, 17)]
        ),
    ),
}
JSON_FIELDS = {
    "schema", "puzzle", "solver", "problem", "status", "stopped_by", "objective", "bound",
    "solution", "witness", "warnings", "seconds", "stats",
}  # fmt: skip


@pytest.fixture(params=cpsolve.solvers(), ids=lambda solver: f"{solver.puzzle}-{solver.name}")
def solver(request):
    return request.param


@pytest.fixture
def cases(solver):
    return CASES[solver.puzzle]


def test_solves_an_easy_problem_and_claims_no_more_than_is_true(solver, cases):
    result = cpsolve.solve(cases.easy, solver.name)
    assert result.solution is not None
    assert result.stopped_by is None
    if cases.optimum is None:
        assert result.status == "feasible"
    elif solver.exact:
        assert (result.status, result.objective) == ("optimal", cases.optimum)
    else:
        assert (result.bound or 0) <= cases.optimum <= result.objective


def test_finds_nothing_where_there_is_nothing(solver, cases):
    result = cpsolve.solve(cases.impossible, solver.name)
    assert result.solution is None
    assert result.status in (["infeasible"] if solver.exact else ["infeasible", "unknown"])


def test_its_json_has_the_common_shape_and_verifies(solver, cases):
    saved = json.loads(json.dumps(cpsolve.solve(cases.easy, solver.name).to_dict()))
    assert set(saved) == JSON_FIELDS
    assert set(saved["seconds"]) == {"total", "read", "prepare", "build", "solve"}
    assert saved["stats"]["nodes"] >= 0
    verification = cpsolve.verify(cases.easy, saved)
    assert verification.valid and verification.checked


def test_stops_at_the_time_limit_without_a_false_claim(solver, cases):
    result = cpsolve.solve(cases.too_hard_for(solver), solver.name, time_limit=0.3)
    assert result.status in ("feasible", "unknown")
    assert result.stopped_by in ("time", "memory" if solver.exact else None)


def test_stops_when_cancelled(solver, cases):
    cancel = threading.Event()
    threading.Timer(0.2, cancel.set).start()
    result = cpsolve.solve(cases.too_hard_for(solver), solver.name, time_limit=None, cancel=cancel)
    assert result.status in ("feasible", "unknown")
    assert result.stopped_by in ("interrupt", "memory" if solver.exact else None)


def test_one_worker_and_one_seed_give_one_answer_even_from_two_threads(solver, cases):
    def solution(_):
        return cpsolve.solve(cases.easy, solver.name, workers=1, seed=2**40).solution

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(solution, range(2))
    assert first == second is not None


def test_more_workers_than_cores_claim_what_one_worker_does(solver, cases):
    def claim(workers):
        result = cpsolve.solve(cases.easy, solver.name, workers=workers)
        return result.status, result.objective, result.bound

    # Workers race, so one run would prove little.
    assert {claim(workers) for workers in (2, 3, 8, 8, 16)} == {claim(1)}


def test_prints_nothing_and_leaves_signals_alone(solver, cases, capfd):
    handler = signal.getsignal(signal.SIGINT)
    cpsolve.solve(cases.easy, solver.name)
    assert capfd.readouterr() == ("", "")
    assert signal.getsignal(signal.SIGINT) is handler


def test_names_a_source_file(solver):
    source = Path(solver.source_file)
    assert source.is_file()
    assert (source.parent.name == "cpsolve_models") == (solver.kind == "declarative")
