"""Prediction, the sample mean, and the ways to explore."""

import math

import numpy as np
import pytest

import playground
from playground import PlaygroundError, Simulation
from playground.agents.parts import exploration
from playground.runs.metrics import Evaluator
from playground.runs.saved import load_run, save_run
from tests.runs.helpers import assert_same, go, run_of, world_of

WALK = np.arange(1, 6) / 6
COIN = "start: a\nstates: {a: {go: [{to: b, p: 1/2}, {to: b, p: 1/2, reward: 1}]}, b: }"
CHAIN = "start: a\nstates: {a: {go: [{to: b, reward: 1}]}, b: {go: [{to: c, reward: 2}]}, c: }"
BANDIT = "start: a\nstates: {a: {x: [{to: b}], y: [{to: b, reward: 1}]}, b: }"
PREDICTORS = ("td", "td-lambda", "monte-carlo-prediction")


@pytest.mark.parametrize(
    ("agent", "alpha", "mean", "deviation"),
    [("td", 0.05, 0.036, 0.016), ("td", 0.1, 0.055, 0.023), (PREDICTORS[2], 0.05, 0.064, 0.032)],
)
def test_example_6_2(agent, alpha, mean, deviation):
    errors = []
    for seed in range(200):
        run = run_of("random-walk", agent, alpha=alpha, initial_v=0.5, seed=seed)
        run.compile()
        run.train(100)
        errors.append(math.sqrt(np.mean((run.v[1:6] - WALK) ** 2)))
    assert np.mean(errors) == pytest.approx(mean, abs=3.5 * deviation / math.sqrt(200))


@pytest.mark.parametrize(
    ("agent", "settings", "first"),
    [
        ("td", {}, 0.5),
        ("td", {"n": 2}, 1),
        ("td-lambda", {"lambda_": 0.5}, 0.5 + 0.5 * 2 * 0.25),
        ("monte-carlo-prediction", {}, 1),
    ],
)
def test_one_episode_by_hand(agent, settings, first):
    learned = playground.train(world_of(CHAIN), agent, episodes=1, alpha=0.5, gamma=0.5, **settings)
    assert learned.v.tolist() == [first, 1, 0]


@pytest.mark.parametrize("agent", PREDICTORS)
def test_it_learns_the_values_of_its_policy_and_is_judged_by_them(agent):
    simulation = Simulation("racing-car-lecture", agent, policy="slow", max_steps=200, alpha=0.2)
    simulation.run(episodes=60)
    assert simulation.values[0] == pytest.approx(10, abs=0.01)
    evaluator = Evaluator(simulation.world, simulation.world.max_steps)
    metrics = evaluator.metrics(simulation.display.presenter.policies()())
    assert metrics.accuracy.exact.values[:2] == pytest.approx([10, 10])
    assert simulation.q is None


@pytest.mark.parametrize(
    "agent",
    [
        *PREDICTORS,
        "q-learning",
        "sarsa",
        "expected-sarsa",
        "n-step-sarsa",
        "sarsa-lambda",
        "monte-carlo",
    ],
)
def test_1_over_n_gives_the_sample_mean(agent):
    learned = playground.train(world_of(COIN), agent, episodes=37, alpha="1/n")
    value = learned.v[0] if agent in PREDICTORS else learned.q[0, 0]
    assert value == pytest.approx(learned.returns.mean())


def test_double_q_keeps_a_sample_mean_in_each_table():
    run, rewards = run_of(world_of(COIN), "double-q", alpha="1/n"), ([], [])
    for _ in range(40):
        run.advance(1)
        rewards[run.state.agent.extra.updated[0]].append(run.latest.step.reward)
    assert run.q[0, 0] == pytest.approx((np.mean(rewards[0]) + np.mean(rewards[1])) / 2)


def test_the_sample_mean_cannot_begin_in_the_middle_of_a_run():
    with pytest.raises(PlaygroundError, match="cannot change during a run"):
        Simulation("cliff-walk").set(alpha="1/n")


