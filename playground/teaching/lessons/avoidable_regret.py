"""Scores a game on a bandit by the choices that were made, and not by how the arms paid.

Regret is mostly luck in a short game. Here each pull is compared with the arm that had the highest
finite-horizon Gittins index, given the rewards seen so far. A player who always picks that arm
scores 0 in every game.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from playground.core.arrays import Floats

LONGEST_GAME = 200  # pulls
SPACING = 0.01  # of the grid on which the indices are worked out


def avoidable_regret(pulls: Iterable[tuple[int, float]], arms: int, length: int) -> float:
    """Return the sum, over a game's pulls, of the highest index minus that of the arm pulled.

    Each pull is an arm and its reward. The arms' means, and the noise in a reward, are standard
    normal. The game has `length` pulls in all.
    """
    counts, sums, total = np.zeros(arms, int), np.zeros(arms), 0.0
    for time, (arm, reward) in enumerate(pulls):
        indices = sums / (counts + 1) + _bonuses(length)[counts, length - time]
        total += float(indices.max() - indices[arm])
        counts[arm] += 1
        sums[arm] += reward
    return total


@lru_cache(maxsize=2)
def _bonuses(length: int) -> Floats:
    """Return how far an arm's index is above its posterior mean, by its pulls and the pulls left.

    The index is the sure reward for which it is just worth giving the arm up. Backward induction
    finds it, over the `leads` that the posterior mean may have on that sure reward.
    """
    leads = np.arange(-4, 4, SPACING)
    bonuses, values = np.zeros((length, length + 1)), np.zeros((length + 1, len(leads)))
    for left in range(1, length + 1):
        for count in range(length - left + 1):
            spread = ((count + 1) * (count + 2)) ** -0.5  # of the move that a pull gives the mean
            reach = int(4 * spread / SPACING) + 1
            chances = np.exp(-0.5 * (np.arange(-reach, reach + 1) * SPACING / spread) ** 2)
            later = np.pad(values[count + 1], reach, "reflect", reflect_type="odd")
            pulling = leads + np.convolve(later, chances / chances.sum(), "valid")
            bonuses[count, left] = -np.interp(0, pulling, leads)
            values[count] = np.maximum(pulling, 0)
    return bonuses
