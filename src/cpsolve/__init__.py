"""Classic puzzles as constraint models, with hand-written solvers beside them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cpsolve.catalogue import register, solvers
from cpsolve.comparing import Comparison, compare
from cpsolve.core.budget import Budget, Observer
from cpsolve.core.errors import CheckError, InputError
from cpsolve.core.registry import Solver
from cpsolve.core.result import Answer, Result
from cpsolve.solving import solve
from cpsolve.verifying import Verification, verify

if TYPE_CHECKING:
    from cpsolve.colouring.problem import MapColouring
    from cpsolve.formats.reading import read_map
    from cpsolve.formats.writing import write_colouring
    from cpsolve.queens.problem import Queens
    from cpsolve.river.problem import RiverCrossing
    from cpsolve.sliding.problem import SlidingPuzzle

__version__ = "0.1.0"

__all__ = [
    "Answer",
    "Budget",
    "CheckError",
    "Comparison",
    "InputError",
    "MapColouring",
    "Observer",
    "Queens",
    "Result",
    "RiverCrossing",
    "SlidingPuzzle",
    "Solver",
    "Verification",
    "compare",
    "read_map",
    "register",
    "solve",
    "solvers",
    "verify",
    "write_colouring",
]

# Imported on first use, so that one puzzle does not pay for another's libraries.
_LATE = {
    "MapColouring": "cpsolve.colouring.problem",
    "Queens": "cpsolve.queens.problem",
    "RiverCrossing": "cpsolve.river.problem",
    "SlidingPuzzle": "cpsolve.sliding.problem",
    "read_map": "cpsolve.formats.reading",
    "write_colouring": "cpsolve.formats.writing",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'cpsolve' has no attribute {name!r}")
    return getattr(import_module(_LATE[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
