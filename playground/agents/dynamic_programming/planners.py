"""Value iteration and policy iteration as the textbook has them, one backup at a time."""

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from playground.agents.dynamic_programming.convergence import (
    Convergence,
    ConvergenceCheck,
    FinishedSweep,
)
from playground.agents.pseudocode import Line, reads, updates
from playground.core.arrays import Bools, Floats, Ints, constant, highest
from playground.core.kernels import compiled
from playground.core.tasks import raise_if_cancelled
from playground.core.wording import counted
from playground.solvers.backup import ROUNDING, action_values, back_up
from playground.solvers.best_actions import TIE
from playground.solvers.solve import (
    SWEEPS,
    NoFiniteSolution,
    Solution,
    check_choice,
)
from playground.solvers.totals import policy_values
from playground.worlds.table import Table
from playground.worlds.world import checked_gamma

KEPT_CHANGES, KEPT_POLICIES = 1000, 4
KEPT_SWEEPS = 1, 2, 3, 32  # whose values are kept to be drawn, as in the book's figure 4.3
MANY_OUTCOMES = 50  # of one action; more are listed with the likeliest first
WORTH_COMPILING = 300_000  # outcomes, over all sweeps
SETTLED = 1e-4  # so close to a policy's values, evaluation makes way for improvement
ENDLESS_SWEEPS = 30  # that evaluate a policy which never ends, and so with gamma 1 never settles
ENDLESS = f"This policy never ends, so its evaluation stops after {ENDLESS_SWEEPS} sweeps."
ACTION_VALUE = "Q(s,a) = Σ_[s′,r] p(s′,r|s,a) [ r + γ V(s′) ]"


class Operand(NamedTuple):
    """The numbers that a backup reads from one outcome of an action."""

    probability: float
    reward: float
    next_state: int
    next_value: float  # as it was used: 0 if the outcome terminates
    terminated: bool


@dataclass(frozen=True)
class Backup:
    """The record of one backup: a state's old and new value, and the outcomes that made it."""

    state: int
    action_values: tuple[float, ...]
    action: int  # the one that decided the new value
    table: Table = field(compare=False, repr=False)
    read: Floats = field(compare=False, repr=False)  # the next value of each outcome
    gamma: float
    old: float
    new: float
    maximised: bool  # False where the policy's action was taken, good or bad
    weights: tuple[float, ...] = ()  # of the actions, if the new value is their mean

    @cached_property
    def outcomes(self) -> tuple[Operand, ...]:
        return self._operands(self.action)

    @cached_property
    def all_outcomes(self) -> tuple[tuple[Operand, ...], ...]:
        """The outcomes of each action. A state may have thousands, so they are listed on demand."""
        return tuple(map(self._operands, range(len(self.action_values))))

    def _operands(self, action: int) -> tuple[Operand, ...]:
        table, rows = self.table, np.array(self.table.outcomes(self.state, action))
        if len(rows) > MANY_OUTCOMES:
            rows = rows[np.argsort(-table.probability[rows])]
        read = self.read[rows - table.first[self.state * table.width]]
        columns = table.probability[rows], table.reward[rows], table.next_state[rows], read
        return tuple(map(Operand, *(each.tolist() for each in (*columns, table.terminated[rows]))))


