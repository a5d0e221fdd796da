"""First-visit Monte Carlo prediction (Sutton and Barto, sections 5.1 and 6.1)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.fixed_policy import chosen_policy, initial_values, predictor
from playground.agents.memory import NO_UPDATE, NONE, Memory, Transition, Update
from playground.agents.support.episode import Steps, keep, new_steps, steps_fit
from playground.agents.support.updates import step_size, target_record
from playground.arrays import Floats, Ints
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World


class Episode(NamedTuple):
    policy: Floats
    v: Floats
    steps: Steps
    visits: Ints  # per state, in this episode


@kernel
def learn(memory: Memory[Episode], step: Transition, rng: Generator) -> Update:
    _, v, steps, visits = memory.own
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        for time in range(step.time + 1):
            visits[steps.states[time]] += 1
        # If the step limit cut the episode short, an estimate stands for the rest of it.
        future = 0.0 if step.terminated else v[step.next_state]
        rewards, discount = 0.0, 1.0
        for time in range(step.time, -1, -1):
            state = steps.states[time]
            rewards = steps.rewards[time] + memory.gamma * rewards
            discount *= memory.gamma
            visits[state] -= 1
            if visits[state] == 0:  # no earlier visit is left, so this was the first
                old = v[state]
                g = rewards + discount * future
                alpha = step_size(memory, state, 0)
                v[state] = old + alpha * (g - old)
                target = target_record(step, rewards, discount, future, NONE)
                update = Update(state, NONE, target, old, alpha, v[state])
    return update


def own_memory(world: World, settings: Settings) -> Episode:
    policy, v = chosen_policy(world, settings), initial_values(world, settings)
    return Episode(policy, v, new_steps(settings["max_steps"]), np.zeros(len(v), np.int64))


def explain(memory: Memory[Episode], step: Transition, update: Update) -> Explanation:
    marks = [Mark(state, NONE, 0.6) for state in memory.own.steps.states[: step.time + 1][-100:]]
    if update.state == NONE:
        return Explanation("Nothing changes until the episode ends.", marks)
    return Explanation("Every first visit moved toward its return G. This is the start's.", marks)


AGENT = predictor(
    own_memory,
    name="monte-carlo-prediction",
    title="Monte Carlo prediction",
    summary="Learns what each state is worth under a fixed policy, from whole returns.",
    rule="{V(s)} ← {V(s)} + α [ G − {V(s)} ]",
    learn=learn,
    explain=explain,
    is_sound=lambda memory, time: steps_fit(memory.own.steps, memory.q),
)
