"""Where one-time work is kept."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def cache_folder(name: str) -> Path | None:
    """A writable folder for `name`, or None where there is none."""
    for root in _roots():
        with suppress(OSError):
            folder = root / name
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _roots() -> Iterator[Path]:
    import platformdirs

    with suppress(RuntimeError):  # there is no home
        yield Path(os.environ.get("CPSOLVE_CACHE_DIR") or platformdirs.user_cache_dir("cpsolve"))
    if hasattr(os, "getuid"):
        with suppress(OSError):
            fallback = Path(tempfile.gettempdir()) / f"cpsolve-{os.getuid()}"
            fallback.mkdir(mode=0o700, exist_ok=True)
            # Compiled code is loaded from here, so nobody else may be able to write to it.
            status = fallback.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o077:
                yield fallback