class Planner:
    """A planner sweeps the states in order, from zero, until its values and arrows are right."""

    fixed_policy: Floats | None = None  # that it evaluates, in place of seeking the best
    phases = False  # whether it evaluates and improves by turns
    looks_ahead = False  # `q` is one step ahead of `values`, and not what they were taken from

    def __init__(self, table: Table, gamma: float, synchronous: bool) -> None:
        self.values: Floats = np.zeros(len(table.action_counts))
        self.q: Floats = np.where(table.available, np.nan, 0.0)  # NaN until a state's first backup
        self.policy: Ints = np.zeros_like(table.action_counts)
        self.backups = self.sweeps = 0
        self.changes: list[float] = []  # the largest of each of the latest sweeps
        self.last: Backup | None = None
        self.earlier_values: list[tuple[int, Floats]] = []  # each after so many sweeps
        self.earlier_policies: list[Ints] = []  # the last few that an improvement has changed
        self.improvements = 0  # the improvements that changed an action
        self._table, self._states = table, np.flatnonzero(table.action_counts)
        self._gamma = checked_gamma(gamma)
        self._synchronous = synchronous
        self._improving = True
        self._before = self.values.copy()  # as the sweep began
        self._position = 0  # in the sweep
        self._change = 0.0  # the largest of the sweep so far
        self._checks_sweep = True  # for convergence; a sweep with two gammas proves nothing
        self._check = ConvergenceCheck(table)
        self._convergence = Convergence(converged=not len(self._states))

    @property
    def gamma(self) -> float:
        return self._gamma

    @gamma.setter
    def gamma(self, gamma: float) -> None:
        if gamma != self._gamma and len(self._states):
            self._gamma = checked_gamma(gamma)
            self._convergence = Convergence()
            self._checks_sweep = self._position == 0

    @property
    def converged(self) -> bool:
        return self._convergence.converged

    @property
    def phase(self) -> str:
        return "Converged" if self.converged else "Sweeping"

    @property
    def note(self) -> str:
        """A sentence on why the values started again or cannot converge. It is usually empty."""
        return self._convergence.note

    @property
    def greedy(self) -> Bools:
        """The actions that tie for the highest value; before a state's first backup, all."""
        if self._convergence.arrows is not None:
            return self._convergence.arrows
        return highest(np.nan_to_num(self.q), self._table.available, TIE)

    @property
    def pending(self) -> Bools | None:
        """The states that have had no backup yet, or None once all have had one."""
        done = self.sweeps or self.converged or self.looks_ahead
        return None if done else np.isnan(self.q[:, 0])

    @property
    def backups_left_in_sweep(self) -> int:
        return len(self._states) - self._position

    @property
    def improving(self) -> bool:
        """Whether this sweep takes each state's best action, and not its policy's."""
        return self._improving

    @property
    def ranking(self) -> Floats | Bools:
        """The numbers whose highest, within TIE, get each state's arrows. NaN gets no arrow."""
        return self.q if self._convergence.arrows is None else self._convergence.arrows

    def pseudocode(self) -> list[Line]:
        """Return the algorithm in a few lines. Only those of the latest backup have a phase."""
        return self._sweep_lines("V(s) ← max_a Q(s,a)")

    def _sweep_lines(self, update: str) -> list[Line]:
        when = "from the next sweep on" if self._synchronous else "at once"
        return [
            Line("sweep until the values have converged:"),
            Line("  for each state s, from each of its actions a:"),
            reads(f"    {ACTION_VALUE}"),
            updates(f"    {update}"),
            Line(f"    the new V(s) is used {when}"),
        ]

    def solution(self) -> Solution | NoFiniteSolution:
        """Return the exact answer. Any thread can ask ahead, so that `advance` need not wait."""
        return self._check.solution(self._gamma)

    def adopt(self, solution: Solution) -> None:
        """Take the exact answer, in place of the sweeps that would lead to it."""
        self.values[:], self.q[:], self.policy[:] = solution.values, solution.q, solution.route
        self.earlier_policies = []  # which no longer lead up to this one
        self._convergence = Convergence(converged=True, arrows=solution.optimal)

    def advance(self, backups: int, fast: bool = False) -> None:
        """Make so many backups, or fewer if the values converge first."""
        while backups > 0 and not self.converged:
            raise_if_cancelled()
            count = min(backups, self.backups_left_in_sweep)
            states = self._states[self._position : self._position + count]
            source = self._source
            old = float(self.values[states[-1]])
            self._change = max(self._change, float(self._back_up(states, source, fast)))
            self.last = self._record(int(states[-1]), old, source)
            self._position += count
            self.backups += count
            backups -= count
            if not self.backups_left_in_sweep:
                self._finish_sweep()

    def sweep_exactly(self, sweeps: int) -> None:
        """Make so many sweeps from the start, then set `q` by looking one step ahead from there.

        The greedy actions are then those of V_k, as in the book's figure 4.1. Unlike `advance`,
        it does not stop once it has converged, nor begin again if it is stuck.
        """
        fast, backups = sweeps * len(self._table.reward) > WORTH_COMPILING, len(self._states)
        for sweep in range(1, sweeps + 1):
            raise_if_cancelled()
            self._checks_sweep = False
            if sweep == sweeps:  # only the last backup is recorded
                self.advance(backups, fast)
            else:
                self._change = float(self._back_up(self._states, self._source, fast))
                self.backups += backups
                self._finish_sweep()
        self.q[:] = action_values(self._table, self._gamma, self.values)
        self.looks_ahead = True

    def compile(self) -> None:
        """Compile the backup kernel, by calling it on no states."""
        self._back_up(self._states[:0], self.values, fast=True)

    def step_that_set(self, state: int) -> int:
        """Return the number of the latest backup of this state, or 0."""
        first = int(self._states.searchsorted(state)) + 1
        if self.backups < first:
            return 0
        return self.backups - (self.backups - first) % len(self._states)

    def copy(self) -> Self:
        """Return an independent planner.

        Only arrays and lists change in place, so it shares the rest.
        """
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list) or (isinstance(value, np.ndarray) and value.flags.writeable):
                setattr(twin, name, copy.copy(value))
        return twin

    @property
    def _source(self) -> Floats:
        """The values that a backup reads."""
        return self._before if self._synchronous else self.values

    def _finish_sweep(self) -> None:
        self.sweeps += 1
        self.changes.append(self._change)
        del self.changes[:-KEPT_CHANGES]
        if self.sweeps in KEPT_SWEEPS and not self.phases:
            self.earlier_values.append((self.sweeps, self.values.copy()))
        if self._checks_sweep:
            self._convergence = self._checked()
        self._before[:] = self.values
        self._position = 0
        self._change = 0.0
        self._checks_sweep = True

    def _back_up(self, states: Ints, source: Floats, fast: bool) -> float:
        run = compiled(back_up) if fast else back_up
        operands = source, self.values, self.q, self.policy, self._improving
        return run(self._table, self._gamma, states, *operands)

    def _checked(self) -> Convergence:
        """Return the planner's convergence at the end of a sweep."""
        if not self._improving:
            return self._convergence
        sweep = FinishedSweep(
            self._gamma, self._before, self.values, self.policy, self._strictly_greedy
        )
        return self._check.after(sweep, self._convergence)

    def _strictly_greedy(self) -> Bools:
        """Return the greedy actions with no allowance for rounding, since any lead may be real."""
        return highest(self.ranking, self._table.available)

    def _record(self, state: int, old: float, source: Floats) -> Backup:
        table = self._table
        rows = slice(*table.first[[state * table.width, (state + 1) * table.width]])
        read = source[table.next_state[rows]]
        read[table.next_state[rows] == state] = old  # which the backup may have overwritten
        read[table.terminated[rows]] = 0.0
        values = self.q[state, : table.action_counts[state]].tolist()
        action, new = int(self.policy[state]), float(self.values[state])
        if values[action] != new:
            action = int(np.argmax(values))
        return Backup(
            state, tuple(values), action, table, read, self._gamma, old, new, self._improving
        )


