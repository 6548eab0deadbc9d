"""Minimum map colouring for CP-SAT.

Variables    has[r][c]   region r has colour c
             used[c]     colour c is on the palette
Constraints  every region has exactly one colour, which is on the palette
             bordering regions do not have the same colour
             a pinned region has one of its allowed colours
Symmetry     colours are interchangeable, so the palette fills from the front,
             and the regions of one clique take the first colours in turn (but not with pins,
             which tell the colours apart; the palette then ends at the highest colour used)
Objective    the smallest palette
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ortools.sat.python.cp_model import CpModel, IntVar


def minimum_colouring(
    regions: int,
    borders: Iterable[tuple[int, int]],
    at_most: int,
    clique: Sequence[int] = (),
    at_least: int = 0,
    pins: Mapping[int, Collection[int]] | None = None,
) -> tuple[CpModel, list[list[IntVar]]]:
    """Indexes count from 0, pins' colours from 1. A palette of `at_least` is small enough."""
    model = CpModel()
    colours = range(at_most)
    has = [[model.new_bool_var(f"has[{r}][{c}]") for c in colours] for r in range(regions)]
    used = [model.new_bool_var(f"used[{c}]") for c in colours]

    for region in has:
        model.add_exactly_one(region)
        for c in colours:
            model.add_implication(region[c], used[c])

    for a, b in borders:
        for c in colours:
            model.add_bool_or(~has[a][c], ~has[b][c])

    for pinned, allowed in (pins or {}).items():
        model.add_bool_or(has[pinned][c] for c in colours if c + 1 in allowed)

    for c in colours[1:]:
        model.add_implication(used[c], used[c - 1])
    for c, member in zip(colours, () if pins else clique, strict=False):
        model.add(has[member][c] == 1)

    model.add(sum(used) >= at_least)
    model.minimize(sum(used))
    return model, has
