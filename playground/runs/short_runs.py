"""Takes thousands of short, compiled runs of one setup, with next to no Python between them.

A thousand pulls of a bandit take less time than it does to start a `Run`. So the arrays and the
generator of one run are set back and used again. Each run is the same as it would be by itself.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints, arrays_in
from playground.core.kernels import compiled, without_type_checks
from playground.runs import many
from playground.runs.loop import LoopState, StateReader, StopCondition, diverged, make_recorder
from playground.runs.run import Run
from playground.runs.statistics import Counts

MOST_STEPS = 50_000  # of a short run
BLOCK = 100  # runs that a thread takes in one go


class ShortRuns:
    """Runs like the model, in which a kernel is `read` after each of these numbers of episodes.

    A run ends at the last of those times. With `by_step`, they are numbers of steps.
    """

    def __init__(
        self, model: Run, times: Ints, read: StateReader | None = None, by_step: bool = False
    ) -> None:
        self.model, self.times, self.read, self.by_step = model, times, read, by_step
        compiles = model.compiles and not model.agent.fit
        self.suitable = compiles and times[-1] <= MOST_STEPS and not _agents_draw(model)
        if self.suitable:
            loop = make_recorder(model.plain_loop, read) if read else model.plain_loop
            self._loop: Callable[..., LoopState] = without_type_checks(compiled(loop))

    def take(self, indices: range) -> Iterator[tuple[int, Floats, Floats]]:
        """Yield each run's index, its curve and its readings, which the next run overwrites.

        A run that diverges, or is not short after all, ends this and makes it not `suitable`.
        """
        if not self.suitable:
            return
        length = int(self.times[-1])
        run = self.model.another(indices[0], length)
        settings, _, agent, driver, statistics, rng, *_ = run.state
        changing = (each for each in arrays_in((agent, driver)) if each.flags.writeable)
        fresh = [(array, array.copy()) for array in changing if array.size]
        init, readings = run.world.dynamics.init, np.zeros(len(self.times))
        stop = StopCondition(length if self.by_step else MOST_STEPS, length, settings["max_steps"])
        stop = stop._replace(watched_observation=run.episode.observation)
        recording = (self.by_step, self.times, readings) if self.read else ()
        no_counts, generator = Counts(), rng.bit_generator
        for index in indices:
            generator.state = _first_state(settings["seed"], index)
            world = init(rng)
            start = run.new_episode(world, rng, no_counts)
            _, counts, latest = self._loop(
                *recording, world, agent, driver, statistics, rng, start, stop
            )
            if (counts.steps if self.by_step else counts.episodes) < length or diverged(
                latest.update
            ):
                self.suitable = False
                return
            curve = statistics.curve[: counts.episodes]
            yield index, curve, readings
            curve.fill(0)
            for array, original in fresh:
                array[...] = original


class WantedRuns(NamedTuple):
    """The indices of some short runs, and a function that keeps what `take` yields for each."""

    runs: ShortRuns
    indices: range
    keep: Callable[[int, Floats, Floats], None]


def take_in_blocks(wanted: Sequence[WantedRuns], report: Callable[[], None]) -> None:
    """Take all these runs on every core, as far as they are short. The setups take turns."""
    longest = max((len(each.indices) for each in wanted), default=0)
    blocks = [
        each._replace(indices=indices)
        for first in range(0, longest, BLOCK)
        for each in wanted
        if (indices := each.indices[first : first + BLOCK])
    ]

    def take(task: int) -> None:
        runs, indices, keep = blocks[task]
        for taken in runs.take(indices):
            keep(*taken)

    if blocks:
        many.in_parallel(take, len(blocks), lambda _: report(), threads=many.CORES)


@lru_cache(1024)
def _first_state(seed: int, index: int) -> Mapping[str, Any]:
    """Return the state that a run's generator starts in, which all trials have in common."""
    return np.random.PCG64([seed, index]).state


def _agents_draw(run: Run) -> bool:
    """Return whether a run's agents start at random, as a network does, and so differ by run."""
    rng = np.random.default_rng(0)
    before = rng.bit_generator.state
    for agent in filter(None, (run.agent, run.driver)):
        agent.init(run.world, run.settings, rng)
    return rng.bit_generator.state != before
