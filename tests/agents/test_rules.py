"""Each tabular rule against a trace worked out by arithmetic, and the classic mistakes."""

import numpy as np
import pytest

from playground.agents.parts.greedy import epsilon_greedy_probability
from playground.agents.records import NONE, Transition
from playground.runs.replay import greedy_replay
from playground.runs.statistics import RETURN
from playground.runs.training import train_many
from playground.worlds.load import load_world
from tests.runs.helpers import go, run_of, world_of

TWO_WAYS = "{x: [{to: a}], y: [{to: b}]}"
WORLD = world_of(f"start: a\nstates: {{a: {TWO_WAYS}, b: {TWO_WAYS}, c: {TWO_WAYS}}}")
A, B, C = range(3)
BOOTSTRAPPING = [
    *("q-learning", "sarsa", "expected-sarsa", "double-q", "n-step-sarsa", "sarsa-lambda"),
    *("monte-carlo", "off-policy-monte-carlo", "dyna-q", "replay-q"),
]


def learner(agent, q=None, **chosen):
    usual = {"initial_q": 0} if agent == "off-policy-monte-carlo" else {"alpha": 0.5}
    run = run_of(WORLD, agent, **{"gamma": 0.5} | usual | chosen)
    if q is not None:
        run.q[:] = q
    return run


def feed(run, *steps, start=0):
    """Steps of one episode, each as (state, action, reward, next state, next action) or whole."""
    for time, step in enumerate(steps, start):
        step = Transition(*step)._replace(time=time)
        update = run.agent.learn(run.state.agent, step, run.state.rng)
    return update


def last(state, action, reward, **more):
    return Transition(state, action, reward, C, terminated=True, **more)


@pytest.mark.parametrize(
    ("agent", "future"),
    [("q-learning", 10), ("sarsa", -6), ("expected-sarsa", 0.9 * 10 + 0.1 * -6)],
)
def test_one_step_rules_differ_only_in_the_future(agent, future):
    run = learner(agent, [[2, 7], [10, -6], [0, 0]], alpha=0.25, epsilon=0.2)
    update = feed(run, (A, 0, -1, B, 1))
    new = 2 + 0.25 * (-1 + 0.5 * future - 2)
    assert run.q == pytest.approx(np.array([[new, 7], [10, -6], [0, 0]]))
    assert (update.old, update.target.future, update.new) == pytest.approx((2, future, new))


@pytest.mark.parametrize(
    ("terminated", "truncated", "target"), [(False, True, 8), (True, False, -1), (True, True, -1)]
)
@pytest.mark.parametrize("agent", BOOTSTRAPPING)
def test_a_time_limit_bootstraps_and_termination_does_not(agent, terminated, truncated, target):
    step_size = {} if agent == "off-policy-monte-carlo" else {"alpha": 1}
    run = learner(agent, gamma=0.9, initial_q=10, **step_size)
    assert feed(run, (A, 0, -1, B, 1, terminated, truncated)).new == pytest.approx(target)


@pytest.mark.parametrize("agent", ["q-learning", "expected-sarsa", "double-q"])
def test_an_action_that_does_not_exist_has_no_say(agent):
    world = world_of(f"start: a\nstates: {{a: {TWO_WAYS}, b: {{x: [{{to: a}}]}}}}")
    run = run_of(world, agent, alpha=1, gamma=1, initial_q=-5)
    assert feed(run, (A, 1, -1, B)).new == pytest.approx(-6)


def test_double_q_picks_with_one_table_and_values_with_the_other():
    seen = set()
    for seed in range(12):
        run = learner("double-q", seed=seed)
        a, b, _ = run.state.agent.extra
        a[B], b[B] = [8, 4], [2, 6]
        feed(run, (A, 0, 1, B))
        seen.add((a[A, 0], b[A, 0], run.q[A, 0]))
    assert seen == {(0.5 * (1 + 0.5 * 2), 0, 0.5), (0, 0.5 * (1 + 0.5 * 4), 0.75)}


