"""This module measures a student's step size, so that even a decaying one is known exactly.

A schedule depends on a count, such as of steps or of visits, and not on the rewards. So a run that
pays one large reward when that count reaches n shows the step size that every other run has at n.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cache, cached_property, partial
from typing import TypeAlias

import numpy as np

from playground.agents.worked_update import WorkedUpdate
from playground.teaching.grading.environment import END, SCRIPTED, SPARE, Script
from playground.teaching.grading.learners import LARGE, Learner, Setting
from playground.teaching.grading.replay import Range, StepSize, UpdateTime, Variant
from playground.teaching.grading.report import shown

Counted: TypeAlias = Callable[[int, int], Hashable]  # which counter a state and an action add to


def _all_steps(state: int, action: int) -> Hashable:
    return None


def _of_the_state(state: int, action: int) -> Hashable:
    return state


def _of_the_action(state: int, action: int) -> Hashable:
    return state, action


# The counts that α may decay by. The first four are alike where each episode has one step.
COUNTS: dict[str, Counted] = {
    "episodes": _all_steps,
    "steps": _all_steps,
    "updates": _all_steps,
    "terminations": _all_steps,
    "action_visits": _of_the_action,
    "state_visits": _of_the_state,
}


def mean(variant: Variant, setting: Setting, time: UpdateTime) -> Range:
    """Return the step size that makes a value the mean of its targets."""
    return (1 / time.action_visits,) * 2


class StepSizes:
    """The ways in which α may go: it stays as it is, or decays no faster than 1 / steps."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._own = learner.own("alpha")
        self._is_given = "alpha" in learner.takes
        self._gains = cache(self._measure)

    def stated(self, setting: Setting) -> float:
        """Return the α that the code is given, states, or else starts with."""
        return setting.alpha if self._is_given else self._own or self.first(setting) or 0.1

    def first(self, setting: Setting) -> float:
        """Return the size of its first step. With γ so near 1, a misplaced γ does not change it."""
        return abs(self._gains(setting._replace(gamma=1 - 1e-7), _all_steps, 0)[0])

    def steady(self, variant: Variant, setting: Setting, time: UpdateTime) -> Range:
        """Return the α of code that keeps it constant."""
        alpha = self.stated(setting)
        # Code with no step size at all is not taken for code that has fixed α at 1.
        return (0.1, 0.1) if alpha > 0.9999 and not self._own else (alpha, alpha)

    def any_decay(self, variant: Variant, setting: Setting, time: UpdateTime) -> Range:
        """Return bounds that hold under every right schedule."""
        alpha = self.stated(setting)
        return alpha / (time.steps + 1), alpha

    @cached_property
    def decays(self) -> bool:
        """Whether α changes. A run that counts one action's visits advances every other count."""
        gains = self._gains(Setting(), _of_the_action, 0)
        return bool(np.ptp(gains) > 2e-6 * np.abs(gains).max())

    def too_fast_or_growing(self) -> str:
        """Return a sentence if α has left the bounds of a right schedule after 52 episodes."""
        setting = Setting()
        first, later = (self._gains(setting, _all_steps, block)[-1] for block in (0, 3))
        if not self.decays or self.stated(setting) / 53 <= later <= first:
            return ""
        return (
            f"Its step size is {shown(first, 2)} after 13 episodes and {shown(later, 2)} after 52; "
            "it should stay, or decay no faster than 1 / steps. "
        )

    def schedules(self) -> list[StepSize]:
        """Return the measured α, by each count that it may follow."""
        if self.decays:
            return [partial(self._scheduled, count) for count in COUNTS]
        is_its_own = not self._is_given and self.first(Setting()) < 0.9999
        return [partial(self._scheduled, "episodes")] * is_its_own

    def _scheduled(self, count: str, variant: Variant, setting: Setting, time: UpdateTime) -> Range:
        """Return the α with which a variant would make the measured update, if that α is right."""
        none, whole = (
            variant.new_value(WorkedUpdate(0, alpha, LARGE, variant.gamma(setting), 0)) / LARGE
            for alpha in (0, 1)
        )

        def alpha_at(number: int) -> float:
            block, place = divmod(number - 1, len(SCRIPTED))
            gain = self._gains(setting, COUNTS[count], block)[place]
            return (gain - none) / (whole - none) if whole != none else 1

        most = self.stated(setting) if self._is_given or not 0 < alpha_at(1) < 1 else alpha_at(1)
        return (min(max(alpha_at(getattr(time, count)), most / (time.steps + 1)), most),) * 2

    def _measure(self, setting: Setting, counted: Counted, block: int) -> list[float]:
        """Return the share of a reward that is learned, at each of a block of counts.

        Each state is visited for no reward until its count is due, is paid once, and is then left.
        """
        first = block * len(SCRIPTED) + 1
        counts = range(first, first + len(SCRIPTED))
        # Time can pass in any state. One of 4 actions reaches n within 4n visits to their state.
        idle = (first - 1) * (counted is _all_steps)
        visits = len(counts) if counted is _all_steps else 4 * sum(counts)
        paths = [(SPARE, END)] * idle + [(SCRIPTED[0], END)] * visits
        low, high = self._learner.start(setting.initial_q)
        start, large = (low + high) / 2, LARGE * max(1, 1000 * abs(low))
        counters, paid = Counter[Hashable]({None: idle}), list[tuple[int, int]]()

        def reward(state: int, action: int) -> float:
            counters[counted(state, action)] += 1
            if counters[counted(state, action)] < counts[len(paid)]:
                return start
            paid.append((state, action))
            paths[:] = [((*SCRIPTED, SPARE)[len(paid)], END)] * len(paths)
            return large

        table = np.nan_to_num(self._learner.watch(Script(paths, reward), setting).table)
        gains = [(table[s, a % len(table[s])] - start) / (large - start) for s, a in paid]
        return [*map(float, gains), *[0.0] * (len(counts) - len(paid))]
