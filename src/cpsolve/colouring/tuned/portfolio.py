"""Share the workers among methods that each work in slices.

Turns go by effort, not by the clock: a member counts its own steps, scaled to about a nanosecond
each. So with one worker the order of the turns, and the answer, follow from the seed alone.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cpsolve.core.budget import Stopped
from cpsolve.core.threads import run_watched
from cpsolve.engines.kernels import Runner

FAVOUR = 3
_LEAST_CHARGE = 500_000
_PAUSE_SECONDS = 0.01


@dataclass
class Member:
    name: str
    share: float
    work: Iterator[int]
    """Yields the effort of each slice, and ends when it has no more to give."""
    favoured: Callable[[], bool] = lambda: False
    """While this holds, its share is `FAVOUR` times as large."""
    charged: float = 0


def play(members: Sequence[Member], run: Runner) -> None:
    """Run until the members have all ended, or the budget does."""
    budget, waiting, lock = run.budget, list(members), threading.Lock()

    def lane() -> None:
        while not budget.exhausted():
            if budget.paused:  # the clock stands still, so no one may get ahead
                time.sleep(_PAUSE_SECONDS)
                continue
            with lock:
                if not waiting:
                    return
                member = waiting.pop(min(range(len(waiting)), key=lambda i: waiting[i].charged))
            with suppress(StopIteration, Stopped):
                effort = max(next(member.work), _LEAST_CHARGE)
                member.charged += effort / member.share / (FAVOUR if member.favoured() else 1)
                with lock:
                    waiting.append(member)

    def lane_or_failure() -> None:
        try:
            lane()
        except BaseException:
            budget.stop("interrupt")  # the other lanes end too, and the error is raised
            raise

    with suppress(Stopped):
        lanes = [lane_or_failure] * min(budget.workers, len(members))
        run_watched(lanes, budget, lambda: run.stop.fill(1))
