"""Keeps the exact figures of a run up to date, outside the frame loop."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Bools, Ints
from playground.core.tasks import Latest, TaskGroup
from playground.presenters.presenter import Presenter
from playground.runs.judge import Judgement
from playground.runs.metrics import Accuracy, Evaluator, Limits, Metrics, Policies, Returns

HUGE = 500_000  # outcomes: returns take so long that they are worked out only in a pause
SMALL_STATES, SMALL_OUTCOMES = 110, 6000  # a level of up to so many is judged within a frame
LONGEST_ROUTE = 2000  # states whose arrows are compared within a frame


class Assessment(NamedTuple):
    """The slower figures of one moment, and the arrows on which its judgement rests."""

    returns: Returns
    judgement: Judgement | None
    states: Ints  # that the greedy policy can come to
    arrows: Bools  # of those states


class LiveMetrics:
    """The metrics of a run, worked out on tasks. They may lag behind it, but no verdict does."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._accuracy: Latest[Accuracy] = Latest(ease=36, patience=float("inf"))
        self._assessment: Latest[Assessment] = Latest(ease=36, patience=5)
        self._limits: Latest[Limits] = Latest()
        self._gamma = -1.0
        self._caught_up: object = None  # the key for which no figure is behind
        self._judged_in_frame: tuple[object, Metrics] = None, Metrics()
        world = evaluator.world
        few_states = np.count_nonzero(world.action_counts) <= SMALL_STATES
        self._small = few_states and world.outcome_count <= SMALL_OUTCOMES

    @property
    def metrics(self) -> Metrics:
        found = self._assessment.value
        returns, judgement = found[:2] if found else (None, None)
        return Metrics(self._accuracy.value, returns, self._limits.value, judgement)

    def for_verdict(self, key: object, gamma: float, presenter: Presenter, moving: bool) -> Metrics:
        """Return only what is true of the present step, which `key` stands for.

        A small level is judged anew. On a large one, an earlier judgement stands for as long as
        the arrows that it rests on do.
        """
        found, accuracy = self._assessment.value, self._accuracy.value
        if gamma != self._gamma or not accuracy:
            return Metrics()
        if found and self._small and presenter.quick:
            if key != self._judged_in_frame[0]:
                self._judged_in_frame = key, self.evaluator.for_verdict(presenter.policies_now())
            return self._judged_in_frame[1]
        if key == self._caught_up and not moving:
            return self.metrics
        lasting = Metrics(accuracy._replace(error=None))
        if (
            not (found and found.judgement)
            or len(found.states) > LONGEST_ROUTE
            or presenter.slow_board
        ):
            return lasting
        arrows = presenter.arrows()
        if arrows and np.array_equal(arrows.at(found.states)[0], found.arrows):
            return replace(lasting, judgement=found.judgement._replace(remark=""))
        return lasting

    def follow_limits(self, tasks: TaskGroup) -> bool:
        """Start work on the best possible figures, and return whether they are still to come."""
        return self._limits.follow(tasks, True, lambda: self.evaluator.limits)

    def follow(
        self,
        tasks: TaskGroup,
        key: object,
        gamma: float,
        policies: Callable[[], Callable[[], Policies]],
    ) -> bool:
        """Start work on the most useful figures first, and return whether any is behind."""

        def prepare() -> Callable[[], Accuracy]:
            copied = policies()
            return lambda: self.evaluator.accuracy(copied())

        if gamma != self._gamma:
            self._gamma = gamma
            self._accuracy.forget()
            self._assessment.forget()
        behind = self._accuracy.follow(tasks, key, prepare)
        if behind and self.evaluator.world.outcome_count > HUGE:
            self._assessment.forget()
            if not self._limits.fresh:
                self._limits.forget()
        elif accuracy := self._accuracy.value:
            behind |= self.follow_limits(tasks)
            if self._limits.fresh:
                work = partial(self._assess, accuracy.policies)
                behind |= self._assessment.follow(tasks, Identity(accuracy), lambda: work)
        self._caught_up = None if behind else key
        return behind

    def _assess(self, policies: Policies) -> Assessment:
        evaluator = self.evaluator
        states = np.flatnonzero(evaluator.visited(policies.greedy, policies.reference.gamma))
        returns, judgement = evaluator.returns(policies), evaluator.judgement(policies)
        return Assessment(returns, judgement, states, policies.greedy[states] > 0)


class Identity:
    """A key that equals another only if both hold the very same object."""

    def __init__(self, held: object) -> None:
        self.held = held

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and other.held is self.held
