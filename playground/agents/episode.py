"""The recent steps of an episode, for rules that look further than one step."""

from typing import NamedTuple

import numpy as np

from playground.agents.memory import Transition
from playground.arrays import Floats, Ints
from playground.errors import PlaygroundError
from playground.kernels import kernel

LONGEST = 2_000_000


class Steps(NamedTuple):
    """The step at time t is kept in slot t % length."""

    states: Ints
    actions: Ints
    rewards: Floats
    chances: Floats


def room_for(length: int) -> Steps:
    if length > LONGEST:
        raise PlaygroundError(f"this agent keeps whole episodes: lower max-steps to {LONGEST:,}")
    whole = np.zeros(length, np.int64)
    return Steps(whole, whole.copy(), np.zeros(length), np.zeros(length))


@kernel
def keep(steps: Steps, step: Transition) -> None:
    slot = step.time % len(steps.states)
    steps.states[slot], steps.actions[slot] = step.state, step.action
    steps.rewards[slot], steps.chances[slot] = step.reward, step.chance
