"""The small levels that a student's planner is given, as tables of outcomes."""

import random
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.teaching.grading.environment import END, STATES

ACTIONS = 4
GOAL = 14  # An episode can end here too. In one level this state has moves of its own.
ACTING = range(GOAL)


class OutcomeTable(NamedTuple):
    """A level, in arrays of states x actions x outcomes, with its γ and a policy to evaluate."""

    probability: Floats
    next_state: Ints
    reward: Floats
    ends: Bools
    gamma: float
    policy: Floats  # states x actions

    def as_lists(self) -> dict[int, dict[int, list[tuple[float, int, float, bool]]]]:
        """Return the table as Gymnasium's `P[state][action]`."""
        fields = [each.tolist() for each in self[:4]]
        return {
            s: {a: list(zip(*(f[s][a] for f in fields), strict=True)) for a in range(ACTIONS)}
            for s in range(STATES)
        }

    def as_arrays(self) -> tuple[Floats, Floats]:
        """Return `T[s, a, s']`, in which every ending leads to END, and `R[s, a, s']`."""
        states, actions, _ = np.indices(self.ends.shape)
        where = states, actions, np.where(self.ends, END, self.next_state)
        transitions, rewards = np.zeros((2, STATES, ACTIONS, STATES))
        np.add.at(transitions, where, self.probability)
        np.add.at(rewards, where, self.probability * self.reward)
        return transitions, rewards / np.where(transitions, transitions, 1)


def outcome_table(
    shape: str, unit: float, gamma: float, is_certain: bool = False, ending: int = END
) -> OutcomeTable:
    """Return a level whose rewards have the sign of `unit`.

    Its episodes last `one step` or `two steps`, follow a `chain`, or go round `loops`.
    """
    rng = random.Random(shape)
    chances = [1.0] if is_certain else [0.5, 0.45, 0.05] if shape == "loops" else [0.5, 0.3, 0.2]
    size = STATES, ACTIONS, len(chances)
    next_state, reward = np.full(size, END), np.zeros(size)
    chain = rng.sample(ACTING, len(ACTING))
    for state, action, outcome in np.ndindex(len(ACTING), *size[1:]):
        goes_on = {
            "one step": [],
            "two steps": [] if state % 2 or action == state % 3 else ACTING[1::2],
            "chain": [] if action == state % 3 else chain[chain.index(state) + 1 :][:1],
            # The first and last states settle at once, so neither shows when the others have.
            "loops": [] if outcome == 2 or state in (ACTING[0], ACTING[-1]) else ACTING,
        }[shape]
        next_state[state, action, outcome] = rng.choice(goes_on or [ending])
        # To end at once pays or costs more, so the best action depends on γ.
        reward[state, action, outcome] = unit * rng.randint(1, 9) * (1 if goes_on else 2)
    if ending == GOAL:
        reward[GOAL] = -5 * unit
    policy = np.array([rng.sample([0.5, 0.3, 0.2, 0.0], ACTIONS) for _ in range(STATES)])
    probability = np.broadcast_to(chances, size)
    return OutcomeTable(probability, next_state, reward, next_state >= GOAL, gamma, policy)


def mirrored(unit: float, evaluates: bool) -> OutcomeTable:
    """Return a level in which each odd state's value falls as the state's before it rises.

    The changes of a sweep then sum to 0. If it `evaluates`, that holds for the level's policy.
    """
    level = outcome_table("one step", unit, 0.9, is_certain=True)
    even, odd = slice(0, GOAL, 2), slice(1, GOAL, 2)
    level.next_state[: GOAL - 4] = np.arange(4, GOAL)[:, None, None]
    gains = level.reward[even]
    level.reward[odd] = -gains if evaluates else gains - 2 * gains.max(axis=1, keepdims=True)
    level.policy[odd] = level.policy[even]
    return level._replace(ends=level.next_state == END)


def acting_last_state(unit: float) -> OutcomeTable:
    """Return a level whose episodes end in GOAL, and whose last state is worth `unit`."""
    level = outcome_table("one step", unit, 0.9, is_certain=True)
    level.next_state[:], level.reward[END] = GOAL, unit
    return level
