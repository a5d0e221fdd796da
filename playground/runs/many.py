"""Many independent runs at once. The compiled loop releases the GIL, so threads use every core."""

import itertools
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from playground.agents.agent import Agent
from playground.core.arrays import Bools, Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.tasks import TaskGroup, raise_if_cancelled
from playground.runs.run import Run, new_run
from playground.runs.settings import EPISODES, RUNS
from playground.runs.statistics import CUT, RETURN, STEPS
from playground.worlds.world import World

MOST_EPISODES = 10_000_000  # in all runs together, since each episode's figures are kept
CORES = os.cpu_count() or 1

Progress: TypeAlias = Callable[[float], None]  # is told the share that is done, from 0 to 1


class TrainedRuns(NamedTuple):
    """The arrays are runs x episodes."""

    returns: Floats  # undiscounted
    steps: Ints
    cut: Bools  # by the step limit
    first: Run


class Band(NamedTuple):
    """A mean, and its 95% confidence interval."""

    mean: Floats
    low: Floats
    high: Floats


def train_many(
    world: World,
    agent: Agent[Any],
    chosen: Mapping[str, object],
    episodes: int,
    runs: int,
    progress: Progress | None = None,
) -> TrainedRuns:
    """Run `k` is `Run(..., index=k)`, however many runs and threads there are."""
    episodes, runs = EPISODES.check(episodes), RUNS.check(runs)
    check_size(episodes, runs)
    first = new_run(world, agent, chosen, 0, bins=episodes)
    check_driver(first.settings)
    returns, steps, cut = (np.zeros((runs, episodes), kind) for kind in (float, np.int64, bool))
    going: dict[int, Run] = {}

    def train(index: int) -> None:
        run = going[index] = new_run(world, agent, chosen, index, bins=episodes) if index else first
        if runs > 1:  # each alone might be too short to think of it
            run.compile()
        run.train(episodes)
        rows = run.state.statistics.curve[:episodes]
        returns[index], steps[index], cut[index] = rows[:, RETURN], rows[:, STEPS], rows[:, CUT]
        del going[index]

    def begun() -> float:
        return float(sum(run.counts.episodes for run in list(going.values())) / episodes)

    # Plain Python gains nothing from threads, and a user's class may not be safe on them.
    in_parallel(train, runs, progress, begun, CORES if first.compiles else 1)
    return TrainedRuns(returns, steps, cut, first)


def check_size(episodes: int, runs: int) -> None:
    if episodes * runs > MOST_EPISODES:
        raise PlaygroundError(
            f"{runs:,} runs of {episodes:,} episodes are over the limit of "
            f"{MOST_EPISODES:,} episodes in all; ask for fewer"
        )


def check_driver(settings: Mapping[str, object]) -> None:
    if settings.get("driver") == "keys":
        raise PlaygroundError("driver keys needs the window: use `playground open`")


def in_parallel(
    task: Callable[[int], None],
    count: int,
    progress: Progress | None = None,
    begun: Callable[[], float] = lambda: 0.0,
    threads: int = CORES,
) -> None:
    """Do `task(0)` to `task(count - 1)`. An error, a cancelled task or Ctrl-C stops them all.

    `begun` says how many tasks' worth of work the unfinished ones have done.
    """
    tickets, finished = itertools.count(), list[int]()

    def work() -> None:
        while (index := next(tickets)) < count:
            raise_if_cancelled()
            task(index)
            finished.append(index)

    with TaskGroup() as workers:
        for _ in range(min(threads, count)):
            workers.start(work)
        try:
            workers.wait(
                lambda: (progress or raise_if_cancelled)((len(finished) + begun()) / count)
            )
        except PlaygroundError:
            workers.cancel(wait=True)  # to exit while one of them is compiling could crash
            raise


def binned(values: Floats | Ints, width: int) -> Floats:
    """Means of `width` neighbours along the last axis. The last bin may hold fewer."""
    firsts = np.arange(0, values.shape[-1], width)
    sizes = np.diff(firsts, append=values.shape[-1])
    return np.asarray(np.add.reduceat(values, firsts, axis=-1) / sizes)


def band(values: Floats | Ints) -> Band:
    """Over the runs, which are the first axis, by Student's t. One run has no width."""
    from scipy.special import stdtrit

    runs, mean = len(values), values.mean(axis=0)
    if runs == 1:
        return Band(mean, mean, mean)
    half = stdtrit(runs - 1, 0.975) * values.std(axis=0, ddof=1) / np.sqrt(runs)
    return Band(mean, mean - half, mean + half)
