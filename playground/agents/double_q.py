"""Double Q-learning: one table picks, the other values (Sutton and Barto, section 6.7)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, Explanation, Mark
from playground.agents.memory import Memory, StateMap, Transition, Update
from playground.agents.policy import greedy
from playground.agents.support.updates import step_size, target_record
from playground.arrays import Floats, Ints, within
from playground.kernels import kernel
from playground.parameters import Settings
from playground.wording import number
from playground.worlds.world import World


class Tables(NamedTuple):
    """The agent acts on their mean, which is `memory.q`."""

    a: Floats
    b: Floats
    updated: Ints  # one number: 0 if the last update went to table a, else 1


@kernel
def learn(memory: Memory[Tables], step: Transition, rng: Generator) -> Update:
    a, b, updated = memory.own
    updated[0] = int(rng.random() * 2)
    q, other = (a, b) if updated[0] == 0 else (b, a)
    pair = step.state, step.action

    old = q[pair]
    best = greedy(memory, q, step.next_state, rng)
    future = 0.0 if step.terminated else other[step.next_state, best]
    target = step.reward + memory.gamma * future
    alpha = step_size(memory, step.state, step.action + updated[0] * q.shape[1])
    new = old + alpha * (target - old)
    q[pair] = new

    memory.q[pair] = (a[pair] + b[pair]) / 2
    record = target_record(step, step.reward, memory.gamma, future, best)
    return Update(step.state, step.action, record, old, alpha, new)


def own_memory(world: World, settings: Settings) -> Tables:
    start = np.full(world.q_shape, settings["initial_q"])
    return Tables(start, start.copy(), np.zeros(1, np.int64))


def transfer(old: Memory[Tables], new: Memory[Tables], states: StateMap) -> None:
    states.copy_rows(old.own.a, new.own.a)
    states.copy_rows(old.own.b, new.own.b)


def explain(memory: Memory[Tables], step: Transition, update: Update) -> Explanation:
    a, b, updated = memory.own
    pair = step.state, step.action
    name = "AB"[updated[0]]
    both = f"A = {number(a[pair])} and B = {number(b[pair])}"
    note = f"Q is table {name} this time. The board shows the mean of {both}."
    return Explanation(note, [Mark(*pair, 1, name)])


AGENT = Agent(
    name="double-q",
    title="Double Q-learning",
    summary="One table picks the best action and the other values it, so luck does not add up.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ r + γ <Q′(s′, argmax Q)> − {Q(s,a)} ]",
    learn=learn,
    explain=explain,
    own_memory=own_memory,
    transfer=transfer,
    is_sound=lambda memory, time: within(memory.own.updated, 2),
)
