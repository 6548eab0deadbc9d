"""The program's entry point."""

import sys
from typing import NoReturn

_INTERRUPTED = 130


def main() -> NoReturn:
    try:
        from cpsolve.cli import main as program

        program.main()
    except KeyboardInterrupt:  # while it was still loading, or already leaving
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    main()
