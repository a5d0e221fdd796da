"""TD(lambda) with accumulating traces (Sutton and Barto, section 12.2)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.fixed_policy import PREDICTING, chosen_policy, initial_values, predictor
from playground.agents.memory import NONE, Memory, Transition, Update
from playground.agents.sarsa_lambda import FADED, LAMBDA
from playground.agents.support.updates import latest_step_size, step_size, target_record
from playground.arrays import Floats, Ints, within
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World


class Traces(NamedTuple):
    """The first `live[0]` of `states` have an eligibility trace."""

    policy: Floats
    v: Floats
    lambda_: float
    sizes: Floats  # per state
    states: Ints
    live: Ints


@kernel
def learn(memory: Memory[Traces], step: Transition, rng: Generator) -> Update:
    _, v, _, sizes, states, live = memory.own
    old = v[step.state]
    future = 0.0 if step.terminated else v[step.next_state]
    td_error = step.reward + memory.gamma * future - old
    alpha = step_size(memory, step.state, 0)
    update_traces(memory.own, step, memory.gamma)
    for k in range(live[0]):
        state = states[k]
        v[state] += latest_step_size(memory, state, 0) * td_error * sizes[state]
    target = target_record(step, step.reward, memory.gamma, future, NONE)
    return Update(step.state, NONE, target, old, alpha * sizes[step.state], v[step.state])


@kernel
def update_traces(traces: Traces, step: Transition, gamma: float) -> None:
    """Every trace fades by gamma x lambda, and that of this step's state grows by 1."""
    _, _, lambda_, sizes, states, live = traces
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


def own_memory(world: World, settings: Settings) -> Traces:
    policy, v = chosen_policy(world, settings), initial_values(world, settings)
    states, live = np.zeros(len(v), np.int64), np.zeros(1, np.int64)
    return Traces(policy, v, settings["lambda"], np.zeros(len(v)), states, live)


def is_sound(memory: Memory[Traces], time: int) -> bool:
    """The traces cannot outgrow their room, since each is of a different state."""
    *_, states, live = memory.own
    fits = within(states, len(states)) and within(live, len(states) + 1)
    return fits and len(np.unique(states[: live[0]])) == live[0]


def explain(memory: Memory[Traces], step: Transition, update: Update) -> Explanation:
    *_, sizes, states, live = memory.own
    shown = [state for state in states[: live[0]][-100:].tolist() if sizes[state] >= 0.01]
    marks = [Mark(state, NONE, min(1, sizes[state]), f"{sizes[state]:.2f}") for state in shown]
    return Explanation(f"The step is α × trace z. {live[0] - 1} earlier values move too.", marks)


AGENT = predictor(
    own_memory,
    name="td-lambda",
    title="TD(λ) prediction",
    summary="Learns a fixed policy's values. Each error also corrects the states before it.",
    rule="V ← V + α [ r + γ <V(s′)> − {V(s)} ] z",
    learn=learn,
    parameters=(*PREDICTING, LAMBDA),
    defaults=lambda world, chosen: {"alpha": 0.02},
    explain=explain,
    is_sound=is_sound,
)
