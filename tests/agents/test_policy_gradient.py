import numpy as np
import pytest
from scipy.special import log_softmax

import playground
from playground import Simulation
from playground.agents.policy_gradient.softmax_policy import ascend, refresh_policy
from playground.levels.library import shipped_levels
from playground.runs.statistics import STEPS
from playground.simulation.registry import METHODS
from playground.simulation.suggestions import suggested_episodes
from tests.agents.training import POLICY_GRADIENTS, shares, trained
from tests.runs.helpers import run_of, world_of

GYM_CLIFF = "gym:CliffWalking-v1"
SHORTEST = {"cliff-walk": 13, "cliff-walk-book": 13, GYM_CLIFF: 13, "windy": 15, "dyna-maze": 14}


@pytest.mark.parametrize("log_barrier", [0.0, 0.7])
@pytest.mark.parametrize("action", range(4))
def test_the_gradient_matches_finite_differences(action, log_barrier):
    memory = run_of("cliff-walk", "actor-critic", alpha=1).state.agent
    h = memory.preferences[0] = np.random.default_rng(action).normal(size=4)
    refresh_policy(memory, 0)
    ascend(memory, 0, action, 1.0, 1.0, log_barrier)
    changes = [(log_softmax(h + d) - log_softmax(h - d)) / 2e-6 for d in 1e-6 * np.eye(4)]
    slopes = [change[action] + log_barrier * change.mean() for change in changes]
    assert memory.preferences[0] - h == pytest.approx(slopes, abs=1e-8)


def cliff(columns, rows, gamma=1, step=-1, fall=-100, goal=0, slip=0):
    grid = [*["." * columns] * (rows - 1), f"S{'C' * (columns - 2)}G"]
    tiles = f"{{C: {{reward: {fall}, then: restart}}, G: {{reward: {goal}}}}}"
    return f"{{gamma: {gamma}, step_reward: {step}, slip: {slip}, tiles: {tiles}, grid: {grid}}}"


def maze(rules):
    return f"{{{rules}, grid: ['S..#...', '.#...#.', '.#.#.#.', '...#..G']}}"


def last_steps(runs):
    """Return the median over the runs of how long their last episodes were."""
    return np.median([run.curve.means[-1, STEPS] for run in runs])


@pytest.mark.slow
@pytest.mark.parametrize("level", [*(path.stem for path in shipped_levels()), GYM_CLIFF])
@pytest.mark.parametrize("agent", POLICY_GRADIENTS)
def test_with_no_flags_the_stochastic_policy_comes_close_to_the_best(agent, level):
    world = playground.load(level)
    runs = [trained(world, agent, seed) for seed in range(5)]
    assert np.median(shares(world, runs)) >= 0.8
    assert level not in SHORTEST or last_steps(runs) <= 3 * SHORTEST[level]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "shortest"),
    [
        (cliff(6, 3), 7),
        (cliff(9, 4, fall=-1000, goal=50), 10),
        (cliff(7, 2, step=-0.01, fall=-1), 8),
        (cliff(7, 3, step=-20, fall=-500, gamma=0.99), 8),
        (cliff(7, 4, slip=0.1), 8),
        (cliff(4, 3, gamma=0.9), 5),
        (cliff(6, 3, gamma=0.9), 7),
        (cliff(12, 2, gamma=0.9), 13),
        (cliff(11, 5, gamma=0.95, fall=-10, goal=10), 12),
        (cliff(12, 4, gamma=0.99, goal=-1), 13),
        (maze("gamma: 0.9, step_reward: 0, tiles: {G: {reward: 1000}}"), 9),
        (maze("gamma: 0.95, step_reward: 0, tiles: {G: {reward: 0.5}}"), 9),
        (maze("gamma: 1, step_reward: -5"), 9),
    ],
)
@pytest.mark.parametrize("agent", POLICY_GRADIENTS)
def test_so_it_does_on_cliffs_and_mazes_that_suggest_nothing(agent, level, shortest):
    world = world_of(level)
    runs = [trained(world, agent, seed) for seed in range(5)]
    assert np.median(shares(world, runs)) >= 0.8
    assert last_steps(runs) <= 3 * shortest


