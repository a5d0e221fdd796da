"""The exact figures, following a run from beside the frame loop."""

import time
from collections.abc import Callable
from functools import partial

from playground.runs.metrics import Accuracy, Evaluator, Limits, Metrics, Performance, Policies
from playground.tasks import Latest, TaskGroup

LAGGING = 1.0  # seconds
HUGE = 500_000  # outcomes: returns take so long that they are worked out only in a pause


class LiveMetrics:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._accuracy: Latest[Accuracy] = Latest(ease=36, patience=float("inf"))
        self._performance: Latest[Performance] = Latest(ease=36, patience=5)
        self._limits: Latest[Limits] = Latest()
        self._gamma = -1.0
        self._shown: tuple[Performance | None, float] = None, time.perf_counter()

    @property
    def metrics(self) -> Metrics:
        lagging = time.perf_counter() > self._shown[1] + LAGGING
        return Metrics(self._accuracy.value, self._performance.value, self._limits.value, lagging)

    def follow_limits(self, tasks: TaskGroup) -> bool:
        return self._limits.follow(tasks, True, lambda: self.evaluator.limits)

    def follow(
        self,
        tasks: TaskGroup,
        key: object,
        gamma: float,
        policies: Callable[[], Callable[[], Policies]],
    ) -> bool:
        """The most useful first. Returns whether any figure is behind."""

        def prepare() -> Callable[[], Accuracy]:
            copied = policies()
            return lambda: self.evaluator.accuracy(copied())

        if gamma != self._gamma:
            self._gamma = gamma
            self._accuracy.forget()
            self._performance.forget()
        behind = self._accuracy.follow(tasks, key, prepare)
        if behind and self.evaluator.world.outcome_count > HUGE:
            self._performance.forget()
            if not self._limits.fresh:
                self._limits.forget()
        elif accuracy := self._accuracy.value:
            behind |= self.follow_limits(tasks)
            if self._limits.fresh:
                work = partial(self.evaluator.performance, accuracy.policies)
                behind |= self._performance.follow(tasks, Identity(accuracy), lambda: work)
        if not behind or self._performance.value is not self._shown[0]:
            self._shown = self._performance.value, time.perf_counter()
        return behind


class Identity:
    """A key that equals another only if both hold the very same object."""

    def __init__(self, held: object) -> None:
        self.held = held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and other.held is self.held
