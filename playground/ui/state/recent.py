"""The runs that were left, reset or replaced, kept so that they can be brought back."""

from dataclasses import dataclass

from playground.core.arrays import arrays_in
from playground.core.wording import brief, counted
from playground.presenters.data import Series
from playground.simulation.comparison import Comparison
from playground.simulation.registry import LABS, METHODS
from playground.simulation.setup import Setup, Tab
from playground.simulation.simulation import Simulation
from playground.worlds.world import World

MOST_RUNS, SPARED = 12, 4  # the length of the list, and how many of the newest are never dropped
BUDGET = 128 * 2**20  # bytes, for all of them
CHECKPOINTS = 4 * 2**20  # bytes, for one of them


@dataclass(eq=False)
class KeptRun:
    """A run that can be brought back. If memory is short, only its setup is kept."""

    setup: Setup
    label: str
    run: Simulation | Comparison | None
    level_name: str  # by which it was opened
    curve: Series | None
    kind: tuple[str, object] | None  # curves of one kind can share a chart
    shown: bool = False  # its curve stays on the chart

    @property
    def repeatable(self) -> bool:
        """Whether its setup repeats it. A user's agent or a saved run may have changed since."""
        built_in = all(each.agent in METHODS | LABS for each in self.setup.agents)
        return built_in and not self.setup.resume and not isinstance(self.setup.level, str)

    def reopened(self) -> Simulation | Comparison:
        """Return the run. If it was given up it is worked out again, which may take long."""
        kind = Comparison if self.setup.screen == "compare" else Simulation
        return self.run or kind.open(self.setup)


class RecentRuns:
    """The list of kept runs, limited in length and in memory."""

    def __init__(self) -> None:
        self.runs: list[KeptRun] = []  # the newest first

    def keep(self, run: Simulation | Comparison, screen: Tab, level_name: str) -> KeptRun | None:
        """Add a run to the list and return its entry, unless it has taken no step."""
        if run.timeline.last == 0:
            return None
        setup = run.setup.model_copy(update={"screen": screen})
        run.playback.seek(setup.step)
        run.timeline.thin(CHECKPOINTS)
        curve, kind = None, None
        if isinstance(run, Simulation):
            curve, kind = run.display.presenter.curve(), (run.world.name, run.method.presenter)
        who = "You" if screen == "play" else run.title
        edited = ["edited"] if any(change.level for change in setup.changes) else []
        parts = who, brief(run.world.name), *edited, counted(run.timeline.last, "step")
        label = ", ".join(dict.fromkeys(parts))
        self.runs.insert(0, kept := KeptRun(setup, label, run, level_name, curve, kind))
        if len(self.runs) > MOST_RUNS:  # the shortest goes, so false starts cannot evict a long run
            self.runs.remove(min(reversed(self.runs[SPARED:]), key=lambda k: k.setup.last_step))
        self._fit_budget()
        return kept

    def release(self, kept: KeptRun) -> None:
        """Take a run that has been brought back off the list."""
        if kept in self.runs:
            self.runs.remove(kept)

    def size(self) -> int:
        """Return the bytes that the runs hold. Runs on one level share its table."""
        held = [kept.run for kept in self.runs if kept.run]
        worlds = {id(run.world): run.world for run in held}
        return sum(run.timeline.size for run in held) + sum(map(_table_size, worlds.values()))

    def _fit_budget(self) -> None:
        """Give up older runs until the rest fit in memory. The newest always stays whole."""
        for kept in reversed(self.runs[1:]):
            if kept.repeatable and self.size() > BUDGET:
                kept.run = None
        for kept in reversed(self.runs[1:]):
            if kept.run and self.size() > BUDGET:
                self.runs.remove(kept)


def _table_size(world: World) -> int:
    return sum(array.nbytes for array in arrays_in(world.finite and world.finite.table))
