"""How an agent with a Q-table explores: epsilon-greedy, softmax or upper confidence bounds."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.memory import Memory
from playground.agents.policy import (
    best_action,
    epsilon_greedy,
    epsilon_greedy_policy,
    epsilon_greedy_probability,
    epsilon_now,
    expected_value,
)
from playground.arrays import Floats, Ints, Point, available
from playground.kernels import kernel

STRATEGIES = ("epsilon-greedy", "softmax", "ucb")
EPSILON_GREEDY, SOFTMAX, UCB = range(len(STRATEGIES))


@kernel
def explore(memory: Memory[Any], state: int, point: Point, rng: Generator) -> tuple[int, bool]:
    """An action, and whether it was picked to explore."""
    if memory.strategy == EPSILON_GREEDY:
        return epsilon_greedy(memory, state, point, rng)
    if memory.strategy == SOFTMAX:
        action = softmax_action(memory, state, rng)
    else:
        action = ucb_action(memory, state, rng)
    return action, memory.q[state, action] < memory.q[state, best_action(memory, memory.q, state)]


@kernel
def exploring_probability(memory: Memory[Any], state: int, action: int) -> float:
    if memory.strategy == EPSILON_GREEDY:
        return epsilon_greedy_probability(memory, state, action)
    if memory.strategy == SOFTMAX:
        return softmax_probability(memory, state, action)
    return ucb_probability(memory, state, action)


@kernel
def exploring_value(memory: Memory[Any], state: int) -> float:
    """The mean of Q(state, .) under the policy that the agent explores with."""
    if memory.strategy == EPSILON_GREEDY:
        return expected_value(memory, state, epsilon_now(memory))
    mean = 0.0
    for action in range(memory.action_counts[state]):
        mean += exploring_probability(memory, state, action) * memory.q[state, action]
    return mean


def exploring_policy(q: Floats, memory: Memory[Any]) -> Floats:
    """Every action's probability."""
    if memory.strategy == SOFTMAX:
        return softmax_policy(q, memory.action_counts, memory.temperature)
    if memory.strategy == UCB:
        tries, visits = memory.tries, memory.tries.sum(axis=1, keepdims=True)
        bonus = memory.bonus * np.sqrt(np.log(np.maximum(visits, 1)) / np.maximum(tries, 1))
        bounds = np.where(tries > 0, q + bonus, np.inf)
        return epsilon_greedy_policy(bounds, memory.action_counts, 0.0, memory.first_tie)
    return epsilon_greedy_policy(q, memory.action_counts, epsilon_now(memory), memory.first_tie)


@kernel
def softmax_sum(memory: Memory[Any], state: int) -> tuple[float, float]:
    """The highest value, which is taken off each so that none overflows, and the sum of all."""
    top, total = memory.q[state, best_action(memory, memory.q, state)], 0.0
    for action in range(memory.action_counts[state]):
        total += math.exp((memory.q[state, action] - top) / memory.temperature)
    return top, total


@kernel
def softmax_probability(memory: Memory[Any], state: int, action: int) -> float:
    top, total = softmax_sum(memory, state)
    return math.exp((memory.q[state, action] - top) / memory.temperature) / total


@kernel
def softmax_action(memory: Memory[Any], state: int, rng: Generator) -> int:
    top, total = softmax_sum(memory, state)
    left = rng.random() * total
    for action in range(memory.action_counts[state]):
        left -= math.exp((memory.q[state, action] - top) / memory.temperature)
        if left < 0:
            return action
    return best_action(memory, memory.q, state)  # only rounding leads here


def softmax_policy(q: Floats, action_counts: Ints, temperature: float = 1.0) -> Floats:
    exists = available(action_counts)
    top = q.max(axis=1, keepdims=True, where=exists, initial=-np.inf)
    weights = np.exp(np.where(exists, q - top, -np.inf) / temperature)
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1))


@kernel
def upper_bound(memory: Memory[Any], state: int, action: int) -> float:
    """Q + bonus x sqrt(ln visits / tries) (Sutton and Barto, section 2.7)."""
    if memory.tries[state, action] == 0:
        return math.inf
    visits = 0.0
    for other in range(memory.action_counts[state]):
        visits += memory.tries[state, other]
    doubt = math.sqrt(math.log(visits) / memory.tries[state, action])
    return float(memory.q[state, action] + memory.bonus * doubt)


@kernel
def highest_bound(memory: Memory[Any], state: int) -> tuple[float, int, int]:
    """With the first action that has it, and how many may be taken for it."""
    highest, first, ties = -math.inf, 0, 1
    for action in range(memory.action_counts[state]):
        bound = upper_bound(memory, state, action)
        if bound > highest:
            highest, first, ties = bound, action, 1
        elif bound == highest and not memory.first_tie:
            ties += 1
    return highest, first, ties


@kernel
def ucb_action(memory: Memory[Any], state: int, rng: Generator) -> int:
    highest, first, ties = highest_bound(memory, state)
    skipped = int(rng.random() * ties)
    for action in range(first, memory.action_counts[state]):
        if upper_bound(memory, state, action) == highest:
            if skipped == 0:
                return action
            skipped -= 1
    return first


@kernel
def ucb_probability(memory: Memory[Any], state: int, action: int) -> float:
    highest, first, ties = highest_bound(memory, state)
    taken = action == first if memory.first_tie else upper_bound(memory, state, action) == highest
    return 1 / ties if taken else 0.0
