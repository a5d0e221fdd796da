"""One-step actor-critic (Sutton and Barto, section 13.5)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import GAMMA
from playground.agents.memory import NONE, Memory, Transition, Update
from playground.agents.support.policy_gradient import (
    ALPHA_V,
    POLICY_ALPHA,
    ascend,
    first_policy,
    policy_learner,
)
from playground.agents.support.reward_scale import affordable_episodes, reward_scale, step_size_for
from playground.agents.support.updates import target_record
from playground.arrays import Floats
from playground.kernels import kernel
from playground.parameters import Settings
from playground.worlds.world import World


class Critic(NamedTuple):
    policy: Floats
    alpha_v: float
    v: Floats
    discount: Floats  # one number: gamma to the power of the episode's time
    gradient_step: Floats


@kernel
def learn(memory: Memory[Critic], step: Transition, rng: Generator) -> Update:
    _, alpha_v, v, discount, _ = memory.own
    discount[0] = discount[0] * memory.gamma if step.time > 0 else 1.0
    old = v[step.state]
    future = 0.0 if step.terminated else v[step.next_state]
    td_error = step.reward + memory.gamma * future - old
    v[step.state] = old + alpha_v * td_error  # the critic
    ascend(memory, step.state, step.action, discount[0], td_error)  # the actor
    target = target_record(step, step.reward, memory.gamma, future, NONE)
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
        alpha_v = 0.1 if chosen["gamma"] >= 0.99 else 0.001
    else:
        alpha_v = 0.1 if world.is_random else 0.5
    return {
        "alpha": step_size_for(10 * abs(scale.median), scale.highest, -scale.lowest / 10),
        "alpha_v": alpha_v,
        "episodes": affordable_episodes(world, 20_000),
    }


def own_memory(world: World, settings: Settings) -> Critic:
    policy, v = first_policy(world), np.zeros(world.q_shape[0])
    return Critic(policy, settings["alpha_v"], v, np.ones(1), np.zeros(6))


AGENT = policy_learner(
    own_memory,
    name="actor-critic",
    title="Actor-critic",
    summary="Learns the policy itself. A critic's TD error says if each action did well.",
    rule="h ← h + α γᵗ [ r + γ <V(s′)> − {V(s)} ] ∇ln π",
    learn=learn,
    parameters=(POLICY_ALPHA, ALPHA_V, GAMMA),
    defaults=defaults,
)
