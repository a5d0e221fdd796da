"""The statistics that a run counts as it goes, in a fixed amount of memory."""

from typing import NamedTuple

import numpy as np

from playground.agents.records import NONE, Transition
from playground.core.arrays import Bools, Floats, Ints, constant
from playground.core.kernels import kernel, unsigned
from playground.worlds.world import World

RETURN, STEPS, CUT, FIRST_ACTION = range(4)  # the columns of the curve
TRAIL_LENGTH = 512


class Counts(NamedTuple):
    """The totals of a whole run, and how many episodes one bin of its curve holds."""

    steps: int = 0
    episodes: int = 0
    falls: int = 0
    bin_width: int = 1
    reward: float = 0.0


class Statistics(NamedTuple):
    """The arrays in which a run counts its visits, its episodes and its latest steps."""

    visits: Ints  # per state and action
    curve: Floats  # one row per bin of episodes, holding sums; bins merge in pairs when it is full
    trail: Floats  # the latest steps as (time in the episode, table row, observation...), in a ring
    is_fall: Bools


class Curve(NamedTuple):
    """A learning curve: the episode (from 1) in the middle of each bin, and the bin's means."""

    episodes: Floats
    means: Floats
    width: int


def new_statistics(world: World, bins: int) -> Statistics:
    """Return empty statistics, with room for a curve of `bins` points."""
    curve = np.zeros((bins + bins % 2, 4))
    trail = np.full((TRAIL_LENGTH, 2 + len(world.observation_names)), float(NONE))
    return Statistics(np.zeros(world.q_shape, np.int64), curve, trail, constant(world.falls))


@kernel
def count_step(
    statistics: Statistics,
    counts: Counts,
    step: Transition,
    row: int,
    total: float,
    first_action: int,
) -> Counts:
    """Count a step, given its episode's return so far and first action. Return the new totals."""
    steps, episodes, falls, width, reward = counts
    statistics.visits[step.state, step.action] += 1
    trail, slot = statistics.trail, unsigned(steps) % TRAIL_LENGTH
    trail[slot, 0], trail[slot, 1] = step.time, row
    for k in range(len(step.observation)):
        trail[slot, 2 + k] = step.observation[k]
    if step.terminated or step.truncated:
        cut = 1.0 if step.truncated else 0.0
        totals = total, float(step.time + 1), cut, float(first_action)
        width = count_episode(statistics.curve, episodes, width, totals)
        episodes += 1
    return Counts(steps + 1, episodes, falls + statistics.is_fall[row], width, reward + step.reward)


@kernel
def count_episode(
    curve: Floats, episode: int, width: int, totals: tuple[float, float, float, float]
) -> int:
    """Add an episode to its bin, and return the bins' width from now on."""
    if episode == len(curve) * width:
        width *= 2
        for cell in range(4, curve.size):  # The bins merge in pairs, into the first half.
            row, column = unsigned(cell) // 4, cell % 4
            curve[row // 2, column] += curve[row, column]
            curve[row, column] = 0
    row = unsigned(episode) // unsigned(width)
    for column in range(4):
        curve[unsigned(row), column] += totals[column]
    return width


def curve_of(statistics: Statistics, episodes: int, width: int) -> Curve:
    """Return the learning curve of the episodes that have finished."""
    firsts = np.arange(0, episodes, width)
    sizes = np.minimum(width, episodes - firsts)
    return Curve(firsts + (sizes + 1) / 2, statistics.curve[: len(firsts)] / sizes[:, None], width)


def trail_of(statistics: Statistics, steps: int) -> Floats:
    """Return the latest steps, oldest first."""
    latest = statistics.trail[np.arange(steps - TRAIL_LENGTH, steps) % TRAIL_LENGTH]
    written: Floats = latest[latest[:, 0] != NONE]
    return written
