"""Tells a planner when its values are the true ones, which standing still does not prove.

With gamma 1, a loop that pays nothing keeps alive any value that it was once given.
"""

from typing import NamedTuple

import numpy as np

from playground.arrays import Floats, Ints
from playground.planning.backup import ROUNDING, error_bound
from playground.planning.chains import chain_of, loops
from playground.planning.solve import ACCURACY, NoFiniteSolution, Solution, solve
from playground.planning.totals import policy_values
from playground.worlds.table import Table

RESTARTED = "The sweeps got stuck on values that are not the best, so they began again from below."
TOO_FINE = "What is left to gain is too small for a sweep to add, so it was solved exactly."


class Verdict(NamedTuple):
    converged: bool = False
    note: str = ""
    sweeps: int = 0  # judged so far
    mark: Floats | None = None  # earlier values, by which to notice a cycle


class Referee:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._known: tuple[float, Solution | NoFiniteSolution] | None = None

    def answer(self, gamma: float) -> Solution | NoFiniteSolution:
        known = self._known
        if known is None or known[0] != gamma:
            try:
                known = gamma, solve(self._table, gamma)
            except NoFiniteSolution as error:
                known = gamma, error.with_traceback(None)
            self._known = known
        return known[1]

    def judge(
        self, verdict: Verdict, gamma: float, change: float, values: Floats, policy: Ints
    ) -> Verdict:
        """After an improving sweep. Mends `values` and `policy` if they are stuck and wrong."""
        if error_bound(gamma, change, values) <= ACCURACY:
            return verdict._replace(converged=True)
        moved = change if verdict.mark is None else min(change, np.abs(values - verdict.mark).max())
        stuck = moved <= ROUNDING * np.abs(values).max()
        verdict = verdict._replace(sweeps=verdict.sweeps + 1)
        if verdict.sweeps.bit_count() == 1:
            verdict = verdict._replace(mark=values.copy())
        if not stuck and (gamma < 1 or change > ACCURACY):
            return verdict
        answer = self.answer(gamma)
        if isinstance(answer, NoFiniteSolution):
            return verdict._replace(note=str(answer))
        if np.abs(values - answer.values).max() <= ACCURACY:
            if gamma == 1 and not self._earns(policy, answer):
                policy[:] = answer.route
            return verdict._replace(converged=True)
        return self._mend(verdict, gamma, answer, values, policy) if stuck else verdict

    def _earns(self, policy: Ints, answer: Solution) -> bool:
        if (loops(chain_of(self._table, policy)) < 0).all():
            return True
        earned = policy_values(self._table, 1.0, policy)
        return bool(np.abs(earned - answer.values).max() <= ACCURACY)

    def _mend(
        self, verdict: Verdict, gamma: float, answer: Solution, values: Floats, policy: Ints
    ) -> Verdict:
        """Sweeps that start below the truth, with the best loops at their worth, rise to it."""
        if gamma < 1 or verdict.note:
            values[:], policy[:] = answer.values, answer.route
            return Verdict(note=TOO_FINE)
        staying = loops(chain_of(self._table, answer.route))[:-1] >= 0
        values[self._table.action_counts > 0] = np.floor(answer.values.min(initial=0.0))
        values[staying], policy[staying] = answer.values[staying], answer.route[staying]
        return Verdict(note=RESTARTED)
