"""Run several solvers on one problem, and look for contradictions between them."""

import threading
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from cpsolve import catalogue
from cpsolve.catalogue import find_solver
from cpsolve.core.budget import Budget, Observer
from cpsolve.core.errors import CheckError, InputError, Unsupported
from cpsolve.core.problem import Problem
from cpsolve.core.registry import Solver
from cpsolve.core.result import Result
from cpsolve.solving import run_solver, with_options

COMPARE_TIME_LIMIT = 10.0


@dataclass(frozen=True)
class Comparison:
    results: list[Result]
    disagreements: list[str]
    """Each contradiction between two results, and each answer that failed its check."""

    @property
    def agree(self) -> bool:
        return not self.disagreements

    def to_dict(self) -> dict[str, Any]:
        return {
            "agree": self.agree,
            "disagreements": self.disagreements,
            "results": [result.to_dict() for result in self.results],
        }


def compare(
    problem: Problem,
    solvers: Sequence[str] | None = None,
    *,
    time_limit: float | None = COMPARE_TIME_LIMIT,
    workers: int | None = None,
    seed: int = 0,
    memory_limit: int | None = None,
    cancel: threading.Event | None = None,
    observer: Observer | None = None,
    **options: Any,
) -> Comparison:
    """Run the named solvers, or all that take the question, in turn, each under its own limit."""
    problem = with_options(problem, options)
    results, faults = [], []
    for solver in _chosen(problem, solvers):
        budget = Budget(
            time_limit,
            workers=workers,
            seed=seed,
            memory_limit=memory_limit,
            cancel=cancel,
            observer=observer,
        )
        try:
            results.append(run_solver(solver, problem, budget))
        except Unsupported:
            if solvers is not None:
                raise
        except CheckError as fault:
            faults.append(str(fault))
            results.append(_rejected(solver, problem, budget, fault))
        if budget.cancel.is_set():
            break
    return Comparison(results, [*faults, *contradictions(results)])


def contradictions(results: Sequence[Result]) -> Iterator[str]:
    """Two different optima show up here too: the lower beats the other's bound."""
    for one, other in permutations(results, 2):
        found = one.count or one.count_at_least or 0
        if (one.plain_solution is not None or found) and other.status == "infeasible":
            yield f"{one.solver} found a solution, but {other.solver} claims that there is none"
        elif one.objective is not None and other.bound is not None and one.objective < other.bound:
            yield (
                f"{one.solver} reached {one.objective}, "
                f"but {other.solver} claims that nothing is below {other.bound}"
            )
        elif other.status == "complete" and found > (other.count or 0):
            yield f"{one.solver} found {found} solutions, but {other.solver}'s total is {other.count}"
        elif other.status == "complete" and other.plain_solutions and _listed(one) - _listed(other):
            yield f"{one.solver} lists a solution that is missing from {other.solver}'s full list"


def _listed(result: Result) -> set[Hashable]:
    if result.instance is None:
        return set()
    return set(map(result.instance.canonical, result.plain_solutions or ()))


def _chosen(problem: Problem, names: Sequence[str] | None) -> list[Solver]:
    if names is None:
        return catalogue.solvers(problem.puzzle)
    if isinstance(names, str):
        names = [name.strip() for name in names.split(",") if name.strip()]
    if not names:
        raise InputError("name at least one solver to compare")
    chosen = [find_solver(problem.puzzle, name) for name in names]
    for solver in chosen:
        if solver.external:
            solver.load()  # a mistake shows before any work is done
    return chosen


def _rejected(solver: Solver, problem: Problem, budget: Budget, fault: CheckError) -> Result:
    return Result(
        puzzle=problem.puzzle,
        solver=solver.name,
        problem=problem.describe(),
        status="unknown",
        warnings=[str(fault)],
        seconds=budget.seconds(),
        stats={"nodes": 0, "failed_check": True},
    )
