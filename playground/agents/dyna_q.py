"""Dyna-Q: learn a model, and plan with it between real steps (Sutton and Barto, section 8.2)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents import experience, q_learning
from playground.agents.agent import TABULAR, Agent, Inside
from playground.agents.memory import NONE, Memory, Transition, Update
from playground.arrays import Ints
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World


class Model(NamedTuple):
    """The latest outcome of each action that has been tried."""

    planning_steps: int
    outcomes: experience.Experience
    slots: Ints  # per state and action: where its outcome is, or NONE


@kernel
def learn(memory: Memory[Model], step: Transition, rng: Generator) -> Update:
    planning_steps, outcomes, slots = memory.own
    update = q_learning.learn(memory, step, rng)
    if slots[step.state, step.action] == NONE:
        slots[step.state, step.action] = experience.new_slot(outcomes)
    experience.store(outcomes, slots[step.state, step.action], step)
    experience.rehearse(memory, outcomes, planning_steps, rng)
    return update


def own_memory(world: World, settings: Settings) -> Model:
    slots = np.full(world.q_shape, NONE)
    return Model(settings["planning_steps"], experience.room_for(slots.size), slots)


def inside(memory: Memory[Model], step: Transition, update: Update) -> Inside:
    marks, known = experience.rehearsed_marks(memory.own.outcomes), memory.own.outcomes.added[0]
    return Inside(f"Then {len(marks)} planning updates (marked), of {known:,} known moves.", marks)


AGENT = Agent(
    name="dyna-q",
    title="Dyna-Q",
    summary="Q-learning that also plans, with a model of each action's latest outcome.",
    rule=q_learning.AGENT.rule,
    learn=learn,
    parameters=(*TABULAR, experience.PLANNING_STEPS),
    own_memory=own_memory,
    inside=inside,
)
