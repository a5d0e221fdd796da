"""Acting by given probabilities: a fixed policy as a driver, and any agent that has a policy."""

from typing import Any, NamedTuple

from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.random_walker import learn_nothing
from playground.core.arrays import Floats, Ints, Observation, constant
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.solvers.policies import POLICY, named_policy
from playground.worlds.world import World


class FixedPolicyState(NamedTuple):
    """The state of an agent that only follows a policy."""

    policy: Floats  # states x actions
    action_counts: Ints


@kernel
def sample_action(
    agent: Any, state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    """Draw an action from `agent.policy`. It never counts as exploring."""
    left, chosen = rng.random(), 0
    for action in range(agent.action_counts[state]):
        if agent.policy[state, action] > 0 and left >= 0:
            chosen = action
            left -= agent.policy[state, action]
    return chosen, False


@kernel
def policy_probability(agent: Any, state: int, action: int) -> float:
    return float(agent.policy[state, action])


@kernel
def state_value(agent: Any, state: int, observation: Observation, action: int) -> float:
    return float(agent.v[state])


def chosen_policy(world: World, settings: Settings) -> Floats:
    """Return the probabilities of the policy that the settings name."""
    return named_policy(world, POLICY.value_in(settings), settings["gamma"])


def init(world: World, settings: Settings, rng: Generator) -> FixedPolicyState:
    return FixedPolicyState(chosen_policy(world, settings), constant(world.action_counts))


FIXED_POLICY: Agent[Any] = Agent(
    name="policy",
    title="A fixed policy",
    summary="Follows a fixed policy, and learns nothing.",
    init=init,
    act=sample_action,
    learn=learn_nothing,
    choice=lambda settings: "a draw from the fixed policy π(·|s)",
    parameters=(POLICY,),
    compiles=True,
    needs_numbered_states=True,
    policy=lambda agent: agent.policy,
    probability=policy_probability,
    policy_name="the fixed policy",
)
