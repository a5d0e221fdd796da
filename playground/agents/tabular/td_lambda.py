"""TD(lambda) with accumulating traces (Sutton and Barto, section 12.2)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.states import VState
from playground.agents.parts.updates import latest_step_size, step_size, target_record
from playground.agents.pseudocode import td_error_line, updates
from playground.agents.records import NONE, Transition, Update
from playground.agents.tabular.prediction import PREDICTING, predictor
from playground.agents.tabular.sarsa_lambda import FADED, LAMBDA
from playground.core.arrays import Floats, Ints, within
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.worlds.world import World


class StateTraces(NamedTuple):
    """The eligibility traces of states. The first `live[0]` of `states` have one."""

    lambda_: float
    sizes: Floats  # per state
    states: Ints
    live: Ints


@kernel
def learn(agent: VState[StateTraces], step: Transition, rng: Generator) -> Update:
    """Move every state that has a trace by the TD error, in proportion to that trace."""
    v, (_, sizes, states, live) = agent.v, agent.extra
    old = v[step.state]
    future = 0.0 if step.terminated else v[step.next_state]
    td_error = step.reward + agent.gamma * future - old
    alpha = step_size(agent, step.state, 0)
    update_traces(agent.extra, step, agent.gamma)
    for k in range(live[0]):
        state = states[k]
        v[state] += latest_step_size(agent, state, 0) * td_error * sizes[state]
    target = target_record(step, step.reward, agent.gamma, future, NONE)
    return Update(step.state, NONE, target, old, alpha * sizes[step.state], v[step.state])


@kernel
def update_traces(traces: StateTraces, step: Transition, gamma: float) -> None:
    """Fade every trace by gamma x lambda, and add 1 to that of this step's state."""
    lambda_, sizes, states, live = traces
    kept = 0
    for k in range(live[0]):
        state = states[k]
        sizes[state] *= gamma * lambda_ if step.time > 0 else 0.0
        if sizes[state] <= FADED:
            sizes[state] = 0.0
        elif state != step.state:
            states[kept] = state
            kept += 1
    sizes[step.state] += 1
    states[kept] = step.state
    live[0] = kept + 1


def init_extra(world: World, settings: Settings) -> StateTraces:
    count = len(world.action_counts)
    states, live = np.zeros(count, np.int64), np.zeros(1, np.int64)
    return StateTraces(settings["lambda"], np.zeros(count), states, live)


def is_sound(agent: VState[StateTraces], time: int) -> bool:
    """Return whether the traces fit their room, as they do if each is of a different state."""
    *_, states, live = agent.extra
    fits = within(states, len(states)) and within(live, len(states) + 1)
    return fits and len(np.unique(states[: live[0]])) == live[0]


def explain(agent: VState[StateTraces], step: Transition, update: Update) -> Explanation:
    *_, sizes, states, live = agent.extra
    shown = [state for state in states[: live[0]][-100:].tolist() if sizes[state] >= 0.01]
    marks = [Mark(state, NONE, min(1, sizes[state]), f"{sizes[state]:.2f}") for state in shown]
    return Explanation(f"The step is α × trace z. {live[0] - 1} earlier values move too.", marks)


AGENT = predictor(
    init_extra,
    name="td-lambda",
    title="TD(λ) prediction",
    summary="Learns a fixed policy's values. Each error also corrects the states before it.",
    rule="V ← V + α [ r + γ <V(s′)> − {V(s)} ] z",
    pseudocode=lambda settings: [
        td_error_line("V(s′)", "V(s)"),
        updates("every trace z ← γ λ z; then z(s) ← z(s) + 1"),
        updates("every V ← V + α δ z"),
    ],
    learn=learn,
    parameters=(*PREDICTING, LAMBDA),
    defaults=lambda world, chosen: {"alpha": 0.02},
    explain=explain,
    is_sound=is_sound,
)
