"""Boards for the tests, and true distances from a breadth-first search of their own."""

import random
from functools import cache

from cpsolve import SlidingPuzzle


def moves(tiles, width):
    blank = tiles.index(0)
    for cell in (blank - width, blank + width, blank - 1, blank + 1):
        if 0 <= cell < len(tiles) and (
            abs(cell - blank) == width or cell // width == blank // width
        ):
            after = list(tiles)
            after[blank], after[cell] = after[cell], 0
            yield tuple(after)


@cache
def distances(goal, width):
    """Every board that can reach the goal, with its fewest moves."""
    found, queue = {goal: 0}, [goal]
    for tiles in queue:
        for after in moves(tiles, width):
            if after not in found:
                found[after] = found[tiles] + 1
                queue.append(after)
    return found


def scrambled(height, width, steps, seed):
    """A board some random moves away from a random goal."""
    chance = random.Random(seed)
    trail = [tuple(chance.sample(range(height * width), height * width))]
    for _ in range(steps):
        trail.append(
            chance.choice([after for after in moves(trail[-1], width) if after not in trail[-2:]])
        )
    return SlidingPuzzle(trail[-1], trail[0], (height, width))
