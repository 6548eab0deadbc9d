"""Run a solver that is not ours, and may do anything."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any

from cpsolve.core.budget import Budget, Stopped
from cpsolve.core.errors import CheckError, SolverError, Unsupported
from cpsolve.core.external import described
from cpsolve.core.problem import Problem
from cpsolve.core.registry import Solver, SolverFunction
from cpsolve.core.result import Answer
from cpsolve.core.threads import run_interruptibly


def guarded(solver: Solver, function: SolverFunction) -> SolverFunction:
    """Stop it at the limit even if it never looks, and keep the checker's problem from its reach."""

    def run(problem: Problem, budget: Budget) -> Answer:
        try:
            work = partial(function, deepcopy(problem), budget)
            answer = run_interruptibly(work, budget, patient=True)
        except (Stopped, MemoryError, Unsupported):
            raise
        except (Exception, SystemExit) as error:
            raise SolverError(f"{solver.name} failed: {described(error)}") from error
        if isinstance(answer, Answer):
            with distrusting():
                _normalise(problem, answer)
        return answer

    return run


@contextmanager
def distrusting() -> Iterator[None]:
    """In here, an answer that breaks the checker has failed it."""
    try:
        yield
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
        raise CheckError(f"it is malformed: {error}") from error


def _normalise(problem: Problem, answer: Answer) -> None:
    """Take a solution in the form that users see, too."""
    if isinstance(answer.solution, Mapping):
        answer.solution = problem.recover(answer.solution)
    if answer.solutions is not None:
        answer.solutions = list(answer.solutions)  # whoever tallied them, they are checked in full
    answer.stats = _as_json({"nodes": 0, **answer.stats})
    answer.witness = _as_json(answer.witness)
    answer.stats["nodes"] = min(int(answer.stats["nodes"]), 2**63)


def _as_json(value: Any) -> Any:
    """Arrays become lists, NaN becomes null, and anything else that is foreign becomes text."""
    text = json.dumps(value, default=lambda v: v.tolist() if hasattr(v, "tolist") else repr(v))
    return json.loads(text, parse_constant=lambda _: None)
