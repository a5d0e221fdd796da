"""This module finds the γ and the ε in a student's targets, where the code does not state them.

It reads them from episodes that lead from a new state to one that has been taught its values. The
new state is updated once, so its value is linear in γ and in γε.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from playground.core.arrays import Floats
from playground.teaching.grading.environment import Step
from playground.teaching.grading.learners import Experience
from playground.teaching.grading.replay import Range, UpdateTime, Variant, VariantReplay

Twins: TypeAlias = tuple[Experience, Experience]  # the same episodes, with gains and with losses
MOST_EPSILON = 4 / 3  # which explores as often as always taking one of 3 worse actions does


def any_epsilon(seen: Experience, time: UpdateTime) -> Range:
    """Return the bounds on an ε that is yet to be fitted."""
    return 0, MOST_EPSILON


def fitted_gamma(variant: Variant, experiences: Sequence[Experience]) -> float:
    """Return the γ that best accounts for the new states' values, or 0 if it has no effect."""
    base, unit, learned, by_epsilon = [], [], [], []
    is_open = variant.epsilon is any_epsilon
    for seen in experiences:
        base.append(_due(variant, seen, 0, 0 if is_open else None))
        unit.append(_due(variant, seen, 1, 0 if is_open else None) - base[-1])
        learned.append(_learned(seen) - base[-1])
        if is_open:
            by_epsilon.append(_due(variant, seen, 1, 1) - base[-1] - unit[-1])
    x, y = np.concatenate(unit), np.concatenate(learned)
    if len(by_epsilon) == 2 and np.any(by_epsilon):  # Twins have one ε, so it can be eliminated.
        x, y = (one * by_epsilon[1] - other * by_epsilon[0] for one, other in (unit, learned))
    return rounded(float(x @ y / (x @ x))) if x @ x > 0 else 0.0


def fitted_epsilons(variant: Variant, seen: Experience) -> dict[int, float]:
    """Return the ε in the target of each new state's update, by the episode's number."""
    gamma = variant.gamma(seen.setting)
    greedy, even = (_due(variant, seen, gamma, epsilon) for epsilon in (0, 1))
    shares = zip(_first_steps(seen), _learned(seen) - greedy, even - greedy, strict=True)
    return {number: float(np.clip(a / b, 0, MOST_EPSILON)) for number, a, b in shares if b}


def with_fitted_epsilon(variant: Variant, twins: Twins, stated: Callable[..., Range]) -> Variant:
    """Return the variant with the ε that one twin shows, which the other must then bear out."""
    fitted = fitted_epsilons(variant, twins[0])
    last = max(fitted, default=0)
    most = stated(twins[0], None)[1]
    is_as_stated = np.allclose(list(fitted.values()), most, rtol=1e-5, atol=0)

    def epsilon(seen: Experience, time: UpdateTime) -> Range:
        if any(seen is twin for twin in twins) and time.episodes in fitted:
            return (fitted[time.episodes],) * 2
        is_known = is_as_stated and time.episodes <= last
        return stated(seen, time) if is_known else any_epsilon(seen, time)

    return variant._replace(epsilon=epsilon)


def rounded(value: float) -> float:
    """Return a fitted setting with as few digits as its precision allows."""
    shorter = (round(value, digits) for digits in (2, 3, 4))
    return next((each for each in shorter if abs(each - value) < 5e-6 * abs(value)), value)


def _first_steps(seen: Experience) -> dict[int, Step]:
    """Return the steps from a new state to a taught one, by the episode's number from 1."""
    return {number: steps[0] for number, steps in enumerate(seen.episodes, 1) if len(steps) > 1}


def _pairs(seen: Experience) -> list[tuple[int, int]]:
    return [(step.state, step.action % seen.table.shape[1]) for step in _first_steps(seen).values()]


def _learned(seen: Experience) -> Floats:
    return np.nan_to_num([seen.table[pair] for pair in _pairs(seen)])


def _due(variant: Variant, seen: Experience, gamma: float, epsilon: float | None) -> Floats:
    """Return the values that a variant gives the new states at these settings."""
    variant = variant._replace(gamma=lambda _: gamma)
    if epsilon is not None:
        variant = variant._replace(epsilon=lambda *_: (epsilon, epsilon))
    replay = VariantReplay(seen, variant)
    list(replay.mismatches())
    return np.array([replay.due[pair] for pair in _pairs(seen)])
