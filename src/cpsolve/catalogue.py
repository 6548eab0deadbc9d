"""The registry, filled with every puzzle's solvers."""

from cpsolve.colouring.solvers import SOLVERS as COLOURING
from cpsolve.core.registry import Registry, Solver
from cpsolve.queens.solvers import SOLVERS as QUEENS
from cpsolve.river.solvers import SOLVERS as RIVER
from cpsolve.sliding.solvers import SOLVERS as SLIDING

REGISTRY = Registry()


def register(solver: Solver) -> None:
    """Add a solver. Its answers pass the same checker as everyone's."""
    REGISTRY.add(solver)


def solvers(puzzle: str | None = None) -> list[Solver]:
    """The solvers of one puzzle, or of all."""
    return REGISTRY.solvers(puzzle)


for _solver in (*COLOURING, *QUEENS, *RIVER, *SLIDING):
    register(_solver)
