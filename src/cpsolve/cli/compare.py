"""`cpsolve compare`."""

import json
import threading
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from typer import Option

from cpsolve import comparing
from cpsolve.catalogue import find_solver
from cpsolve.cli import terminal
from cpsolve.cli.exits import Exit, exit_for
from cpsolve.cli.options import RunOptions
from cpsolve.cli.puzzle import PuzzleArguments
from cpsolve.cli.solve import introduce, not_done, read_in_time
from cpsolve.core.budget import OVERTIME_SECONDS, Budget
from cpsolve.core.errors import InputError
from cpsolve.core.result import Result

HELP = """Run the declarative and the hand-written solvers on one problem, and see that they agree.

Example: cpsolve compare colour data/south_america.csv --solvers cpsat,backtracking
"""
_HEADINGS = ("solver", "kind", "status", "answer", "bound", "build s", "solve s", "effort")


@dataclass
class CompareOptions:
    solvers: Annotated[str | None, Option(metavar="A,B,...", help="Default: all of them.")] = None


def compare(puzzle: PuzzleArguments, choice: CompareOptions, run: RunOptions) -> Exit:
    if puzzle.destination:
        raise InputError("compare writes no file; leave out -o")
    puzzle.ask()
    display = terminal.Display(puzzle.unit, quiet=run.quiet, trace=run.trace)
    cancel = threading.Event()
    seconds = Budget(run.seconds(comparing.COMPARE_TIME_LIMIT)).time_limit
    reading = Budget(max(seconds, OVERTIME_SECONDS), observer=display)
    with display.live():
        if (problem := read_in_time(partial(puzzle.load, reading), reading)) is None:
            if run.json:
                terminal.answer([json.dumps(comparing.Comparison([], []).to_dict()), "\n"])
            return not_done("the input was not read", reading)
        introduce(puzzle, problem, run)
        with terminal.solving(cancel):
            comparison = comparing.compare(
                problem,
                choice.solvers,
                time_limit=seconds,
                workers=run.workers,
                seed=run.seed,
                cancel=cancel,
                observer=display,
            )
    if run.json:
        terminal.answer([json.dumps(comparison.to_dict()), "\n"])
    else:
        terminal.table(_HEADINGS, map(_row, comparison.results), numeric=_HEADINGS[3:])

    for disagreement in comparison.disagreements:
        terminal.say(f"DISAGREEMENT: {disagreement}")
    if not comparison.agree:
        return Exit.FAILED_CHECK
    outcome = min(map(exit_for, comparison.results))
    if not run.quiet:
        answered = outcome in (Exit.ANSWER, Exit.NONE_EXISTS)
        terminal.say("the solvers agree" if answered else "no solver reached an answer")
        terminal.say("effort is in each engine's own nodes, which are not comparable")
    return Exit.INTERRUPTED if cancel.is_set() else outcome


def _row(result: Result) -> list[str]:
    status = "FAILED CHECK" if result.stats.get("failed_check") else str(result.status)
    return [
        result.solver,
        find_solver(result.puzzle, result.solver).kind,
        f"{status} ({result.stopped_by})" if result.stopped_by else status,
        _answer(result),
        _number(result.bound),
        f"{result.seconds['build']:.3f}",
        f"{result.seconds['solve']:.3f}",
        _number(result.stats["nodes"]),
    ]


def _answer(result: Result) -> str:
    if result.enumerated:
        cut = result.count_at_least is not None
        found = f"{result.count_at_least:,} or more" if cut else _number(result.count)
        return found if result.objective is None else f"{found} at {result.objective:,}"
    solved = result.objective is None and result.plain_solution is not None
    return "found" if solved else _number(result.objective)


def _number(value: int | None) -> str:
    return "-" if value is None else f"{value:,}"
