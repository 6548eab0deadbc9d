"""See that a user's solver can be imported, in a process that it may crash or hang."""

import subprocess
import sys

from cpsolve.core.errors import InputError
from cpsolve.core.external import external_function

IMPORT_SECONDS = 60


def require_importable(function: str) -> None:
    command = [sys.executable, "-P", "-m", __name__, function]
    try:
        probe = subprocess.run(
            command, input=b"", capture_output=True, timeout=IMPORT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        cause = f"importing it took over {IMPORT_SECONDS} s; move the work into the function"
        raise InputError(cause, function) from None
    if probe.returncode:
        said = probe.stderr.decode(errors="replace").strip().splitlines()[-1:]
        crashed = f"{function}: importing it ended Python with code {probe.returncode}"
        raise InputError(said[0] if said and probe.returncode == 1 else crashed)


if __name__ == "__main__":
    try:
        external_function(sys.argv[1])
    except InputError as error:
        sys.exit("\n" + " ".join(str(error).split()))
