"""Double Q-learning: one table picks, the other values (Sutton and Barto, section 6.7)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.greedy import greedy
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.states import QState
from playground.agents.parts.updates import step_size, target_record
from playground.agents.pseudocode import reads, toward, updates
from playground.agents.records import StateMap, Transition, Update
from playground.core.arrays import Floats, Ints, within
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.core.wording import number
from playground.worlds.world import World


class Tables(NamedTuple):
    """The two tables of Double Q-learning. The agent acts on their mean, which is `agent.q`."""

    a: Floats
    b: Floats
    updated: Ints  # one number: 0 if the last update went to table a, else 1


@kernel
def learn(agent: QState[Tables], step: Transition, rng: Generator) -> Update:
    """Update one table, at random, toward the other's value of its own best next action."""
    a, b, updated = agent.extra
    updated[0] = int(rng.random() * 2)
    q, other = (a, b) if updated[0] == 0 else (b, a)
    pair = step.state, step.action

    old = q[pair]
    best = greedy(agent, q, step.next_state, rng)
    future = 0.0 if step.terminated else other[step.next_state, best]
    target = step.reward + agent.gamma * future
    alpha = step_size(agent, step.state, step.action + updated[0] * q.shape[1])
    new = old + alpha * (target - old)
    q[pair] = new

    agent.q[pair] = (a[pair] + b[pair]) / 2
    record = target_record(step, step.reward, agent.gamma, future, best)
    return Update(step.state, step.action, record, old, alpha, new)


def init_extra(world: World, settings: Settings) -> Tables:
    start = np.full(world.q_shape, settings["initial_q"])
    return Tables(start, start.copy(), np.zeros(1, np.int64))


def transfer(old: QState[Tables], new: QState[Tables], states: StateMap) -> None:
    states.copy_rows(old.extra.a, new.extra.a)
    states.copy_rows(old.extra.b, new.extra.b)


def explain(agent: QState[Tables], step: Transition, update: Update) -> Explanation:
    a, b, updated = agent.extra
    pair = step.state, step.action
    name = "AB"[updated[0]]
    both = f"A = {number(a[pair])} and B = {number(b[pair])}"
    note = f"Q is table {name} this time. The board shows the mean of {both}."
    return Explanation(note, [Mark(*pair, 1, name)])


AGENT = q_agent(
    name="double-q",
    title="Double Q-learning",
    summary="One table picks the best action and the other values it, so luck does not add up.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ r + γ <Q′(s′, argmax_b Q(s′,b))> − {Q(s,a)} ]",
    pseudocode=lambda settings: [
        reads("toss a coin: Q is table A or B, and Q′ the other"),
        reads("target = r + γ Q′(s′, argmax_b Q(s′,b)), or r at an ending"),
        updates(toward("Q(s,a)")),
    ],
    learn=learn,
    explain=explain,
    init_extra=init_extra,
    transfer=transfer,
    is_sound=lambda agent, time: within(agent.extra.updated, 2),
)
