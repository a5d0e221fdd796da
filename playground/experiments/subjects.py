"""What an experiment runs and measures: agents on a level, or a lab."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from playground.agents.agent import Agent
from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter, Settings, in_effect
from playground.experiments.labs import Lab
from playground.experiments.reader import Design
from playground.levels.rules import GRID_RULES
from playground.runs.algorithm import Diverged
from playground.runs.evaluation import ReferencePolicy, reference_for, rms_error
from playground.runs.replay import greedy_replay
from playground.runs.run import Run
from playground.runs.settings import ALL_PARAMETERS, parameters_for
from playground.runs.statistics import CUT, FIRST_ACTION, RETURN, STEPS
from playground.solvers.rollout import Rollout
from playground.solvers.solve import Solution
from playground.worlds.load import with_rules
from playground.worlds.world import FiniteWorld, World

ERROR_POINTS = 100  # the error costs far more to measure than an episode does to run
ROUTES = 20  # runs whose greedy route is looked at
RULES = [rule.name for rule in GRID_RULES]
Y_LABELS = {
    "return": "Return per episode",
    "steps": "Steps per episode",
    "share": "Share of episodes that begin with {}",
    "error": "RMS error of the values",
}


class Sample(NamedTuple):
    """What one run gave."""

    values: Floats  # one for each of its subject's `episodes`; NaN from where it diverged
    cut: int = 0  # episodes that the step limit ended
    route: Rollout | None = None


@dataclass
class LabSubject:
    design: Design
    lab: Lab

    @property
    def axis_labels(self) -> tuple[str, str]:
        return self.lab.x_label, self.lab.y_label

    @property
    def episodes(self) -> Ints:
        return np.arange(1, self.design.episodes + 1)

    @property
    def known(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.lab.parameters}

    def parameters(self, agent: Agent[Any] | None, chosen: Settings) -> list[Parameter]:
        return in_effect(self.lab.parameters, chosen)

    def sample(self, agent: Agent[Any] | None, chosen: Settings, index: int) -> Sample:
        return Sample(self.lab.curve(chosen, self.design.episodes, index))


@dataclass
class LevelSubject:
    design: Design
    world: World
    # The latest few solutions, the newest first.
    _exact: list[tuple[World, ReferencePolicy, Solution]] = field(default_factory=list)

    @property
    def axis_labels(self) -> tuple[str, str]:
        return "Episode", Y_LABELS[self.design.measure].format(self.design.action)

    @property
    def episodes(self) -> Ints:
        """Those after which the measure is taken."""
        last = self.design.episodes
        points = min(last, ERROR_POINTS) if self.design.measure == "error" else last
        return np.arange(1, points + 1) * last // points

    @property
    def known(self) -> dict[str, Parameter]:
        return ALL_PARAMETERS | {rule.name: rule for rule in GRID_RULES}

    @property
    def first_actions(self) -> list[str]:
        start = self.world.finite.table.starts[0] if self.world.finite else 0
        return list(self.world.action_names(start))

    def is_numbered_alike(self, action: str) -> bool:
        """In every start state, since a run records only the number of its first action."""
        starts = self.world.finite.table.starts if self.world.finite else ()
        number = self.first_actions.index(action)
        return all(
            (name == action) == (place == number)
            for start in starts
            for place, name in enumerate(self.world.action_names(start))
        )

    def parameters(self, agent: Agent[Any] | None, chosen: Settings) -> list[Parameter]:
        assert agent
        rules = GRID_RULES if self.world.shape else ()
        return [*parameters_for(self.world, agent, chosen), *rules]

    def world_for(self, chosen: Settings) -> World:
        """With the slip and the step reward of one trial."""
        return _with_rules(self.world, tuple(item for item in chosen.items() if item[0] in RULES))

    def run(self, agent: Agent[Any], chosen: Settings, index: int = 0) -> Run:
        settings = {name: value for name, value in chosen.items() if name not in RULES}
        return Run(self.world_for(chosen), agent, settings, index, bins=self.design.episodes)

    def sample(self, agent: Agent[Any] | None, chosen: Settings, index: int) -> Sample:
        assert agent
        design = self.design
        run = self.run(agent, chosen, index)
        run.compile()
        values = self._measure(run)
        wanted = "routes" in design.show and index < ROUTES and not np.isnan(values[-1])
        route = greedy_replay(run) if wanted else None
        return Sample(values, int(run.state.statistics.curve[:, CUT].sum()), route)

    def _measure(self, run: Run) -> Floats:
        design, values = self.design, np.full(len(self.episodes), np.nan)
        if design.measure == "error":
            with suppress(Diverged):
                for point, episode in enumerate(self.episodes.tolist()):
                    values[point] = self._error_after(run, episode)
            return values
        try:
            run.train(design.episodes)
            sound = design.episodes
        except Diverged:
            sound = run.counts.episodes - (run.episode.time == 0)
        rows = run.state.statistics.curve[:sound]
        if design.action is not None:
            values[:sound] = rows[:, FIRST_ACTION] == self.first_actions.index(design.action)
        else:
            values[:sound] = rows[:, RETURN if design.measure == "return" else STEPS]
        return values

    def _error_after(self, run: Run, episodes: int) -> float:
        assert run.world.finite
        run.train(episodes)
        table = run.world.finite.table
        exact = self._solution(reference_for(run), run.world.finite)
        if run.agent.learns == "q":
            return rms_error(run.q, exact.q, table.available)
        if run.v is None:
            raise PlaygroundError(f"{run.agent.title} learns no values here; measure its return")
        return rms_error(run.v, exact.values, table.action_counts > 0)

    def _solution(self, reference: ReferencePolicy, world: FiniteWorld) -> Solution:
        table = world.table
        for solved, known, exact in self._exact:
            if solved is world and known.same_as(reference):
                return exact
        exact = reference.solution(table)
        if not np.isfinite(exact.q[table.available]).all():
            raise PlaygroundError(f"{reference.label} has no finite values here; lower gamma")
        self._exact = [(world, reference, exact), *self._exact[:3]]
        return exact


@lru_cache(4)
def _with_rules(world: World, rules: tuple[tuple[str, float], ...]) -> World:
    return with_rules(world, dict(rules))