def test_n_step_sarsa_waits_for_n_rewards_and_catches_up_at_the_end():
    run = learner("n-step-sarsa", [[0, 0], [0, 0], [8, 100]], n=2)
    assert feed(run, (A, 0, 1, B, 1)).state == NONE
    feed(run, (B, 1, 2, C, 0), start=1)
    assert run.q.tolist() == [[0.5 * (1 + 0.5 * 2 + 0.25 * 8), 0], [0, 0], [8, 100]]
    feed(run, last(C, 0, 4), start=2)
    assert run.q.tolist() == [[2, 0], [0, 0.5 * (2 + 0.5 * 4)], [6, 100]]


def test_traces_fade_are_replaced_and_end_with_the_episode():
    run = learner("sarsa-lambda", **{"lambda": 0.5})
    feed(run, (A, 0, 0, B, 0), (B, 0, 8, A, 0))  # an error of 8, with traces 1/4 and 1
    assert run.q[:, 0].tolist() == [1, 4, 0]
    feed(run, last(A, 0, 5), start=2)  # an error of 4; the trace of A is 1, not 1 + 1/16
    assert run.q[:, 0].tolist() == [3, 4.5, 0]
    feed(run, last(C, 0, 2))
    assert run.q[:, 0].tolist() == [3, 4.5, 1]


def test_monte_carlo_learns_from_first_visits_once_the_episode_ends():
    run = learner("monte-carlo")
    feed(run, (A, 0, 1, B, 0), (B, 0, 2, A, 0))
    assert not run.q.any()
    feed(run, last(A, 0, 8), start=2)
    assert run.q[:, 0].tolist() == [0.5 * (1 + 0.5 * 2 + 0.25 * 8), 0.5 * (2 + 0.5 * 8), 0]


@pytest.mark.parametrize(
    ("sampling", "value"),
    [("ordinary", (2 * 5 + 2 / 3 * 2) / 2), ("weighted", (2 * 5 + 2 / 3 * 2) / (2 + 2 / 3))],
)
def test_importance_sampling_weighs_returns_by_the_later_actions(sampling, value):
    run = learner("off-policy-monte-carlo", sampling=sampling, target="uniform")
    first = Transition(A, 0, 1, B, behaviour_probability=0.1)
    feed(run, first, last(B, 0, 8, behaviour_probability=0.25))  # G = 5, with ratio 0.5 / 0.25
    feed(run, first, last(B, 1, 2, behaviour_probability=0.75))  # G = 2, with ratio 0.5 / 0.75
    assert run.q[:2] == pytest.approx(np.array([[value, 0], [8, 2]]))


def test_off_policy_monte_carlo_stops_at_a_move_that_was_not_greedy_even_if_it_wins():
    run = learner("off-policy-monte-carlo", [[0, 0], [0, 1], [0, 0]])
    feed(run, (A, 0, 1, B), last(B, 0, 4, behaviour_probability=0.5))
    assert run.q[:2].tolist() == [[0, 0], [4, 1]]


def test_off_policy_monte_carlo_goes_past_a_move_that_was_greedy_even_if_it_loses():
    run = learner("off-policy-monte-carlo", [[0, 0], [1, 0], [0, 0]])
    feed(run, (A, 0, 1, B), last(B, 0, -4, behaviour_probability=0.5))
    assert run.q[:2].tolist() == [[1 + 0.5 * -4, 0], [-4, 0]]


@pytest.mark.parametrize("agent", ["dyna-q", "replay-q"])
def test_each_planning_step_is_one_more_update(agent):
    run = learner(agent, planning_steps=2)
    feed(run, last(A, 0, 8))
    assert run.q[A, 0] == 8 * (1 - 0.5**3)


@pytest.mark.parametrize(
    ("agent", "chosen", "values"),
    [("dyna-q", {}, {2, 8}), ("replay-q", {}, {2, 8}), ("replay-q", {"buffer": 1}, {2})],
)
def test_a_model_keeps_every_outcome_and_a_buffer_the_recent_ones(agent, chosen, values):
    runs = [learner(agent, alpha=1, seed=seed, **chosen) for seed in range(12)]
    for run in runs:
        feed(run, last(A, 0, 8))
        feed(run, last(A, 0, 2))
    assert {run.q[A, 0] for run in runs} == values


