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


class Episode(NamedTuple):
    """The steps of the present episode, which REINFORCE learns from once it has ended."""

    has_baseline: bool  # with none, every state's value stays 0
    steps: Steps
    returns: Floats  # per step of the episode


@kernel
def learn(agent: PolicyState[Episode], step: Transition, rng: Generator) -> Update:
    v, (has_baseline, steps, returns) = agent.v, agent.extra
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
            ascend(agent, state, action, discount, error)
            discount *= agent.gamma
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
    return {"alpha": alpha, "alpha_v": alpha_v, "episodes": episodes}


def init_extra(world: World, settings: Settings) -> Episode:
    longest = settings["max_steps"]
    return Episode(settings["baseline"] == "value", new_steps(longest), np.zeros(longest))


def explain(agent: PolicyState[Episode], step: Transition, update: Update) -> Explanation:
    steps = agent.extra.steps
    marks = [Mark(steps.states[t], steps.actions[t], 0.6) for t in range(step.time + 1)[-100:]]
    if update.state == NONE:
        return Explanation("Nothing changes until the episode ends.", marks)
    note = "Every step was updated from its return G. This is the last."
    return explain_step(agent, step, update)._replace(note=note, marks=marks)


AGENT = policy_learner(
    init_extra,
    name="reinforce",
    title="REINFORCE",
    summary="Learns the policy itself: actions that led to high returns become likelier.",
    rule="h ← h + α γᵗ [ G − {V(s)} ] ∇ln π",
    learn=learn,
    parameters=(POLICY_ALPHA, BASELINE, replace(ALPHA_V, only_with=("baseline", "value")), GAMMA),
    defaults=defaults,
    explain=explain,
    state_values=lambda agent: agent.v if agent.extra.has_baseline else None,
    is_sound=lambda agent, time: steps_fit(agent.extra.steps, agent.action_counts),
)
