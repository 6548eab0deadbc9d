"""How many cores and how much memory this process may use."""

import os
from contextlib import suppress
from pathlib import Path

_CONTAINER_MEMORY_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)
# Solvers grow in bursts between two looks at the meter, so they are stopped well short of all.
_USABLE_SHARE = 0.7


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def memory_in_use() -> int:
    """This process's resident memory, in bytes."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def memory_ceiling() -> int:
    """The resident size, in bytes, past which this process would put the machine at risk."""
    import psutil

    in_use = memory_in_use()
    free = psutil.virtual_memory().available
    for path in _CONTAINER_MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # absent, or "max"
            free = min(free, int(path.read_text()) - in_use)
    return in_use + int(_USABLE_SHARE * free)
