"""One-step actor-critic (Sutton and Barto, section 13.5)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.parts.settings import GAMMA
from playground.agents.parts.updates import target_record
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
    policy_learner,
)
from playground.agents.pseudocode import td_error_line, updates
from playground.agents.records import NONE, Transition, Update
from playground.core.arrays import Floats
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.worlds.world import World


class Discounting(NamedTuple):
    """The discount that weighs the actor's steps later in an episode."""

    discount: Floats  # one number: gamma to the power of the episode's time


@kernel
def learn(agent: PolicyState[Discounting], step: Transition, rng: Generator) -> Update:
    """Move the state's value and the action's preference by the critic's TD error."""
    v, alpha_v, discount = agent.v, agent.alpha_v, agent.extra.discount
    discount[0] = discount[0] * agent.gamma if step.time > 0 else 1.0
    old = v[step.state]
    future = 0.0 if step.terminated else v[step.next_state]
    td_error = step.reward + agent.gamma * future - old
    v[step.state] = old + alpha_v * td_error  # the critic
    ascend(agent, step.state, step.action, discount[0], td_error, 0.0)  # the actor
    target = target_record(step, step.reward, agent.gamma, future, NONE)
    return Update(step.state, step.action, target, old, alpha_v, v[step.state])


def defaults(world: World, chosen: Mapping[str, Any]) -> Settings:
    """Return step sizes that suit the world's rewards.

    A rare penalty may take a large step, since that only rules a bad action out. The critic starts
    at 0. Where that is too low, the first actions look good and stick, so it must catch up as fast
    as noise allows. Where steps cost, 0 makes unvisited states look good. Under a strong discount,
    only a slow critic keeps that up until the agent has found a distant goal.
    """
    scale = reward_scale(world)
    if scale.median < 0:
        alpha_v = 0.1 if chosen["gamma"] >= 0.99 else 0.0003
    else:
        alpha_v = 0.1 if world.is_random else 0.5
    return {
        "alpha": step_size_for(10 * abs(scale.median), scale.highest, -scale.lowest / 10),
        "alpha_v": alpha_v,
        "episodes": affordable_episodes(world, 20_000),
    }


AGENT = policy_learner(
    lambda world, settings: Discounting(np.ones(1)),
    name="actor-critic",
    title="Actor-critic",
    summary="Learns the policy itself. A critic's TD error says if each action did well.",
    rule="h ← h + α γ^t [ r + γ <V(s′)> − {V(s)} ] ∇ln π",
    pseudocode=lambda settings: [
        td_error_line("V(s′)", "V(s)"),
        updates("critic: V(s) ← V(s) + α_V δ"),
        updates("actor: h ← h + α γ^t δ ∇ln π(a|s)"),
    ],
    learn=learn,
    parameters=(POLICY_ALPHA, ALPHA_V, GAMMA),
    defaults=defaults,
)
