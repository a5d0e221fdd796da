"""How an agent with a Q-table explores: epsilon-greedy, softmax or upper confidence bounds."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.parts.greedy import (
    best_action,
    epsilon_greedy,
    epsilon_greedy_policy,
    epsilon_greedy_probability,
    epsilon_now,
    expected_value,
)
from playground.agents.parts.states import QState
from playground.core.arrays import Floats, Ints, Observation, available
from playground.core.kernels import kernel

# With None for the usual strategy, the compiler can leave out the others, which would take a
# quarter of its time. It does so only where the strategy is a function's own argument.
EPSILON_GREEDY, SOFTMAX, UCB = None, 1, 2
STRATEGIES = {"epsilon-greedy": EPSILON_GREEDY, "softmax": SOFTMAX, "ucb": UCB}


@kernel
def explore(
    agent: QState[Any], state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    """Return an action by the agent's strategy, and whether it was picked to explore."""
    return _explore(agent, agent.strategy, state, observation, rng)


@kernel
def _explore(
    agent: QState[Any], strategy: int | None, state: int, observation: Observation, rng: Generator
) -> tuple[int, bool]:
    if strategy is EPSILON_GREEDY:
        return epsilon_greedy(agent, state, observation, rng)
    if strategy == SOFTMAX:
        action = softmax_action(agent, state, rng)
    else:
        action = ucb_action(agent, state, rng)
    return action, agent.q[state, action] < agent.q[state, best_action(agent, agent.q, state)]


@kernel
def exploring_probability(agent: QState[Any], state: int, action: int) -> float:
    """Return the probability that the agent's strategy picks this action."""
    return _probability(agent, agent.strategy, state, action)


@kernel
def _probability(agent: QState[Any], strategy: int | None, state: int, action: int) -> float:
    if strategy is EPSILON_GREEDY:
        return epsilon_greedy_probability(agent, state, action)
    if strategy == SOFTMAX:
        return softmax_probability(agent, state, action)
    return ucb_probability(agent, state, action)


@kernel
def exploring_value(agent: QState[Any], state: int) -> float:
    """Return the mean of Q(state, .) under the policy that the agent explores with."""
    return _value(agent, agent.strategy, state)


@kernel
def _value(agent: QState[Any], strategy: int | None, state: int) -> float:
    if strategy is EPSILON_GREEDY:
        return expected_value(agent, state, epsilon_now(agent))
    mean = 0.0
    for action in range(agent.action_counts[state]):
        mean += _probability(agent, strategy, state, action) * agent.q[state, action]
    return mean


def exploring_policy(q: Floats, agent: QState[Any]) -> Floats:
    """Return every action's probability under the agent's strategy."""
    if agent.strategy == SOFTMAX:
        return softmax_policy(q, agent.action_counts, agent.temperature)
    if agent.strategy == UCB:
        tries, visits = agent.tries, agent.tries.sum(axis=1, keepdims=True)
        bonus = agent.bonus * np.sqrt(np.log(np.maximum(visits, 1)) / np.maximum(tries, 1))
        bounds = np.where(tries > 0, q + bonus, np.inf)
        return epsilon_greedy_policy(bounds, agent.action_counts, 0.0, agent.first_tie)
    return epsilon_greedy_policy(q, agent.action_counts, epsilon_now(agent), agent.first_tie)


@kernel
def softmax_sum(agent: QState[Any], state: int) -> tuple[float, float]:
    """Return a state's highest value, and the sum of the softmax's exponentials.

    The highest is taken off each value, so that no exponential overflows.
    """
    top, total = agent.q[state, best_action(agent, agent.q, state)], 0.0
    for action in range(agent.action_counts[state]):
        total += math.exp((agent.q[state, action] - top) / agent.temperature)
    return top, total


@kernel
def softmax_probability(agent: QState[Any], state: int, action: int) -> float:
    top, total = softmax_sum(agent, state)
    return math.exp((agent.q[state, action] - top) / agent.temperature) / total


@kernel
def softmax_action(agent: QState[Any], state: int, rng: Generator) -> int:
    """Draw an action with a probability in proportion to exp(Q / temperature)."""
    top, total = softmax_sum(agent, state)
    left = rng.random() * total
    for action in range(agent.action_counts[state]):
        left -= math.exp((agent.q[state, action] - top) / agent.temperature)
        if left < 0:
            return action
    return best_action(agent, agent.q, state)  # only rounding leads here


def softmax_policy(q: Floats, action_counts: Ints, temperature: float = 1.0) -> Floats:
    """Return every action's probability under the softmax of its state's values."""
    exists = available(action_counts)
    top = q.max(axis=1, keepdims=True, where=exists, initial=-np.inf)
    weights = np.exp(np.where(exists, q - top, -np.inf) / temperature)
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1))


@kernel
def count_try(agent: QState[Any], state: int, action: int) -> None:
    """Count an action that has been taken, if the agent explores by upper confidence bounds."""
    if agent.strategy is not EPSILON_GREEDY and len(agent.tries):
        agent.tries[state, action] += 1


@kernel
def upper_bound(agent: QState[Any], state: int, action: int) -> float:
    """Return Q + bonus x sqrt(ln visits / tries) (Sutton and Barto, section 2.7)."""
    if agent.tries[state, action] == 0:
        return math.inf
    visits = 0.0
    for other in range(agent.action_counts[state]):
        visits += agent.tries[state, other]
    uncertainty = math.sqrt(math.log(visits) / agent.tries[state, action])
    return float(agent.q[state, action] + agent.bonus * uncertainty)


@kernel
def highest_bound(agent: QState[Any], state: int) -> tuple[float, int, int]:
    """Return the highest bound, the first action that has it, and the number of ties."""
    highest, first, ties = -math.inf, 0, 1
    for action in range(agent.action_counts[state]):
        bound = upper_bound(agent, state, action)
        if bound > highest:
            highest, first, ties = bound, action, 1
        elif bound == highest and not agent.first_tie:
            ties += 1
    return highest, first, ties


@kernel
def ucb_action(agent: QState[Any], state: int, rng: Generator) -> int:
    """Return an action with the highest upper bound."""
    highest, first, ties = highest_bound(agent, state)
    skipped = int(rng.random() * ties)
    for action in range(first, agent.action_counts[state]):
        if upper_bound(agent, state, action) == highest:
            if skipped == 0:
                return action
            skipped -= 1
    return first


@kernel
def ucb_probability(agent: QState[Any], state: int, action: int) -> float:
    highest, first, ties = highest_bound(agent, state)
    taken = action == first if agent.first_tie else upper_bound(agent, state, action) == highest
    return 1 / ties if taken else 0.0
