"""An MDP that is given as Gymnasium gives it, `P[state][action]`, as a world."""

from typing import Any

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.levels.checks import MAX_OUTCOMES, MAX_PAIRS
from playground.levels.model import MAX_REWARD, usual_step_limit
from playground.worlds.from_arrays import start_weights
from playground.worlds.graph import GraphWorld, numbered_world
from playground.worlds.table import Table, build_table
from playground.worlds.world import checked_gamma

OUTSIDE = -1  # the next state that some tables give to an ending


def from_table(P: Any, gamma: float = 0.9, *, start: int | None = None) -> GraphWorld:
    """Make a world from `P[state][action]`, a list of (probability, next state, reward, ended).

    An episode begins in `start`, or else with equal probability in any state that is no ending.
    """
    gamma = checked_gamma(gamma)
    counts, rows = listed_outcomes(P)
    state, _, _, next_state, reward, ends = rows.T
    idle = (next_state == state) & (reward == 0) & (ends != 0)  # as a table writes an ending
    counts[np.bincount(state.astype(np.int64), ~idle, len(counts)) == 0] = 0
    starts = start_weights(start, len(counts)) * (counts > 0)
    if not starts.any():
        which = "every state" if start is None else f"state {start}"
        raise PlaygroundError(f"{which} of P is an ending, so no episode can start there")
    return numbered_world(
        table_of(counts, rows, starts),
        name="Table",
        description="An MDP from a table. States and actions go by their numbers.",
        gamma=gamma,
        max_steps=usual_step_limit(len(counts)),
    )


def listed_outcomes(P: Any) -> tuple[Ints, Floats]:
    """Return the actions per state, and rows of (state, action, p, next state, reward, ended)."""
    try:
        counts = np.array([len(P[state]) for state in range(len(P))])
        if len(counts) * counts.max() > MAX_PAIRS:
            raise PlaygroundError(f"P is over the limit of {MAX_PAIRS:,} states times actions")
        pairs = [(s, action) for s, count in enumerate(counts.tolist()) for action in range(count)]
        if sum(len(P[state][action]) for state, action in pairs) > MAX_OUTCOMES:
            raise PlaygroundError(f"P is over the limit of {MAX_OUTCOMES:,} outcomes")
        listed = {
            (state, action): [
                (float(p), float(s), float(r), bool(t)) for p, s, r, t in P[state][action]
            ]
            for state, action in pairs
        }
    except (LookupError, OverflowError, TypeError, ValueError) as error:
        raise PlaygroundError(
            "P[state][action] must list (probability, next state, reward, terminated), "
            "with states and actions numbered from 0"
        ) from error
    for (state, action), outcomes in listed.items():
        sound = (
            p >= 0
            and s.is_integer()
            and (0 <= s < len(counts) or (ends and s == OUTSIDE))
            and abs(r) <= MAX_REWARD
            for p, s, r, ends in outcomes
        )
        if not (all(sound) and abs(sum(outcome[0] for outcome in outcomes) - 1) <= 1e-6):
            raise PlaygroundError(
                f"P[{state}][{action}] needs probabilities that sum to 1, states that are in P, "
                f"and finite rewards within {MAX_REWARD:,.0f} either way"
            )
    rows = [(*pair, *outcome) for pair in listed for outcome in listed[pair] if outcome[0] > 0]
    return counts, np.array(rows, np.float64).reshape(-1, 6)


def table_of(counts: Ints, rows: Floats, starts: Floats) -> Table:
    """Return the table of `listed_outcomes`. A state whose count is 0 is an ending."""
    state, action, next_state = rows[:, [0, 1, 3]].T.astype(np.int64)
    chance, reward, ends = rows[:, 2], rows[:, 4], rows[:, 5] != 0
    if (next_state == OUTSIDE).any():  # such endings lead to one more state, which has no actions
        next_state[next_state == OUTSIDE] = len(counts)
        counts, starts = np.append(counts, 0), np.append(starts, 0.0)
    ends |= counts[next_state] == 0
    columns = state * counts.max() + action, chance, next_state, reward, ends
    pairs, chance, next_state, reward, ends = (column[counts[state] > 0] for column in columns)
    return build_table(counts, pairs, chance, next_state, reward, ends, starts)
