"""Map colouring with a given number of colours, for python-constraint.

Variables    one for each region, whose value is its colour
Constraints  bordering regions differ
Symmetry     colours are interchangeable, so the regions of one clique take the first colours

python-constraint does not optimise. The minimum is the first number of colours that works.
"""

from collections.abc import Iterable, Sequence

from constraint import AllDifferentConstraint, BacktrackingSolver, Problem


def colouring(
    regions: int, borders: Iterable[tuple[int, int]], colours: int, clique: Sequence[int] = ()
) -> Problem:
    """Regions and colours count from 0."""
    # Unlike the default solver, this one takes the smallest domain first among equals.
    model = Problem(BacktrackingSolver())
    fixed = dict(zip(clique, range(colours), strict=False))
    for region in range(regions):
        model.addVariable(region, [fixed[region]] if region in fixed else range(colours))
    for a, b in borders:
        model.addConstraint(AllDifferentConstraint(), (a, b))
    return model
