"""A Gymnasium environment that has a table `P`, as a world."""

import sys
import warnings
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from playground.errors import PlaygroundError
from playground.worlds.graph import GraphWorld
from playground.worlds.table import Table, build_table

PREFIX = "gym:"
GAMMA = 0.99
SAMPLED_STARTS = 10_000


def gym_world(env_id: str) -> GraphWorld:
    """As in `gymnasium.make`, an id of the form `module:ID` imports that module first."""
    import gymnasium

    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(sys.stderr):
            env = gymnasium.make(env_id)
            try:
                table, spec = _table(env.unwrapped), env.spec
            finally:
                env.close()
    except Exception as error:  # an environment is other people's code, and can raise anything
        reason = " ".join(str(error).split()) or type(error).__name__
        raise PlaygroundError(f"{PREFIX}{env_id} cannot be a level: {reason}") from error
    assert spec is not None
    return numbered_world(
        table,
        name=spec.id,
        description="A Gymnasium environment. States and actions go by their numbers.",
        gamma=GAMMA,
        max_steps=spec.max_episode_steps or max(1000, 4 * int((table.action_counts > 0).sum())),
    )


def numbered_world(table: Table, **common: Any) -> GraphWorld:
    states = tuple(map(str, range(len(table.action_counts))))
    actions = tuple(tuple(map(str, range(count))) for count in table.action_counts)
    return GraphWorld(table=table, states=states, actions=actions, layout={}, level=None, **common)


def _table(env: Any) -> Table:
    if not hasattr(env, "P"):
        raise ValueError("it has no transition table P; try one that has, such as gym:Taxi-v4")
    counts, rows = _outcomes(env.P)
    state, action, next_state = rows[:, [0, 1, 3]].T.astype(np.int64)
    chance, reward, ends = rows[:, 2], rows[:, 4], rows[:, 5] != 0
    starts = _starts(env, len(counts))
    # P lists actions even for a state that is entered only as an episode ends.
    endings = np.setdiff1d(next_state[ends], [*next_state[~ends], *np.flatnonzero(starts)])
    counts[endings] = 0
    ends |= counts[next_state] == 0
    if not counts[starts > 0].all():
        raise ValueError("an episode can start in a state that has no actions")
    columns = state * counts.max() + action, chance, next_state, reward, ends
    pairs, chance, next_state, reward, ends = (column[counts[state] > 0] for column in columns)
    return build_table(counts, pairs, chance, next_state, reward, ends, starts)


def _outcomes(table: Any) -> tuple[Any, Any]:
    """Actions per state, and rows of (state, action, chance, next state, reward, terminated)."""
    try:
        counts = np.array([len(table[state]) for state in range(len(table))])
        listed = {
            (state, action): [(float(p), s, float(r), t) for p, s, r, t in table[state][action]]
            for state, count in enumerate(counts.tolist())
            for action in range(count)
        }
    except (LookupError, TypeError, ValueError) as error:
        raise ValueError(
            "P[state][action] must list (probability, next state, reward, terminated), "
            "with states and actions numbered from 0"
        ) from error
    for (state, action), outcomes in listed.items():
        sound = (p >= 0 and 0 <= s < len(counts) and np.isfinite(r) for p, s, r, _ in outcomes)
        if not (all(sound) and abs(sum(outcome[0] for outcome in outcomes) - 1) <= 1e-6):
            raise ValueError(
                f"P[{state}][{action}] needs probabilities that sum to 1, states that are in P, "
                "and finite rewards"
            )
    rows = [(*pair, *outcome) for pair in listed for outcome in listed[pair] if outcome[0] > 0]
    return counts, np.array(rows, np.float64).reshape(-1, 6)


def _starts(env: Any, states: int) -> Any:
    """Gymnasium's own tables publish their start distribution. Any other is sampled."""
    if hasattr(env, "initial_state_distrib"):
        return np.asarray(env.initial_state_distrib, np.float64).reshape(states)
    env.reset(seed=0)
    drawn = [env.reset()[0] for _ in range(SAMPLED_STARTS)]
    return np.bincount(drawn, minlength=states).astype(np.float64)
