"""Off-policy Monte Carlo by importance sampling (Sutton and Barto, sections 5.5 to 5.7)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import EXPLORING, Agent, Inside, Mark
from playground.agents.episode import Steps, keep, room_for
from playground.agents.memory import NO_UPDATE, NONE, Memory, Target, Transition, Update
from playground.agents.policy import expected_value, greedy_chance
from playground.agents.updates import move_toward, one_step, one_step_earlier
from playground.arrays import Floats
from playground.kernels import kernel
from playground.parameters import Parameter, Settings
from playground.worlds.world import World

SAMPLING = Parameter(
    "sampling",
    "Sampling",
    "weighted",
    "Divide by the sum of the ratios, or by the number of returns",
    choices=("weighted", "ordinary"),
    live=False,
)
TARGET = Parameter(
    "target",
    "Target policy",
    "greedy",
    "Learn the greedy policy, or predict the fixed one that picks actions evenly",
    choices=("greedy", "uniform"),
    live=False,
)


class Sampling(NamedTuple):
    weighted: bool
    uniform: bool
    steps: Steps
    ratios: Floats  # per step of the last episode: the product of pi / b over the steps after it
    totals: Floats  # per state and action: the sum of its ratios, or its number of returns


@kernel
def target_chance(memory: Memory[Sampling], state: int, action: int) -> float:
    if memory.own.uniform:
        return 1 / int(memory.action_counts[state])
    return greedy_chance(memory, state, action)


@kernel
def average_in(memory: Memory[Sampling], time: int, g: Target, ratio: float) -> Update:
    weighted, _, steps, _, totals = memory.own
    state, action = steps.states[time], steps.actions[time]
    weight, scale = (ratio, 1.0) if weighted else (1.0, ratio)
    totals[state, action] += weight
    target = Target(g.reward, g.discount, g.future, g.state, g.action, scale)
    return move_toward(memory.q, state, action, target, weight / totals[state, action])


@kernel
def learn(memory: Memory[Sampling], step: Transition, rng: Generator) -> Update:
    weighted, uniform, steps, ratios, _ = memory.own
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        epsilon = 1.0 if uniform else 0.0
        future = 0.0 if step.terminated else expected_value(memory, step.next_state, epsilon)
        g, ratio = one_step(memory, step, future, NONE), 1.0
        for time in range(step.time, -1, -1):
            if time < step.time:
                g = one_step_earlier(g, steps.rewards[time], memory.gamma)
            ratios[time] = ratio
            if ratio > 0 or not weighted:
                update = average_in(memory, time, g, ratio)
            chance = target_chance(memory, steps.states[time], steps.actions[time])
            ratio *= chance / steps.chances[time]
    return update


def own_memory(world: World, settings: Settings) -> Sampling:
    weighted, uniform = settings["sampling"] == "weighted", settings["target"] == "uniform"
    steps = room_for(settings["max_steps"])
    return Sampling(weighted, uniform, steps, np.zeros(len(steps.states)), np.zeros(world.q_shape))


def inside(memory: Memory[Sampling], step: Transition, update: Update) -> Inside:
    weighted, _, steps, ratios, _ = memory.own
    if update.state == NONE:
        return Inside("It waits for the end, and can use only the tail that the target would take.")
    used = np.flatnonzero(ratios[: step.time + 1])
    marks = [Mark(steps.states[t], steps.actions[t], 1, f"ρ {ratios[t]:.3g}") for t in used[:100]]
    size = "The step is ρ/Σρ." if weighted else "The step is 1/visits."
    if used[0] > 0:
        lost = f"{used[0]} of {step.time + 1} steps"
        return Inside(f"{size} It stalls: a later non-greedy move gave {lost} ρ = 0.", marks)
    return Inside(f"{size} ρ = Π π/b over the later steps is {ratios[0]:.3g}.", marks)


AGENT = Agent(
    name="off-policy-monte-carlo",
    title="Off-policy Monte Carlo",
    summary="Weighs returns by ρ, which is 0 before any non-greedy move. So it stalls on a cliff.",
    rule="{Q(s,a)} ← the mean of the returns G, weighed by ρ",
    learn=learn,
    parameters=(*EXPLORING, SAMPLING, TARGET),
    weighs=True,
    own_memory=own_memory,
    inside=inside,
)
