"""Compares two to four simulations on one level, in a race or over many seeds."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from playground.agents.parts.settings import has_exploring_starts
from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.parameters import Settings
from playground.core.tasks import Latest, TaskGroup, raise_if_cancelled
from playground.core.wording import number
from playground.presenters.boards import ERROR, EXACT, NETWORK
from playground.presenters.curves import episode_chart, measure_for
from playground.presenters.data import Board, Chart, Series, Verdict
from playground.presenters.roles import Role, series_places
from playground.presenters.scales import shared_scale
from playground.presenters.verdicts import WORKING
from playground.runs.many import band, binned, check_driver, check_size
from playground.runs.metrics import Metrics
from playground.runs.race import Race
from playground.runs.run import Run
from playground.runs.settings import EPISODES, RUNS
from playground.runs.statistics import RETURN
from playground.runs.timeline import Timeline
from playground.runs.training import train_many
from playground.simulation.display import PAUSE_TO_JUDGE
from playground.simulation.playback import Playback
from playground.simulation.setup import Setup
from playground.simulation.simulation import Simulation
from playground.worlds.world import World

MOST = 4  # agents in a race
SIZES = replace(RUNS, label="Seeds", low=2, step=0), replace(EPISODES, step=0)
EXACT_VIEWS = EXACT, ERROR  # which need figures that a race does not work out
POINTS = 125  # on a curve of many seeds; each is the mean of some episodes


class Summary(NamedTuple):
    """The result of one agent over many seeds: its mean curve, and its mean with a 95% margin."""

    curve: Series
    overall: str


class Comparison:
    """A race of simulations, which must be at the same step and then share one timeline."""

    def __init__(self, simulations: list[Simulation]) -> None:
        if not 2 <= len(simulations) <= MOST or not all(each.method.agent for each in simulations):
            raise PlaygroundError(f"a comparison takes 2 to {MOST} agents that learn from episodes")
        for simulation in simulations:
            check_driver(simulation.settings)
        self.simulations = simulations
        self.world = simulations[0].world
        self.timeline = Timeline(Race([simulation.algorithm for simulation in simulations]))
        self.playback = Playback(self.timeline, simulations[0].method.speed(self.world))
        self.places = series_places([simulation.method.name for simulation in simulations])
        self._given_sizes: Settings = {}
        self._judged: Latest[list[Metrics]] = Latest()  # of each agent, while the race is paused
        self.many_seeds = False  # whether the chart shows those, in place of the race
        self.summaries: Latest[list[Summary]] = Latest()

    @classmethod
    def open(cls, setup: Setup, world: World | None = None) -> "Comparison":
        """Return the race that a Setup describes, on its way to the Setup's step."""
        first = max((change.step for change in setup.changes), default=0)  # of an edited level
        shared = Setup(level=setup.level, rules=setup.rules, changes=setup.changes, step=first)
        alone = (shared.model_copy(update={"agents": (agent,)}) for agent in setup.agents)
        comparison = cls([Simulation.open(each, world) for each in alone])
        comparison.timeline.extend(setup.last_step)
        comparison.playback.seek(setup.step)
        return comparison

    @property
    def title(self) -> str:
        """The name of the race, such as "Q-learning against Sarsa"."""
        first, second, *more = self.simulations
        if not more and first.title == second.title:
            return f"{first.title} against itself"
        return f"{first.title} against {f'{len(more) + 1} others' if more else second.title}"

    @property
    def sizes(self) -> Settings:
        """The numbers of seeds and of episodes. Unless they are given, a slow agent gets few."""
        agents = [each.method.agent for each in self.simulations if each.method.agent]
        slow = any(agent.warm_up or agent.fit or not agent.compiles for agent in agents)
        runs, episodes = (5, 100) if slow or not self.world.compiles else (50, 500)
        return {RUNS.name: runs, EPISODES.name: episodes} | self._given_sizes

    @property
    def setup(self) -> Setup:
        """The Setup that opens this race again as it is now."""
        setups = [simulation.setup for simulation in self.simulations]
        return Setup(
            level=setups[0].level,
            agents=tuple(each.agents[0] for each in setups),
            screen="compare",
            changes=tuple(change for change in setups[0].changes if change.restarts),
            step=self.playback.position,
            last_step=self.timeline.last,
        )

    def replaced(self, simulations: list[Simulation]) -> "Comparison":
        """Return a new race of these simulations, which is watched as this one was."""
        successor = Comparison(simulations)
        successor._given_sizes = self._given_sizes
        successor.playback.follow(self.playback)
        return successor

    def forked(self) -> "Comparison":
        """Return an independent copy, on its way to the end of the timeline."""
        twin = copy.copy(self)
        twin.timeline = self.timeline.fork(self.timeline.last)
        pairs = zip(self.simulations, twin.timeline.run.algorithms, strict=True)
        twin.simulations = [each.with_timeline(Timeline(algorithm)) for each, algorithm in pairs]
        twin.playback = Playback(twin.timeline, self.simulations[0].method.speed(self.world))
        twin.playback.seek(self.timeline.last)
        twin.many_seeds = False
        twin.summaries, twin._judged = Latest(), Latest()
        return twin

    def in_level(self, world: World, keep_learning: bool = False) -> "Comparison":
        """Return the race in an edited world, where it always starts again."""
        return self.replaced(
            [each.in_level(world, keep_learning=False) for each in self.simulations]
        )

    def relabel(self, world: World) -> None:
        """Go on just as before, in a world that has the same rules under other words."""
        self.world = world
        for simulation in self.simulations:
            simulation.relabel(world)

    def labels(self) -> list[str]:
        """Return each agent's name, and whichever of its settings differ from the others'."""
        everyone = [simulation.settings for simulation in self.simulations]
        labels = []
        for simulation, own in zip(self.simulations, everyone, strict=True):
            differing = [
                p.worded(own[p.name])
                for p in simulation.parameters
                if any(other.get(p.name, own[p.name]) != own[p.name] for other in everyone)
            ]
            alone = [each.title for each in self.simulations].count(simulation.title) == 1
            if alone and len(differing) > 3:  # its name tells it from the others
                differing[2:] = [f"and {len(differing) - 2} more"]
            labels.append(", ".join([simulation.title, *differing]))
        return labels

    def view_of(self, simulation: Simulation) -> str:
        """Return the view that one agent's board shows. A race solves nothing, nor has networks."""
        display = simulation.display
        if display.presenter.view_in_race:
            return display.presenter.view_in_race
        views = (display.view, *display.presenter.views)
        return next(view for view in views if view not in (*EXACT_VIEWS, NETWORK))

    def boards(self) -> list[Board]:
        """Return each agent's board, on one colour scale if all show the same view."""
        boards = [
            each.display.presenter.board(self.view_of(each), Metrics()).without_card()
            for each in self.simulations
        ]
        scale = shared_scale([board.scale for board in boards])
        alike = len({simulation.display.view for simulation in self.simulations}) == 1
        for board, simulation in zip(boards, self.simulations, strict=True):
            if alike:
                board.scale = scale
            if NETWORK in simulation.display.presenter.views:  # no card explains its batch here
                board.marks = ()
            self.playback.animate(board)
        return boards

    def verdict(self, place: int) -> Verdict:
        """Return the verdict on one agent's policy, as far as `judge` has worked it out."""
        simulation = self.simulations[place]
        run = simulation.algorithm
        if isinstance(run, Run) and run.warming_up:
            return simulation.display.presenter.verdict(Metrics())
        if not run.steps:
            return Verdict("", simulation.method.summary)
        if self.playback.running:
            return PAUSE_TO_JUDGE
        if self.playback.error or (self._judged.fresh and self._judged.failed):
            return Verdict("")  # the error has been reported
        if self._judged.fresh and self._judged.value:
            return simulation.display.presenter.verdict(self._judged.value[place])
        return WORKING

    def judge(self, tasks: TaskGroup) -> bool:
        """Judge the agents if the race is paused, and return whether that is still to come."""

        def prepare() -> Callable[[], list[Metrics]]:
            works = [each.display.prepare_exact_metrics() for each in self.simulations]
            return lambda: [work() for work in works]

        steps = [each.steps for each in self.simulations]
        if self.playback.running or self.playback.seeking or self.playback.error or not any(steps):
            self._judged.forget()
            return False
        return self._judged.follow(tasks, steps, prepare)

    def side_by_side(self) -> Board:
        """Return all the boards as one, with captions, for a picture."""
        named = zip(self.boards(), self.labels(), strict=True)
        return Board(parts=[replace(board, caption=label) for board, label in named])

    def chart(self) -> Chart:
        """Return the agents' learning curves: of the race, or of many seeds once those are done."""
        curves = [simulation.display.presenter.curve() for simulation in self.simulations]
        own: list[Chart] = []  # of the world's first measure, such as a bandit's regret
        if summaries := self.summaries.value:
            curves = [summary.curve for summary in summaries]
        elif self.world.measures:
            name = self.world.measures[0].name
            own = [each.display.presenter.measure_chart(name) for each in self.simulations]
            curves = [chart.series[-1] for chart in own]
        lines = zip(curves, self.labels(), self.places, strict=True)
        series = [
            curve._replace(label=label).styled(place) for curve, label, place in lines if curve
        ]
        if own:
            return replace(own[0], series=series)
        usual = not any(has_exploring_starts(each.settings) for each in self.simulations)
        limits = self.simulations[0].display.metrics.limits if usual else None
        chart = episode_chart(self.world, series, limits)
        chart.guides = [guide._replace(colour=Role.MUTED) for guide in chart.guides]  # no agent's
        if len({simulation.settings["max_steps"] for simulation in self.simulations}) > 1:
            chart.guides = ()  # no one figure is the best possible for all of them
        if summaries:
            chart.title += f": means of {self.sizes[RUNS.name]:,} seeds, with 95% bands"
        return chart

    def want_many_seeds(self, wanted: bool = True) -> None:
        """Start or stop showing many seeds in place of the race."""
        if wanted:
            check_size(**self.sizes)
        else:
            self.summaries.forget()
        self.many_seeds = wanted

    def resize(self, name: str, value: int) -> None:
        """Set the number of seeds or of episodes, and drop the results for the old number."""
        self.want_many_seeds(False)
        self._given_sizes = self._given_sizes | {name: value}

    def update(self, seconds: float, budget: float, tasks: TaskGroup) -> bool:
        """Do one frame's work, and return whether anything is still changing."""
        busy = self.playback.update(seconds, budget, tasks)
        if self.many_seeds:
            busy |= self.summaries.follow(tasks, True, lambda: self._train_many)
            if self.summaries.fresh and self.summaries.failed:
                self.want_many_seeds(False)
        return busy | self.simulations[0].display.update_limits(tasks)

    def _train_many(self) -> list[Summary]:
        def progress(done: int, share: float) -> None:
            raise_if_cancelled((done + share) / len(self.simulations))

        summaries: list[Summary] = []
        for each in self.simulations:
            assert each.method.agent
            report = partial(progress, len(summaries))
            trained = train_many(
                each.world, each.method.agent, each.settings, **self.sizes, progress=report
            )
            measured = trained.returns if measure_for(self.world) == RETURN else trained.steps
            summaries.append(_summary(measured))
        return summaries


def _summary(values: Floats | Ints) -> Summary:
    episodes = np.arange(1, values.shape[1] + 1)
    width = -(-len(episodes) // POINTS)
    curve, overall = band(binned(values, width)), band(values.mean(axis=1))
    text = f"{number(float(overall.mean))} ± {number(float(overall.high - overall.mean))}"
    return Summary(Series(binned(episodes, width), curve.mean, band=curve.high - curve.mean), text)
