"""One-step actor-critic (Sutton and Barto, section 13.5)."""

from typing import NamedTuple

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
    defaults=lambda world, chosen: {"episodes": 5000 if world.is_random else 1000},
)
