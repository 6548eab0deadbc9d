"""The colouring solvers, a file each."""

from cpsolve.core.registry import family

_solver = family("colour", __name__)

SOLVERS = (
    _solver("auto", "hybrid", "reductions, bounds and Kempe chains, then the model"),
    _solver("cpsat", "declarative", "an optimisation model in CP-SAT", "colouring_cpsat"),
    _solver("constraint", "declarative", "a python-constraint model", "colouring_constraint"),
    _solver("backtracking", "hand-written", "branch and bound, the most constrained region first"),
    _solver("dsatur", "hand-written", "the greedy baseline", exact=False),
)
