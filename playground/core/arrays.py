"""Names for the array types used throughout, and a few ways of handling arrays."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Point: TypeAlias = tuple[float, float]
Observation: TypeAlias = tuple[float, ...]  # a state as numbers; in one world, always as many

Array = TypeVar("Array", bound=NDArray[Any])


def constant(array: Array) -> Array:
    """Return a read-only view. Checkpoints share such arrays, and saved runs leave them out."""
    view = array.view()
    view.flags.writeable = False
    return view


def available(action_counts: Ints) -> Bools:
    """Return which actions exist, as states x the most actions that any state has."""
    return np.arange(max(1, action_counts.max())) < action_counts[:, None]


def arrays_in(tree: object) -> Iterator[NDArray[Any]]:
    """Yield every array in a nest of tuples, in a fixed order."""
    if isinstance(tree, np.ndarray):
        yield tree
    elif isinstance(tree, tuple):
        for branch in tree:
            yield from arrays_in(branch)


def evenly(actions: Bools) -> Floats:
    """Return probabilities that are equal among each state's marked actions."""
    return np.asarray(actions / np.maximum(actions.sum(axis=1, keepdims=True), 1))


def highest(q: Floats | Bools, exists: Bools, tolerance: float = 0.0) -> Bools:
    """Mark the actions that tie for each state's highest value, within a relative tolerance.

    A state whose values are NaN has none.
    """
    values = np.where(exists, q, -np.inf)
    best = values.max(axis=1, keepdims=True)
    return np.asarray(exists & (values >= best * (1 - np.sign(best) * tolerance)))


def within(indices: Ints, end: int, lowest: int = 0) -> bool:
    """Return whether all the indices are at least `lowest` and below `end`."""
    return bool(lowest <= indices.min() and indices.max() < end)


def best_values(q: Floats, counts: Ints) -> Floats:
    """Return each state's highest value, or 0 where it has no actions."""
    if q.shape[1] == 4 and len(q) > 10_000 and not (counts & 3).any():
        return np.asarray(reduce(np.maximum, q.T))  # several times faster on a large grid
    exists = np.arange(q.shape[1]) < np.maximum(counts, 1)[:, None]
    return np.asarray(np.where(exists, q, -np.inf).max(axis=1))
