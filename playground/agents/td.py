"""TD prediction, from one reward or from n (Sutton and Barto, sections 6.1 and 7.1)."""

from dataclasses import replace
from typing import NamedTuple

from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.fixed_policy import PREDICTING, chosen_policy, initial_values, predictor
from playground.agents.memory import NO_UPDATE, NONE, Memory, Transition, Update
from playground.agents.n_step_sarsa import N
from playground.agents.support.episode import Steps, keep, new_steps, steps_fit
from playground.agents.support.updates import step_size, target_record
from playground.arrays import Floats
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World


class Window(NamedTuple):
    policy: Floats
    v: Floats
    steps: Steps  # the latest n


@kernel
def update_from(memory: Memory[Window], step: Transition, start: int) -> Update:
    """Update the state of time `start` with every reward since."""
    _, v, steps = memory.own
    n = len(steps.states)
    rewards, discount = 0.0, 1.0
    for time in range(step.time, start - 1, -1):
        rewards = steps.rewards[time % n] + memory.gamma * rewards
        discount *= memory.gamma
    state = steps.states[start % n]

    old = v[state]
    future = 0.0 if step.terminated else v[step.next_state]
    target = rewards + discount * future
    alpha = step_size(memory, state, 0)
    v[state] = old + alpha * (target - old)

    record = target_record(step, rewards, discount, future, NONE)
    return Update(state, NONE, record, old, alpha, v[state])


@kernel
def learn(memory: Memory[Window], step: Transition, rng: Generator) -> Update:
    keep(memory.own.steps, step)
    oldest = step.time + 1 - len(memory.own.steps.states)
    update = update_from(memory, step, oldest) if oldest >= 0 else NO_UPDATE
    if step.terminated or step.truncated:  # no more rewards will come for the rest
        for start in range(max(0, oldest + 1), step.time + 1):
            update = update_from(memory, step, start)
    return update


def own_memory(world: World, settings: Settings) -> Window:
    policy, v = chosen_policy(world, settings), initial_values(world, settings)
    return Window(policy, v, new_steps(settings["n"]))


def explain(memory: Memory[Window], step: Transition, update: Update) -> Explanation:
    states = memory.own.steps.states
    if (n := len(states)) == 1:
        return Explanation()
    times = range(max(0, step.time + 1 - n), step.time + 1)
    marks = [Mark(states[time % n], NONE, 1, str(place)) for place, time in enumerate(times, 1)]
    if update.state == NONE:
        return Explanation(f"The window holds {len(times)} of {n} steps: no update yet.", marks)
    return Explanation(f"Here r adds up as many as {n} discounted rewards, and γ is γⁿ.", marks)


AGENT = predictor(
    own_memory,
    name="td",
    title="TD prediction",
    summary="Learns what each state is worth under a fixed policy, from its next guess.",
    rule="{V(s)} ← {V(s)} + α [ r + γ <V(s′)> − {V(s)} ]",
    learn=learn,
    parameters=(*PREDICTING, replace(N, default=1)),
    explain=explain,
    is_sound=lambda memory, time: steps_fit(memory.own.steps, memory.q),
)
