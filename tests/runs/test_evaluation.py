import numpy as np
import pytest

from playground.runs.evaluation import (
    behaviour_policy,
    correct_states,
    greedy_policy,
    reference_for,
    rms_error,
)
from playground.student_code.adapter import user_agent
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
    reference = reference_for(run)
    assert reference.label == label
    assert reference.solution(FORK.table).q[0, 0] == pytest.approx(value)
    assert run.q[0, 0] == pytest.approx(value, abs=0.75)


def test_the_standard_follows_epsilon_as_it_decays():
    run = run_of(FORK, "sarsa", epsilon=0.8, epsilon_decay=0.5)
    before = reference_for(run)
    run.train(2)
    assert reference_for(run).solution(FORK.table).q[0, 0] == pytest.approx(9)
    assert reference_for(run).same_as(reference_for(run))
    assert not reference_for(run).same_as(before)


def test_policies_share_ties_and_skip_actions_that_do_not_exist():
    run = run_of(FORK, epsilon=0.4, initial_q=-1)
    assert greedy_policy(run).tolist() == [[1, 0], [0.5, 0.5], [0, 0]]
    run.q[1, 1] = 3
    assert behaviour_policy(run) == pytest.approx(np.array([[1, 0], [0.2, 0.8], [0, 0]]))


def correct(run):
    table, reference, greedy = run.world.table, reference_for(run), greedy_policy(run)
    exact = reference.solution(table)
    return correct_states(greedy, reference.accepted_arrows(table, exact, greedy), exact.undecided)


def test_an_arrow_is_wrong_only_if_a_real_action_is_better():
    assert correct(run_of(FORK)).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("agent", "chosen"), [("q-learning", {}), ("sarsa", {}), ("sarsa", {"driver": "random"})]
)
def test_no_arrow_of_an_untrained_agent_is_correct_however_far_the_goal(agent, chosen):
    rows = ["S" + "." * 119, *["." * 120] * 2, "." * 119 + "G"]
    assert not correct(run_of(world_of(f"gamma: 0.5\ngrid: {rows}"), agent, **chosen)).any()


def test_a_state_that_is_too_close_to_call_is_never_correct():
    run = run_of(world_of(f"gamma: 0.1\ngrid: S{'.' * 398}G"))
    run.q[:, 1] = 1
    assert correct(run)[-200:-1].all() and not correct(run)[:50].any()


def test_arrows_that_tie_with_the_best_but_circle_are_not_correct():
    run = run_of(world_of("gamma: 1\nstep_reward: 0\ntiles: {G: {reward: 1}}\ngrid: S..G"))
    run.q[[0, 1, 2], [1, 3, 1]] = 1  # right, left, right
    assert correct(run).tolist() == [True, False, True, False]


def test_a_policy_that_is_not_known_has_no_probabilities():
    class Upward:
        on_policy = True

        def __init__(self, action_counts):
            self.q = [np.zeros(n) for n in action_counts]

        def act(self):
            return 0

        def learn(self):
            pass

    run = run_of("cliff-walk", user_agent(Upward, "Upward"))
    assert behaviour_policy(run) is None
    assert reference_for(run).label == "the optimal policy"
    assert behaviour_policy(run_of("cliff-walk", driver="keys")) is None


def test_the_error_is_over_the_actions_that_exist():
    q = np.array([[1.0, 99.0], [5.0, -1.0], [99.0, 99.0]])
    assert rms_error(q, np.zeros((3, 2)), FORK.table.available) == 3