def test_a_fixed_policy_drives_any_agent():
    run = go(run_of("racing-car", "sarsa", driver="policy", policy="slow", alpha=0.5), 500)
    assert not run.state.statistics.visits[:, 1].any()
    assert run.q[0, 0] == pytest.approx(10)


def test_softmax_picks_by_the_exponentials_of_the_values():
    learned = playground.train(
        world_of(BANDIT), episodes=4000, alpha=1, exploration="softmax", temperature=0.5
    )
    share = math.exp(2) / (1 + math.exp(2))
    assert learned.policy[0] == pytest.approx([1 - share, share])
    assert learned.returns.mean() == pytest.approx(share, abs=0.02)


def test_ucb_tries_each_action_and_then_follows_its_bounds():
    simulation = Simulation(world_of(BANDIT), alpha=1, exploration="ucb", bonus=2, ties="first")
    tries = [1, 1]
    assert [simulation.step().action for _ in tries] == [0, 1]
    for _ in range(50):
        bounds = [a + 2 * math.sqrt(math.log(sum(tries)) / tries[a]) for a in (0, 1)]
        action = simulation.step().action
        assert action == np.argmax(bounds)
        tries[action] += 1


def test_expected_sarsa_averages_by_the_true_probabilities():
    states = "{s: {go: [{to: a}]}, a: {x: [{to: b}], y: [{to: b, reward: 1}]}, b: }"
    world = world_of(f"start: s\ngamma: 1\nstates: {states}")
    learned = playground.train(world, "expected-sarsa", episodes=50, alpha=1, exploration="softmax")
    assert learned.q[0, 0] == pytest.approx(math.e / (1 + math.e))


def test_importance_sampling_corrects_for_softmax():
    states = "{s: {go: [{to: a}]}, a: {x: [{to: b}], y: [{to: b, reward: 1}]}, b: }"
    chosen = {"target": "uniform", "sampling": "ordinary", "exploration": "softmax"}
    world = world_of(f"start: s\ngamma: 1\nstates: {states}")
    learned = playground.train(world, "off-policy-monte-carlo", episodes=4000, **chosen)
    assert learned.q[0, 0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("strategy", exploration.STRATEGIES)
def test_a_strategy_is_the_same_stepped_compiled_and_saved(strategy, tmp_path):
    def start():
        return run_of("four-by-three", "expected-sarsa", exploration=strategy, alpha="1/n")

    fast = go(start(), 100)
    save_run(fast, tmp_path / "a.run")
    fast = load_run(tmp_path / "a.run")
    fast.compile()
    assert_same(go(fast, 200).state, go(start(), 300).state)
    memory, acting = fast.state.agent, np.flatnonzero(fast.world.action_counts)
    singly = [[exploration.exploring_probability(memory, s, a) for a in range(4)] for s in acting]
    assert fast.own_policy[acting] == pytest.approx(np.array(singly))


def test_double_q_s_counts_follow_a_level_that_gains_an_action():
    level = BANDIT.replace("b: }", "b: , c: {x: [{to: b}]}}")
    before = Simulation(world_of(level), "double-q", alpha="1/n")
    before.run(episodes=100)
    wider = level.replace("c: {", "c: {y: [{to: b}], z: [{to: b}], ")
    after = before.in_level(world_of(wider))
    a_x, a_y, b_x, b_y = before.algorithm.state.agent.updates[0]
    assert after.algorithm.state.agent.updates[0].tolist() == [a_x, a_y, 0, b_x, b_y, 0]


def test_off_policy_monte_carlo_starts_below_every_return_at_the_gamma_that_is_given():
    corridor = world_of(f"gamma: 0.5\ngrid: S{'.' * 20}G")
    assert Simulation(corridor, "off-policy-monte-carlo", gamma=1).settings["initial_q"] < -20
