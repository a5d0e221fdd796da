"""Running every trial of an experiment, many times each."""

from typing import NamedTuple

import numpy as np

from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.experiments.plan import Plan, Subject, Trial
from playground.experiments.reader import Experiment
from playground.runs.many import CORES, in_parallel
from playground.solvers.rollout import Rollout


class Measured(NamedTuple):
    trial: Trial
    values: Floats  # runs x the episodes that were measured; NaN from where a run diverged
    cut: Ints  # per run: how many episodes the step limit ended
    routes: dict[int, Rollout]  # of the first few runs, if the figure shows them

    @property
    def diverged(self) -> int:
        """How many of the runs did."""
        return int(np.isnan(self.values[:, -1]).sum())

    def usual_route(self) -> tuple[Rollout, int]:
        """A typical greedy route, and how many runs have one with the same `fate`."""
        routes = [route for _, route in sorted(self.routes.items())]
        fates, paths = [fate(route) for route in routes], [route.states for route in routes]
        usual = max(routes, key=lambda r: (fates.count(fate(r)), paths.count(r.states)))
        return usual, fates.count(fate(usual))


def fate(route: Rollout) -> str:
    ends = f"ends at step {len(route.actions):,}"
    return {"end": ends, "loop": "circles", "limit": "is cut off"}[route.outcome]


class Results(NamedTuple):
    experiment: Experiment
    subject: Subject
    measured: list[Measured]


def run_experiment(experiment: Experiment) -> Results:
    """Run `k` of a trial is run `k` of `train` with the same settings."""
    plan, runs = Plan(experiment), experiment.design.runs
    shape = runs, len(plan.subject.episodes)
    measured = [Measured(trial, np.zeros(shape), np.zeros(runs, int), {}) for trial in plan.trials]

    def run(task: int) -> None:
        # Trials take turns, so that progress is even and an error comes early.
        index, place = divmod(task, len(measured))
        trial, values, cut, routes = measured[place]
        try:
            values[index], cut[index], route = plan.subject.sample(trial.agent, trial.chosen, index)
        except PlaygroundError as error:
            raise PlaygroundError(f"{trial.title}: {error}") from error
        if route:
            routes[index] = route

    threads = 1 if experiment.design.lab else CORES  # a lab is plain Python, which threads slow
    in_parallel(run, len(measured) * runs, threads=threads)
    return Results(experiment, plan.subject, measured)
