"""Reward shaping by a potential, which keeps the best actions (Ng, Harada and Russell, 1999).

Far from a goal, values lie close to what paying the step reward for ever is worth: -10, for a
reward of -1 at gamma 0.9. The difference between a right and a wrong action is then lost in the
rounding of -10. Less that potential, the values lie close to 0, where floats have digits to spare.
"""

import numpy as np

from playground.core.arrays import Floats
from playground.solvers.backup import expectation
from playground.solvers.chains import unless_rounding
from playground.solvers.paths import any_outcome, destinations
from playground.worlds.table import Table


def shaped(table: Table, gamma: float, values: Floats) -> tuple[Table, Floats]:
    """Return a table with the same best actions, whose values are the old ones less the potential.

    Returns the potential too. It is 0 in states whose `values` are nearer to 0 already.
    """
    reward, target = _mean_rewards(table), destinations(table)
    ends = target == len(values)
    if gamma < 1:
        lasting = table.available & ~any_outcome(table, ends)
        step_reward = reward.max(axis=1, where=lasting, initial=-np.inf)
        limit = step_reward / (1 - gamma)
    else:  # with no discount, values come close to what the best ending pays
        step_reward = np.zeros(len(values))
        limit = np.full(len(values), table.reward[ends].max(initial=0.0))
    with np.errstate(invalid="ignore"):
        helps = np.abs(values - limit) < np.abs(values)
    potential = np.where(helps, limit, 0.0)
    step_reward = np.where(helps, step_reward, 0.0)[:, None]

    # r + gamma potential(s') - potential(s), in terms that cancel exactly on an ordinary step.
    rise = gamma * (np.append(potential, 0.0)[target] - potential[table.pairs // table.width])
    gain = (reward - step_reward) + expectation(table, rise)
    terms = expectation(table, np.abs(table.reward) + np.abs(rise)) + np.abs(step_reward)
    return table._replace(reward=unless_rounding(gain, terms).ravel()[table.pairs]), potential


def _mean_rewards(table: Table) -> Floats:
    """Return each action's mean reward, unrounded where all its outcomes pay the same."""
    first = np.append(table.reward, 0.0)[table.first[:-1]]
    others = expectation(table, table.reward - first[table.pairs])
    return np.asarray(first.reshape(-1, table.width) + others)
