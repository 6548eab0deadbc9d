"""Share the workers among methods that each work in slices.

Turns go by effort, not by the clock: a member counts its own steps, scaled to about a nanosecond
each. So with one worker the order of the turns, and the answer, follow from the seed alone.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cpsolve.core.budget import Stopped
from cpsolve.core.threads import run_watched
from cpsolve.engines.runner import Runner

FAVOUR = 3
IDLE = 50_000_001
"""What a member yields while it has nothing to do."""
_LEAST_CHARGE = 500_000
_PAUSE_SECONDS = 0.01
_IDLE_SECONDS = 0.001


@dataclass(eq=False)
class Member:
    name: str
    share: float
    work: Iterator[int]
    """Yields the effort of each slice, and ends when it has no more to give."""
    favoured: Callable[[], bool] = lambda: False
    """While this holds, its share is `FAVOUR` times as large."""
    charged: float = 0


def play(members: Sequence[Member], run: Runner, allowance: float = math.inf) -> None:
    """Run until the budget ends, or each member has ended or been charged `allowance`."""
    budget, waiting, lock = run.budget, list(members), threading.Lock()

    def lane() -> None:
        while not budget.exhausted():
            if budget.paused:  # the clock stands still, so no one may get ahead
                time.sleep(_PAUSE_SECONDS)
                continue
            with lock:
                member = min(waiting, key=lambda each: each.charged, default=None)
                if member is None or member.charged > allowance:
                    return
                waiting.remove(member)
            with suppress(StopIteration, Stopped):
                effort = max(next(member.work), _LEAST_CHARGE)
                member.charged += effort / member.share / (FAVOUR if member.favoured() else 1)
                if effort == IDLE:
                    time.sleep(_IDLE_SECONDS)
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
