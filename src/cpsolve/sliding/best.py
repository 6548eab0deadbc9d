"""The best plan and the best bound that a solver has so far."""

from collections.abc import Sequence

from cpsolve.core.budget import Budget
from cpsolve.core.result import Answer


class Best:
    def __init__(self, budget: Budget) -> None:
        self._observer = budget.observer
        self.plan: Sequence[int] | None = None
        self.bound = 0
        self.nodes = 0

    @property
    def length(self) -> int | None:
        return None if self.plan is None else len(self.plan)

    @property
    def proved(self) -> bool:
        return self.length == self.bound

    def offer(self, plan: Sequence[int] | None) -> None:
        if plan is not None and (self.plan is None or len(plan) < len(self.plan)):
            self.plan = plan
            self._observer.progress(self.length, self.bound)

    def prove(self, bound: int) -> None:
        if bound > self.bound:
            self.bound = bound
            self._observer.progress(self.length, self.bound)

    def answer(self) -> Answer:
        return Answer(self.plan, self.bound, stats={"nodes": self.nodes})
