"""The recent steps of an episode, for rules that look further than one step."""

from typing import NamedTuple

import numpy as np

from playground.agents.records import Transition
from playground.core.arrays import Floats, Ints, within
from playground.core.errors import PlaygroundError
from playground.core.kernels import kernel

LONGEST = 2_000_000


class Steps(NamedTuple):
    """The latest steps of an episode. The step at time t is kept in slot t % length."""

    states: Ints
    actions: Ints
    rewards: Floats
    behaviour_probabilities: Floats


def new_steps(length: int) -> Steps:
    """Return room for so many steps."""
    if length > LONGEST:
        raise PlaygroundError(f"this agent keeps whole episodes: lower max-steps to {LONGEST:,}")
    whole = np.zeros(length, np.int64)
    return Steps(whole, whole.copy(), np.zeros(length), np.zeros(length))


@kernel
def keep(steps: Steps, step: Transition) -> None:
    """Store a step in the slot for its time."""
    slot = step.time % len(steps.states)
    steps.states[slot] = step.state
    steps.actions[slot] = step.action
    steps.rewards[slot] = step.reward
    steps.behaviour_probabilities[slot] = step.behaviour_probability


def steps_fit(steps: Steps, action_counts: Ints) -> bool:
    """Return whether every kept state and action is one that the world has room for."""
    return within(steps.states, len(action_counts)) and within(steps.actions, action_counts.max())
