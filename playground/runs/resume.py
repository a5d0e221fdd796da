"""More episodes for a run that has begun, each of them reported exactly."""

import numpy as np

from playground.core.arrays import Floats
from playground.runs.run import Run
from playground.runs.statistics import count_episode


def resume(run: Run, episodes: int) -> Floats:
    """Finish that many more episodes. Returns one row for each, with the columns of the curve.

    The run's own curve grows to hold them, unless it already keeps only means.
    """
    done, curve, width = run.counts.episodes, run.state.statistics.curve, run.counts.bin_width
    exact = np.zeros((max(len(curve), done + episodes + (done + episodes) % 2), 4))
    if width == 1:
        exact[:done] = curve[:done]
    _set_curve(run, exact, 1)
    try:
        run.train(done + episodes)
    finally:
        if width > 1:
            for episode in range(done, run.counts.episodes):
                width = count_episode(curve, episode, width, tuple(exact[episode]))
            _set_curve(run, curve, width)
    return exact[done : done + episodes].copy()


def _set_curve(run: Run, curve: Floats, width: int) -> None:
    loop = run.state.loop._replace(counts=run.counts._replace(bin_width=width))
    run.state = run.state._replace(statistics=run.state.statistics._replace(curve=curve), loop=loop)
