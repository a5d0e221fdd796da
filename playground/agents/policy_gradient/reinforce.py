"""REINFORCE, with or without a baseline (Sutton and Barto, sections 13.3 and 13.4)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.episode import Steps, keep, new_steps, steps_fit
from playground.agents.parts.settings import GAMMA
from playground.agents.policy_gradient.reward_scale import (
    affordable_episodes,
    reward_scale,
    step_size_for,
)
from playground.agents.policy_gradient.softmax_policy import (
    ALPHA_V,
    POLICY_ALPHA,
    PolicyState,
    ascend,
    explain_step,
    policy_learner,
)
from playground.agents.pseudocode import Line, reads, updates, waits
from playground.agents.records import NO_UPDATE, NONE, Target, Transition, Update
from playground.core.arrays import Floats
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.worlds.world import World

BASELINE = Parameter(
    "baseline",
    "Baseline",
    "value",
    "What each return is measured against: the state's learned value, or nothing",
    choices=("value", "none"),
    live=False,
)
STEP_WEIGHT = Parameter(
    "step_weight",
    "Weight of a step",
    "discounted",
    "Whether an episode's later steps count less, by gamma to the power t, or all count alike",
    choices=("discounted", "equal"),
    live=False,
)
LOG_BARRIER = Parameter(
    "log_barrier",
    "Log barrier",
    0.0,
    "How hard each update pulls the policy toward even odds, so that no action dies out",
    high=1e9,
    symbol="β",
    step=0,
    live=False,
)


class Episode(NamedTuple):
    """The steps of the present episode, which REINFORCE learns from once it has ended."""

    has_baseline: bool  # with none, every state's value stays 0
    steps: Steps
    returns: Floats  # per step of the episode
    discounts_steps: bool
    log_barrier: float


@kernel
def learn(agent: PolicyState[Episode], step: Transition, rng: Generator) -> Update:
    """At the episode's end, prefer each action by how far its return was above the baseline."""
    v, (has_baseline, steps, returns, discounts_steps, log_barrier) = agent.v, agent.extra
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        # If the step limit cut the episode short, an estimate stands for the rest of it.
        g = 0.0 if step.terminated else v[step.next_state]
        for time in range(step.time, -1, -1):
            returns[time] = g = steps.rewards[time] + agent.gamma * g
        discount, alpha = 1.0, agent.alpha_v if has_baseline else 0.0
        for time in range(step.time + 1):
            state, action = steps.states[time], steps.actions[time]
            old = v[state]
            error = returns[time] - old
            v[state] = old + alpha * error
            ascend(agent, state, action, discount, error, log_barrier)
            discount *= agent.gamma if discounts_steps else 1.0
            target = Target(returns[time], 0.0, 0.0, NONE, NONE, 1.0)
            update = Update(state, action, target, old, alpha, v[state])
    return update


def defaults(world: World, chosen: Mapping[str, Any]) -> Settings:
    """Return a step size that suits the returns of the first, random episodes.

    After too large a step, it never tries the other actions again. Where outcomes are random, one
    lucky return says less, so the step is smaller still. Where penalties dwarf the cost of a step,
    it takes more episodes to shorten the route.
    """
    scale, gamma = reward_scale(world), chosen["gamma"]
    horizon = min(scale.episode_length, chosen["max_steps"])
    if gamma < 1:
        horizon = min(horizon, 1 / (1 - gamma))
    return_size, largest_reward = scale.mean_size * horizon, max(scale.highest, -scale.lowest)
    caution, alpha_v, episodes = (10, 0.1, 100_000) if world.is_random else (1, 0.3, 50_000)
    alpha = step_size_for(5 * return_size, caution * largest_reward)
    needed = 1 / (alpha * -scale.median) if scale.median < 0 else 0
    repeats = min(10, max(1, round(needed / episodes)))
    episodes = repeats * affordable_episodes(world, episodes)
    usual = {"alpha": alpha, "alpha_v": alpha_v, "episodes": episodes}
    has_penalties = scale.lowest < 2 * scale.median < 0
    if gamma < 1 and has_penalties and POLICY_ALPHA.name not in chosen:
        return usual | _beside_penalties(world, step_cost=-scale.median, penalty=-scale.lowest)
    return usual


def _beside_penalties(world: World, step_cost: float, penalty: float) -> Settings:
    """Return the settings with which it finds a discounted goal beyond penalties, as on a cliff.

    While its moves are random, keeping still costs less than setting out, so it learns that first.
    The barrier keeps it trying, and equal weights let it learn from the late steps that get far.
    These settings work only together, so a step size that someone has chosen gets none of them.
    """
    caution = 3 if world.is_stochastic else 1
    return {
        "alpha": step_size_for(caution * 100 * step_cost, caution * penalty),
        "alpha_v": 0.6,
        "step_weight": "equal",
        "log_barrier": float(f"{step_cost / 4:.2g}"),
    }


def init_extra(world: World, settings: Settings) -> Episode:
    longest = settings["max_steps"]
    return Episode(
        has_baseline=settings["baseline"] == "value",
        steps=new_steps(longest),
        returns=np.zeros(longest),
        discounts_steps=settings["step_weight"] == "discounted",
        log_barrier=settings["log_barrier"],
    )


def explain(agent: PolicyState[Episode], step: Transition, update: Update) -> Explanation:
    steps = agent.extra.steps
    marks = [Mark(steps.states[t], steps.actions[t], 0.6) for t in range(step.time + 1)[-100:]]
    if update.state == NONE:
        return Explanation("Nothing changes until the episode ends.", marks)
    note = "Every step was updated from its return G. This is the last."
    return explain_step(agent, step, update)._replace(note=note, marks=marks)


def rule(settings: Settings, error: str = "[ G − {V(s)} ]") -> str:
    """Return the update of the preferences, with only the terms that the settings use."""
    weight = " γ^t" if settings["step_weight"] == "discounted" else ""
    error = error if settings["baseline"] == "value" else "G"
    barrier = " + α β (1/n − π)" if settings["log_barrier"] else ""
    return f"h ← h + α{weight} {error} ∇ln π{barrier}"


def pseudocode(settings: Settings) -> list[Line]:
    lines = [waits("keep the step; at the end, for each step t:"), reads("  G = its return")]
    if settings["baseline"] == "value":
        lines.append(updates("  δ = G − V(s);  V(s) ← V(s) + α_V δ"))
    return [*lines, updates("  " + rule(settings, error="δ"))]


AGENT = policy_learner(
    init_extra,
    name="reinforce",
    title="REINFORCE",
    summary="Learns the policy itself: actions that led to high returns become likelier.",
    rule=rule,
    pseudocode=pseudocode,
    learn=learn,
    parameters=(
        POLICY_ALPHA,
        BASELINE,
        replace(ALPHA_V, only_with=("baseline", "value")),
        STEP_WEIGHT,
        LOG_BARRIER,
        GAMMA,
    ),
    defaults=defaults,
    explain=explain,
    state_values=lambda agent: agent.v if agent.extra.has_baseline else None,
    is_sound=lambda agent, time: steps_fit(agent.extra.steps, agent.action_counts),
)
