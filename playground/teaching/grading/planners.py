"""This module gives a student's planner a level, and reads its values and its policy."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats
from playground.student_code.code import AgentError, guarded
from playground.student_code.instance import sizes_of
from playground.student_code.names import SIZES
from playground.student_code.table import MISFITS
from playground.teaching.grading.environment import STATES, RecordingEnvironment, Script
from playground.teaching.grading.functions import PolicyTable, UserFunction, results_in
from playground.teaching.grading.tables import ACTING, ACTIONS, OutcomeTable

MEANINGS = ("P", "R", "V", "policy", "gamma", "tol", "max_iterations", *SIZES)
TOLERANCE = 1e-5
# The ways in which courses pass a policy, from its probabilities. The first two keep its chances.
POLICY_FORMS: tuple[Callable[[Floats], Any], ...] = (
    np.copy,
    lambda policy: PolicyTable(enumerate(dict(enumerate(row)) for row in policy.tolist())),
    lambda policy: policy.argmax(axis=1),
    lambda policy: PolicyTable(enumerate(policy.argmax(axis=1).tolist())),
)


class PlannerResult(NamedTuple):
    """The values and the policy that a student's planner found for a level."""

    level: OutcomeTable
    values: Floats
    policy: Floats | None  # as probabilities: the one that it evaluated, or else that it returned


class UserPlanner:
    """A student's function for value iteration, policy iteration or policy evaluation."""

    def __init__(self, function: Any, evaluates: bool) -> None:
        self.user = user = UserFunction(function, MEANINGS)
        self._evaluates = evaluates
        self._place: int | None = None  # of V among its results
        if not user.takes & {"P", "env"} or (evaluates and "policy" not in user.takes):
            wanted = "`policy`, and " * evaluates + "`P` or `env`"
            raise user.where.error(f"let {user.name} take {wanted}")
        forms = range(len(POLICY_FORMS) if "policy" in user.takes else 1)
        self._ways = list(product(forms, (False, True)[: 1 + ("R" in user.takes)]))

    def plan(self, level: OutcomeTable) -> PlannerResult:
        """Call the function in the first way that it can take, and from then on in that way."""
        errors = []
        for way in self._ways:
            try:
                plan = self._plan(level, *way)
            except AgentError as error:
                errors.append(error)
                continue
            self._ways = [way]
            return plan
        # Of several errors, the last line is likeliest to be the code's own.
        raise max(errors, key=_line_of)

    def _plan(self, level: OutcomeTable, form: int, by_outcome: bool) -> PlannerResult:
        env = RecordingEnvironment(Script([], lambda *_: 0), 5, lambda: False)
        env.P = level.as_lists()
        spaces = {"env": env, "action_space": env.action_space}
        offered = sizes_of(np.full(STATES, ACTIONS), self.user.takes, spaces)
        offered |= {"P": env.P, "V": np.zeros(STATES), "policy": POLICY_FORMS[form](level.policy)}
        offered |= {"gamma": level.gamma, "tol": TOLERANCE, "max_iterations": 300}
        if "R" in self.user.takes:
            transitions, rewards = level.as_arrays()
            rewards = rewards if by_outcome else (transitions * rewards).sum(axis=2)
            offered |= {"P": transitions, "R": rewards}
        results = results_in(guarded(self.user.where, partial(self.user, offered)))
        tables = list(map(_as_array, results))
        if self._place is None:  # Later, a list of each sweep's change could have V's length.
            self._place = _place_of_values(tables)
        values = tables[self._place] if self._place < len(tables) else None
        if values is None or values.shape != (STATES,):
            raise self.user.where.error(
                f"{self.user.name} must return V, with one number for each of the {STATES} states"
            )
        if self._evaluates:
            certain = np.eye(ACTIONS)[level.policy.argmax(axis=1)]
            return PlannerResult(level, values, level.policy if form < 2 else certain)
        policies = (
            _as_policy(table) for table in tables if table is not None and table is not values
        )
        return PlannerResult(
            level, values, next((each for each in policies if each is not None), None)
        )


def _line_of(error: AgentError) -> int:
    return int(re.findall(r":(\d+): ", str(error))[0])


def _as_array(result: Any) -> Floats | None:
    """Return a result that has a number or a row for each state, as an array."""
    with suppress(*MISFITS):
        if isinstance(result, Mapping):
            result = [result.get(state, 0 * np.array(result[0])) for state in range(STATES)]
        elif callable(result):
            result = [result(state) for state in range(STATES)]
        array = np.array(result, float)
        return array.reshape(STATES) if array.shape == (STATES, 1) else array
    return None


def _place_of_values(tables: Sequence[Floats | None]) -> int:
    """Return which result is V: the first vector that is no policy, or else one of zeros."""
    vectors = {i: t for i, t in enumerate(tables) if t is not None and t.shape == (STATES,)}
    places = [place for place, vector in vectors.items() if not _is_actions(vector)]
    places += [place for place, vector in vectors.items() if not vector.any()]
    return (*places, len(tables))[0]


def _is_actions(vector: Floats) -> bool:
    return bool(np.isin(vector[ACTING], range(ACTIONS)).all())


def _as_policy(table: Floats) -> Floats | None:
    """Return the probabilities of a policy that is given as actions or as probabilities."""
    if table.shape == (STATES,) and _is_actions(table):
        return np.asarray(table[:, None] == np.arange(ACTIONS), float)
    is_policy = table.shape == (STATES, ACTIONS) and ((table >= 0) & (table <= 1))[ACTING].all()
    return table if is_policy else None
