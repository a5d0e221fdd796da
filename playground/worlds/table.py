"""The transition table that every finite world compiles to, and sampling from it."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Bools, Floats, Ints, Observation
from playground.core.kernels import kernel, unsigned


class Table(NamedTuple):
    """The outcomes of every action, end to end.

    A state's actions are numbered from 0. Those of `pair = state * width + action` are the
    outcomes from `first[pair]` up to `first[pair + 1]`.
    """

    action_counts: Ints  # per state; 0 where no agent acts, as in a wall or a goal
    width: int  # the most actions that any state has
    first: Ints
    probability: Floats
    cumulative: Floats  # of the probabilities, within one pair
    next_state: Ints
    reward: Floats
    terminated: Bools
    starts: Ints
    start_cumulative: Floats
    points: Floats  # (x, y) per state, for features; zeros where states have no position

    @property
    def available(self) -> Bools:
        """The actions that exist, as states x width."""
        return np.arange(self.width) < self.action_counts[:, None]

    @property
    def pairs(self) -> Ints:
        """The pair that each outcome belongs to."""
        return np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))

    @property
    def start_probability(self) -> Floats:
        return np.diff(self.start_cumulative, prepend=0.0)

    def start_value(self, values: Floats) -> float:
        return float(values[self.starts] @ self.start_probability)

    def reachable(self) -> Bools:
        """Return the states that an episode can visit or end in."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import breadth_first_order

        # One more state leads to all the starts, so that a single search finds everything.
        count = len(self.action_counts)
        targets = np.concatenate([self.next_state, self.starts])
        first = np.append(self.first[:: self.width], len(targets))
        links = csr_array((np.ones(len(targets)), targets, first), shape=(count + 1, count + 1))
        reached = np.zeros(count + 1, np.bool_)
        reached[breadth_first_order(links, count, return_predecessors=False)] = True
        return reached[:count]

    def outcomes(self, state: int, action: int) -> range:
        pair = state * self.width + action
        return range(self.first[pair], self.first[pair + 1])


class Outcome(NamedTuple):
    """The result of one action."""

    next_state: int
    next_observation: Observation
    reward: float
    terminated: bool
    row: int  # its place in the table, or -1 in a world that has none


def build_table(
    action_counts: Ints,
    pairs: Ints,
    probability: Floats,
    next_state: Ints,
    reward: Floats,
    terminated: Bools,
    start_weights: Floats,
    points: Floats | None = None,
) -> Table:
    """Assemble outcomes that are sorted by pair and have positive probability.

    Each pair's probabilities, and the per-state `start_weights`, are scaled to sum to 1.
    """
    states, width = len(action_counts), max(1, int(action_counts.max()))
    first = np.concatenate([[0], np.cumsum(np.bincount(pairs, minlength=states * width))])
    probability = probability / np.bincount(pairs, probability)[pairs]
    running = np.concatenate([[0.0], np.cumsum(probability)])
    starts = np.flatnonzero(start_weights)
    return Table(
        action_counts=action_counts.astype(np.int64),
        width=width,
        first=first,
        probability=probability,
        cumulative=running[1:] - running[first[pairs]],
        next_state=next_state.astype(np.int64),
        reward=reward.astype(np.float64),
        terminated=terminated.astype(np.bool_),
        starts=starts,
        start_cumulative=np.cumsum(start_weights[starts]) / start_weights.sum(),
        points=np.zeros((states, 2)) if points is None else points.astype(np.float64, order="C"),
    )


@kernel
def draw(cumulative: Floats, low: int, high: int, rng: Generator) -> int:
    """Draw an index from `low` to `high`, both included. A certain one uses no random number."""
    if low < high:
        uniform = rng.random()
        # Each round narrows the range to a sixteenth. Counting is quicker than a binary search,
        # in which the processor guesses every second branch wrongly.
        while low < high:
            stride = (high - low) // 16 + 1
            index, below = low + stride - 1, 0
            while index < high:
                below += 1 if cumulative[unsigned(index)] <= uniform else 0
                index += stride
            low += below * stride
            high = min(high, low + stride - 1)
    return low


@kernel
def sample_start(table: Table, rng: Generator) -> tuple[int, Observation]:
    """Draw the first state of an episode. A table's observation is the state's position."""
    state = table.starts[draw(table.start_cumulative, 0, len(table.starts) - 1, rng)]
    return state, (table.points[state, 0], table.points[state, 1])


@kernel
def sample_any_state(table: Table, rng: Generator) -> tuple[int, Observation]:
    """Draw any state that has actions, each with the same probability."""
    while True:
        state = unsigned(int(rng.random() * len(table.action_counts)))
        if table.action_counts[state]:
            return state, (table.points[state, 0], table.points[state, 1])


@kernel
def sample_outcome(
    table: Table, state: int, observation: Observation, action: int, rng: Generator
) -> Outcome:
    """Draw one of an action's outcomes."""
    pair = unsigned(state * table.width + action)
    first, end = table.first[pair], table.first[unsigned(pair + 1)]
    row = unsigned(draw(table.cumulative, first, end - 1, rng))
    next_state = unsigned(table.next_state[row])
    position = (table.points[next_state, 0], table.points[next_state, 1])
    return Outcome(next_state, position, table.reward[row], table.terminated[row], row)
