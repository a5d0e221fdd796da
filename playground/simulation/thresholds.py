"""The values of one rule at which a level's best policy changes, and its slider's scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from playground.errors import PlaygroundError
from playground.levels.model import MAX_REWARD
from playground.levels.rules import Rule
from playground.planning.solve import solve
from playground.tasks import check_in
from playground.worlds.load import compile_level

SAMPLES = 24
MOST = 20  # on one slider
MOST_OUTCOMES = 3000  # of a level that is solved hundreds of times


@dataclass(frozen=True)
class RuleScale:
    """From a slider's share to a value. Rewards go by the cube, to give small ones room."""

    reach: float | None  # the largest reward either way, or None for a probability

    @classmethod
    def for_rewards(cls, rewards: list[float]) -> "RuleScale":
        sizes = [abs(reward) for reward in rewards if reward] or [0.25]
        reach = max(2 * max(sizes), 40 * min(sizes))
        unit = 10.0 ** math.floor(math.log10(max(reach, 1e-9)))
        return cls(min(MAX_REWARD, math.ceil(reach / unit) * unit))

    def value(self, share: float) -> float:
        return share if self.reach is None else self.reach * (2 * share - 1) ** 3

    def share(self, value: float) -> float:
        return value if self.reach is None else (math.cbrt(value / self.reach) + 1) / 2

    def rounded(self, share: float) -> float:
        """A value that is short to read."""
        value = self.value(min(1.0, max(0.0, share)))
        if self.reach is None:
            return round(value, 2)
        return float(f"{value:.2g}") if abs(value) > self.reach / 4000 else 0.0

    def nudged(self, value: float, notches: int) -> float:
        shares = (self.share(value) + notches * k / 200 for k in range(1, 30))
        moved = (each for each in map(self.rounded, shares) if (each - value) * notches > 0)
        return next(moved, value)


def thresholds(rule: Rule, scale: RuleScale, gamma: float) -> list[float] | None:
    """In rising order, or None if there are too many to mark.

    A policy that is best at two rewards is best at all between, so bisection misses none. With
    slip that need not hold, and one that is best only between two samples can be missed.
    """

    def best_actions(value: float) -> bytes | None:
        check_in()
        try:
            return solve(compile_level(rule.set(value)).table, gamma).optimal.tobytes()
        except PlaygroundError:  # the values have no limit
            return None

    def between(
        low: float, below: bytes | None, high: float, above: bytes | None
    ) -> Iterator[float]:
        if below == above:
            return
        middle = (low + high) / 2
        if high - low <= (narrow := 4e-6 * max(1, abs(middle))):
            if below and best_actions(high + narrow):  # or else the values only lose their limit
                yield middle
            return
        found = best_actions(middle)
        yield from between(low, below, middle, found)
        yield from between(middle, found, high, above)

    # The ends are left out: at a slip of exactly 0, many actions tie.
    values = [scale.value(share) for share in np.linspace(1e-3, 1 - 1e-3, SAMPLES).tolist()]
    found: list[float] = []
    for low, high in pairwise((value, best_actions(value)) for value in values):
        for value in between(*low, *high):
            if not found or value - found[-1] > 5e-5 * max(1, abs(value)):
                found.append(value)
            if len(found) > MOST:
                return None
    return [round(value, 4 if abs(value) < 10 else 3) + 0.0 for value in found]
