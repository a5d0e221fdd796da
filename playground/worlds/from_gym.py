"""A Gymnasium environment as a world, which can be solved if it has a table `P`."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from inspect import signature
from typing import Any

import numpy as np

from playground.core.arrays import within
from playground.core.errors import PlaygroundError
from playground.core.tasks import Cancelled
from playground.levels.model import CLIFF, FLOOR, GOAL, START, usual_step_limit
from playground.worlds.from_table import OUTSIDE, listed_outcomes, table_of
from playground.worlds.graph import GraphWorld, numbered_world
from playground.worlds.grid_map import GridMap, map_table
from playground.worlds.gym_check import Mismatch, check_steps, unlikely
from playground.worlds.gym_tableless import (
    GAMMA,
    copy_of,
    env_actions,
    tableless_world,
    time_limit,
    without_added_wrappers,
)
from playground.worlds.table import Table
from playground.worlds.world import World

PREFIX = "gym:"
SAMPLED_STARTS = 10_000
LAKE_ORDER, CLIFF_ORDER = (3, 2, 1, 0), (0, 1, 2, 3)  # the direction of each action
OLD_API = "it follows the old Gym API: its {}"
NO_METHOD = "it has no {}, which is needed to find its starts and check P; or use from_table"


def gym_world(env_id: str) -> World:
    """Make a world from an id. As in `gymnasium.make`, `module:ID` imports that module first."""
    import gymnasium

    with _as_one_error(f"{PREFIX}{env_id}"), closing(gymnasium.make(env_id)) as env:
        return _world(env, by_id=True)


def env_world(env: Any) -> World:
    """Make a world from an environment. It may play episodes there, so reset `env` afterwards."""
    with _as_one_error(_name(env)):
        _check_kind(env)
        inner = env.unwrapped
        kept = inner.render_mode, inner.np_random
        inner.render_mode = None  # or every step would be shown
        try:
            return _world(env, by_id=False)
        finally:
            inner.render_mode, inner.np_random = kept


@contextmanager
def _as_one_error(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
            yield
    except Cancelled:
        raise
    except Exception as error:  # an environment is other people's code, and can raise anything
        reason = " ".join(str(error).split()) or type(error).__name__
        raise PlaygroundError(f"{name} cannot be a level: {reason}") from error


def _name(env: Any) -> str:
    inner = getattr(env, "unwrapped", env)
    return str(inner.spec.id if getattr(inner, "spec", None) else type(inner).__name__)


def _check_kind(env: Any) -> None:
    """Raise ValueError unless `env` is a single Gymnasium environment."""
    import gymnasium

    if isinstance(env, gymnasium.vector.VectorEnv):
        raise ValueError("it is a vector environment; give a single one, from gymnasium.make")
    if not hasattr(env, "reset"):
        raise ValueError(NO_METHOD.format("reset"))
    if not isinstance(env, gymnasium.Env):
        raise ValueError(
            "it is not a gymnasium.Env; if it was written for the old Gym API, port it to Gymnasium"
        )


def _check_reset(env: Any) -> None:
    """Raise ValueError unless `reset` follows Gymnasium's API."""
    try:
        signature(env.reset).bind(seed=0)
    except TypeError:
        raise ValueError(OLD_API.format("reset takes no seed")) from None
    result = env.reset(seed=0)
    if result is None:  # as from gymnasium.Env's own
        raise ValueError(NO_METHOD.format("reset that returns (observation, info)"))
    if not (isinstance(result, tuple | list) and len(result) == 2):
        raise ValueError(OLD_API.format("reset does not return (observation, info)"))


def _check_step(env: Any, action: Any) -> None:
    """Raise ValueError unless `step` follows Gymnasium's API. An episode must be under way."""
    try:
        result = env.step(action)
    except NotImplementedError:
        raise ValueError(NO_METHOD.format("step")) from None
    if len(result) == 4:
        raise ValueError(OLD_API.format("step returns `done`, and not `terminated, truncated`"))


def _world(env: Any, by_id: bool) -> World:
    """Return a world with a table if the environment has a true one, and else a world without."""
    from gymnasium.spaces import Discrete

    space = getattr(env, "observation_space", None)
    has_table = env.has_wrapper_attr("P") and isinstance(space, Discrete | None)
    actions = [0] if has_table else env_actions(env)
    # The wrappers that `make` adds would fail on another API before it could be named.
    own = without_added_wrappers(env if has_table or by_id else copy_of(env))
    _check_reset(own)
    if not has_table:
        _check_step(own, actions[0])
        return tableless_world(env, _name(env), by_id)
    try:
        table = _table(env)
        _check_step(own, actions[0])
        return _finite_world(env, table)
    except Mismatch as mismatch:
        if space is None:
            raise
        return tableless_world(env, _name(env), by_id, (f"{mismatch}; so P is not used",))


def _finite_world(env: Any, table: Table) -> GraphWorld:
    checked = check_steps(env, table)
    limit = checked.max_steps or time_limit(env)
    warning = (
        f"{checked.untried:,} of its moves are so hard to reach that its table P could not be "
        "held against its step there"
    )
    return numbered_world(
        table,
        name=_name(env),
        description="A Gymnasium environment. States and actions go by their numbers.",
        gamma=GAMMA,
        max_steps=limit or usual_step_limit(int((table.action_counts > 0).sum())),
        drawn_as=_grid_map(env.unwrapped, table),
        warnings=(warning,) if checked.untried else (),
    )


def _grid_map(env: Any, table: Table) -> GridMap | None:
    """Return the grid of an environment that is laid out like Gymnasium's lake or its cliff."""
    if np.ndim(lake := getattr(env, "desc", ())) == 2:
        return map_table(table, ["".join(row) for row in np.asarray(lake).astype(str)], LAKE_ORDER)
    if np.ndim(cliff := getattr(env, "_cliff", ())) == 2 and np.size(cliff) == len(table.points):
        cells = np.where(np.ravel(cliff), CLIFF, np.where(table.action_counts, FLOOR, GOAL))
        cells[table.starts] = START
        return map_table(table, [*map("".join, cells.reshape(np.shape(cliff)))], CLIFF_ORDER)
    return None


def _table(env: Any) -> Table:
    counts, rows = listed_outcomes(env.get_wrapper_attr("P"))
    next_state, ends = rows[:, 3].astype(np.int64), rows[:, 5] != 0
    starts = _starts(env, len(counts))
    # P lists actions even for a state that is entered only as an episode ends.
    going_on = [OUTSIDE, *next_state[~ends], *np.flatnonzero(starts)]
    counts[np.setdiff1d(next_state[ends], going_on)] = 0
    if not counts[starts > 0].all():
        raise ValueError("an episode can start in a state that has no actions")
    return table_of(counts, rows, starts)


def _starts(env: Any, states: int) -> Any:
    """Return the start distribution that the environment publishes, if its resets bear it out."""
    env.reset(seed=0)
    drawn = np.array([env.reset()[0] for _ in range(SAMPLED_STARTS)])
    if drawn.ndim > 1 or drawn.dtype.kind not in "iu" or not within(drawn, states):
        raise Mismatch(f"reset gave the observation {drawn[0]!s:.60}, where P has no such state")
    counts = np.bincount(drawn, minlength=states)
    if env.has_wrapper_attr("initial_state_distrib"):
        published = np.asarray(env.get_wrapper_attr("initial_state_distrib"), np.float64).ravel()
        if len(published) == states and not len(unlikely(counts, SAMPLED_STARTS, published)):
            return published
    return counts.astype(np.float64)
