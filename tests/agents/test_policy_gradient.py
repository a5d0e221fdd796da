import numpy as np
import pytest
from scipy.special import log_softmax

import playground
from benchmarks.shares import shares, trained
from playground import Simulation
from playground.agents.support.policy_gradient import ascend, refresh_policy
from tests.runs.helpers import run_of


@pytest.mark.parametrize("action", range(4))
def test_the_gradient_matches_finite_differences(action):
    memory = run_of("cliff-walk", "actor-critic", alpha=1).state.memory
    h = memory.q[0] = np.random.default_rng(action).normal(size=4)
    refresh_policy(memory, 0)
    ascend(memory, 0, action, 1.0, 1.0)
    slopes = [(log_softmax(h + d) - log_softmax(h - d))[action] / 2e-6 for d in 1e-6 * np.eye(4)]
    assert memory.q[0] - h == pytest.approx(slopes, abs=1e-8)


@pytest.mark.parametrize("level", ["four-by-three", "cliff-walk"])
@pytest.mark.parametrize("agent", ["reinforce", "actor-critic"])
def test_with_no_flags_the_stochastic_policy_comes_close_to_the_best(agent, level):
    world = playground.load(level)
    assert np.median(shares(world, [trained(world, agent, seed) for seed in range(9)])) >= 0.8


@pytest.mark.parametrize(
    ("level", "agent", "alpha", "episodes", "expected", "within"),
    [
        ("cliff-walk", "actor-critic", 0.1, 500, -14.2, 0.5),
        ("four-by-three", "reinforce", 0.1, 2000, 0.67, 0.04),
        ("cliff-walk", "reinforce", 0.003, 10_000, -16.5, 1),
    ],
)
def test_the_reference_returns(level, agent, alpha, episodes, expected, within):
    returns = playground.train(level, agent, episodes=episodes, runs=20, alpha=alpha).returns
    assert np.median(returns[:, -100:].mean(axis=1)) == pytest.approx(expected, abs=within)


def test_the_card_shows_the_gradient_step():
    simulation = Simulation("cliff-walk", "actor-critic", alpha=0.1, alpha_v=0.5)
    simulation.step(action=1)
    rows = {
        name: "".join(text for text, _ in spans) for name, spans in simulation.display.card().rows
    }
    assert rows["new V"] == "0 + 0.5 × (−100) = −50"
    assert rows["new h"] == "0 + 0.1 × 1 × (−100) × 0.75 = −7.5"


def test_with_no_baseline_reinforce_learns_no_values():
    simulation = Simulation("cliff-walk", "reinforce", baseline="none", alpha=0.01)
    simulation.step(action=1)
    weights = np.exp([0.25, -0.75, 0.25, 0.25])
    assert simulation.policy[36] == pytest.approx(weights / weights.sum())
    assert "Values" not in simulation.display.presenter.views
