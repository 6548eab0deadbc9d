"""The textbook solvers: the search library, run over `BoardSpace`."""

from cpsolve import search
from cpsolve.core.budget import Budget
from cpsolve.core.result import Answer
from cpsolve.search.answers import as_answer
from cpsolve.sliding import heuristics
from cpsolve.sliding.problem import SlidingPuzzle
from cpsolve.sliding.space import BoardSpace


def bfs(problem: SlidingPuzzle, budget: Budget) -> Answer:
    return as_answer(search.breadth_first(BoardSpace(problem), budget=budget))


def astar(problem: SlidingPuzzle, budget: Budget) -> Answer:
    estimate = heuristics.chosen(problem, budget)
    return as_answer(search.astar(BoardSpace(problem), estimate, budget=budget))


def idastar(problem: SlidingPuzzle, budget: Budget) -> Answer:
    estimate = heuristics.chosen(problem, budget)
    return as_answer(search.idastar(BoardSpace(problem), estimate, budget=budget))
