"""The registry, filled with every puzzle's solvers."""

import threading
from contextlib import suppress

from cpsolve.colouring.solvers import SOLVERS as COLOURING
from cpsolve.core.errors import InputError
from cpsolve.core.external import own_file
from cpsolve.core.registry import Registry, Solver
from cpsolve.queens.solvers import SOLVERS as QUEENS
from cpsolve.river.solvers import SOLVERS as RIVER
from cpsolve.sliding.solvers import SOLVERS as SLIDING

ENTRY_POINTS = "cpsolve.solvers"
REGISTRY = Registry()
OTHER_SPELLINGS = {"color": "colour"}
_adding = threading.Lock()


def register(solver: Solver) -> None:
    """Add a solver. Its answers pass the same checker as everyone's."""
    REGISTRY.add(solver)


def solvers(puzzle: str | None = None) -> list[Solver]:
    """The solvers of one puzzle, or of all."""
    _add_installed()
    return REGISTRY.solvers(puzzle and OTHER_SPELLINGS.get(puzzle, puzzle))


def find_solver(puzzle: str, name: str) -> Solver:
    """A registered or installed solver, or a user's own as "path.py:function"."""
    if not isinstance(name, str):
        raise InputError(f"name the solver in text, not as {name!r}")
    if own_file(name):
        return _external(puzzle, name, name)
    if name.endswith(".py"):
        raise InputError(f"name the solver's function too, as in {name}:solve")
    if name not in (solver.name for solver in REGISTRY.solvers(puzzle)):
        _add_installed()
    return REGISTRY.find(puzzle, name)


def _add_installed() -> None:
    """Other packages' entry points, named PUZZLE.NAME. Looking for them is too slow for start-up."""
    from importlib.metadata import entry_points

    with _adding:
        for entry in entry_points(group=ENTRY_POINTS):
            puzzle, _, name = entry.name.partition(".")
            with suppress(InputError):  # no such puzzle, or the name is taken
                REGISTRY.solvers(puzzle)
                summary = f"from the package {entry.dist.name}" if entry.dist else ""
                register(_external(puzzle, name, entry.value, summary))


def _external(puzzle: str, name: str, function: str, summary: str = "") -> Solver:
    return Solver(puzzle, name, function, summary=summary, holds_interpreter=True, external=True)


for _solver in (*COLOURING, *QUEENS, *RIVER, *SLIDING):
    register(_solver)
