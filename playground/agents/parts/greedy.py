"""Greedy and epsilon-greedy choice."""

from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.parts.states import QState
from playground.core.arrays import Floats, Ints, Observation, available, evenly
from playground.core.kernels import kernel, unsigned
from playground.core.tasks import raise_if_cancelled


@kernel
def best_action(agent: Any, q: Floats, state: int) -> int:
    """Return the first action with the highest value.

    A new wall has no actions, but an outdated model still leads there, and reads all its values.
    """
    best, highest = 0, q[state, 0]
    for action in range(1, agent.action_counts[state] or q.shape[1]):
        value = q[state, unsigned(action)]
        if value > highest:
            best, highest = action, value
    return unsigned(best)


@kernel
def greedy(agent: QState[Any], q: Floats, state: int, rng: Generator) -> int:
    """Return a best action, with every tied one equally likely unless the first is wanted."""
    best = best_action(agent, q, state)
    if not agent.first_tie:
        ties = 1
        for action in range(best + 1, agent.action_counts[state]):
            if q[state, unsigned(action)] == q[state, unsigned(best)]:
                ties += 1
                if rng.random() * ties < 1:
                    best = action
    return best


@kernel
def greedy_probability(agent: QState[Any], state: int, action: int) -> float:
    """Return the probability that `greedy` picks this action."""
    best = best_action(agent, agent.q, state)
    if agent.first_tie:
        return 1.0 if action == best else 0.0
    ties = 0
    for other in range(agent.action_counts[state]):
        ties += agent.q[state, other] == agent.q[state, best]
    return 1 / ties if agent.q[state, action] == agent.q[state, best] else 0.0


@kernel
def epsilon_now(agent: QState[Any]) -> float:
    """Return epsilon after its decay so far."""
    return float(agent.epsilon * agent.decayed[0])


@kernel
def decay_epsilon(agent: QState[Any]) -> None:
    agent.decayed[0] *= agent.epsilon_decay


@kernel
def epsilon_greedy(
    agent: QState[Any], state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    """Return a random action with probability epsilon, else a best one, and which it was."""
    if rng.random() < epsilon_now(agent):
        return int(rng.random() * agent.action_counts[state]), True
    return greedy(agent, agent.q, state, rng), False


@kernel
def epsilon_greedy_probability(agent: QState[Any], state: int, action: int) -> float:
    """Return the probability that `epsilon_greedy` picks this action."""
    epsilon, actions = epsilon_now(agent), int(agent.action_counts[state])
    return epsilon / actions + (1 - epsilon) * greedy_probability(agent, state, action)


@kernel
def expected_value(agent: QState[Any], state: int, epsilon: float) -> float:
    """Return the mean of Q(state, .) under the epsilon-greedy policy."""
    total, actions = 0.0, agent.action_counts[state]
    for action in range(actions):
        total += agent.q[state, action]
    best = agent.q[state, best_action(agent, agent.q, state)]
    return float(epsilon * total / actions + (1 - epsilon) * best)


def epsilon_greedy_policy(
    q: Floats, action_counts: Ints, epsilon: float, first_tie: bool
) -> Floats:
    """Return every action's probability. Ties share the greedy part, unless the first takes it."""
    exists = available(action_counts)
    q = np.where(exists & ~np.isnan(q), q, -np.inf)
    raise_if_cancelled()  # on the largest grids, each of these lines takes a good part of a frame
    best = exists & (q == q.max(axis=1, keepdims=True))
    raise_if_cancelled()
    if first_tie:
        best &= best.cumsum(axis=1) == 1
    greedy_part = (1 - epsilon) * evenly(best)
    raise_if_cancelled()
    return greedy_part + epsilon * evenly(exists)
