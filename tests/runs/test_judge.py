import numpy as np
import pytest

from playground.runs.judge import (
    acting_policy,
    greedy_policy,
    rms_error,
    standard_for,
    wrong_arrows,
)
from tests.runs.helpers import go, run_of, world_of

# From a, the only action leads to b, where one action pays 10 and the other nothing.
FORK = world_of(
    "gamma: 1\nstart: a\n"
    "states: {a: {go: [{to: b}]}, b: {bad: [{to: c}], good: [{to: c, reward: 10}]}, c: }"
)


@pytest.mark.parametrize(
    ("agent", "chosen", "label", "value"),
    [
        ("q-learning", {}, "the optimal policy", 10),
        ("q-learning", {"driver": "random"}, "the optimal policy", 10),
        (
            "q-learning",
            {"driver": "off-policy-monte-carlo", "target": "uniform"},
            "the optimal policy",
            10,
        ),
        ("sarsa", {}, "the best ε-greedy policy", 8),
        ("monte-carlo", {}, "the best ε-greedy policy", 8),
        ("expected-sarsa", {"driver": "random"}, "the best ε-greedy policy", 8),
        ("sarsa", {"driver": "random"}, "the walker's policy", 5),
        ("sarsa", {"driver": "random", "bias": 0.5}, "the walker's policy", 2.5),
        ("sarsa", {"driver": "q-learning"}, "the driver's policy", 8),
        ("off-policy-monte-carlo", {"target": "uniform"}, "the uniform policy", 5),
    ],
)
def test_an_agent_is_held_to_the_values_that_it_really_learns(agent, chosen, label, value):
    step_size = {} if agent == "off-policy-monte-carlo" else {"alpha": 0.005}
    run = go(run_of(FORK, agent, epsilon=0.4, **step_size, **chosen), 5000)
    standard = standard_for(run)
    assert standard.label == label
    assert standard.exact_q(FORK.table)[0, 0] == pytest.approx(value)
    assert run.q[0, 0] == pytest.approx(value, abs=0.75)


def test_the_standard_follows_epsilon_as_it_decays():
    run = run_of(FORK, "sarsa", epsilon=0.8, epsilon_decay=0.5)
    before = standard_for(run)
    run.train(2)
    assert standard_for(run).exact_q(FORK.table)[0, 0] == pytest.approx(9)
    assert standard_for(run).same_as(standard_for(run))
    assert not standard_for(run).same_as(before)


def test_policies_share_ties_and_skip_actions_that_do_not_exist():
    run = run_of(FORK, epsilon=0.4, initial_q=-1)
    assert greedy_policy(run).tolist() == [[1, 0], [0.5, 0.5], [0, 0]]
    run.q[1, 1] = 3
    assert acting_policy(run) == pytest.approx(np.array([[1, 0], [0.2, 0.8], [0, 0]]))


def test_an_arrow_is_wrong_only_if_a_real_action_is_better():
    exact = np.array([[-5.0, 0.0], [0.0, 10.0], [0.0, 0.0]])
    wrong = wrong_arrows(greedy_policy(run_of(FORK)), exact, FORK.table.available)
    assert np.argwhere(wrong).tolist() == [[1, 0]]


def test_the_error_is_over_the_actions_that_exist():
    q = np.array([[1.0, 99.0], [5.0, -1.0], [99.0, 99.0]])
    assert rms_error(q, np.zeros((3, 2)), FORK.table.available) == 3
