"""Finds the values of one rule at which the best policy changes, and scales its slider."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Bools
from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.levels.model import MAX_REWARD
from playground.levels.rules import Rule
from playground.solvers.solve import solve
from playground.worlds.load import compile_level

SHARES = np.linspace(0, 1, 24).tolist()  # of a slider, at which the search begins
# At a slip of exactly 0 or 1 many actions tie, which would hide the changes nearby.
NEAR_THE_ENDS = [share for k in range(2, 7) for share in (10.0**-k, 1 - 10.0**-k)]
PRECISION = 4e-6  # of a threshold, relative to its size
SMALLEST = 1e-4  # size that counts for that, since a threshold may be 0
MOST = 40  # on one slider
MOST_OUTCOMES = 3000  # of a level that is solved hundreds of times


@dataclass(frozen=True)
class RuleScale:
    """A slider's scale, from its share to a value. Rewards go by the cube, to widen small ones."""

    reach: float | None  # the largest reward either way, or None for a probability

    @classmethod
    def for_rewards(cls, rewards: list[float]) -> "RuleScale":
        """Return a scale that reaches well past these rewards."""
        sizes = [abs(reward) for reward in rewards if reward] or [0.25]
        reach = max(2 * max(sizes), 40 * min(sizes))
        unit = 10.0 ** math.floor(math.log10(max(reach, 1e-9)))
        return cls(min(MAX_REWARD, math.ceil(reach / unit) * unit))

    def value(self, share: float) -> float:
        """Return the value at a share of the slider, from 0 to 1."""
        return share if self.reach is None else self.reach * (2 * share - 1) ** 3

    def share(self, value: float) -> float:
        """Return the share of the slider at which a value lies."""
        return value if self.reach is None else (math.cbrt(value / self.reach) + 1) / 2

    def rounded(self, share: float) -> float:
        """Return the value at a share, rounded so that it is short to read."""
        value = self.value(min(1.0, max(0.0, share)))
        if self.reach is None:
            return round(value, 2)
        return float(f"{value:.2g}") if abs(value) > self.reach / 4000 else 0.0

    def nudged(self, value: float, notches: int) -> float:
        """Return the rounded value that lies so many notches away."""
        shares = (self.share(value) + notches * k / 200 for k in range(1, 30))
        moved = (each for each in map(self.rounded, shares) if (each - value) * notches > 0)
        return next(moved, value)


class Thresholds(NamedTuple):
    """The values of a rule at which the best policy changes."""

    values: list[float]  # in rising order
    stopped_at: float | None = None  # the value above which more changes are left out, if any are


def thresholds(rule: Rule, scale: RuleScale, gamma: float) -> Thresholds:
    """Return the values at which a policy that was best stops being so, up to `MOST` of them.

    A policy that is best at two rewards is best at all between, so bisection misses none. With
    slip that need not hold, and one that is best only between two samples can be missed.
    """

    def best_actions(value: float) -> Bools | None:
        """Return them as states x actions, or None if the values have no limit."""
        raise_if_cancelled()
        table = compile_level(rule.set(value)).table
        try:
            return solve(table, gamma).optimal
        except PlaygroundError:
            return None

    def precision(value: float) -> float:
        return PRECISION * max(abs(value), SMALLEST * min(1, scale.reach or 1))

    def is_bounded_after(value: float, end: float) -> bool:
        """Return whether the values still have a limit just above this value."""
        return (
            gamma < 1 or best_actions(min(end, value + PRECISION * max(1, abs(value)))) is not None
        )

    low, *samples = map(scale.value, SHARES if scale.reach else sorted(SHARES + NEAR_THE_ENDS))
    best = best_actions(low)  # those that have been best ever since the latest change
    found: list[float] = []
    for sample in samples:
        at_sample = best_actions(sample)
        while _differ(best, at_sample):
            high, above = sample, at_sample
            while high - low > precision(high):
                middle = (low + high) / 2
                if _differ(best, between := best_actions(middle)):
                    high, above = middle, between
                else:
                    low = middle
            if best is not None and above is not None and is_bounded_after(high, sample):
                if not found or _short(high) - found[-1] > 10 * precision(high):
                    found.append(_short(high))
                if len(found) > MOST:
                    return Thresholds(found[:MOST], found[MOST - 1])
            low, best = high, above
        low = sample
        if best is not None and at_sample is not None:
            best = best & at_sample
    return Thresholds(found)


def _differ(one: Bools | None, other: Bools | None) -> bool:
    """Return whether some state has no best action in both. A tie alone is no change of policy."""
    if one is None or other is None:
        return one is not other
    return bool((one.any(axis=1) & ~(one & other).any(axis=1)).any())


def _short(value: float) -> float:
    """Round to four decimals, to three in a large value, and to three digits in a small one."""
    if abs(value) < 0.01:
        return round(float(f"{value:.3g}"), 8) + 0.0
    return round(value, 4 if abs(value) < 10 else 3)
