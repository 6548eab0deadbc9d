"""`cpsolve generate`."""

from functools import partial
from pathlib import PurePath
from typing import Annotated

from typer import Argument, Option

from cpsolve.cli import terminal
from cpsolve.core.budget import Budget
from cpsolve.core.files import require_destination
from cpsolve.core.threads import run_interruptibly

_PLAIN_SUFFIXES = ("", ".dat", ".edges", ".edgelist", ".pairs")


def generate(
    kind: Annotated[
        str, Argument(metavar="KIND", help="delaunay, sphere, grid, hex, random, mycielski, queen.")
    ],
    size: Annotated[
        int,
        Argument(
            metavar="SIZE",
            help="Regions; for mycielski the colours that it needs, for queen the board's side.",
        ),
    ],
    seed: Annotated[int, Option(metavar="S", help="For the map and its numbering.")] = 0,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="DIMACS if it ends in .col.")
    ] = "-",
) -> None:
    """Write a seeded map, as a line N and then the bordering pairs.

    Example: cpsolve generate delaunay 100000 -o map.txt
    """
    from cpsolve.colouring import generate as families
    from cpsolve.formats import writing

    suffix = PurePath(output).suffix.lower()
    if suffix in _PLAIN_SUFFIXES:
        suffix = ".txt"
    else:
        require_destination("-o", output, writing.BORDER_SUFFIXES)
    # In a thread, since Ctrl-C cannot break into a triangulation.
    problem = run_interruptibly(partial(families.generate, kind, size, seed), Budget(None))
    if output == "-":
        terminal.answer(writing.borders_text(problem))
    else:
        writing.save(output, writing.borders_text(problem, suffix))
