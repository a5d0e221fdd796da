"""The kernels of the prediction lab, which play an episode and learn from its examples."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.records import NONE
from playground.core.arrays import Bools, Floats, Ints
from playground.core.kernels import kernel
from playground.runs.loop import DIVERGED

# The columns of an example, whose target is REWARD + DISCOUNT x the value of THEN, if any.
STATE, REWARD, DISCOUNT, THEN = range(4)


class MarkovChain(NamedTuple):
    """A fixed policy in a world, as the outcomes that can follow each state."""

    starts: Floats  # the running sum of each state's chance to be the first
    first: Ints  # where each state's outcomes begin
    chances: Floats  # the running sum of the outcomes' chances, from 0
    next_state: Ints
    reward: Floats
    terminated: Bools
    gamma: float


class Learned(NamedTuple):
    """The point at which learning has stopped, and the operands of its last update."""

    steps: int
    episodes: int
    time: int  # of the last example that was used
    length: int  # of the episode that it belongs to
    old: float
    future: float
    new: float


@kernel
def play(chain: MarkovChain, n: int, rng: Generator, examples: Floats) -> int:
    """Fill the examples with one episode's n-step targets, and return how many there are."""
    state, length = int(np.searchsorted(chain.starts, rng.random(), side="right")), 0
    while state != NONE and length < len(examples):
        low, high = chain.chances[chain.first[state]], chain.chances[chain.first[state + 1]]
        row = np.searchsorted(chain.chances, high - rng.random() * (high - low)) - 1
        examples[length, STATE], examples[length, REWARD] = state, chain.reward[row]
        state = NONE if chain.terminated[row] else int(chain.next_state[row])
        length += 1

    whole = max(0, length - n)  # from here on, a target holds the rest of the episode
    for time in range(whole):
        total, discount = 0.0, 1.0
        for later in range(time + n - 1, time - 1, -1):
            total, discount = examples[later, REWARD] + chain.gamma * total, discount * chain.gamma
        examples[time, REWARD], examples[time, DISCOUNT] = total, discount
        examples[time, THEN] = examples[time + n, STATE]
    total, discount = 0.0, 1.0
    for time in range(length - 1, whole - 1, -1):
        total, discount = examples[time, REWARD] + chain.gamma * total, discount * chain.gamma
        examples[time, REWARD], examples[time, DISCOUNT] = total, discount
        examples[time, THEN] = state
    return length


@kernel
def linear_value(indices: Ints, x: Floats, weights: Floats, state: int) -> float:
    """Return the weighted sum of a state's active features, or 0 for no state."""
    total = 0.0
    for k in range(0 if state == NONE else indices.shape[1]):
        total += x[state, k] * weights[indices[state, k]]
    return total


@kernel
def learn(
    chain: MarkovChain,
    n: int,
    rng: Generator,
    examples: Floats,
    place: tuple[int, int],
    model: tuple[Ints, Floats, Floats, float],
    most: tuple[int, int],
) -> Learned:
    """Make semi-gradient updates until the `most` steps or episodes, which are at least 1.

    `place` is the time and the length of the present episode. Another is played when it runs out.
    """
    (time, length), (indices, x, weights, alpha), steps, episodes = place, model, 0, 0
    while True:
        if time == length:
            time, length = 0, play(chain, n, rng, examples)
        state = int(examples[time, STATE])
        old = linear_value(indices, x, weights, state)
        future = linear_value(indices, x, weights, int(examples[time, THEN]))
        error = examples[time, REWARD] + examples[time, DISCOUNT] * future - old
        for k in range(indices.shape[1]):
            weights[indices[state, k]] += alpha * error * x[state, k]
        new = linear_value(indices, x, weights, state)
        steps, time = steps + 1, time + 1
        episodes += time == length
        if steps == most[0] or episodes == most[1] or not abs(new) < DIVERGED:
            return Learned(steps, episodes, time - 1, length, old, future, new)
