"""The one runner of many independent runs, behind `train`, Compare's many seeds and experiments.

The compiled loop releases the GIL, so threads use every core.
"""

import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from playground.agents.parts.states import VState
from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.tasks import TaskGroup, raise_if_cancelled
from playground.runs.algorithm import FOREVER, Algorithm, Diverged
from playground.runs.evaluation import reference_for
from playground.runs.measures import MEASURES, Readings, RunMeasure, evaluator_for, known
from playground.runs.metrics import Evaluator
from playground.runs.run import Run
from playground.runs.transfer import transfer

MOST_MEASUREMENTS = 10_000_000  # in all runs together, since each one is kept
CORES = os.cpu_count() or 1

Progress: TypeAlias = Callable[[float], None]  # is told the share that is done, from 0 to 1


class Schedule(NamedTuple):
    """The episodes or steps after which a measure is taken. A run ends at the last of them."""

    times: Ints
    by_step: bool = False

    @classmethod
    def evenly(cls, length: int, most: int = FOREVER, by_step: bool = False) -> "Schedule":
        """Return a schedule of at most so many times, evenly spaced over a run of this length."""
        points = min(length, most)
        return cls(np.arange(1, points + 1) * length // points, by_step)

    @classmethod
    def geometrically(cls, length: int, most: int, by_step: bool = False) -> "Schedule":
        """Return a schedule of at most so many times, evenly spaced on a logarithmic axis."""
        return cls(np.unique(np.geomspace(length, 1, most).round().astype(np.int64)), by_step)

    @property
    def length(self) -> int:
        return int(self.times[-1])

    def time_of(self, algorithm: Algorithm[Any]) -> int:
        """Return how many steps, or else rounds, an algorithm has finished."""
        return algorithm.steps if self.by_step else algorithm.rounds


class Band(NamedTuple):
    """A mean, and its 95% confidence interval."""

    mean: Floats
    low: Floats
    high: Floats


@dataclass
class Recording:
    """A recording takes one run to the end of a schedule, and measures it on the way."""

    algorithm: Algorithm[Any]
    schedule: Schedule
    measures: Sequence[RunMeasure] = ()  # that `can_share_a_run`
    # The steps at which the level changes, each with a function that starts a run in the new one.
    changes: Sequence[tuple[int, Callable[[], Algorithm[Any]]]] = ()
    until: RunMeasure | None = None  # The run ends early once this is 1 or more.
    evaluators: dict[int, Evaluator | None] = field(default_factory=dict)  # shared by like runs
    title: str = ""  # which goes in front of its errors
    diverged: Diverged | None = None

    def finish(self) -> Floats:
        """Run to the end, and return measures x times, with NaN from where the run diverged."""
        values = np.full((len(self.measures), len(self.schedule.times)), np.nan)
        try:
            for place, (step, successor) in enumerate([*self.changes, (FOREVER, None)]):
                if place not in self.evaluators:
                    self.evaluators[place] = evaluator_for(self.algorithm)
                self._measure_until(step, Readings(self.algorithm, self.evaluators[place]), values)
                if successor:
                    self._change_to(successor(), step)
        except Diverged as error:
            self.diverged = error
        for measure, row in zip(self.measures, values, strict=True):
            if measure.of_episodes:
                self._read_curve(measure.of_episodes, row)
        return values

    def _change_to(self, successor: Algorithm[Any], step: int) -> None:
        if self.schedule.time_of(self.algorithm) == self.schedule.length:
            raise PlaygroundError(
                f"a run finished its episodes in {self.algorithm.steps:,} steps, too soon for the "
                f"change at step {step:,}; ask for more episodes, or for `steps`"
            )
        transfer(cast(Run, self.algorithm), cast(Run, successor))
        self.algorithm = successor

    def _measure_until(self, last_step: int, readings: Readings, values: Floats) -> None:
        algorithm, schedule = self.algorithm, self.schedule
        done = schedule.times.searchsorted(schedule.time_of(algorithm), "right")
        times, live = schedule.times[done:], _read_on_the_way(self.measures, schedule)
        if not live and not self.until:
            algorithm.train(schedule.length, last_step)
            return
        run = algorithm if isinstance(algorithm, Run) else None
        if run and run.compiles and not (run.agent.fit or self.until) and len(live) == 1:
            [(row, measure)] = live.items()
            if measure.kernel:
                run.record(measure.kernel, schedule.by_step, times, values[row, done:], last_step)
                return
            if measure is MEASURES["error"] and _predicts_in_a_small_table(run, len(times)):
                self._record_errors(readings, times, values[row, done:], last_step)
                return
        for k, time in enumerate(times.tolist(), int(done)):
            if schedule.by_step:
                algorithm.train(FOREVER, min(time, last_step))
            else:
                algorithm.train(time, last_step)
            if schedule.time_of(algorithm) < time:
                return
            for row, measure in live.items():
                values[row, k] = measure.read(readings)
            if self.until and self.until.read(readings) >= 1:
                values[:, k:] = values[:, k, None]
                return

    def _record_errors(self, readings: Readings, times: Ints, errors: Floats, last: int) -> None:
        """Copy the state values at each time in compiled code, and find their errors afterwards."""
        run, evaluator = readings.run, known(readings.evaluator)
        reference, tables = reference_for(run), np.full((len(times), len(known(run.v))), np.nan)
        try:
            run.record(None, self.schedule.by_step, times, tables, last)
        finally:  # A run that diverges keeps its errors until then.
            for k in np.flatnonzero(~np.isnan(tables[:, 0])).tolist():
                errors[k] = evaluator.error(reference, None, tables[k])

    def _read_curve(self, of_episodes: Callable[[Floats], Floats], values: Floats) -> None:
        """Give each episode its value. A step gets that of the latest episode to have ended."""
        run, times = cast(Run, self.algorithm), self.schedule.times
        per_episode = of_episodes(run.state.statistics.curve[: run.rounds])
        if not self.schedule.by_step:
            if self.diverged:
                times = times[times <= run.rounds - (run.episode.time == 0)]
            values[: len(times)] = per_episode[np.minimum(times, run.rounds) - 1]
        elif run.rounds:
            taken = ~np.isnan(values)
            values[taken] = per_episode[np.maximum(values[taken].astype(int) - 1, 0)]
        elif self.diverged:
            values[:] = np.nan
        else:
            raise PlaygroundError(
                f"a run ended no episode in {run.steps:,} steps; ask for more steps, "
                "or measure the cumulative reward"
            )


def _predicts_in_a_small_table(run: Run, times: int) -> bool:
    """Return whether a run learns a fixed policy's values, in a table that is quick to copy."""
    state = run.state.agent
    return isinstance(state, VState) and bool(run.target_policy) and times * len(state.v) <= 10**6


def _read_on_the_way(measures: Sequence[RunMeasure], schedule: Schedule) -> dict[int, RunMeasure]:
    """Return, by their places, the measures that a run must stop for.

    The run's own curve keeps the others. By step, those need the count of episodes to look up.
    """
    return {
        place: MEASURES["episodes"] if measure.of_episodes else measure
        for place, measure in enumerate(measures)
        if schedule.by_step or not measure.of_episodes
    }


def can_share_a_run(measures: Sequence[RunMeasure], schedule: Schedule) -> bool:
    """Return whether one run can take these measures. The compiled loop records only one."""
    live = _read_on_the_way(measures, schedule).values()
    return len(live) < 2 or not any(measure.kernel for measure in live)


def run_many(
    start: Callable[[int], Recording],
    count: int,
    collect: Callable[[int, Recording, Floats], None],
    threads: int,
    progress: Progress | None = None,
) -> None:
    """Finish the recordings `start(0)` to `start(count - 1)`, and give each to `collect`.

    A run is the same, however many others and threads there are.
    """
    going: dict[int, Recording] = {}

    def run(task: int) -> None:
        recording = going[task] = start(task)
        try:
            collect(task, recording, recording.finish())
        except PlaygroundError as error:
            if not recording.title:
                raise
            raise PlaygroundError(f"{recording.title}: {error}") from error
        del going[task]

    def begun() -> float:
        recordings = list(going.values())
        return sum(r.schedule.time_of(r.algorithm) / r.schedule.length for r in recordings)

    in_parallel(run, count, progress, begun, threads)


def check_size(
    episodes: int, runs: int, unit: str = "episodes", most: int = MOST_MEASUREMENTS
) -> None:
    """Raise an error if so many runs would give more figures than are kept."""
    if episodes * runs > most:
        raise PlaygroundError(
            f"{runs:,} runs of {episodes:,} {unit} are over the limit of "
            f"{most:,} {unit} in all; ask for fewer"
        )


def check_driver(settings: Mapping[str, object]) -> None:
    """Raise an error if the settings need a person at the keys."""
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
    """Return the means of `width` neighbours along the last axis. The last bin may hold fewer."""
    firsts = np.arange(0, values.shape[-1], width)
    sizes = np.diff(firsts, append=values.shape[-1])
    return np.asarray(np.add.reduceat(values, firsts, axis=-1) / sizes)


def band(values: Floats | Ints) -> Band:
    """Return the mean over the runs (the first axis) with its interval, by Student's t."""
    from scipy.special import stdtrit

    runs, mean = len(values), values.mean(axis=0)
    if runs == 1:
        return Band(mean, mean, mean)
    half = stdtrit(runs - 1, 0.975) * values.std(axis=0, ddof=1) / np.sqrt(runs)
    return Band(mean, mean - half, mean + half)
