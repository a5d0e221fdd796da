"""Trains an agent once or many times, and keeps the figures of every episode, as `train` does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from playground.agents.agent import Agent
from playground.core.arrays import Bools, Floats, Ints
from playground.core.tasks import raise_if_cancelled
from playground.runs import many
from playground.runs.many import (
    MOST_MEASUREMENTS,
    Progress,
    Recording,
    Schedule,
    check_driver,
    check_size,
    run_many,
)
from playground.runs.run import Run, new_run
from playground.runs.settings import EPISODES, LENGTH, RUNS
from playground.runs.short_runs import ShortRuns, WantedRuns, take_in_blocks
from playground.runs.statistics import CUT, RETURN, STEPS, count_episode
from playground.worlds.world import World

FIRST_BINS = 1024  # of the curve of a run whose number of episodes is not known ahead

Start = Callable[[int, int], Run]  # takes a run's index, and the bins of its curve


class TrainedRuns(NamedTuple):
    """The figures of every episode, in arrays of runs x episodes, and the first of the runs."""

    returns: Floats  # undiscounted
    steps: Ints
    cut: Bools  # by the step limit
    first: Run
    total_steps: int  # of all the runs, with those of the episodes that the arrays leave out
    first_episode: int = 1  # the number of the first one in the arrays


def train_many(
    world: World,
    agent: Agent[Any],
    chosen: Mapping[str, object],
    episodes: int,
    runs: int,
    progress: Progress | None = None,
) -> TrainedRuns:
    """Train an agent so many times, and keep the figures of every episode."""
    episodes, runs = EPISODES.check(episodes), RUNS.check(runs)
    check_size(episodes, runs)
    first = new_run(world, agent, chosen, 0, episodes)
    check_driver(first.settings)
    return _for_episodes(first, episodes, runs, _starter(first, world, chosen), progress)


def train_steps(
    world: World,
    agent: Agent[Any],
    chosen: Mapping[str, object],
    steps: int,
    runs: int,
    progress: Progress | None = None,
) -> TrainedRuns:
    """Train each run for so many steps, and keep the episodes that all of them finished."""
    steps, runs = LENGTH.check(steps), RUNS.check(runs)
    first = new_run(world, agent, chosen)
    check_driver(first.settings)
    return _for_steps(first, steps, runs, _starter(first, world, chosen), progress)


def resume(run: Run, episodes: int = 0, steps: int = 0) -> TrainedRuns:
    """Take so many more episodes or steps, and return their figures after the earlier ones.

    The run's curve grows to hold them. If it keeps only means, the earlier ones are left out.
    """
    done, curve, width = run.rounds, run.state.statistics.curve, run.counts.bin_width
    total, first = done + episodes, 0 if width == 1 else done
    exact = np.zeros((max(len(curve), total + total % 2), curve.shape[1]))
    exact[first:done] = curve[first:done]
    _set_curve(run, exact, 1)
    try:
        train, length = (_for_steps, run.steps + steps) if steps else (_for_episodes, total)
        trained = train(run, length, 1, run.another)
    finally:
        if width > 1:
            exact = run.state.statistics.curve
            for episode in range(done, run.rounds):
                width = count_episode(curve, episode, width, tuple(exact[episode]))
            _set_curve(run, curve, width)
    kept = trained.returns[:, first:], trained.steps[:, first:], trained.cut[:, first:]
    return TrainedRuns(*kept, run, run.steps, first + 1)


def _set_curve(run: Run, curve: Floats, width: int) -> None:
    loop = run.state.loop._replace(counts=run.counts._replace(bin_width=width))
    run.state = run.state._replace(statistics=run.state.statistics._replace(curve=curve), loop=loop)


def _starter(first: Run, world: World, chosen: Mapping[str, object]) -> Start:
    """Return a way to start more runs like the first. A user's agent is loaded anew for each."""
    return first.another if first.compiles else partial(new_run, world, first.agent, chosen)


def _for_episodes(
    first: Run, episodes: int, runs: int, start: Start, progress: Progress | None = None
) -> TrainedRuns:
    """Train a run that has been started, and others like it, until each has so many episodes."""
    returns, steps, cut = (np.zeros((runs, episodes), kind) for kind in (float, np.int64, bool))

    def keep(index: int, curve: Floats) -> None:
        returns[index], steps[index], cut[index] = curve[:, RETURN], curve[:, STEPS], curve[:, CUT]

    _train(first, Schedule.evenly(episodes, 1), runs, start, keep, progress)
    return TrainedRuns(returns, steps, cut, first, first.steps + int(steps[1:].sum()))


def _for_steps(
    first: Run, steps: int, runs: int, start: Start, progress: Progress | None = None
) -> TrainedRuns:
    """Train a run that has been started, and others like it, until each has so many steps."""
    curves: dict[int, Floats] = {}

    def keep(index: int, curve: Floats) -> None:
        check_size(len(curve), runs)
        curves[index] = curve.copy()

    _train(first, Schedule.evenly(steps, 1, by_step=True), runs, start, keep, progress)
    episodes = min(map(len, curves.values()))
    rows = np.stack([curves[index][:episodes] for index in range(runs)])
    lengths, cut = rows[..., STEPS].astype(np.int64), rows[..., CUT] > 0
    return TrainedRuns(rows[..., RETURN], lengths, cut, first, runs * steps)


@dataclass
class _Training(Recording):
    """A recording that measures nothing, and lets the run's curve grow to hold every episode."""

    runs: int = 1  # in all, which share the limit on episodes

    def finish(self) -> Floats:
        """Run to the end, and return the run's curve."""
        run, length = cast(Run, self.algorithm), self.schedule.length
        if not self.schedule.by_step:
            run.train(length)
        while self.schedule.by_step and run.steps < length:
            room = len(run.state.statistics.curve)
            if run.rounds == room:
                run.grow_curve(room)
            else:
                run.train(min(room, MOST_MEASUREMENTS // self.runs + 1), length)
                check_size(run.rounds, self.runs)
        return run.state.statistics.curve[: run.rounds]


def _train(
    first: Run,
    schedule: Schedule,
    runs: int,
    start: Start,
    keep: Callable[[int, Floats], None],
    progress: Progress | None,
) -> None:
    """Take the first run and others like it to the schedule's end, and `keep` each one's curve."""
    report, kept = progress or raise_if_cancelled, np.zeros(runs, np.bool_)
    # Plain Python gains nothing from threads, and a user's class may not be safe on them.
    threads = many.CORES if first.compiles else 1
    if runs > 1 and first.compiles:
        first.compile_lazily()  # or each of many short runs would be over before it compiled
        short = ShortRuns(first, schedule.times, by_step=schedule.by_step)

        def keep_short(index: int, curve: Floats, readings: Floats) -> None:
            keep(index, curve)
            kept[index] = True

        take_in_blocks([WantedRuns(short, range(1, runs), keep_short)], lambda: report(kept.mean()))
    left, done = np.flatnonzero(~kept).tolist(), kept.mean()
    bins = FIRST_BINS if schedule.by_step else schedule.length
    run_many(
        lambda k: _Training(start(left[k], bins) if k else first, schedule, runs=runs),
        len(left),
        lambda k, _, curve: keep(left[k], curve),
        threads,
        lambda share: report(done + share * (1 - done)),
    )
