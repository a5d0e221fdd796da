"""Iterative policy evaluation, one backup at a time (Sutton and Barto, section 4.1)."""

from dataclasses import replace

import numpy as np

from playground.agents.dynamic_programming.convergence import Convergence
from playground.agents.dynamic_programming.planners import Backup, Planner
from playground.agents.pseudocode import Line
from playground.core.arrays import Bools, Floats, Ints, constant
from playground.core.kernels import compiled
from playground.solvers.backup import back_up_policy
from playground.solvers.evaluate import policy_solution
from playground.solvers.solve import ACCURACY, Solution
from playground.worlds.table import Table

ENDLESS = "This policy may never end, so with γ 1 some values have no limit. Lower γ."


class PolicyEvaluation(Planner):
    """A planner whose backups take the mean of the actions' values under a fixed policy."""

    def __init__(self, table: Table, gamma: float, probabilities: Floats, sweep: str) -> None:
        super().__init__(table, gamma, synchronous=sweep == "synchronous")
        self.fixed_policy = self._probabilities = constant(probabilities)
        self._improving = False
        self._exact: dict[float, Solution] = {}  # by gamma; copies share it

    @property
    def greedy(self) -> Bools:
        return self._probabilities > 0

    @property
    def ranking(self) -> Bools:
        return self.greedy

    def pseudocode(self) -> list[Line]:
        return self._sweep_lines("V(s) ← Σ_a π(a|s) Q(s,a)")

    def solution(self) -> Solution:
        gamma = self.gamma
        if (exact := self._exact.get(gamma)) is None:
            exact = policy_solution(self._table, gamma, self._probabilities)
            self._exact.clear()
            self._exact[gamma] = exact
        return exact

    def _back_up(self, states: Ints, source: Floats, fast: bool) -> float:
        run = compiled(back_up_policy) if fast else back_up_policy
        return run(
            self._table, self.gamma, states, source, self.values, self.q, self._probabilities
        )

    def _checked(self) -> Convergence:
        exact = self.solution().values
        if not np.isfinite(exact).all():
            return Convergence(note=ENDLESS)
        stuck = self._change == 0  # very large values cannot come closer
        return Convergence(converged=stuck or np.abs(self.values - exact).max() <= ACCURACY)

    def _record(self, state: int, old: float, source: Floats) -> Backup:
        backup = super()._record(state, old, source)
        weights = self._probabilities[state, : len(backup.action_values)]
        return replace(backup, action=int(weights.argmax()), weights=tuple(weights.tolist()))
