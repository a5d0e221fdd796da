"""Runs every trial of an experiment many times, and keeps what was measured."""

import copy
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.experiments.plan import Plan, plans_of
from playground.experiments.reader import Experiment, Time
from playground.experiments.stills import Still, StillTaker
from playground.experiments.trials import Trial
from playground.runs import many
from playground.runs.algorithm import Algorithm
from playground.runs.many import Progress, Recording, can_share_a_run, in_parallel, run_many
from playground.runs.measures import RunMeasure
from playground.runs.metrics import Evaluator
from playground.runs.replay import greedy_replay
from playground.runs.run import Run
from playground.runs.short_runs import ShortRuns, WantedRuns, take_in_blocks
from playground.runs.statistics import CUT
from playground.solvers.rollout import Rollout

ROUTES = 20  # runs whose greedy route is looked at
MANY_RUNS = 200  # of one trial, from which it pays to take them as short runs


class Measured(NamedTuple):
    """A record of one measure over all the runs of a trial."""

    trial: Trial
    measure: RunMeasure
    values: Floats  # runs x the times of the schedule; NaN from where a run diverged
    done: Bools  # per run
    cut: Ints  # per run: how many episodes the step limit ended, and out of how many
    routes: dict[int, Rollout]  # of the first few runs, if the figure shows them

    @property
    def so_far(self) -> Floats:
        """The values of the runs that are done."""
        return self.values if self.done.all() else self.values[self.done]

    @property
    def diverged(self) -> int:
        """The number of runs that diverged."""
        return int(np.isnan(self.values[:, -1]).sum())

    def usual_route(self) -> tuple[Rollout, int]:
        """Return a typical greedy route, and how many runs have one with the same `ending`."""
        routes = [route for _, route in sorted(self.routes.items())]
        endings, paths = [ending(route) for route in routes], [route.states for route in routes]
        usual = max(routes, key=lambda r: (endings.count(ending(r)), paths.count(r.states)))
        return usual, endings.count(ending(usual))


def ending(route: Rollout) -> str:
    """Return what becomes of a route, as it reads after "it"."""
    ends = f"ends at step {len(route.actions):,}"
    return {"end": ends, "loop": "circles", "limit": "is cut off"}[route.outcome]


class PanelResults(NamedTuple):
    """A panel's plan, with its measures by trial, or else its stills by trial, view and time."""

    plan: Plan
    measured: list[list[Measured]]
    stills: list[Still | None]  # None until it has been taken

    def snapshot(self) -> "PanelResults":
        """Return a copy in which no more runs finish. It shares the values of those that have."""
        measured = [
            [each._replace(done=each.done.copy(), routes=each.routes.copy()) for each in trial]
            for trial in self.measured
        ]
        return PanelResults(self.plan, measured, self.stills.copy())


