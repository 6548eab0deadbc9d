"""A colouring solver of your own: greedy in random orders, for as long as there is time."""

import random

from cpsolve import Answer, Budget, MapColouring


def solve(problem: MapColouring, budget: Budget) -> Answer:
    neighbours, order = problem.neighbours(), list(range(problem.regions))
    shuffle, best = random.Random(budget.seed).shuffle, None
    for _ in range(200):
        shuffle(order)
        colour = [0] * problem.regions
        for region in order:
            taken = {colour[other] for other in neighbours[region]}
            colour[region] = min(set(range(1, len(taken) + 2)) - taken)
        best = min(best or colour, colour, key=lambda each: max(each, default=0))
        if budget.exhausted():
            break
    return Answer(solution=best)
