"""Off-policy Monte Carlo by importance sampling (Sutton and Barto, sections 5.5 to 5.7)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import GAMMA, STRATEGIC, Agent, Explanation, FixedPolicy, Mark
from playground.agents.memory import NO_UPDATE, NONE, Memory, StateMap, Target, Transition, Update
from playground.agents.policy import expected_value, greedy_probability
from playground.agents.support.episode import Steps, keep, new_steps, steps_fit
from playground.arrays import Floats, available, evenly
from playground.kernels import kernel
from playground.parameters import Parameter, Settings
from playground.worlds.world import World

LARGEST_RATIO = 1e290  # over a long episode, a product of ratios can overflow a float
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
def learn(memory: Memory[Sampling], step: Transition, rng: Generator) -> Update:
    weighted, uniform, steps, ratios, totals = memory.own
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        # If the step limit cut the episode short, an estimate stands for the rest of it.
        epsilon = 1.0 if uniform else 0.0
        future = 0.0 if step.terminated else expected_value(memory, step.next_state, epsilon)
        last_state = NONE if step.terminated else step.next_state
        rewards, discount, ratio = 0.0, 1.0, 1.0
        for time in range(step.time, -1, -1):
            state, action = steps.states[time], steps.actions[time]
            rewards = steps.rewards[time] + memory.gamma * rewards
            discount *= memory.gamma
            ratios[time] = ratio
            # Weighted sampling weighs each return by its ratio, and ordinary sampling scales it.
            weight, scale = (ratio, 1.0) if weighted else (1.0, ratio)
            if weight > 0:
                totals[state, action] += weight
                alpha = weight / totals[state, action]
                old = memory.q[state, action]
                g = rewards + discount * future
                new = old + alpha * (scale * g - old)
                memory.q[state, action] = new
                target = Target(rewards, discount, future, last_state, NONE, scale)
                update = Update(state, action, target, old, alpha, new)
            ratio *= target_probability(memory, state, action) / steps.behaviour_probabilities[time]
            ratio = min(ratio, LARGEST_RATIO)
    return update


@kernel
def target_probability(memory: Memory[Sampling], state: int, action: int) -> float:
    if memory.own.uniform:
        return 1 / int(memory.action_counts[state])
    return greedy_probability(memory, state, action)


def target_policy(memory: Memory[Sampling]) -> FixedPolicy | None:
    if memory.own.uniform:
        return FixedPolicy("the uniform policy", evenly(available(memory.action_counts)))
    return None


def defaults(world: World, chosen: Mapping[str, object]) -> Settings:
    """It starts low. An untried action that looked best would cut every return short."""
    if TARGET.value_in(chosen) == "uniform":
        return {}
    return {"initial_q": world.lowest_return(GAMMA.check(chosen.get("gamma", world.gamma)))}


def own_memory(world: World, settings: Settings) -> Sampling:
    return Sampling(
        weighted=settings["sampling"] == "weighted",
        uniform=settings["target"] == "uniform",
        steps=new_steps(settings["max_steps"]),
        ratios=np.zeros(settings["max_steps"]),
        totals=np.zeros(world.q_shape),
    )


def transfer(old: Memory[Sampling], new: Memory[Sampling], states: StateMap) -> None:
    states.copy_rows(old.own.totals, new.own.totals)


def explain(memory: Memory[Sampling], step: Transition, update: Update) -> Explanation:
    weighted, uniform, steps, ratios, _ = memory.own
    if update.state == NONE and uniform:
        return Explanation("Nothing changes until the episode ends.")
    if update.state == NONE:
        return Explanation(
            "It waits for the end, and learns only back to the last non-greedy move."
        )
    used = np.flatnonzero(ratios[: step.time + 1])
    marks = [Mark(steps.states[t], steps.actions[t], 1, f"ρ {ratios[t]:.3g}") for t in used[:100]]
    size = "The step is ρ/Σρ." if weighted else "The step is 1/visits."
    if len(used) and used[0] > 0:
        lost = f"{used[0]} of {step.time + 1} steps"
        return Explanation(f"{size} It stalls: a later non-greedy move gave {lost} ρ = 0.", marks)
    return Explanation(
        f"{size} The importance ratio ρ of the first step is {ratios[0]:.3g}.", marks
    )


AGENT = Agent(
    name="off-policy-monte-carlo",
    title="Off-policy Monte Carlo",
    summary="Weighs returns by ρ, which is 0 before any non-greedy move. So it can stall.",
    rule="{Q(s,a)} ← the mean of the returns G, weighed by ρ",
    learn=learn,
    parameters=(*STRATEGIC, SAMPLING, TARGET),
    defaults=defaults,
    needs_behaviour_probability=True,
    explain=explain,
    weakness="It learns only from the tail of each episode, after the last non-greedy move, so it "
    "stalls where such tails are short or mostly end badly.",
    target_policy=target_policy,
    own_memory=own_memory,
    transfer=transfer,
    is_sound=lambda memory, time: steps_fit(memory.own.steps, memory.q),
)
