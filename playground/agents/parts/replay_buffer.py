"""Stored transitions, for agents that learn from them again."""

from typing import NamedTuple

import numpy as np

from playground.agents.agent import Mark
from playground.agents.records import NONE, Transition
from playground.core.arrays import Bools, Floats, Ints, within
from playground.core.kernels import kernel
from playground.core.parameters import Parameter

MOST_REPLAYS = 100
PLANNING_STEPS = Parameter(
    "planning_steps", "Planning steps", 5, "Extra updates per real step", 0, MOST_REPLAYS, step=1
)
BUFFER = Parameter(
    "buffer", "Buffer size", 2000, "How many recent steps are kept", 1, 1e6, step=0, live=False
)


class ReplayBuffer(NamedTuple):
    """A store of transitions, one in each slot."""

    states: Ints
    actions: Ints
    rewards: Floats
    next_states: Ints
    terminated: Bools
    added: Ints  # one number: how many times `new_slot` has been called
    replayed: Ints  # the slots that the last step learned from, then NONE


def new_buffer(length: int) -> ReplayBuffer:
    """Return an empty buffer with so many slots."""
    return ReplayBuffer(
        states=np.zeros(length, np.int64),
        actions=np.zeros(length, np.int64),
        rewards=np.zeros(length),
        next_states=np.zeros(length, np.int64),
        terminated=np.zeros(length, np.bool_),
        added=np.zeros(1, np.int64),
        replayed=np.full(MOST_REPLAYS + 1, NONE),
    )


@kernel
def new_slot(buffer: ReplayBuffer) -> int:
    """Return the slot for the next transition, which is the oldest once all are full."""
    buffer.added[0] += 1
    return int((buffer.added[0] - 1) % len(buffer.states))


@kernel
def store(buffer: ReplayBuffer, slot: int, step: Transition) -> None:
    """Write a step into a slot."""
    buffer.states[slot] = step.state
    buffer.actions[slot] = step.action
    buffer.rewards[slot] = step.reward
    buffer.next_states[slot] = step.next_state
    buffer.terminated[slot] = step.terminated


@kernel
def stored_step(buffer: ReplayBuffer, slot: int) -> Transition:
    """Return the step that a slot holds."""
    state, action, reward = buffer.states[slot], buffer.actions[slot], buffer.rewards[slot]
    return simulated(state, action, reward, buffer.next_states[slot], buffer.terminated[slot])


@kernel
def simulated(state: int, action: int, reward: float, after: int, terminated: bool) -> Transition:
    """Return a step that is not really taken, for a table to learn from."""
    nowhere = (0.0, 0.0)
    return Transition(
        state, action, reward, after, NONE, terminated, False, 0, 1.0, nowhere, nowhere
    )


def replayed_marks(buffer: ReplayBuffer) -> list[Mark]:
    """Return a mark on the board for each stored step that was just learned from."""
    slots = buffer.replayed[: np.argmax(buffer.replayed == NONE)]
    return [Mark(buffer.states[slot], buffer.actions[slot]) for slot in slots]


def copy_buffer(old: ReplayBuffer, new: ReplayBuffer) -> None:
    """Copy as many slots as the new buffer has room for."""
    for source, target in zip(old, new, strict=True):
        target[: len(source)] = source[: len(target)]
    new.replayed[:] = NONE


def buffer_fits(buffer: ReplayBuffer, q: Floats) -> bool:
    """Return whether every stored state and action is in the Q-table, and every slot exists."""
    states, actions = q.shape
    return (
        within(buffer.states, states)
        and within(buffer.next_states, states)
        and within(buffer.actions, actions)
        and within(buffer.added, 2**62)
        and within(buffer.replayed, len(buffer.states), NONE)
    )
