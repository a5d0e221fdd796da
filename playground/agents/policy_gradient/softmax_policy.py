"""What REINFORCE and actor-critic share: a softmax policy, and one step along its gradient."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, Explanation, GradientStep
from playground.agents.fixed_policy import policy_probability, sample_action, state_value
from playground.agents.parts.exploration import softmax_policy
from playground.agents.parts.greedy import best_action
from playground.agents.parts.settings import ALPHA
from playground.agents.parts.states import step_size_in
from playground.agents.records import StateMap, Transition, Update
from playground.core.arrays import Floats, Ints, available, constant, evenly
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.worlds.world import World

Extra = TypeVar("Extra")

POLICY_ALPHA = replace(ALPHA, default=0.1, help="How far the policy moves along its gradient")
ALPHA_V = replace(ALPHA, name="alpha_v", label="Step size of V", default=0.1, symbol="")


class PolicyState(NamedTuple, Generic[Extra]):
    """The state of an agent that learns a policy, and state values to measure its actions by."""

    preferences: Floats  # h(s,a)
    policy: Floats  # their softmax, which is kept because exponentials are slow
    v: Floats
    action_counts: Ints
    alpha: float
    alpha_v: float
    gamma: float
    gradient_step: Floats  # the six numbers of the latest `GradientStep`
    extra: Extra


@kernel
def ascend(
    agent: PolicyState[Any],
    state: int,
    action: int,
    discount: float,
    error: float,
    log_barrier: float,
) -> None:
    """Move a state's preferences by alpha x discount x error x the gradient of ln pi(action).

    That gradient is 1 - pi for the action that was taken, and -pi for each of the others.
    A log barrier adds the gradient of the mean of ln pi over all n actions, which is 1/n - pi.
    """
    h, pi, record = agent.preferences, agent.policy, agent.gradient_step
    record[0], record[1], record[2] = h[state, action], agent.alpha, discount
    record[3], record[4] = error, pi[state, action]
    count = agent.action_counts[state]
    for other in range(count):
        gradient = (1.0 if other == action else 0.0) - pi[state, other]
        h[state, other] += agent.alpha * discount * error * gradient
        if log_barrier:
            h[state, other] += agent.alpha * log_barrier * (1 / count - pi[state, other])
    record[5] = h[state, action]
    refresh_policy(agent, state)


@kernel
def refresh_policy(agent: PolicyState[Any], state: int) -> None:
    """Set a state's probabilities to the softmax of its preferences."""
    h, pi = agent.preferences, agent.policy
    top, total = h[state, best_action(agent, h, state)], 0.0
    for action in range(agent.action_counts[state]):
        pi[state, action] = math.exp(h[state, action] - top)
        total += pi[state, action]
    for action in range(agent.action_counts[state]):
        pi[state, action] /= total


def explain_step(agent: PolicyState[Any], step: Transition, update: Update) -> Explanation:
    return Explanation(gradient_step=GradientStep(*agent.gradient_step.tolist()))


def policy_learner(
    init_extra: Callable[[World, Settings], Any], **declared: Any
) -> Agent[PolicyState[Any]]:
    """Return an agent whose state is a `PolicyState`, and which acts by its own policy."""

    def init(world: World, settings: Settings, rng: Generator) -> PolicyState[Any]:
        exists = available(world.action_counts)
        return PolicyState(
            # Like every table of actions in a run, they start at its initial Q, if it has one.
            preferences=np.where(exists, settings.get("initial_q", 0.0), 0.0),
            policy=evenly(exists),
            v=np.zeros(len(world.action_counts)),
            action_counts=constant(world.action_counts),
            alpha=step_size_in(settings, POLICY_ALPHA),
            alpha_v=settings.get("alpha_v", 0.0),
            gamma=settings["gamma"],
            gradient_step=np.zeros(len(GradientStep._fields)),
            extra=init_extra(world, settings),
        )

    shared: dict[str, Any] = {
        "act": sample_action,
        "choice": lambda settings: "a draw from π(·|s), the softmax of h",
        "keeps_defaults": ("alpha", "episodes"),  # a value's step size says nothing of a policy's
        "compiles": True,
        "needs_numbered_states": True,
        "explain": explain_step,
        "state_values": lambda agent: agent.v,
        "policy": lambda agent: agent.policy,
        "probability": policy_probability,
        "value": state_value,
        "transfer": _transfer,
    }
    return Agent(init=init, **shared | declared)


def _transfer(old: PolicyState[Any], new: PolicyState[Any], states: StateMap) -> None:
    states.copy_rows(old.preferences, new.preferences)
    new.v[states.new] = old.v[states.old]
    new.policy[:] = softmax_policy(new.preferences, new.action_counts)
