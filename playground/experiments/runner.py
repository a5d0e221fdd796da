"""Runs every trial of an experiment many times, and keeps what was measured."""

from typing import NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.experiments.plan import Plan, Trial
from playground.experiments.reader import Experiment
from playground.runs.many import CORES, FinishedRun, run_many
from playground.runs.replay import greedy_replay
from playground.runs.run import Run
from playground.runs.statistics import CUT
from playground.solvers.rollout import Rollout

ROUTES = 20  # runs whose greedy route is looked at


class Measured(NamedTuple):
    """The results of all the runs of one trial."""

    trial: Trial
    values: Floats  # runs x the times of the schedule; NaN from where a run diverged
    cut: Ints  # per run: how many episodes the step limit ended, and out of how many
    routes: dict[int, Rollout]  # of the first few runs, if the figure shows them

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


class Results(NamedTuple):
    """An experiment, its plan, and what was measured in each of its trials."""

    experiment: Experiment
    plan: Plan
    measured: list[Measured]


def run_experiment(experiment: Experiment) -> Results:
    """Run every trial. Run `k` of a trial is run `k` of `train` with the same settings."""
    plan, design = Plan(experiment), experiment.design
    shape = design.runs, len(plan.schedule.times)
    measured = [
        Measured(trial, np.zeros(shape), np.zeros((design.runs, 2), int), {})
        for trial in plan.trials
    ]

    def collect(place: int, index: int, finished: FinishedRun) -> None:
        _, values, cut, routes = measured[place]
        values[index] = finished.values
        if isinstance(run := finished.algorithm, Run):
            episodes = run.rounds if design.steps else design.episodes
            cut[index] = run.state.statistics.curve[:episodes, CUT].sum(), episodes
            if "routes" in design.show and index < ROUTES and not finished.diverged:
                routes[index] = greedy_replay(run)

    threads = 1 if design.lab else CORES  # a lab is plain Python, which threads slow
    run_many([trial.job for trial in plan.trials], design.runs, plan.schedule, collect, threads)
    return Results(experiment, plan, measured)