@dataclass
class _Batch:
    """The runs of one setup, and all that any panel measures of them."""

    plan: Plan
    trial: Trial
    until: RunMeasure | None
    measured: list[Measured] = field(default_factory=list)
    with_routes: bool = False
    evaluators: dict[int, Evaluator | None] = field(default_factory=dict)
    models: dict[int, Algorithm[Any]] = field(default_factory=dict)  # a run after so many changes

    @property
    def stops_often(self) -> bool:
        """Whether Python measures a run after every episode, so that threads would slow it."""
        every = len(self.plan.schedule.times) == self.plan.schedule.length
        return every and not all(each.measure.fast for each in self.measured)

    def start(self, index: int) -> Recording:
        def started(changes: int) -> Algorithm[Any]:
            if isinstance(model := self.models.get(changes), Run):
                return model.another(index, schedule.length)
            algorithm = self.trial.start(index, schedule.length, changes)
            algorithm.compile_lazily()  # or a short run would be over before it thought of that
            self.models[changes] = algorithm
            return algorithm

        schedule, measures = self.plan.schedule, [each.measure for each in self.measured]
        changes = [(c.step, partial(started, k)) for k, c in enumerate(self.trial.setup.changes, 1)]
        shared = self.until, self.evaluators, self.trial.title
        return Recording(started(0), schedule, measures, changes, *shared)

    def collect(self, index: int, recording: Recording, values: Floats) -> None:
        run, cut, route = recording.algorithm, (0, 0), None
        if isinstance(run, Run):
            whole = not (recording.schedule.by_step or self.until)
            episodes = recording.schedule.length if whole else run.rounds
            cut = run.state.statistics.curve[:episodes, CUT].sum(), episodes
            if self.with_routes and index < ROUTES and not recording.diverged:
                route = greedy_replay(run)
        for each, row in zip(self.measured, values, strict=True):
            each.values[index], each.cut[index] = row, cut
            if route:
                each.routes[index] = route
            each.done[index] = True

    def short_runs(self) -> ShortRuns | None:
        """Return a quicker way to take the runs, if they are many and need nothing in between."""
        (times, by_step), measures = self.plan.schedule, [each.measure for each in self.measured]
        plain = not (by_step or self.until or self.with_routes or self.trial.setup.changes)
        enough = self.plan.design.runs >= MANY_RUNS
        if not (plain and enough and self.trial.method.agent and all(m.fast for m in measures)):
            return None
        read = next((each.kernel for each in measures if not each.of_episodes), None)
        return ShortRuns(cast(Run, self.trial.start()), times, read)

    def collect_short(self, index: int, curve: Floats, readings: Floats) -> None:
        """Keep the measures of a short run, from its curve and the readings taken on the way."""
        times, cut = self.plan.schedule.times, (np.count_nonzero(curve[:, CUT]), len(curve))
        wanted = slice(None) if len(times) == len(curve) else times - 1
        for each in self.measured:
            of_episodes = each.measure.of_episodes
            each.values[index] = of_episodes(curve)[wanted] if of_episodes else readings
            each.cut[index], each.done[index] = cut, True


