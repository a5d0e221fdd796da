"""Tells a planner when its values and arrows are right, which standing still does not prove.

With gamma 1, a loop that pays nothing keeps alive any value that it was once given. Far from the
goal, values come within any tolerance long before the arrows point the right way.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Bools, Floats, Ints
from playground.solvers.backup import ROUNDING, error_bound
from playground.solvers.chains import chain_of, loops
from playground.solvers.solve import ACCURACY, NoFiniteSolution, Solution, solve
from playground.solvers.totals import policy_values
from playground.worlds.table import Table

RESTARTED = "The sweeps got stuck on values that are not the best, so they began again from below."
TOO_FINE = "What is left to gain is too small for a sweep to add, so it was solved exactly."
TIED = "Some actions tie in these values, yet differ. Their arrows were solved exactly."
SAMPLE = 97  # one state in so many gets a first look


class FinishedSweep(NamedTuple):
    """A finished sweep that improved the policy. `values` and `policy` are the planner's own."""

    gamma: float
    before: Floats
    values: Floats
    policy: Ints
    greedy: Callable[[], Bools]  # seldom needed, and slow on a large table


class Convergence(NamedTuple):
    """A record of whether a planner has converged, and of why not."""

    converged: bool = False
    note: str = ""
    sweeps: int = 0  # checked so far
    earlier: Floats | None = None  # values, by which to notice a cycle
    arrows: Bools | None = None  # the best actions, once it has converged


class ConvergenceCheck:
    """A check of a planner's values and arrows against the exact solution."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._known: tuple[float, Solution | NoFiniteSolution] | None = None

    def solution(self, gamma: float) -> Solution | NoFiniteSolution:
        known = self._known
        if known is None or known[0] != gamma:
            try:
                known = gamma, solve(self._table, gamma)
            except NoFiniteSolution as error:
                known = gamma, error.with_traceback(None)
            self._known = known
        return known[1]

    def after(self, sweep: FinishedSweep, status: Convergence) -> Convergence:
        """Return the status after a sweep, and mend its values if they are stuck and wrong."""
        gamma, before, values, _, _ = sweep
        change = float(np.abs(values - before).max())
        moved = change if status.earlier is None else np.abs(values - status.earlier).max()
        stuck = min(change, moved) <= ROUNDING * np.abs(values).max()
        status = status._replace(sweeps=status.sweeps + 1)
        if status.sweeps.bit_count() == 1:
            status = status._replace(earlier=values.copy())
        bound = change if gamma == 1 else error_bound(gamma, change, values)
        if bound > ACCURACY and not stuck:
            return status
        exact = self.solution(gamma)
        if isinstance(exact, NoFiniteSolution):
            return status._replace(note=str(exact))
        if np.abs(values - exact.values).max() <= ACCURACY:
            return self._check_arrows(sweep, status, exact, stuck)
        return self._mend_values(sweep, status, exact) if stuck else status

    def _check_arrows(
        self, sweep: FinishedSweep, status: Convergence, exact: Solution, stuck: bool
    ) -> Convergence:
        """Return the status once the values are right. Sweeps go on while an arrow may turn."""
        # Where rewards are rare, the news of one is still spreading in values that are all but 0.
        hopeful = not stuck or ((sweep.before == 0) & (sweep.values != 0)).any()
        some = np.flatnonzero(self._table.action_counts[::SAMPLE]) * SAMPLE
        if hopeful and not exact.optimal[some, sweep.policy[some]].all():  # quick to see
            return status
        wrong = sweep.greedy() & ~exact.optimal
        if hopeful and wrong.any():
            return status
        if wrong.any() or exact.undecided.any() or not self._earns(sweep, exact):
            sweep.policy[:] = exact.route
        note = status.note or (TIED if wrong.any() else "")
        return status._replace(converged=True, note=note, arrows=exact.optimal)

    def _earns(self, sweep: FinishedSweep, exact: Solution) -> bool:
        """Return whether the policy earns the values.

        With gamma 1, best actions can go round in a circle.
        """
        if sweep.gamma < 1 or (loops(chain_of(self._table, sweep.policy)) < 0).all():
            return True
        earned = policy_values(self._table, 1.0, sweep.policy)
        return bool(np.abs(earned - exact.values).max() <= ACCURACY)

    def _mend_values(
        self, sweep: FinishedSweep, status: Convergence, exact: Solution
    ) -> Convergence:
        """Replace values that are stuck and wrong, and return the status that says so.

        Sweeps that start below the true values, with the best loops at theirs, rise to them.
        """
        gamma, _, values, policy, _ = sweep
        if gamma < 1 or status.note:
            values[:], policy[:] = exact.values, exact.route
            return Convergence(note=TOO_FINE)
        staying = loops(chain_of(self._table, exact.route))[:-1] >= 0
        values[self._table.action_counts > 0] = np.floor(exact.values.min(initial=0.0))
        values[staying], policy[staying] = exact.values[staying], exact.route[staying]
        return Convergence(note=RESTARTED)
