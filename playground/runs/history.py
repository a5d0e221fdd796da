"""Why is this number here? The past of one Q-value, found by replaying the run."""

from typing import NamedTuple

import numpy as np

from playground.runs.run import Run
from playground.runs.timeline import Timeline
from playground.tasks import check_in

POINTS = 160
NOTICEABLE = 1e-4  # of a value; faded traces and converged values change by less


class Change(NamedTuple):
    step: int
    episode: int
    old: float
    new: float


class History(NamedTuple):
    steps: list[int]
    values: list[float]
    changes: list[Change]  # the latest ones, newest first


def history(fork: Timeline[Run], until: int, state: int, action: int, most: int = 5) -> History:
    """Moves `fork` about, so give it a fork of the timeline that is on screen."""
    steps = [checkpoint.step for checkpoint in fork.checkpoints if checkpoint.step < until]
    if len(steps) < POINTS // 4:
        steps = np.unique(np.linspace(fork.first, until, POINTS).astype(int)).tolist()
    else:
        steps = [*steps[:: 1 + len(steps) // POINTS], until]
    values = []
    for step in steps:
        check_in()
        fork.seek(step)
        values.append(fork.run.value(state, action))

    changes: list[Change] = []
    end, span = until, 256
    while end > fork.first and len(changes) < most:
        begin = max(fork.first, end - span)
        changes += reversed(_changes(fork, begin, end, state, action))
        end, span = begin, 2 * span
    return History(steps, values, changes[:most])


def _changes(fork: Timeline[Run], begin: int, end: int, state: int, action: int) -> list[Change]:
    run, found = fork.run, []
    fork.seek(begin)
    point = tuple(run.world.points[state])
    while run.steps < end:
        check_in()
        old = run.value(state, action)
        fork.stride(end, watched=(state, action), watched_point=point)
        if abs((new := run.value(state, action)) - old) > NOTICEABLE * abs(old):
            found.append(Change(run.steps, run.counts.episodes + (run.place.time > 0), old, new))
    return found
