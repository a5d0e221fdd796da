"""Value iteration and policy iteration as the textbook has them, one backup at a time."""

import copy
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from playground.arrays import Bools, Floats, Ints
from playground.kernels import compiled
from playground.planning.backup import back_up
from playground.planning.convergence import Convergence, ConvergenceCheck, Sweep
from playground.planning.solve import (
    SWEEPS,
    NoFiniteSolution,
    Solution,
    check_choice,
    checked_gamma,
)
from playground.tasks import check_in
from playground.worlds.table import Table

KEPT_CHANGES = 1000
SETTLED = 1e-4  # a change so small that evaluation makes way for improvement
MOST_EVALUATIONS = 30  # sweeps; with gamma 1, the values of a policy that never ends never settle


class Operand(NamedTuple):
    probability: float
    reward: float
    next_state: int
    next_value: float  # as it was used: 0 if the outcome terminates
    terminated: bool


@dataclass(frozen=True)
class Backup:
    state: int
    action_values: tuple[float, ...]
    action: int  # the one that decided the new value
    outcomes: tuple[Operand, ...]  # of that action
    gamma: float
    old: float
    new: float
    maximised: bool  # False where the policy's action was taken, good or bad


class Planner:
    """Sweeps the states in order, from values of zero, until its values and arrows are right."""

    def __init__(self, table: Table, gamma: float, synchronous: bool) -> None:
        self.values: Floats = np.zeros(len(table.action_counts))
        self.q: Floats = np.zeros(table.available.shape)
        self.policy: Ints = np.zeros_like(table.action_counts)
        self.backups = self.sweeps = 0
        self.changes: list[float] = []  # the largest of each of the latest sweeps
        self.last: Backup | None = None
        self._table, self._states = table, np.flatnonzero(table.action_counts)
        self._gamma, self._synchronous, self._improving = checked_gamma(gamma), synchronous, True
        self._before = self.values.copy()  # as the sweep began
        self._position, self._change, self._one_gamma = 0, 0.0, True
        self._check = ConvergenceCheck(table)
        self._convergence = Convergence(converged=not len(self._states))

    @property
    def gamma(self) -> float:
        return self._gamma

    @gamma.setter
    def gamma(self, gamma: float) -> None:
        if gamma != self._gamma and len(self._states):
            self._gamma, self._convergence = checked_gamma(gamma), Convergence()
            self._one_gamma = self._position == 0

    @property
    def converged(self) -> bool:
        return self._convergence.converged

    @property
    def phase(self) -> str:
        return "Converged" if self.converged else "Sweeping"

    @property
    def note(self) -> str:
        """Why the values started again or cannot converge; usually empty."""
        return self._convergence.note

    @property
    def greedy(self) -> Bools:
        """The actions that have an arrow: all that tie for the highest value."""
        if self._convergence.arrows is not None:
            return self._convergence.arrows
        q = np.where(self._table.available, self.q, -np.inf)
        return np.asarray(self._table.available & (q == q.max(axis=1, keepdims=True)))

    @property
    def backups_left_in_sweep(self) -> int:
        return len(self._states) - self._position

    @property
    def improving(self) -> bool:
        """Whether this sweep takes each state's best action, and not its policy's."""
        return self._improving

    @property
    def ranking(self) -> Floats | Bools:
        """What the arrows go by: each state's highest."""
        return self.q if self._convergence.arrows is None else self._convergence.arrows

    def solution(self) -> Solution | NoFiniteSolution:
        """The exact answer. Any thread can ask for it ahead, so that `advance` need not wait."""
        return self._check.solution(self._gamma)

    def adopt(self, solution: Solution) -> None:
        """Take the exact answer, in place of the sweeps that would lead to it."""
        self.values[:], self.q[:], self.policy[:] = solution.values, solution.q, solution.route
        self._convergence = Convergence(converged=True, arrows=solution.optimal)

    def advance(self, backups: int, fast: bool = False) -> None:
        """Make so many backups, or fewer if the values converge first."""
        run = compiled(back_up) if fast else back_up
        while backups > 0 and not self.converged:
            check_in()
            count = min(backups, self.backups_left_in_sweep)
            states = self._states[self._position : self._position + count]
            source = self._before if self._synchronous else self.values
            operands = source, self.values, self.q, self.policy, self._improving
            old = float(self.values[states[-1]])
            self._change = max(
                self._change, float(run(self._table, self._gamma, states, *operands))
            )
            self.last = self._record(int(states[-1]), old, source)
            self._position += count
            self.backups += count
            backups -= count
            if not self.backups_left_in_sweep:
                self._finish_sweep()

    def copy(self) -> Self:
        """An independent one. Only arrays and lists change in place; the rest can be shared."""
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray | list):
                setattr(twin, name, copy.copy(value))
        return twin

    def _finish_sweep(self) -> None:
        self.sweeps += 1
        self.changes.append(self._change)
        del self.changes[:-KEPT_CHANGES]
        if self._improving and self._one_gamma:
            sweep = Sweep(self._gamma, self._before, self.values, self.policy, lambda: self.greedy)
            self._convergence = self._check.after(sweep, self._convergence)
        self._before[:] = self.values
        self._position, self._change, self._one_gamma = 0, 0.0, True

    def _record(self, state: int, old: float, source: Floats) -> Backup:
        table, outcomes = self._table, []
        values = self.q[state, : table.action_counts[state]].tolist()
        action, new = int(self.policy[state]), float(self.values[state])
        if values[action] != new:
            action = int(np.argmax(values))
        for row in table.outcomes(state, action):
            after, ends = int(table.next_state[row]), bool(table.terminated[row])
            used = 0.0 if ends else old if after == state else float(source[after])
            chance, reward = float(table.probability[row]), float(table.reward[row])
            outcomes.append(Operand(chance, reward, after, used, ends))
        return Backup(
            state, tuple(values), action, tuple(outcomes), self._gamma, old, new, self._improving
        )


class ValueIteration(Planner):
    """Every backup takes the best action's value (Sutton and Barto, section 4.4)."""

    def __init__(self, table: Table, gamma: float, sweep: str = "in-place") -> None:
        check_choice("sweep", sweep, SWEEPS)
        super().__init__(table, gamma, synchronous=sweep == "synchronous")


class PolicyIteration(Planner):
    """Sweeps that evaluate the policy, then one that improves it (section 4.3)."""

    def __init__(self, table: Table, gamma: float) -> None:
        super().__init__(table, gamma, synchronous=False)
        self._improving, self._evaluations = False, 0

    @property
    def greedy(self) -> Bools:
        """Its one action in each state."""
        chosen = np.arange(self._table.width) == self.policy[:, None]
        return np.asarray(chosen & self._table.available)

    @property
    def ranking(self) -> Bools:
        return self.greedy

    @property
    def phase(self) -> str:
        if self.converged:
            return super().phase
        return "Improving the policy" if self._improving else "Evaluating the policy"

    def _finish_sweep(self) -> None:
        super()._finish_sweep()
        self._evaluations = 0 if self._improving else self._evaluations + 1
        settled = self.changes[-1] < SETTLED or self._evaluations == MOST_EVALUATIONS
        self._improving = settled and not self._improving
