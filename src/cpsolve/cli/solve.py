"""Solve one puzzle and print the result: the body of `cpsolve colour` and its siblings."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, TypeVar

from typer import Option

from cpsolve.catalogue import find_solver
from cpsolve.cli import terminal
from cpsolve.cli.exits import Exit, exit_for
from cpsolve.cli.options import RunOptions
from cpsolve.cli.puzzle import PuzzleArguments
from cpsolve.core.budget import DEFAULT_TIME_LIMIT, Budget, Stopped
from cpsolve.core.files import require_destination
from cpsolve.core.problem import Problem
from cpsolve.core.result import Result
from cpsolve.core.threads import run_watched
from cpsolve.solving import run_solver, unread

T = TypeVar("T")

_LIST_OPENING = '{"solutions": ['
_STOPS = {
    "time": "stopped at the time limit; --time-limit allows more",
    "memory": "stopped before memory ran out",
    "horizon": "stopped at the horizon; --horizon allows longer plans",
    "limit": "stopped at --limit",
    "interrupt": "stopped by Ctrl-C",
}


@dataclass
class SolveOptions:
    solver: Annotated[
        str,
        Option(
            metavar="NAME",
            help="See `cpsolve solvers`; or path.py:function.",
        ),
    ] = "auto"
    plot: Annotated[
        str | None,
        Option(metavar="FILE", help="Draw the answer, as SVG, PNG or PDF; slide also as GIF."),
    ] = None


def solve(puzzle: PuzzleArguments, choice: SolveOptions, run: RunOptions) -> Exit:
    solver = find_solver(puzzle.names[0], choice.solver)
    if choice.plot is not None:
        require_destination("--plot", choice.plot, puzzle.picture_types)
    puzzle.ask()
    display = terminal.Display(puzzle.unit, quiet=run.quiet, trace=run.trace)
    budget = Budget(
        run.seconds(DEFAULT_TIME_LIMIT), workers=run.workers, seed=run.seed, observer=display
    )
    with display.live():
        problem = read_in_time(partial(puzzle.load, budget), budget)
        if problem is None:
            result = unread(solver, budget)
        else:
            introduce(puzzle, problem, run)
            as_text = _listed_as_json if run.json else partial(puzzle.listed, problem)
            if not solver.external:  # a user's own list is shown once it has been checked
                display.stream(as_text)
            with terminal.solving(budget.cancel):
                result = run_solver(solver, problem, budget)

    if problem and problem.all:
        display.stream(as_text)
        for solution in result.solutions or ():
            display.solution(solution)
        if run.json:
            terminal.answer(_after_the_list(result, display.listed))
    elif run.json:
        terminal.answer(result.json_chunks(puzzle.json_solution(result)))
    elif problem and problem.count:
        if result.count is not None:
            terminal.answer([f"{result.count}\n"])
    elif result.plain_solution is not None and not puzzle.destination:
        terminal.answer(puzzle.text(result))
    warn(result.warnings[len(problem.warnings) if problem else 0 :])
    if not run.quiet:
        headline, *details = puzzle.summary(result)
        terminal.say(f"{headline} ({result.solver}, {result.seconds['total']:.2f} s)")
        for line in (*details, *([_STOPS[result.stopped_by]] if result.stopped_by else [])):
            terminal.say(line)
    for path, write in ((puzzle.destination, puzzle.save), (choice.plot, puzzle.draw)):
        if path is None:
            continue
        if result.plain_solution is not None or (problem and path.lower().endswith(".json")):
            write(result, path)
        else:
            warn([f"there is no solution, so {path} was not written"])
    return Exit.INTERRUPTED if budget.cancel.is_set() else exit_for(result)


def _listed_as_json(solution: Any, number: int) -> Iterator[str]:
    """The list opens the JSON result, so that it need not be held back until the run ends."""
    yield (_LIST_OPENING if number == 1 else ", ") + json.dumps(solution)


def _after_the_list(result: Result, listed: int) -> Iterator[str]:
    rest = json.dumps(replace(result, plain_solutions=None).to_dict()).removeprefix("{")
    yield f"{'' if listed else _LIST_OPENING}], {rest}\n"


def not_done(what: str, budget: Budget) -> Exit:
    terminal.say(f"{what}: {_STOPS[budget.stopped_by or 'time']}")
    return Exit.INTERRUPTED if budget.stopped_by == "interrupt" else Exit.NO_ANSWER


def introduce(puzzle: PuzzleArguments, problem: Problem, run: RunOptions) -> None:
    if not run.quiet:
        for line in puzzle.introduction(problem):
            terminal.say(line)
    warn(problem.warnings)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        terminal.say(f"warning: {warning}")


def read_in_time(read: Callable[[], T], budget: Budget) -> T | None:
    """None if the run was stopped first. The reader is then left behind: it may wait on a pipe."""
    try:
        with budget.phase("read"):
            return run_watched([read], budget)[0]
    except Stopped:
        pass
    except KeyboardInterrupt:
        budget.stop("interrupt")
    except MemoryError:
        budget.stop("memory")
    return None
