"""Greedy and epsilon-greedy choice."""

from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.memory import Memory
from playground.arrays import Floats, Ints, Point, available, evenly
from playground.kernels import kernel, unsigned
from playground.tasks import check_in


@kernel
def best_action(memory: Memory[Any], q: Floats, state: int) -> int:
    """The first action with the highest value."""
    best, highest = 0, q[state, 0]
    for action in range(1, memory.action_counts[state]):
        value = q[state, unsigned(action)]
        if value > highest:
            best, highest = action, value
    return unsigned(best)


@kernel
def greedy(memory: Memory[Any], q: Floats, state: int, rng: Generator) -> int:
    """A best action, with every tied one equally likely."""
    best = best_action(memory, q, state)
    if not memory.first_tie:
        ties = 1
        for action in range(best + 1, memory.action_counts[state]):
            if q[state, unsigned(action)] == q[state, unsigned(best)]:
                ties += 1
                if rng.random() * ties < 1:
                    best = action
    return best


@kernel
def greedy_probability(memory: Memory[Any], state: int, action: int) -> float:
    best = best_action(memory, memory.q, state)
    if memory.first_tie:
        return 1.0 if action == best else 0.0
    ties = 0
    for other in range(memory.action_counts[state]):
        ties += memory.q[state, other] == memory.q[state, best]
    return 1 / ties if memory.q[state, action] == memory.q[state, best] else 0.0


@kernel
def epsilon_now(memory: Memory[Any]) -> float:
    return float(memory.epsilon * memory.decayed[0])


@kernel
def epsilon_greedy(
    memory: Memory[Any], state: int, point: Point, rng: Generator
) -> tuple[int, bool]:
    """An action, and whether it was picked at random."""
    if rng.random() < epsilon_now(memory):
        return int(rng.random() * memory.action_counts[state]), True
    return greedy(memory, memory.q, state, rng), False


@kernel
def epsilon_greedy_probability(memory: Memory[Any], state: int, action: int) -> float:
    epsilon, actions = epsilon_now(memory), int(memory.action_counts[state])
    return epsilon / actions + (1 - epsilon) * greedy_probability(memory, state, action)


@kernel
def expected_value(memory: Memory[Any], state: int, epsilon: float) -> float:
    """The mean of Q(state, .) under the epsilon-greedy policy."""
    total, actions = 0.0, memory.action_counts[state]
    for action in range(actions):
        total += memory.q[state, action]
    best = memory.q[state, best_action(memory, memory.q, state)]
    return float(epsilon * total / actions + (1 - epsilon) * best)


def epsilon_greedy_policy(
    q: Floats, action_counts: Ints, epsilon: float, first_tie: bool
) -> Floats:
    """Every action's probability. Exact ties share the greedy part, unless the first takes it."""
    exists = available(action_counts)
    q = np.where(exists & ~np.isnan(q), q, -np.inf)
    check_in()  # on the largest grids, each of these lines takes a good part of a frame
    best = exists & (q == q.max(axis=1, keepdims=True))
    check_in()
    if first_tie:
        best &= best.cumsum(axis=1) == 1
    greedy_part = (1 - epsilon) * evenly(best)
    check_in()
    return greedy_part + epsilon * evenly(exists)
