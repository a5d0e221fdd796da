"""An MDP that is given as arrays, in pymdptoolbox's shapes, as a world."""

from numbers import Integral
from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.levels.checks import MAX_OUTCOMES, MAX_PAIRS
from playground.levels.model import MAX_REWARD, usual_step_limit
from playground.worlds.graph import GraphWorld, numbered_world
from playground.worlds.table import build_table
from playground.worlds.world import checked_gamma

P_SHAPE = "P[action, state, next state], or a list with one square matrix for each action"


def from_arrays(P: Any, R: Any, gamma: float = 0.9, *, start: int | None = None) -> GraphWorld:
    """Make a world from `P[action, state, next]`: an array, or a list of matrices.

    `R` is `R[state, action]`, `R[state]`, or shaped like `P`. An episode begins in `start`, or
    else in any state with equal probability, and ends only at the step limit.
    """
    gamma = checked_gamma(gamma)
    matrices = _probabilities(P)
    states, actions = matrices[0].shape[0], len(matrices)
    action = np.repeat(np.arange(actions), [matrix.nnz for matrix in matrices])
    state, next_state, probability = (
        np.concatenate([getattr(matrix, part) for matrix in matrices])
        for part in ("row", "col", "data")
    )
    reward = _rewards(R, states, actions, action, state, next_state)
    pairs = state.astype(np.int64) * actions + action
    order = np.argsort(pairs, kind="stable")
    columns = pairs[order], probability[order], next_state[order], reward[order]
    counts, endless = np.full(states, actions), np.zeros(len(pairs), np.bool_)
    return numbered_world(
        build_table(counts, *columns, endless, start_weights(start, states)),
        name="Arrays",
        description="An MDP from arrays. States and actions go by their numbers.",
        gamma=gamma,
        max_steps=usual_step_limit(states),
    )


def _probabilities(P: Any) -> list[Any]:
    """Return one sparse matrix for each action, checked."""
    if not _is_stack(P):
        raise PlaygroundError(f"P must be {P_SHAPE}, not {_described(P)}")
    matrices = _matrices("P", P, _shape(P[0])[0])
    if matrices[0].shape[0] * len(matrices) > MAX_PAIRS:
        raise PlaygroundError(f"P is over the limit of {MAX_PAIRS:,} states times actions")
    if sum(matrix.nnz for matrix in matrices) > MAX_OUTCOMES:
        raise PlaygroundError(f"P is over the limit of {MAX_OUTCOMES:,} entries that are not 0")
    for action, matrix in enumerate(matrices):
        _check_entries(f"P[{action}, ", matrix, matrix.data >= 0, "a probability from 0 to 1")
        sums = matrix.sum(axis=1)
        for state in np.flatnonzero(np.abs(sums - 1).round(12) > 1e-6):
            raise PlaygroundError(f"the row P[{action}, {state}] sums to {sums[state]:.9g}, not 1")
    return matrices


def _rewards(R: Any, states: int, actions: int, action: Ints, state: Ints, after: Ints) -> Floats:
    """Return the reward of each outcome, from `R` in any of its shapes."""
    wanted = f"a number within {MAX_REWARD:,.0f} either way"
    if _is_stack(R) and len(R) == actions:
        rewards = []
        for number, matrix in enumerate(_matrices("R", R, states)):
            _check_entries(f"R[{number}, ", matrix, np.abs(matrix.data) <= MAX_REWARD, wanted)
            rewards.append(matrix.tocsr()[state[action == number], after[action == number]])
        joined: Floats = np.concatenate(rewards)
        return joined
    if isinstance(R, np.matrix) and R.shape in ((1, states), (states, 1)):
        R = R.A1  # a matrix has no other way to be a vector
    if _is_stack(R) or _shape(R) not in ((states,), (states, actions)):
        shapes = f"({states}, {actions}), ({states},) or ({actions}, {states}, {states})"
        raise PlaygroundError(f"R must have the shape {shapes} to go with P, not {_described(R)}")
    dense = _numbers("R", R.toarray() if hasattr(R, "toarray") else R)
    for index in np.argwhere(~(np.abs(dense) <= MAX_REWARD)).tolist():
        raise PlaygroundError(f"R{index} is {dense[tuple(index)]:.9g}; it must be {wanted}")
    return np.array(dense[state] if dense.ndim == 1 else dense[state, action], np.float64)


def _matrices(name: str, stack: Any, states: int) -> list[Any]:
    from scipy.sparse import coo_array, issparse

    matrices = []
    for action, given in enumerate(stack):
        if _shape(given) != (states, states) or not states:
            raise PlaygroundError(
                f"{name}[{action}] must have the shape ({states}, {states}), a row and a column "
                f"for each state, not {_described(given)}; the action comes first, as in "
                f"{name}[action, state, next state]"
            )
        numbers = given if issparse(given) else _numbers(f"{name}[{action}]", given)
        matrix = coo_array(numbers, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        matrices.append(matrix)
    return matrices


def _check_entries(opening: str, matrix: Any, sound: Any, wanted: str) -> None:
    for entry in np.flatnonzero(~sound):
        index = f"{opening}{matrix.row[entry]}, {matrix.col[entry]}]"
        raise PlaygroundError(f"{index} is {matrix.data[entry]:.9g}; it must be {wanted}")


def start_weights(start: object, states: int) -> Floats:
    """Return 1 for the start and 0 for the other states, or 1 for all if no start is given."""
    if start is None:
        return np.ones(states)
    if not (isinstance(start, Integral) and 0 <= int(start) < states):
        raise PlaygroundError(f"start must be a state from 0 to {states - 1}, not {start!r}")
    return np.asarray(np.arange(states) == int(start), np.float64)


def _is_stack(given: Any) -> bool:
    """Return whether the value holds a matrix for each action."""
    if isinstance(given, np.matrix):  # each of its rows is a matrix too
        return False
    listed = isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim > 0)
    return listed and len(given) > 0 and len(_shape(given[0])) == 2


def _shape(given: Any) -> tuple[int, ...]:
    """Return the shape of an array or of nested lists. Rows of unequal length have none."""
    try:
        return tuple(np.shape(given))
    except ValueError:
        return ()


def _described(given: Any) -> str:
    if _is_stack(given):
        return str((len(given), *_shape(given[0])))
    if isinstance(given, list | tuple) and not _shape(given):
        return "rows of unequal length"
    return str(_shape(given) or f"a {type(given).__name__}")


def _numbers(name: str, given: Any) -> Floats:
    try:
        return np.asarray(given, np.float64)
    except (OverflowError, TypeError, ValueError) as error:
        raise PlaygroundError(f"{name} must hold numbers only: {error}") from None
