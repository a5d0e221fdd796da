"""Many seeds of each racer, run in the background: mean curves with confidence bands."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pygame import Rect

from playground.arrays import Floats, Ints
from playground.drawing import theme
from playground.drawing.chart import Series
from playground.drawing.curves import measure_for
from playground.drawing.shapes import fill
from playground.drawing.text import write
from playground.jobs import Job
from playground.runs.many import band, binned, check_size, train_many
from playground.runs.run import Run
from playground.runs.settings import EPISODES, RUNS
from playground.runs.tally import RETURN
from playground.ui.kit.gui import Gui
from playground.ui.kit.layout import cut
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import button, progress_bar
from playground.wording import number

if TYPE_CHECKING:
    from playground.ui.app import App

SIZES = replace(RUNS, label="Seeds", low=2, step=0), replace(EPISODES, step=0)
POINTS = 125  # on a curve; each is the mean of some episodes


class Summary(NamedTuple):
    episodes: Floats
    mean: Floats
    margin: Floats
    overall: str


class Seeds:
    def __init__(self, app: "App") -> None:
        self.app, self.sizes = app, {"runs": 50, "episodes": 500}
        self.results: list[Summary] = []
        self._job: Job[list[Summary]] | None = None
        self._shares: list[float] = []

    def start(self, runs: Sequence[Run]) -> None:
        check_size(**self.sizes)
        self.clear()
        sizes, shares = (self.sizes["episodes"], self.sizes["runs"]), [0.0] * len(runs)

        def summary(k: int, run: Run) -> Summary:
            progress = partial(shares.__setitem__, k)
            trained = train_many(run.world, run.agent, run.settings, *sizes, progress)
            return _summary(trained.returns if measure_for(run.world) == RETURN else trained.steps)

        def work() -> list[Summary]:
            return [summary(k, run) for k, run in enumerate(runs)]

        self._job, self._shares = Job(work), shares

    def clear(self) -> None:
        if self._job:
            self._job.cancel()
        self._job, self.results = None, []

    def update(self) -> bool:
        if self._job and self._job.done:
            job, self._job = self._job, None
            self.results = job.result()
        return self._job is not None

    def lines(self, labels: list[str]) -> list[Series]:
        looks = zip(self.results, theme.SERIES, labels, strict=False)
        return [Series(r.episodes, r.mean, ink, name, band=r.margin) for r, ink, name in looks]

    def draw(self, gui: Gui, rect: Rect, runs: Sequence[Run]) -> None:
        fill(gui.surface, theme.RAISED, Rect(rect.x, rect.y - 5, rect.width, 1))
        write(gui.surface, "Is it just luck?", cut(rect, "top", 26).midleft, bold=True)
        parameter_rows(self.app, cut(rect, "top", 66, 4), SIZES, self.sizes, self._resize)
        place = cut(rect, "top", theme.ROW, 8)
        if self._job:
            button(gui, place, "Cancel", self.clear, name="Many seeds")
            progress_bar(gui, cut(rect, "top", 6), sum(self._shares) / len(self._shares))
        elif self.results:
            button(gui, place, "Back to the race", self.clear, name="Many seeds")
            write(
                gui.surface,
                "Mean of all episodes",
                cut(rect, "top", 18).midleft,
                theme.SMALL,
                theme.MUTED,
            )
        else:
            button(
                gui, place, "Run many seeds", partial(self.start, runs), tip="M", name="Many seeds"
            )
        for result, run, colour in zip(self.results, runs, theme.SERIES, strict=False):
            line = cut(rect, "top", 21)
            used = write(gui.surface, result.overall, line.midright, 13, anchor="midright").width
            write(
                gui.surface, run.agent.title, line.midleft, 13, colour, width=line.width - used - 6
            )

    def _resize(self, name: str, value: Any) -> None:
        self.clear()
        self.sizes[name] = value


def _summary(values: Floats | Ints) -> Summary:
    episodes = np.arange(1, values.shape[1] + 1)
    width = -(-len(episodes) // POINTS)
    curve = band(binned(values, width))
    overall = band(values.mean(axis=1))
    text = f"{number(float(overall.mean))} ± {number(float(overall.high - overall.mean))}"
    return Summary(binned(episodes, width), curve.mean, curve.high - curve.mean, text)