def test_with_a_chosen_step_size_reinforce_is_the_books():
    settings = run_of(world_of(cliff(6, 3, gamma=0.9)), "reinforce", alpha=0.01).settings
    assert (settings["step_weight"], settings["log_barrier"]) == ("discounted", 0)


@pytest.mark.parametrize(
    ("step_weight", "log_barrier", "rule", "sums"),
    [
        ("discounted", 0, "h ← h + α γ^t G ∇ln π", "0 + 1 × 0.5 × 4 × 0.5 = 1"),
        ("equal", 0, "h ← h + α G ∇ln π", "0 + 1 × 4 × 0.5 = 2"),
        ("equal", 3, "h ← h + α G ∇ln π + α β (1/n − π)", "0 + 1 × 4 × 0.5 + 1 × 3 × 0 = 2"),
    ],
)
def test_the_card_of_reinforce_follows_its_settings(step_weight, log_barrier, rule, sums):
    states = "{a: {x: [{to: b}]}, b: {x: [{to: c, reward: 4}], y: [{to: c}]}, c: }"
    world = world_of(f"{{gamma: 0.5, start: a, states: {states}}}")
    chosen = {"step_weight": step_weight, "log_barrier": log_barrier}
    simulation = Simulation(world, "reinforce", alpha=1, baseline="none", **chosen)
    simulation.step(action=0)
    simulation.step(action=0)
    card = simulation.display.card()
    assert (card.rule, card.rows[-1][1][0][0]) == (rule, sums)


@pytest.mark.parametrize(
    ("chosen", "alpha"), [({}, 0.0002), ({"max_steps": 100}, 0.002), ({"gamma": 0.9}, 0.02)]
)
def test_the_step_size_of_reinforce_is_a_fifth_over_the_size_of_a_random_return(chosen, alpha):
    world = world_of("{gamma: 1, start: a, states: {a: {x: [{to: a, reward: -1}]}}}")
    assert run_of(world, "reinforce", **chosen).settings["alpha"] == alpha


def test_long_episodes_make_for_fewer_of_them():
    world = world_of("{max_steps: 10000, start: a, states: {a: {x: [{to: a}]}}}")
    assert suggested_episodes(world, METHODS["reinforce"]) == 50_000_000 / 10_000


@pytest.mark.parametrize(
    ("level", "agent", "alpha", "episodes", "expected", "within"),
    [
        ("cliff-walk", "actor-critic", 0.1, 500, -14.2, 0.5),
        ("four-by-three", "reinforce", 0.1, 2000, 0.67, 0.04),
        ("cliff-walk", "reinforce", 0.003, 10_000, -16.5, 1),
    ],
)
def test_the_reference_returns(level, agent, alpha, episodes, expected, within):
    returns = playground.train(
        level, agent, episodes=episodes, runs=20, alpha=alpha, alpha_v=0.1
    ).returns
    assert np.median(returns[:, -100:].mean(axis=1)) == pytest.approx(expected, abs=within)


def test_the_card_shows_the_gradient_step():
    simulation = Simulation("cliff-walk", "actor-critic", alpha=0.1, alpha_v=0.5)
    simulation.step(action=1)
    rows = {
        name: "".join(text for text, _ in spans) for name, spans in simulation.display.card().rows
    }
    assert rows["new V"] == "0 + 0.5 × (−100) = −50"
    assert rows["new h"] == "h + α × γᵗ × δ × (1 − π)"
    assert rows[""] == "0 + 0.1 × 1 × (−100) × 0.75 = −7.5"


def test_a_drivers_settings_leave_the_card_alone():
    simulation = Simulation("cliff-walk", "actor-critic", driver="reinforce", log_barrier=1)
    assert simulation.display.card().rule == "h ← h + α γ^t [ r + γ <V(s′)> − {V(s)} ] ∇ln π"


def test_with_no_baseline_reinforce_learns_no_values():
    simulation = Simulation("cliff-walk", "reinforce", baseline="none", alpha=0.01)
    simulation.step(action=1)
    weights = np.exp([0.25, -0.75, 0.25, 0.25])
    assert simulation.policy[36] == pytest.approx(weights / weights.sum())
    assert "Values" not in simulation.display.presenter.views
