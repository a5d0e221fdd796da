"""A planner as a process: a step is one backup, and a round is one sweep."""

from typing import Any, Self

from playground.arrays import Floats
from playground.errors import PlaygroundError
from playground.parameters import Parameter, Settings
from playground.planning.planners import Planner, ValueIteration
from playground.planning.solve import SWEEPS, NoFiniteSolution, Solution
from playground.runs.process import FOREVER, Process, Step
from playground.tasks import Latest, TaskGroup
from playground.worlds.world import FiniteWorld

SWEEP = Parameter(
    "sweep",
    "Sweep",
    "in-place",
    "Use new values at once, or only from the next sweep, as lectures do",
    choices=SWEEPS,
    live=False,
)


class Planned(Process[Planner]):
    world: FiniteWorld
    round_name = "Sweep"

    def __init__(self, world: FiniteWorld, planner: Planner, settings: Settings) -> None:
        super().__init__()
        self.world = world
        self.state = planner
        self._first_settings = settings
        self._fast = False
        self._solving: Latest[object] = Latest()

    @property
    def settings(self) -> Settings:
        return self._first_settings | {"gamma": self.state.gamma}

    @property
    def steps(self) -> int:
        return self.state.backups

    @property
    def rounds(self) -> int:
        return self.state.sweeps

    @property
    def values(self) -> Floats:
        return self.state.values

    @property
    def q(self) -> Floats:
        return self.state.q

    @property
    def finished(self) -> bool:
        return self.state.converged

    @property
    def latest_step(self) -> Step:
        backup = self.state.last
        assert backup
        reward = sum(outcome.probability * outcome.reward for outcome in backup.outcomes)
        return Step(
            backup.state, backup.action, reward, old=backup.old, target=backup.new, new=backup.new
        )

    def advance(
        self, steps: int, rounds: int = FOREVER, tasks: TaskGroup | None = None, **stop: Any
    ) -> None:
        planner = self.state
        steps = min(steps, planner.backups_left_in_sweep)
        if tasks and self._solving.follow(tasks, planner.gamma, lambda: planner.solution):
            steps = min(steps, planner.backups_left_in_sweep - 1)  # a sweep's end needs the answer
        if self.rounds < rounds:
            planner.advance(steps, self._fast)

    def tune(self, settings: Settings) -> None:
        self.state.gamma = settings["gamma"]

    def compile(self) -> None:
        ValueIteration(self.world.table, 0.0).advance(1, fast=True)
        self._fast = True

    def check_ends(self) -> None:
        self._solution()

    def skip_to_end(self) -> None:
        self.state.adopt(self._solution())

    def _solution(self) -> Solution:
        solution = self.state.solution()
        if isinstance(solution, NoFiniteSolution):
            raise PlaygroundError(solution.naming(self.world.state_name(solution.state)))
        return solution

    def copy(self, state: Planner | None = None) -> Self:
        twin = super().copy(state)
        twin._solving = Latest()
        return twin

    def _copy(self, state: Planner) -> tuple[Planner, int]:
        twin = state.copy()
        return twin, 2 * twin.values.nbytes + twin.policy.nbytes + twin.q.nbytes + 8 * len(
            twin.changes
        )
