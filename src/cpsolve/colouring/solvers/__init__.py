"""The colouring solvers, a file each."""

from cpsolve.core.registry import Solver

SOLVERS = (
    Solver(
        "colour",
        "auto",
        f"{__name__}.auto:solve",
        kind="hybrid",
        exact=True,
        summary="reductions, bounds and Kempe chains, then the model for what is still open",
    ),
    Solver(
        "colour",
        "cpsat",
        f"{__name__}.cpsat:solve",
        kind="declarative",
        exact=True,
        summary="an optimisation model in CP-SAT",
        model="cpsolve_models.colouring_cpsat",
    ),
    Solver(
        "colour",
        "constraint",
        f"{__name__}.constraint:solve",
        kind="declarative",
        exact=True,
        summary="a python-constraint model for each number of colours",
        model="cpsolve_models.colouring_constraint",
    ),
    Solver(
        "colour",
        "backtracking",
        f"{__name__}.backtracking:solve",
        exact=True,
        summary="branch and bound, the most constrained region first",
    ),
    Solver("colour", "dsatur", f"{__name__}.dsatur:solve", summary="the greedy baseline"),
)