def test_a_model_samples_outcomes_as_often_as_it_saw_them():
    run = learner("dyna-q", alpha=0.002, planning_steps=100)
    for _ in range(30):
        for reward in (0, 0, 0, 8):
            feed(run, last(A, 0, reward))
    assert run.q[A, 0] == pytest.approx(8 / 4, abs=0.3)


@pytest.mark.parametrize(
    ("agent", "chosen"), [("n-step-sarsa", {"n": 1}), ("sarsa-lambda", {"lambda": 0})]
)
def test_the_shortest_look_ahead_is_sarsa(agent, chosen):
    shared = {"max_steps": 20, "seed": 4, "alpha": 0.5}
    other, sarsa = run_of("windy", agent, **shared, **chosen), run_of("windy", "sarsa", **shared)
    np.testing.assert_array_equal(go(other, 2000).q, go(sarsa, 2000).q)


@pytest.mark.parametrize(
    ("values", "chosen", "shares"),
    [
        ([0, 0, 0, 0], {"epsilon": 0}, [0.25] * 4),
        ([0, 0, 0, 0], {"epsilon": 0, "ties": "first"}, [1, 0, 0, 0]),
        ([-3, -1, -2, -1], {"epsilon": 0.4}, [0.1, 0.4, 0.1, 0.4]),
    ],
)
def test_actions_are_taken_as_often_as_epsilon_greedy_says(values, chosen, shares):
    run = run_of("cliff-walk", **chosen)
    memory, run.q[0] = run.state.agent, values
    actions = [run.agent.act(memory, 0, (0.0, 0.0), run.state.rng)[0] for _ in range(8000)]
    assert np.bincount(actions, minlength=4) / 8000 == pytest.approx(shares, abs=0.025)
    assert [epsilon_greedy_probability(memory, 0, a) for a in range(4)] == pytest.approx(shares)


# The mean return of episodes 401 to 500, and its deviation between runs, are from a separate
# implementation. `edge` is whether the greedy route is then the 13 steps along the cliff.
@pytest.mark.parametrize(
    ("level", "agent", "alpha", "gamma", "epsilon", "mean", "deviation", "edge"),
    [
        ("cliff-walk", "q-learning", 0.5, 0.99, 0.1, -36.7, 4.0, True),
        ("cliff-walk", "sarsa", 0.5, 0.99, 0.1, -24.4, 5.2, False),
        ("cliff-walk", "expected-sarsa", 0.5, 0.99, 0.1, -19.2, 1.6, False),
        ("cliff-walk", "q-learning", 1, 0.9, 0.1, -37.0, 4.2, True),
        ("cliff-walk", "sarsa", 0.5, 0.9, 0.2, -85, 82, False),
        ("cliff-walk-book", "q-learning", 0.5, 1, 0.1, -50.2, 7.3, True),
        ("cliff-walk-book", "sarsa", 0.5, 1, 0.1, -26.7, 6.0, False),
        ("cliff-walk-book", "expected-sarsa", 0.5, 1, 0.1, -20.8, 2.0, False),
    ],
)
def test_the_cliff_figures(level, agent, alpha, gamma, epsilon, mean, deviation, edge):
    run = run_of(level, agent, alpha=alpha, gamma=gamma, epsilon=epsilon)
    trained = train_many(load_world(level), run.agent, run.settings, 500, 100)
    assert trained.returns[:, -100:].mean() == pytest.approx(mean, abs=4 * deviation / 100**0.5)
    route = greedy_replay(trained.first)
    assert (route.outcome == "end" and len(route.actions) == 13) == edge


def test_q_learning_finds_the_best_route_from_a_random_walkers_moves():
    run = run_of("cliff-walk-book", driver="random")
    run.compile()
    run.train(500)
    assert run.curve.means[:, RETURN].mean() < -1000
    assert greedy_replay(run).total_reward == -13


def test_off_policy_monte_carlo_finds_no_route_on_the_cliff():
    run = run_of("cliff-walk", "off-policy-monte-carlo", driver="random")
    run.train(500)
    assert greedy_replay(run).total_reward != -12
