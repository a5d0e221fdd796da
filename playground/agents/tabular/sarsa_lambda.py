"""Sarsa(lambda) with replacing traces (Sutton and Barto, section 12.7)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import TABULAR, step_sizes
from playground.agents.parts.states import QState
from playground.agents.parts.updates import latest_step_size, one_step_record, step_size
from playground.agents.pseudocode import td_error_line, updates
from playground.agents.records import Transition, Update
from playground.core.arrays import Floats, Ints, within
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.worlds.world import World

LAMBDA = Parameter("lambda", "Trace decay", 0.8, "How far back an error reaches", symbol="λ")
FADED = 1e-9  # a trace is dropped below this, so a step's cost does not depend on the world's size


class ActionTraces(NamedTuple):
    """The eligibility traces of actions. The first `live[0]` entries are in use, oldest first."""

    lambda_: float
    states: Ints
    actions: Ints
    sizes: Floats
    live: Ints


@kernel
def learn(agent: QState[ActionTraces], step: Transition, rng: Generator) -> Update:
    """Move every action that has a trace by Sarsa's TD error, in proportion to that trace."""
    traces = agent.extra
    old = agent.q[step.state, step.action]
    future = 0.0 if step.terminated else agent.q[step.next_state, step.next_action]
    td_error = step.reward + agent.gamma * future - old
    update_traces(traces, step, agent.gamma)
    step_size(agent, step.state, step.action)  # the sample mean counts visits
    for k in range(traces.live[0]):
        state, action = traces.states[k], traces.actions[k]
        alpha = latest_step_size(agent, state, action)
        agent.q[state, action] += alpha * td_error * traces.sizes[k]
    new = agent.q[step.state, step.action]
    return one_step_record(agent, step, future, step.next_action, old, new)


@kernel
def update_traces(traces: ActionTraces, step: Transition, gamma: float) -> None:
    """Fade every trace by gamma x lambda, and replace that of this step's action by 1."""
    lambda_, states, actions, sizes, live = traces
    kept = 0
    for k in range(live[0] if step.time > 0 else 0):
        size = sizes[k] * gamma * lambda_
        if size > FADED and (states[k] != step.state or actions[k] != step.action):
            states[kept], actions[kept], sizes[kept] = states[k], actions[k], size
            kept += 1
    states[kept], actions[kept], sizes[kept] = step.state, step.action, 1.0
    live[0] = kept + 1


def init_extra(world: World, settings: Settings) -> ActionTraces:
    most = min(settings["max_steps"], world.action_counts.sum())
    whole = np.zeros(most, np.int64)
    return ActionTraces(
        settings["lambda"], whole, whole.copy(), np.zeros(most), np.zeros(1, np.int64)
    )


def is_sound(agent: QState[ActionTraces], time: int) -> bool:
    """Return whether the traces fit their room: one a step at most, each of another real action."""
    _, states, actions, _, live = agent.extra
    count, width = agent.q.shape
    if not (within(states, count) and within(actions, width) and within(live, len(states) + 1)):
        return False
    states, actions = states[: live[0]], actions[: live[0]]
    real = (states * width + actions)[actions < agent.action_counts[states]]
    return len(np.unique(real)) == live[0] and not 0 < time < live[0]


def explain(agent: QState[ActionTraces], step: Transition, update: Update) -> Explanation:
    _, states, actions, sizes, live = agent.extra
    shown = [k for k in range(live[0])[-100:] if sizes[k] >= 0.01]
    marks = [Mark(states[k], actions[k], sizes[k], f"{sizes[k]:.2f}") for k in shown]
    return Explanation(f"{live[0] - 1} earlier values move by α × error × trace z.", marks)


AGENT = q_agent(
    name="sarsa-lambda",
    title="Sarsa(λ)",
    summary="On-policy: each error also corrects the steps before it, by their fading traces.",
    rule="Q ← Q + α [ r + γ <Q(s′,a′)> − {Q(s,a)} ] z",
    pseudocode=lambda settings: [
        td_error_line("Q(s′,a′)", "Q(s,a)"),
        updates("every trace z ← γ λ z; then z(s,a) ← 1"),
        updates("every Q ← Q + α δ z"),
    ],
    learn=learn,
    parameters=(*TABULAR, LAMBDA),
    estimates="behaviour policy",
    needs_next_action=True,
    defaults=step_sizes(certain=0.2, random=0.05),
    explain=explain,
    init_extra=init_extra,
    is_sound=is_sound,
)