class Results:
    """An experiment's panels, which fill in while `run` works."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.panels = [_empty(plan) for plan in plans_of(experiment)]
        self.count = 0  # grows as runs and stills are finished

    @property
    def measured(self) -> list[Measured]:
        """Every measure of every trial, panel by panel."""
        return [each for panel in self.panels for trial in panel.measured for each in trial]

    @property
    def stills(self) -> list[Still]:
        """Every still that has been taken, panel by panel."""
        return [still for panel in self.panels for still in panel.stills if still]

    def snapshot(self) -> "Results":
        """Return the results so far, which is all that another thread may read during `run`.

        NumPy writes past the end of its result if a mask gains entries while it is being applied.
        """
        twin = copy.copy(self)
        twin.panels = [panel.snapshot() for panel in self.panels]
        return twin

    def run(self) -> None:
        """Run every trial. Run `k` of a trial is run `k` of `train` with the same settings."""
        stills = [panel for panel in self.panels if not all(panel.stills)]
        share = len(stills) / len(self.panels) / (2 if self.measured else 1)
        self._take_stills(stills, lambda done: raise_if_cancelled(done * share))
        self._measure(lambda done: raise_if_cancelled(share + done * (1 - share)))

    def _take_stills(self, panels: list[PanelResults], progress: Progress) -> None:
        """Take the stills of each setup from one run, which stops once at each time."""
        wanted: dict[object, dict[Time, list[tuple[PanelResults, int, Trial, str]]]] = {}
        for panel in panels:
            for place, (trial, view, time) in enumerate(_stills_of(panel.plan)):
                times = wanted.setdefault(trial.identity, defaultdict(list))
                times[panel.plan.time_in(trial, time)].append((panel, place, trial, view))
        runs = list(wanted.values())

        def take(task: int) -> None:
            taker = None
            for time, requests in runs[task].items():
                for panel, place, trial, view in requests:
                    try:
                        taker = taker or StillTaker(trial)
                        still = taker.take(trial, time, view, "exact" in panel.plan.show)
                    except PlaygroundError as error:
                        raise PlaygroundError(f"{trial.title}: {error}") from error
                    panel.stills[place] = still
                    self.count += 1

        total = sum(len(panel.stills) for panel in panels)
        if runs:
            in_parallel(take, len(runs), lambda _: progress(min(1, self.count / total)))

    def _measure(self, progress: Progress) -> None:
        if not (batches := self._batches()):
            return
        total = sum(batch.plan.design.runs for batch in batches)

        def share_done() -> float:
            return sum(np.count_nonzero(batch.measured[0].done) for batch in batches) / total

        self._take_short_runs(batches, lambda: progress(share_done()))
        # Batches take turns, so that all curves fill in together and an error comes early.
        left, taken = [np.flatnonzero(~batch.measured[0].done) for batch in batches], share_done()
        indices = np.concatenate(left)
        order = indices.argsort(kind="stable")
        indices, places = indices[order], np.arange(len(left)).repeat([*map(len, left)])[order]

        def start(task: int) -> Recording:
            return batches[int(places[task])].start(int(indices[task]))

        def collect(task: int, recording: Recording, values: Floats) -> None:
            batches[places[task]].collect(int(indices[task]), recording, values)
            self.count += 1

        threads = 1 if all(batch.stops_often for batch in batches) else many.CORES
        if len(order):
            run_many(
                start, len(order), collect, threads, lambda p: progress(taken + p * (1 - taken))
            )

    def _take_short_runs(self, batches: list[_Batch], report: Callable[[], None]) -> None:
        """Take all the runs that can be taken as short ones."""

        def collect(batch: _Batch, index: int, curve: Floats, readings: Floats) -> None:
            batch.collect_short(index, curve, readings)
            self.count += 1

        wanted = [
            WantedRuns(runs, range(batch.plan.design.runs), partial(collect, batch))
            for batch in batches
            if (runs := batch.short_runs())
        ]
        take_in_blocks(wanted, report)

    def _batches(self) -> list[_Batch]:
        """Return the runs to make. Panels that measure the same runs share them if they can."""
        alike = defaultdict[object, list[_Batch]](list)
        for plan, measured, _ in self.panels:
            for trial, until, measures in zip(plan.trials, plan.until, measured, strict=False):
                times, by_step = plan.schedule
                key = times.tobytes(), by_step, plan.design.runs, plan.design.until
                batches = alike[trial.identity, key]
                for each in measures:
                    for batch in batches:
                        together = [other.measure for other in (*batch.measured, each)]
                        if can_share_a_run(together, plan.schedule):
                            break
                    else:
                        batches.append(batch := _Batch(plan, trial, until))
                    batch.measured.append(each)
                    batch.with_routes |= "routes" in plan.show
        return [batch for batches in alike.values() for batch in batches]


def _stills_of(plan: Plan) -> list[tuple[Trial, str, Time]]:
    design, trials = plan.design, plan.trials if plan.stills else []
    return [(trial, view, time) for trial in trials for view in design.view for time in design.at]


def _empty(plan: Plan) -> PanelResults:
    def measured(trial: Trial, measure: RunMeasure) -> Measured:
        runs = plan.design.runs
        values = np.zeros((runs, len(plan.schedule.times)))
        return Measured(trial, measure, values, np.zeros(runs, bool), np.zeros((runs, 2), int), {})

    pairs = zip(plan.trials, plan.measures, strict=False)
    by_trial = [[measured(trial, each) for each in measures] for trial, measures in pairs]
    return PanelResults(plan, by_trial, [None] * len(_stills_of(plan)))


def run_experiment(experiment: Experiment) -> Results:
    """Run an experiment to its end, and return its results."""
    results = Results(experiment)
    results.run()
    return results
