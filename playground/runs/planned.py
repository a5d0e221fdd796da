"""A planner dressed as a run, so that it has the same controls and the same timeline."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from playground.agents.agent import GAMMA
from playground.errors import PlaygroundError
from playground.jobs import Job
from playground.parameters import Parameter, Settings
from playground.planning.planners import Planner, PolicyIteration, ValueIteration
from playground.planning.solve import SWEEPS
from playground.runs.run import FOREVER
from playground.worlds.world import FiniteWorld, World

SWEEP = Parameter(
    "sweep",
    "Sweep",
    "in-place",
    "Use new values at once, or only from the next sweep, as lectures do",
    choices=SWEEPS,
    live=False,
)


class Planned:
    """A step is one backup, and a lap is one sweep."""

    def __init__(self, world: World, method: str, chosen: Mapping[str, object]) -> None:
        if not isinstance(world, FiniteWorld):
            raise PlaygroundError(f"{method} needs a table of transitions, which this world lacks")
        self.world, iterates_values = world, method == "value-iteration"
        self.parameters = [replace(GAMMA, default=float(world.gamma))] + [SWEEP] * iterates_values
        self._first = {p.name: p.value_in(chosen) for p in self.parameters}
        kind = ValueIteration if iterates_values else PolicyIteration
        self.planner: Planner = kind(world.table, **self._first)
        self._fast = False
        self._prepared: tuple[float, Job[None]] | None = None

    @property
    def settings(self) -> Settings:
        return self._first | {"gamma": self.planner.gamma}

    @property
    def steps(self) -> int:
        return self.planner.backups

    @property
    def laps(self) -> int:
        return self.planner.sweeps

    @property
    def finished(self) -> bool:
        return self.planner.converged

    def compile(self) -> None:
        spare = ValueIteration(self.world.table, 0.0)
        spare.advance(1, fast=True)
        self._fast = True

    def advance(self, steps: int, episodes: int = FOREVER, wait: bool = True, **_: Any) -> None:
        left = self.planner.backups_left_in_sweep
        if not (wait or self._ready()):
            steps = min(steps, left - 1)  # the end of a sweep needs the exact answer
        if self.laps < episodes:
            self.planner.advance(min(steps, left), self._fast)

    def tune(self, settings: Settings) -> None:
        self.planner.gamma = settings["gamma"]

    def snapshot(self) -> tuple[dict[str, Any], int]:
        state = self.planner.snapshot()
        return state, sum(map(sys.getsizeof, state.values()))

    def restore(self, state: dict[str, Any]) -> None:
        self.planner.restore(state)

    def _ready(self) -> bool:
        if self._prepared is None or self._prepared[0] != self.planner.gamma:
            if self._prepared:
                self._prepared[1].cancel()
            self._prepared = self.planner.gamma, Job(self.planner.prepare)
        return self._prepared[1].done
