"""How good a learner or a planner is just now, in exact figures."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playground.arrays import Bools, Floats, Ints
from playground.errors import PlaygroundError
from playground.planning.horizon import best_return, fewest_steps, policy_return, policy_steps
from playground.planning.improve import exploring
from playground.planning.paths import edges, steps_to
from playground.planning.policies import check_finite
from playground.planning.solve import Solution
from playground.runs.evaluation import ReferencePolicy, correct_states, rms_error
from playground.tasks import check_in
from playground.worlds.world import FiniteWorld


class Policies(NamedTuple):
    """A copy of what is to be measured."""

    reference: ReferencePolicy
    q: Floats | None
    greedy: Floats
    behaviour: Floats | None = None  # None if it is not known
    epsilon: float = 0.0  # with which the agent itself explores
    v: Floats | None = None  # where there is no `q`


class Accuracy(NamedTuple):
    """Against the values that the agent is meant to learn."""

    policies: Policies
    exact: Solution | None
    why_not: str = ""  # there is no exact answer
    accepted: Bools | None = None  # the arrows that count as right
    correct: int = 0  # states
    error: float | None = None  # root mean square, if it has learned any values


class Expectation(NamedTuple):
    """Of one episode of a policy, within the step limit."""

    total: float  # the undiscounted return
    steps: float
    arrival: float  # the probability of reaching a goal


class Performance(NamedTuple):
    """What the agent's policies would do, beside what the optimal policy would."""

    greedy: Expectation
    behaviour: Expectation | None
    optimal: Expectation | None  # None if there is no optimal policy
    optimal_exploring: float | None  # its return, if it explored as the agent does
    is_optimal: bool  # wherever the greedy policy can go, it takes only best actions
    gamma: float  # at which the optimal policy is optimal, though the returns here are undiscounted


class Limits(NamedTuple):
    """What no policy can better on average, within the step limit."""

    total: float
    steps: float | None  # only where every ending pays the same


@dataclass(frozen=True)
class Metrics:
    """Each is None until it has been worked out."""

    accuracy: Accuracy | None = None
    performance: Performance | None = None
    limits: Limits | None = None
    lagging: bool = False  # they are those of a while ago


class Evaluator:
    """Works out the metrics for one world, and remembers the exact answers that it needed."""

    def __init__(self, world: FiniteWorld, max_steps: int) -> None:
        self.world = world
        self.max_steps = max_steps
        self._solved: list[tuple[ReferencePolicy, Solution | str]] = []
        self._expected: dict[int, Expectation] = {}

    def metrics(self, policies: Policies) -> Metrics:
        return Metrics(self.accuracy(policies), self.performance(policies), self.limits())

    def accuracy(self, policies: Policies) -> Accuracy:
        table = self.world.table
        reference, q, greedy, *_ = policies
        exact = self._solution(reference)
        if isinstance(exact, str):
            return Accuracy(policies, None, exact)
        if reference.policy is not None and q is None:
            try:
                check_finite(self.world, exact.values)
            except PlaygroundError as endless:
                return Accuracy(policies, None, str(endless))
        check_in()
        accepted = reference.accepted_arrows(table, exact, greedy)
        correct = int(correct_states(greedy, accepted, exact.undecided).sum())
        check_in()
        error = None
        if q is not None:
            error = rms_error(q, exact.q, table.available)
        elif policies.v is not None:
            error = rms_error(policies.v, exact.values, table.action_counts > 0)
        return Accuracy(policies, exact, "", accepted, correct, error)

    def limits(self) -> Limits:
        table = self.world.table
        counts_steps = self.world.endings_pay_alike and table.reward.max() > 0
        steps = fewest_steps(table, self.max_steps) if counts_steps else None
        return Limits(best_return(table, self.max_steps), steps)

    def performance(self, policies: Policies) -> Performance:
        table, greedy = self.world.table, policies.greedy
        own = self._expectation(greedy)
        behaviour = None
        if policies.behaviour is not None:
            total = policy_return(table, policies.behaviour, self.max_steps)
            counted = self.world.endings_pay_alike
            steps = policy_steps(table, policies.behaviour, self.max_steps) if counted else np.nan
            behaviour = Expectation(total, steps, np.nan)
        optimum = ReferencePolicy("", policies.reference.gamma)
        exact = self._solution(optimum)
        if isinstance(exact, str):
            return Performance(own, behaviour, None, None, False, optimum.gamma)
        rival = None
        if policies.epsilon:
            rival = policy_return(
                table, exploring(table, exact.route, policies.epsilon), self.max_steps
            )
        right = correct_states(
            greedy, optimum.accepted_arrows(table, exact, greedy), exact.undecided
        )
        is_optimal = bool(right[self._visited(greedy)].all())
        optimal = self._expectation(exact.route)
        return Performance(own, behaviour, optimal, rival, is_optimal, optimum.gamma)

    def _solution(self, reference: ReferencePolicy) -> Solution | str:
        """The exact solution for `reference`, or a message that says why there is none."""
        reference = reference._replace(label="")
        found = next((s for known, s in self._solved if known.same_as(reference)), None)
        if found is None:
            try:
                found = reference.solution(self.world.table)
            except PlaygroundError as error:
                found = str(error)
        others = [each for each in self._solved if each[1] is not found]
        self._solved = [(reference, found), *others[:2]]
        return found

    def _expectation(self, policy: Floats | Ints) -> Expectation:
        """Greedy policies change far less often than the values that they come from."""
        key, table = hash(policy.tobytes()), self.world.table
        if (found := self._expected.get(key)) is None:
            arrivals = table._replace(reward=self._good_endings.astype(np.float64))
            found = Expectation(
                policy_return(table, policy, self.max_steps),
                policy_steps(table, policy, self.max_steps),
                policy_return(arrivals, policy, self.max_steps),
            )
            self._expected = dict(list(self._expected.items())[-50:]) | {key: found}
        return found

    @cached_property
    def _good_endings(self) -> Bools:
        """The outcomes that reach a goal: an ending that pays something, or the most of any.

        Where steps on the way pay too, the task is not to arrive, and there is no goal.
        """
        table = self.world.table
        endings = table.terminated & ~self.world.falls
        best_paid = endings & (table.reward == table.reward[endings].max(initial=-np.inf))
        goals = table.next_state[best_paid | (endings & (table.reward > 0))]
        pays_on_the_way = (table.reward[~table.terminated] > 0).any()
        return np.asarray(endings & np.isin(table.next_state, goals) & ~pays_on_the_way)

    def _visited(self, policy: Floats) -> Bools:
        table = self.world.table
        source, target = edges(table, policy > 0)
        starts = np.bincount(table.starts, minlength=len(policy) + 1) > 0
        return np.asarray(steps_to(starts, target, source)[:-1] >= 0)
