import pytest

from playground.errors import PlaygroundError
from playground.homework.check import check_agent
from tests.homework.submissions import EXPECTED_SARSA, MAX, Q_LEARNING, SARSA, changed, spec_of

PLAIN_PYTHON = """
import random
from collections import defaultdict

class MyAgent:
    def __init__(self, n_actions):
        self.q = defaultdict(lambda: dict.fromkeys(range(n_actions), 0))

    def act(self, epsilon, state, rng):
        dice, values = random.Random(int(rng.integers(2**60))), self.q[state]
        order = dice.sample(list(values), len(values))
        return order[0] if dice.random() < epsilon else max(order, key=values.get)

    def learn(self, *, gamma, alpha, terminated, truncated, next_state, reward, action, state):
        target = reward + gamma * (not terminated) * max(self.q[next_state].values())
        self.q[state][action] = (1 - alpha) * self.q[state][action] + alpha * target
"""
PROBABILITIES = """
from __future__ import annotations
from dataclasses import dataclass
import numpy as np

@dataclass
class MyAgent:
    n_states: int
    n_actions: int

    def __post_init__(self):
        self.q = np.ones((self.n_states, self.n_actions), np.float32)

    def policy(self, state, epsilon):
        best = self.q[state] == self.q[state].max()
        return epsilon / self.n_actions + (1 - epsilon) * best / best.sum()

    def act(self, state, epsilon, rng):
        return rng.choice(self.n_actions, p=self.policy(state, epsilon))

    def learn(self, state, action, reward, next_state, terminated, alpha, gamma, epsilon):
        future = self.policy(next_state, epsilon) @ self.q[next_state]
        error = reward + gamma * (1 - terminated) * future - self.q[state, action]
        self.q[state, action] += alpha * error
"""


def failures(folder, source, rule):
    report = check_agent(spec_of(folder, source), rule)
    failed = {check.name: check.detail for check in report.checks if not check.passed}
    assert report.passed == (not failed)
    return failed


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        (Q_LEARNING, "q-learning"),
        (PLAIN_PYTHON, "q-learning"),
        (SARSA, "sarsa"),
        (EXPECTED_SARSA, "expected-sarsa"),
        (PROBABILITIES, "expected-sarsa"),
    ],
    ids=["docs", "plain", "sarsa", "expected", "probabilities"],
)
def test_correct_agents_pass_however_they_are_written(source, rule, tmp_path):
    assert failures(tmp_path, source, rule) == {}


CUT = [("if terminated", "if terminated or truncated"), ("alpha, gamma", "alpha, gamma, truncated")]
RANDOM_BEST = "rng.choice(np.flatnonzero(values == values.max()))"
ONLY_WORSE = "rng.choice(np.argsort(values)[:-1])"
# From 2, with reward -1 and alpha 0.5, a future of 10 leads to 5.5 and none leads to 0.5.
MISTAKES = {
    "next value": (
        [("self.q[next_state][next_action]", MAX)],
        "It uses the max over the next actions, as q-learning does. Q went from 2 to 5.5, "
        "and should be −2.5",
    ),
    "termination": (
        [("0 if terminated else ", "")],
        "future value after termination. Q went from 2 to 5.5, and should be 0.5",
    ),
    "time limit": (CUT, "after a time limit. Q went from 2 to 0.5, and should be 5.5"),
    "discount": (
        [("gamma * ", "")],
        "discount is missing. Q went from 2 to 5.5, and should be 4.5",
    ),
    "step size": ([("alpha * ", "0.5 * ")], "Q went from 2 to 0.5, and should be 1.25"),
    "ties": ([(RANDOM_BEST, "values.argmax()")], "Ties are biased"),
    "exploration": ([("< epsilon", "< 0")], "It never explores"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_each_mistake_fails_its_own_check_with_the_numbers(name, tmp_path):
    swaps, message = MISTAKES[name]
    failed = failures(tmp_path, changed(SARSA, *swaps), "sarsa")
    assert failed.keys() - {"any step"} == {name}
    assert message in failed[name]


@pytest.mark.parametrize(
    ("swap", "rule", "name", "message"),
    [
        (("np", "np"), "sarsa", "next value", "must take `next_action`"),
        (("np", "np"), "expected-sarsa", "next value", "It uses the max"),
        ((MAX, f"max(0, {MAX})"), "q-learning", "next value", "should be −1"),
        ((MAX, "self.q[next_state].mean()"), "expected-sarsa", "next value", "plain mean"),
        (("values.max()", "values.min()"), "q-learning", "greedy", "the best action"),
        (("rng.integers(len(values))", ONLY_WORSE), "q-learning", "exploration", "the best too"),
        (("self.q[state][action] +=", "self.q[state] +="), "q-learning", "any step", "should be"),
        (
            ("gamma * future", "gamma * futur"),
            "q-learning",
            "discount",
            "my_agent.py:16: NameError",
        ),
        (("np.zeros(n)", "np.zeros(n, int)"), "q-learning", "any step", "a table of floats"),
        (("class MyAgent:", "class MyAgent"), "q-learning", "loads", "my_agent.py:4: SyntaxError"),
    ],
)
def test_other_faults_are_caught(swap, rule, name, message, tmp_path):
    assert message in failures(tmp_path, changed(Q_LEARNING, swap), rule)[name]


def test_the_report_is_the_same_every_time(tmp_path):
    spec = spec_of(tmp_path, PLAIN_PYTHON)
    assert check_agent(spec, "sarsa") == check_agent(spec, "sarsa")


@pytest.mark.parametrize(
    ("spec", "rule", "message"),
    [
        ("absent.py:A", "sarsa", "no file"),
        ("sarsa", "sarsa", "FILE.py:Class"),
        ("absent.py:A", "sarza", "did you mean 'sarsa'"),
    ],
)
def test_a_wrong_request_is_an_error_and_not_a_grade(spec, rule, message):
    with pytest.raises(PlaygroundError, match=message):
        check_agent(spec, rule)
