"""Sarsa(lambda) with replacing traces (Sutton and Barto, section 12.7)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents import sarsa
from playground.agents.agent import TABULAR, Agent, Inside, Mark
from playground.agents.memory import Memory, Transition, Update
from playground.agents.updates import worth
from playground.arrays import Floats, Ints
from playground.kernels import kernel
from playground.parameters import Parameter, Settings
from playground.worlds.world import World

LAMBDA = Parameter("lambda", "Trace decay", 0.8, "How far back an error reaches", symbol="λ")
FADED = 1e-9  # a trace is dropped below this, so a step's cost does not depend on the world's size


class Traces(NamedTuple):
    """The first `live[0]` entries are the traces, oldest first."""

    lambda_: float
    states: Ints
    actions: Ints
    sizes: Floats
    live: Ints


@kernel
def learn(memory: Memory[Traces], step: Transition, rng: Generator) -> Update:
    lambda_, states, actions, sizes, live = memory.own
    update = sarsa.learn(memory, step, rng)
    td_error = worth(update.target) - update.old
    kept = 0
    for old in range(live[0] if step.time > 0 else 0):
        state, action, size = states[old], actions[old], sizes[old] * memory.gamma * lambda_
        if size > FADED and (state != step.state or action != step.action):
            memory.q[state, action] += memory.alpha * td_error * size
            states[kept], actions[kept], sizes[kept] = state, action, size
            kept += 1
    states[kept], actions[kept], sizes[kept] = step.state, step.action, 1.0
    live[0] = kept + 1
    return update


def own_memory(world: World, settings: Settings) -> Traces:
    most = min(settings["max_steps"], world.action_counts.sum())
    whole = np.zeros(most, np.int64)
    return Traces(settings["lambda"], whole, whole.copy(), np.zeros(most), np.zeros(1, np.int64))


def inside(memory: Memory[Traces], step: Transition, update: Update) -> Inside:
    _, states, actions, sizes, live = memory.own
    shown = [k for k in range(live[0])[-100:] if sizes[k] >= 0.01]
    marks = [Mark(states[k], actions[k], sizes[k], f"{sizes[k]:.2f}") for k in shown]
    return Inside(f"{live[0] - 1} earlier values move by α × error × trace z.", marks)


AGENT = Agent(
    name="sarsa-lambda",
    title="Sarsa(λ)",
    summary="On-policy: each error also corrects the steps before it, by their fading traces.",
    rule="Q ← Q + α [ r + γ <Q(s′,a′)> − {Q(s,a)} ] z",
    learn=learn,
    parameters=(*TABULAR, LAMBDA),
    learns="driver",
    waits=True,
    own_memory=own_memory,
    inside=inside,
)
