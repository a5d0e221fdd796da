"""Stored transitions, and learning from them again. Dyna-Q and replay differ in what they store."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents import q_learning
from playground.agents.agent import Mark
from playground.agents.memory import NONE, Memory, Transition
from playground.arrays import Bools, Floats, Ints
from playground.kernels import kernel
from playground.parameters import Parameter

MOST_REHEARSALS = 100
PLANNING_STEPS = Parameter(
    "planning_steps", "Planning steps", 5, "Extra updates per real step", 0, MOST_REHEARSALS, step=1
)


class Experience(NamedTuple):
    states: Ints
    actions: Ints
    rewards: Floats
    next_states: Ints
    terminated: Bools
    added: Ints  # one number: how many transitions have been added
    rehearsed: Ints  # the slots that the last step learned from, then NONE


def room_for(length: int) -> Experience:
    states, actions, next_states = (np.zeros(length, np.int64) for _ in range(3))
    rewards, terminated = np.zeros(length), np.zeros(length, np.bool_)
    added, rehearsed = np.zeros(1, np.int64), np.full(MOST_REHEARSALS + 1, NONE)
    return Experience(states, actions, rewards, next_states, terminated, added, rehearsed)


@kernel
def new_slot(past: Experience) -> int:
    """Once all are full, the oldest."""
    past.added[0] += 1
    return int((past.added[0] - 1) % len(past.states))


@kernel
def store(past: Experience, slot: int, step: Transition) -> None:
    past.states[slot], past.actions[slot], past.rewards[slot] = step.state, step.action, step.reward
    past.next_states[slot], past.terminated[slot] = step.next_state, step.terminated


@kernel
def rehearse(memory: Memory[Any], past: Experience, times: int, rng: Generator) -> None:
    """Q-learning on stored transitions, picked at random."""
    for turn in range(times):
        slot = past.rehearsed[turn] = int(rng.random() * min(past.added[0], len(past.states)))
        state, action, reward = past.states[slot], past.actions[slot], past.rewards[slot]
        next_state, ended, nowhere = past.next_states[slot], past.terminated[slot], (0.0, 0.0)
        step = Transition(
            state, action, reward, next_state, NONE, ended, False, 0, 1.0, nowhere, nowhere
        )
        q_learning.learn(memory, step, rng)
    past.rehearsed[times] = NONE


def rehearsed_marks(past: Experience) -> list[Mark]:
    slots = past.rehearsed[: np.argmax(past.rehearsed == NONE)]
    return [Mark(past.states[slot], past.actions[slot]) for slot in slots]
