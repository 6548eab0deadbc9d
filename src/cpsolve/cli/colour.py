"""`cpsolve colour`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar, cast

from typer import Argument, Option

from cpsolve.cli.puzzle import PuzzleArguments
from cpsolve.core.budget import Budget
from cpsolve.core.errors import InputError
from cpsolve.core.files import display_name
from cpsolve.core.problem import Problem, Witness
from cpsolve.core.result import Result
from cpsolve.core.words import counted

if TYPE_CHECKING:
    from cpsolve.colouring.problem import MapColouring

_MOST_REGIONS_NAMED = 12


@dataclass
class MapFile:
    file: Annotated[str, Argument(metavar="FILE", help="The map, or - for standard input.")]
    format: Annotated[
        str | None, Option(metavar="F", help="Default: recognised from the name and content.")
    ] = None
    header: Annotated[
        bool | None,
        Option("--header/--no-header", help="Whether the first row is a header or a border."),
    ] = None
    columns: Annotated[
        str | None, Option(metavar="A,B", help="The two columns, by name or position from 1.")
    ] = None
    separator: Annotated[
        str | None, Option(metavar="C", help="A character, tab or space. Default: detected.")
    ] = None
    regions: Annotated[
        int | None, Option(metavar="N", help="The regions are 1..N, mentioned or not.")
    ] = None
    encoding: Annotated[str | None, Option(metavar="E", help="Default: detected.")] = None

    def read(self, budget: Budget) -> "MapColouring":
        from cpsolve.formats.reading import read_map

        return read_map(
            self.file,
            self.format,
            header=self.header,
            columns=self.columns,
            separator=self.separator,
            regions=self.regions,
            encoding=self.encoding,
            budget=budget,
        )

    def introduction(self, problem: Problem) -> Iterator[str]:
        regions = _map(problem)
        yield (
            f"{display_name(self.file)}: {counted(regions.regions, 'region')}, "
            f"{counted(len(regions.borders), 'border')}"
        )
        yield from (f"note: {note}" for note in regions.notes)


@dataclass
class Colour(MapFile, PuzzleArguments):
    """Colour a map or a graph with the fewest colours.

    Example: cpsolve colour data/south_america.csv
    """

    names: ClassVar[tuple[str, ...]] = ("colour", "color")
    unit: ClassVar[str] = "colours"

    colours: Annotated[
        int | None,
        Option("--colours", "--colors", metavar="K", help="Ask only whether K colours are enough."),
    ] = None

    def load(self, budget: Budget) -> Problem:
        return self.read(budget).asking(colours=self.colours)

    def text(self, result: Result) -> Iterator[str]:
        from cpsolve.formats import colours

        return colours.as_text(_map(result.instance).labels, result.plain_solution)

    def json_solution(self, result: Result) -> Iterator[str]:
        from cpsolve.formats import colours

        return colours.as_json(_map(result.instance).labels, result.plain_solution)

    def summary(self, result: Result) -> Iterator[str]:
        asked = counted(self.colours or 0, "colour is", "colours are")
        if result.objective is not None:
            found = f"{counted(result.objective, 'colour')}, {result.status}"
            yield f"{asked} enough: {found}" if self.colours else found
        elif result.status == "infeasible":
            yield f"{asked} not enough"
        else:
            yield f"not known whether {asked} enough" if self.colours else "no colouring found"
        if result.witness and result.bound and result.bound > 1:
            yield f"at least {result.bound} are needed: {_reason(result.witness)}"

    def draw(self, result: Result, path: str) -> None:
        raise InputError("maps cannot be drawn; leave out --plot")


def _map(problem: Problem | None) -> "MapColouring":
    return cast("MapColouring", problem)


def _reason(witness: Witness) -> str:
    labels = witness.get("regions", [])
    regions = [
        str(label) if name == label else f"{name} ({label})"
        for label, name in zip(labels, witness.get("names") or labels, strict=True)
    ]
    match witness["kind"]:
        case "clique":
            return f"these {len(regions)} regions all border each other: {_listed(regions)}"
        case "odd-cycle":
            return f"these {len(regions)} regions form an odd ring: {_listed(regions)}"
        case "odd-wheel":
            hub, *rim = regions
            return f"{hub} is surrounded by an odd ring of {len(rim)} regions: {_listed(rim)}"
    return "an exhaustive search found no colouring with fewer"


def _listed(regions: list[str]) -> str:
    more = len(regions) - _MOST_REGIONS_NAMED
    return "; ".join(regions[:_MOST_REGIONS_NAMED]) + (f"; and {more:,} more" if more > 0 else "")
