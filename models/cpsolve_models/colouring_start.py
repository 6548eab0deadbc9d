"""What the colouring models start from: a clique to fix, and a palette that is large enough.

These are the models' own, so that a fault in a hand-written solver cannot reach them.
"""

from collections.abc import Iterable


def clique_and_palette(regions: int, borders: Iterable[tuple[int, int]]) -> tuple[list[int], int]:
    neighbours: list[set[int]] = [set() for _ in range(regions)]
    for a, b in borders:
        neighbours[a].add(b)
        neighbours[b].add(a)
    busiest_first = sorted(range(regions), key=lambda region: -len(neighbours[region]))
    return _greedy_clique(neighbours, busiest_first), _greedy_palette(neighbours, busiest_first)


def _greedy_clique(neighbours: list[set[int]], busiest_first: list[int]) -> list[int]:
    best: list[int] = []
    for start in busiest_first:
        clique, candidates = [start], neighbours[start]
        while candidates and len(clique) + len(candidates) > len(best):
            clique.append(max(candidates, key=lambda region: len(neighbours[region])))
            candidates = candidates & neighbours[clique[-1]]
        best = max(best, clique, key=len)
    return best


def _greedy_palette(neighbours: list[set[int]], busiest_first: list[int]) -> int:
    colour: dict[int, int] = {}
    for region in busiest_first:
        taken = {colour.get(other) for other in neighbours[region]}
        colour[region] = next(c for c in range(len(taken) + 1) if c not in taken)
    return len(set(colour.values()))
