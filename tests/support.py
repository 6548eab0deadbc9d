"""Helpers shared by the tests, and the brute-force answers that solvers are held to."""

import csv
import json
import sys
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from hypothesis import strategies as st

from cpsolve import MapColouring

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = [sys.executable, "-m", "cpsolve"]
WHEEL = [(1, 2), (1, 3), (1, 4), (1, 5), (1, 6), (2, 3), (3, 4), (4, 5), (5, 6), (6, 2)]


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def csv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@st.composite
def small_maps(draw, most=9):
    """Empty, edgeless, disconnected and complete maps all come up."""
    size = draw(st.integers(0, most))
    density = draw(st.sampled_from([0, 0.15, 0.3, 0.45, 0.6, 0.8, 1]))
    random = draw(st.randoms(use_true_random=True))
    pairs = [pair for pair in combinations(range(1, size + 1), 2) if random.random() < density]
    return MapColouring.from_pairs(pairs, size)


def fewest_colours(problem):
    """By trying every partition of the regions."""
    borders = set(problem.pairs())

    def best(region, classes):
        if region == problem.regions:
            return len(classes)
        options = [[*classes, [region]]] + [
            [*classes[:at], [*members, region], *classes[at + 1 :]]
            for at, members in enumerate(classes)
            if not any((member, region) in borders for member in members)
        ]
        return min(best(region + 1, option) for option in options)

    return best(0, [])


def labelled_borders(problem):
    return {frozenset((problem.labels[a], problem.labels[b])) for a, b in problem.pairs()}
