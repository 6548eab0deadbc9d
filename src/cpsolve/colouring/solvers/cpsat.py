"""Run the CP-SAT model in `cpsolve_models.colouring_cpsat`."""

from collections.abc import Sequence

from ortools.sat.python.cp_model import IntVar

from cpsolve.colouring.best import Best
from cpsolve.colouring.problem import MapColouring
from cpsolve.core.budget import Budget, Stopped
from cpsolve.core.result import Answer
from cpsolve.engines.cpsat import Engine, Values
from cpsolve_models.colouring_cpsat import minimum_colouring
from cpsolve_models.colouring_start import clique_and_palette

# The model is all clauses, on which the linear relaxation costs much and proves little.
PARAMETERS = {"linearization_level": 0, "subsolvers": ["no_lp", "quick_restart_no_lp"]}


def solve(problem: MapColouring, budget: Budget) -> Answer:
    best, engine = Best(problem, budget.observer), Engine(budget)
    clique, palette = engine.build(
        lambda: clique_and_palette(problem.regions, problem.pairs()), len(problem.borders)
    )
    best.prove(len(clique), "clique", clique)
    if best.settled:
        return best.answer(engine.stats)

    palette += problem.highest_pin
    at_most = min(palette, problem.colours or palette)
    at_least = min(at_most, best.target)
    try:
        model, has = engine.build(
            lambda: minimum_colouring(
                problem.regions, problem.pairs(), at_most, clique, at_least, problem.allowed
            ),
            terms=2 * at_most * (problem.regions + len(problem.borders)),
        )
    except Stopped:
        return best.answer(engine.stats)

    def prove(bound: int) -> None:
        # Up to `at_least` the objective is held up by the question, not by the map.
        if bound > at_least:
            best.prove(min(bound, at_most + 1))

    outcome = engine.solve(
        model,
        lambda values: best.offer(colours_of(values, has)),
        on_bound=prove,
        parameters=PARAMETERS,
    )
    if outcome.impossible:
        best.rule_out(at_most, ample=at_most == palette)
    prove(outcome.bound or 0)
    return best.answer(engine.stats)


def colours_of(values: Values, has: Sequence[Sequence[IntVar]]) -> list[int]:
    return [
        next(colour for colour, flag in enumerate(region, 1) if values.boolean_value(flag))
        for region in has
    ]
