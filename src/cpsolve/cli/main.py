"""Put the commands together, and turn every ending into its exit code."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from cpsolve import __version__
from cpsolve.cli import compare, convert, experiment, generate, solve, solvers, terminal, verify
from cpsolve.cli.colour import Colour, MapFile
from cpsolve.cli.exits import Exit
from cpsolve.cli.options import RunOptions, command
from cpsolve.cli.puzzle import PuzzleArguments
from cpsolve.cli.queens import Queens
from cpsolve.cli.river import River
from cpsolve.cli.slide import Slide
from cpsolve.core.budget import Stopped
from cpsolve.core.errors import CheckError, InputError
from cpsolve.core.files import remove_scratch_folders
from cpsolve.core.threads import any_winding_down

PUZZLES = (Colour, Queens, River, Slide)


def _group(help_text: str) -> typer.Typer:
    return typer.Typer(
        help=help_text,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def _show_version(asked: bool) -> None:
    if asked:
        terminal.answer([f"cpsolve {__version__}\n"])
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Minimum map colouring and classic puzzles: constraint models beside hand-written solvers.

    Example: cpsolve colour data/south_america.csv
    """


def _solve(puzzle: PuzzleArguments, choice: solve.SolveOptions, options: RunOptions) -> Exit:
    if isinstance(puzzle, Slide) and puzzle.batch is not None:
        from cpsolve.cli.batch import solve_batch

        return solve_batch(puzzle, choice, options)
    return solve.solve(puzzle, choice, options)


def build_app() -> typer.Typer:
    app, comparing, verifying = (
        _group(_program.__doc__ or ""),
        _group(compare.HELP),
        _group(verify.HELP),
    )
    app.callback()(_program)
    for group, action, options, word, ending in (
        (app, _solve, solve.SolveOptions, "", ""),
        (comparing, compare.compare, compare.CompareOptions, "compare ", ""),
        (verifying, verify.verify, verify.VerifyOptions, "verify ", " --result result.json"),
    ):
        for puzzle in PUZZLES:
            for name in puzzle.names:
                help_text = (puzzle.__doc__ or "").replace("cpsolve ", f"cpsolve {word}").rstrip()
                group.command(name, help=help_text + ending, hidden=name != puzzle.names[0])(
                    command(action, puzzle, options, RunOptions)
                )
    app.command()(solvers.solvers)
    app.command("convert", help=convert.HELP)(
        command(convert.convert, MapFile, convert.ConvertOptions)
    )
    app.command()(generate.generate)
    experimenting = _group(experiment.HELP)
    experimenting.command()(experiment.run)
    experimenting.command()(experiment.report)
    app.add_typer(experimenting, name="experiment")
    app.add_typer(comparing, name="compare")
    app.add_typer(verifying, name="verify")
    return app


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    try:
        build_app()(arguments, prog_name="cpsolve")
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else Exit.ANSWER
    except InputError as error:
        terminal.say(f"error: {error}")
        return Exit.BAD_INPUT
    except CheckError as error:
        terminal.say(f"error: {error}")
        return Exit.FAILED_CHECK
    except (MemoryError, Stopped):  # outside a solver, only memory stops the work
        terminal.say("error: this needs more memory than the machine has")
        return Exit.NO_ANSWER
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except terminal.ClosedPipe:
        return Exit.CLOSED_PIPE
    except Exception:
        # Python's own code for a crash is 1, which here would claim a proof.
        traceback.print_exc()
        terminal.say("error: this is a fault in cpsolve; please report it with the lines above")
        return Exit.INTERNAL_ERROR
    return Exit.ANSWER


def main() -> NoReturn:
    if sys.stdout is None:
        sys.exit(Exit.CLOSED_PIPE)
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 (it lasts as long as we do)
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Both shorten start-up: nothing here multiplies matrices, and imports make no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)
    sys.set_int_max_str_digits(1_000_000)  # a count of plans can be that long
    code = run()
    remove_scratch_folders()
    try:
        sys.stdout.flush()
    except OSError:
        os._exit(code)  # Python would try again as it exits, and complain
    if any_winding_down():
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(code)  # an engine can take seconds to notice a stop, and the answer is out
    gc.freeze()  # spares the last collection a walk through numba's and CP-SAT's objects
    sys.exit(code)
