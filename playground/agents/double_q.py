"""Double Q-learning: one table picks, the other values (Sutton and Barto, section 6.7)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, Inside, Mark
from playground.agents.memory import Memory, Transition, Update
from playground.agents.policy import greedy
from playground.agents.updates import move_toward, one_step
from playground.arrays import Floats, Ints
from playground.kernels import kernel
from playground.parameters import Settings
from playground.wording import number
from playground.worlds.world import World


class Tables(NamedTuple):
    a: Floats
    b: Floats
    updated: Ints  # one number: 0 if the last update went to table a, else 1


@kernel
def learn(memory: Memory[Tables], step: Transition, rng: Generator) -> Update:
    a, b, updated = memory.own
    updated[0] = int(rng.random() * 2)
    picker, valuer = (a, b) if updated[0] == 0 else (b, a)
    best = greedy(memory, picker, step.next_state, rng)
    future = 0.0 if step.terminated else valuer[step.next_state, best]
    target = one_step(memory, step, future, best)
    update = move_toward(picker, step.state, step.action, target, memory.alpha)
    pair = step.state, step.action
    memory.q[pair] = (a[pair] + b[pair]) / 2
    return update


def own_memory(world: World, settings: Settings) -> Tables:
    start = np.full(world.q_shape, settings["initial_q"])
    return Tables(start, start.copy(), np.zeros(1, np.int64))


def inside(memory: Memory[Tables], step: Transition, update: Update) -> Inside:
    a, b, updated = memory.own
    pair, name = (step.state, step.action), "AB"[updated[0]]
    both = f"A = {number(a[pair])} and B = {number(b[pair])}"
    return Inside(
        f"Q is table {name} this time. The board shows the mean of {both}.", [Mark(*pair, 1, name)]
    )


AGENT = Agent(
    name="double-q",
    title="Double Q-learning",
    summary="One table picks the best action and the other values it, so luck does not add up.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ r + γ <Q′(s′, argmax Q)> − {Q(s,a)} ]",
    learn=learn,
    own_memory=own_memory,
    inside=inside,
)
