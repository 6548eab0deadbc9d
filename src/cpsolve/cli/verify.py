"""`cpsolve verify`."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from typer import Option

from cpsolve import verifying
from cpsolve.cli import terminal
from cpsolve.cli.exits import Exit
from cpsolve.cli.options import RunOptions
from cpsolve.cli.puzzle import PuzzleArguments
from cpsolve.cli.solve import introduce, not_done, read_in_time
from cpsolve.core.budget import DEFAULT_TIME_LIMIT, Budget, Stopped
from cpsolve.core.errors import InputError
from cpsolve.core.files import display_name, read_bytes
from cpsolve.core.threads import run_interruptibly
from cpsolve.core.words import printable

HELP = """Check a saved result against its input, trusting no solver.

Example: cpsolve verify colour data/south_america.csv --result result.json
"""


@dataclass
class VerifyOptions:
    result: Annotated[str, Option(metavar="RESULT.json", help="What --json printed.")]
    solver: Annotated[str | None, Option(hidden=True)] = None
    plot: Annotated[str | None, Option(hidden=True)] = None
    """These two are accepted so that a solving command can be repeated word for word."""


def verify(puzzle: PuzzleArguments, options: VerifyOptions, run: RunOptions) -> Exit:
    puzzle.ask()
    budget = Budget(run.seconds(DEFAULT_TIME_LIMIT), workers=run.workers, seed=run.seed)
    read = read_in_time(lambda: (_read_json(options.result), puzzle.load(budget)), budget)
    if read is None:
        return not_done("the input was not read", budget)
    saved, problem = read
    introduce(puzzle, problem, run)
    check = partial(verifying.verify, problem, saved, time_limit=max(budget.remaining(), 1e-9))
    try:
        verification = run_interruptibly(check, budget, patient=True)
    except Stopped:
        return not_done("the result was not checked", budget)
    except InputError as error:
        raise InputError(error.cause, display_name(options.result)) from None
    if run.json:
        terminal.answer([json.dumps(verification.to_dict()), "\n"])
    else:
        lines = [
            *(f"checked: {claim}" for claim in verification.checked),
            *(f"cannot check: {claim}" for claim in verification.unchecked),
            *(f"FAILED: {fault}" for fault in verification.failed),
        ]
        terminal.answer(f"{printable(line)}\n" for line in lines or ["the result claims nothing"])
    return Exit.ANSWER if verification.valid else Exit.FAILED_CHECK


def _read_json(path: str) -> Any:
    def refuse_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(merged := dict(member for member in members)) < len(members):
            raise ValueError("a key is repeated")
        return merged

    data = read_bytes(path)
    try:
        # The call for each number, like the generator above, lets the clock's thread run.
        return json.loads(data, object_pairs_hook=refuse_repeats, parse_int=lambda text: int(text))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"this is not a JSON result ({getattr(error, 'msg', error)}); save one with --json",
            display_name(path),
            getattr(error, "lineno", None),
        ) from None
