"""Checks of `act`, by counting its choices."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from playground.core.arrays import Floats
from playground.student_code.classes import UserClass
from playground.student_code.code import AgentError
from playground.teaching.grading.harness import (
    END,
    STATES,
    AgentHarness,
    ScriptedEpisode,
    Setting,
    action_counts_for,
    listed,
    shown,
)
from playground.teaching.grading.report import Check

SURPRISE = 25  # a right agent's count is this unlikely at most e^-25 of the time, by Chernoff
PLAIN = ([1, 5, 2, 3, 4], [5, 1, 3, 2, 4], [2, 1, 5, 3, 4], [1, 2, 3, 5, 4], [1, 2, 3, 4, 5])
HARD = (
    [-3, -2, -1, -4, -5],
    [-1, 0, -2, -3, -4],
    [1, -5, 2, 0, -1],
    [0.1, 0.4, 0.2, 0.3, 0],
    [0.001, 0.004, 0.002, 0.003, 0],
    [0, 0.000001, -0.000001, 0, 0],
    [-0.000002, -0.000001, -0.000003, -0.000004, -0.000005],
    [1000, 1000.5, 999, 998, 0],
    [2e6, 3e6, 1e6, 0, -1e6],
    [-2e6, -3e6, -1e6, -4e6, -5e6],
)
TIED = ([1, 5, 1, 5], [5, 5, 5, 1], [2, 2, 2, 2])
HARD_TIED = ([0, 0, 0, 0], [-5, -1, -5, -1])
WALK = ScriptedEpisode([*range(STATES), END], [0.0] * STATES)


class Choices:
    """A count of how often an agent takes each action, in a state that has given values."""

    def __init__(self, user: UserClass, rule: str, values: Sequence[float], epsilon: float) -> None:
        self.epsilon = epsilon
        self.draws = 0
        self._harness = AgentHarness(user, Setting(epsilon=epsilon, actions=len(values)))
        for state in range(STATES):  # elsewhere, the best action is the worst
            self._harness.agent.set_row(state, values if state == 1 else [-v for v in values])
        self.values = self._harness.agent.row(1)  # as its table keeps them
        self.best = np.array(self.values) == max(self.values)
        self._counts = np.zeros(len(values))
        # Such a Sarsa may choose its next action in `learn`, so it must go through episodes.
        self._learns = rule == "sarsa" and "next_action" not in user.takes

    def drawn(self, draws: int) -> "Choices":
        actions = self._in_episodes() if self._learns else iter(lambda: self._harness.act(1), None)
        self._counts += np.bincount(np.fromiter(actions, int, draws), minlength=len(self.values))
        self.draws += draws
        return self

    def _in_episodes(self) -> Iterator[int]:
        while True:
            for state in range(STATES):
                self._harness.agent.set_row(state, self.values)
            for state in range(STATES):
                self._harness.agent.set_row(state, self.values)
                yield (action := self._harness.act(state))
                self._harness.learn(WALK, state, action, 0)

    @property
    def shares(self) -> Floats:
        return self._counts / self.draws

    @property
    def right(self) -> Floats:
        """The probabilities that the ε-greedy policy gives the actions."""
        greedy = self.best / self.best.sum()
        return np.asarray(self.epsilon / len(greedy) + (1 - self.epsilon) * greedy)

    @property
    def always_best(self) -> bool:
        return not self.shares[~self.best].any()

    @property
    def values_now(self) -> list[float]:
        return self.values if self._learns else self._harness.agent.row(1)

    def fit(self, probabilities: Floats) -> bool:
        """Return whether the counts could well have come from these probabilities."""
        seen = np.stack([self.shares, 1 - self.shares])
        due = np.stack([probabilities, 1 - probabilities])
        divergence = (seen * np.log(seen.clip(1e-300) / due.clip(1e-300))).sum(axis=0)
        return bool((self.draws * divergence < SURPRISE).all())

    def finding(self, name: str, mistake: str) -> Check:
        return Check(
            name,
            False,
            f"{mistake}. With values {listed(self.values)} and ε {shown(self.epsilon)}, the "
            f"actions' shares of {self.draws:,} choices were {listed(self.shares, 2)}, and should "
            f"be {'near ' if self.right.max() < 1 else ''}{listed(self.right, 3)}.",
        )


class ActingChecks:
    """The checks of an agent's greedy choice, its ties and its exploration."""

    def __init__(self, user: UserClass, rule: str) -> None:
        self._user = user
        self._rule = rule
        self._counts = action_counts_for(user)

    def run(self) -> list[Check]:
        """Return the checks. The greedy choice comes first, since the others are measured by it."""
        if basic := _or_error("greedy", self._plain_greedy):
            return [basic]
        greedy = _or_error("greedy", self._hard_greedy)
        ties = _or_error("ties", lambda: self._ties(TIED if greedy else TIED + HARD_TIED))
        exploration = _or_error("exploration", self._exploration)
        return [
            greedy or Check("greedy", True, "With ε 0 it always takes a best action."),
            ties or Check("ties", True, "It picks evenly among tied actions."),
            exploration or Check("exploration", True, "It picks any action with probability ε."),
        ]

    def _choices(self, values: Sequence[float], epsilon: float, draws: int) -> Choices:
        return Choices(self._user, self._rule, values, epsilon).drawn(draws)

    def _plain_greedy(self) -> Check | None:
        rows = [values[:count] for count in self._counts for values in PLAIN[:count]]
        tried = [self._choices(values, 0.0, 60) for values in rows]
        for choices in tried:
            if choices.values_now != choices.values:
                change = f"{listed(choices.values)} to {listed(choices.values_now)}"
                return Check("greedy", False, f"Choosing an action changed the values {change}.")
        wrong = next((choices for choices in tried if not choices.always_best), None)
        if wrong is None:
            return None
        wrong.drawn(940)
        if self._choices(wrong.values, 1.0, 200).always_best:
            return wrong.finding("exploration", "It explores with probability 1 − ε, not ε")
        if wrong.shares[wrong.best].sum() >= wrong.shares.max() or wrong.shares.all():
            return wrong.finding("exploration", f"It explores although ε is 0{self._no_epsilon()}")
        return wrong.finding("greedy", "It does not take the action with the highest value")

    def _hard_greedy(self) -> Check | None:
        for values in HARD:
            if not (choices := self._choices(values[:4], 0.0, 100)).always_best:
                mistake = "It does not always take the action with the highest value"
                if np.ptp(np.sort(choices.values)[-2:]) < 1:
                    mistake += ": values that are close are no tie, so neither round nor add noise"
                elif max(choices.values) < 0:
                    mistake += " when all are negative: start a search for it from the first value"
                return choices.finding("greedy", mistake)
        return None

    def _ties(self, rows: Sequence[Sequence[float]]) -> Check | None:
        for values in rows:
            if not (choices := self._choices(values, 0.0, 600)).fit(choices.right):
                return choices.finding("ties", "Ties are biased: pick at random among the best")
        return None

    def _exploration(self) -> Check | None:
        cases = [(4, 0.2, 1000), (4, 0.8, 1500), (4, 0.02, 1000)]
        for count, epsilon, draws in cases + [(count, 1.0, 400) for count in self._counts]:
            if (choices := self._choices(PLAIN[0][:count], epsilon, draws)).fit(choices.right):
                continue
            mistake = "Exploring must have probability ε, and pick evenly among all actions"
            if choices.always_best:
                mistake = f"It never explores{self._no_epsilon() or self._how_called()}"
            elif choices.shares[choices.best] < choices.right[choices.best]:
                mistake += ", the best too"
            return choices.finding("exploration", mistake)
        return None

    def _no_epsilon(self) -> str:
        agent = AgentHarness(self._user, Setting()).agent
        if dropped := agent.dropped("epsilon"):
            return f"; see {dropped}"
        return "" if agent.can_set("epsilon") else f": `{self._user.act.name}` must take epsilon"

    def _how_called(self) -> str:
        """Return how `act` was called, since the class may explore only when called otherwise."""
        name, where, takes = self._user.act
        return f" when it is called as `{name}({', '.join(takes.values())})`, on line {where.line}"


def _or_error(name: str, check: Callable[[], Check | None]) -> Check | None:
    try:
        return check()
    except AgentError as error:
        return Check(name, False, str(error))
