"""First-visit Monte Carlo control with a constant step (Sutton and Barto, sections 5.4, 6.1)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, Inside, Mark
from playground.agents.episode import Steps, keep, room_for
from playground.agents.memory import NO_UPDATE, NONE, Memory, Transition, Update
from playground.agents.updates import move_toward, one_step, one_step_earlier
from playground.arrays import Ints
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World


class Episode(NamedTuple):
    steps: Steps
    visits: Ints  # per state and action, in this episode


@kernel
def learn(memory: Memory[Episode], step: Transition, rng: Generator) -> Update:
    steps, visits = memory.own
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        for time in range(step.time + 1):
            visits[steps.states[time], steps.actions[time]] += 1
        future = 0.0 if step.terminated else memory.q[step.next_state, step.next_action]
        target = one_step(memory, step, future, step.next_action)
        for time in range(step.time, -1, -1):
            state, action = steps.states[time], steps.actions[time]
            if time < step.time:
                target = one_step_earlier(target, steps.rewards[time], memory.gamma)
            visits[state, action] -= 1
            if visits[state, action] == 0:  # no earlier visit is left, so this was the first
                update = move_toward(memory.q, state, action, target, memory.alpha)
    return update


def own_memory(world: World, settings: Settings) -> Episode:
    return Episode(room_for(settings["max_steps"]), np.zeros(world.q_shape, np.int64))


def inside(memory: Memory[Episode], step: Transition, update: Update) -> Inside:
    steps = memory.own.steps
    marks = [Mark(steps.states[t], steps.actions[t], 0.6) for t in range(step.time + 1)[-100:]]
    if update.state == NONE:
        return Inside(
            f"Nothing changes until the episode ends. Steps kept: {step.time + 1}.", marks
        )
    return Inside("Every first visit moved toward its return G. This is the first step's.", marks)


AGENT = Agent(
    name="monte-carlo",
    title="Monte Carlo",
    summary="On-policy: waits for the episode to end, then learns from the real return.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ G − {Q(s,a)} ]",
    learn=learn,
    learns="driver",
    waits=True,  # an episode that is cut short ends its return with Q(s′,a′)
    own_memory=own_memory,
    inside=inside,
)