class ValueIteration(Planner):
    """A planner whose every backup takes the best action's value (Sutton and Barto, 4.4)."""

    def __init__(self, table: Table, gamma: float, sweep: str = "in-place") -> None:
        check_choice("sweep", sweep, SWEEPS)
        super().__init__(table, gamma, synchronous=sweep == "synchronous")


class PolicyIteration(Planner):
    """A planner that evaluates its policy in sweeps, and then improves it in one (section 4.3)."""

    phases = True

    def __init__(
        self, table: Table, gamma: float, evaluation_sweeps: int = 0, sweep: str = "in-place"
    ) -> None:
        check_choice("sweep", sweep, SWEEPS)
        super().__init__(table, gamma, synchronous=sweep == "synchronous")
        self._evaluated_policy = constant(self.policy.copy())
        self._improving = False
        self._evaluations = 0  # sweeps of the present policy
        self._most_evaluations = evaluation_sweeps  # 0 for no limit
        self._endless = False

    @property
    def note(self) -> str:
        return super().note or (ENDLESS if self._endless else "")

    @property
    def greedy(self) -> Bools:
        """The policy's one action in each state."""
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

    def pseudocode(self) -> list[Line]:
        improved, most = bool(self.last and self.last.maximised), self._most_evaluations
        until = f"at most {counted(most, 'sweep')}" if most else "sweep until V settles"
        return [
            Line("repeat until the policy π is the best, with"),
            reads(f"  {ACTION_VALUE}"),
            Line(f"  evaluate π ({until}):"),
            (Line if improved else updates)("    V(s) ← Q(s, π(s))"),
            Line("  improve π (one sweep):"),
            (updates if improved else Line)("    π(s) ← argmax_a Q(s,a);  V(s) ← max_a Q(s,a)"),
        ]

    def _finish_sweep(self) -> None:
        super()._finish_sweep()
        if self._improving and not np.array_equal(self.policy, self._evaluated_policy):
            self.improvements += 1
            self.earlier_policies.append(self._evaluated_policy)
            del self.earlier_policies[:-KEPT_POLICIES]
            self._evaluated_policy = constant(self.policy.copy())
        self._evaluations = 0 if self._improving else self._evaluations + 1
        if self._evaluations <= 1:
            self._endless = self._evaluations == 1 and self._never_ends()
        self._improving = not self._improving and self._evaluated()

    def _never_ends(self) -> bool:
        return self.gamma == 1 and not np.isfinite(policy_values(self._table, 1, self.policy)).all()

    def _evaluated(self) -> bool:
        """Return whether the present policy's values are close enough to their limit.

        Changes shrink by a steady ratio, from which follows how far the values have to go.
        """
        if self._evaluations == self._most_evaluations:
            return True
        if self._evaluations % ENDLESS_SWEEPS == 0 and self._never_ends():
            return True
        change, ratio = self.changes[-1], self.gamma
        if self._evaluations > 1 and self.changes[-2] > 0:
            ratio = min(ratio, change / self.changes[-2])
        still = change <= ROUNDING * np.abs(self.values).max()
        return bool(still or change <= SETTLED * (1 - ratio))
