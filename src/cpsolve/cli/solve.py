"""Solve one puzzle and print the result: the body of `cpsolve colour` and its siblings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from typer import Option

from cpsolve.catalogue import find_solver
from cpsolve.cli import terminal
from cpsolve.cli.exits import Exit, exit_for
from cpsolve.cli.options import RunOptions
from cpsolve.cli.puzzle import PuzzleArguments
from cpsolve.core.budget import DEFAULT_TIME_LIMIT, Budget, Stopped
from cpsolve.core.files import require_destination
from cpsolve.core.problem import Problem
from cpsolve.core.threads import run_interruptibly
from cpsolve.solving import run_solver, unread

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
        problem = load_in_time(puzzle, budget)
        if problem is None:
            result = unread(solver, budget)
        else:
            introduce(puzzle, problem, run)
            if not run.json:
                display.stream(partial(puzzle.listed, problem))
            with terminal.solving(budget.cancel):
                result = run_solver(solver, problem, budget)

    if run.json:
        terminal.answer(result.json_chunks(puzzle.json_solution(result)))
    elif problem and problem.enumerating:
        if problem.count and result.count is not None:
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


def not_read(budget: Budget) -> Exit:
    terminal.say(f"the input was not read: {_STOPS[budget.stopped_by or 'time']}")
    return Exit.INTERRUPTED if budget.stopped_by == "interrupt" else Exit.NO_ANSWER


def introduce(puzzle: PuzzleArguments, problem: Problem, run: RunOptions) -> None:
    if not run.quiet:
        for line in puzzle.introduction(problem):
            terminal.say(line)
    warn(problem.warnings)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        terminal.say(f"warning: {warning}")


def load_in_time(puzzle: PuzzleArguments, budget: Budget) -> Problem | None:
    """None if the run was stopped first. The reader has a thread, since it may wait on a pipe."""
    try:
        with budget.phase("read"):
            return run_interruptibly(partial(puzzle.load, budget), budget, patient=True)
    except Stopped:
        pass
    except KeyboardInterrupt:
        budget.stop("interrupt")
    except MemoryError:
        budget.stop("memory")
    return None
