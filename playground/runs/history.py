"""Finds the past of one Q-value by replaying the run."""

from typing import NamedTuple

import numpy as np

from playground.core.tasks import raise_if_cancelled
from playground.runs.run import Run
from playground.runs.timeline import Timeline

POINTS = 160
NOTICEABLE = 1e-4  # of a value; faded traces and converged values change by less


class ValueChange(NamedTuple):
    """A change to one value, and when it was made."""

    step: int
    episode: int
    old: float
    new: float


class ValueHistory(NamedTuple):
    """The course of one value over a run, and its latest changes."""

    steps: list[int]
    values: list[float]
    changes: list[ValueChange]  # the latest ones, newest first


def history(
    fork: Timeline[Run], until: int, state: int, action: int, most: int = 5
) -> ValueHistory:
    """Return a value's past up to a step. This seeks in `fork`, which must not be on screen."""
    steps = [checkpoint.step for checkpoint in fork.checkpoints if checkpoint.step < until]
    if len(steps) < POINTS // 4:
        steps = np.unique(np.linspace(fork.first, until, POINTS).astype(int)).tolist()
    else:
        steps = [*steps[:: 1 + len(steps) // POINTS], until]
    values = []
    for step in steps:
        raise_if_cancelled()
        fork.seek(step)
        values.append(fork.run.value(state, action))

    changes: list[ValueChange] = []
    end, span = until, 256
    while end > fork.first and len(changes) < most:
        begin = max(fork.first, end - span)
        changes += reversed(_changes(fork, begin, end, state, action))
        end, span = begin, 2 * span
    return ValueHistory(steps, values, changes[:most])


def _changes(
    fork: Timeline[Run], begin: int, end: int, state: int, action: int
) -> list[ValueChange]:
    run, found = fork.run, []
    fork.seek(begin)
    centre = tuple(run.world.points[state])
    while run.steps < end:
        raise_if_cancelled()
        old = run.value(state, action)
        fork.stride(end, watched=(state, action), watched_observation=centre)
        if abs((new := run.value(state, action)) - old) > NOTICEABLE * abs(old):
            found.append(
                ValueChange(run.steps, run.counts.episodes + (run.episode.time > 0), old, new)
            )
    return found
