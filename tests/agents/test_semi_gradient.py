import numpy as np
import pytest

from playground.agents.approximate.linear import active_features
from playground.agents.records import Transition
from playground.core.errors import PlaygroundError
from playground.runs.algorithm import Diverged
from playground.worlds.mountain_car import MountainCar
from tests.runs.helpers import assert_same, go, run_of, world_of

SARSA, Q = BOTH = "semi-gradient-sarsa", "semi-gradient-q"
KINDS = ["one-hot", "aggregation", "tiles", "fourier"]
CAR, RIGHT, LEFT = MountainCar(), 1, 3


def corridor(agent):
    """Two tilings. One pairs cells as 01|23|45, the other as 0|12|34|5."""
    return run_of(world_of("grid: S....G"), agent, tilings=2, tiles=3, alpha=0.5, gamma=0.9)


def learn(run, state, action, reward, next_state, next_action, **flags):
    points = {"observation": (state, 0), "next_observation": (next_state, 0)}
    step = Transition(state, action, reward, next_state, next_action, **flags, **points)
    return run.agent.learn(run.state.agent, step, run.state.rng)


@pytest.mark.parametrize("agent", BOTH)
def test_an_update_spreads_to_the_states_that_share_a_tile(agent):
    run = corridor(agent)
    update = learn(run, 2, RIGHT, 8, 3, RIGHT)
    assert (update.old, update.alpha, update.new) == (0, 0.25, 4)
    assert run.q[:, RIGHT].tolist() == [0, 2, 4, 2, 0, 0]
    assert not np.delete(run.q, RIGHT, axis=1).any()


@pytest.mark.parametrize(
    ("agent", "flags", "target"),
    [
        (SARSA, {}, -1),
        (Q, {}, -1 + 0.9 * 4),
        (Q, {"truncated": True}, -1 + 0.9 * 4),
        (Q, {"terminated": True}, -1),
    ],
)
def test_sarsa_follows_the_next_action_and_q_learning_the_best(agent, flags, target):
    run = corridor(agent)
    learn(run, 2, RIGHT, 8, 3, RIGHT)
    assert learn(run, 1, RIGHT, -1, 2, LEFT, **flags).new == pytest.approx(2 + 0.5 * (target - 2))


@pytest.mark.parametrize(("ending", "new"), [("truncated", 2.3), ("terminated", 0.5)])
def test_sarsa_bootstraps_past_a_time_limit_only(ending, new):
    run = corridor(SARSA)
    learn(run, 2, RIGHT, 8, 3, RIGHT)
    assert learn(run, 1, RIGHT, -1, 2, RIGHT, **{ending: True}).new == pytest.approx(new)


@pytest.mark.parametrize(("agent", "tabular"), [(SARSA, "sarsa"), (Q, "q-learning")])
@pytest.mark.parametrize("level", ["cliff-walk", "frozen-lake", "maximization-bias", CAR])
def test_one_hot_features_are_a_table_in_every_bit(agent, tabular, level):
    linear = go(run_of(level, agent, features="one-hot", initial_q=0.3, alpha=0.3), 2000)
    table = go(run_of(level, tabular, initial_q=0.3, alpha=0.3), 2000)
    assert np.array_equal(linear.q, table.q) and linear.latest == table.latest


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("agent", BOTH)
def test_compiling_changes_nothing(agent, kind):
    plain, fast = (run_of(CAR, agent, features=kind) for _ in range(2))
    fast.compile()
    assert_same(go(plain, 300).state, go(fast, 300).state)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("level", ["cliff-walk", CAR])
def test_the_footprint_is_how_the_table_changed(level, kind):
    run = go(run_of(level, SARSA, features=kind), 100)
    before = run.q
    update = go(run, 1).latest.update
    touched = active_features(run.world, run.state.agent, run.state.learned, update)
    assert touched.spread.any()
    assert touched.spread == pytest.approx((run.q - before)[:, update.action])
    assert len(touched.rectangles) == {"tiles": 8, "fourier": 0}.get(kind, 1)


def test_a_driver_reports_the_chance_of_the_action_that_it_chose():
    run = run_of(CAR, "off-policy-monte-carlo", driver=SARSA, epsilon=0, cells=2)
    assert all(go(run, 1).latest.step.behaviour_probability > 0 for _ in range(500))


def late_return(level, agent, **chosen):
    run = run_of(level, agent, **chosen)
    run.compile()
    run.train(500)
    return run.curve.means[400:, 0].mean()


@pytest.mark.parametrize("seed", range(5))
def test_the_defaults_climb_the_hill_in_under_160_steps(seed):
    assert late_return(CAR, SARSA, seed=seed) > -160


def test_greedy_tiles_end_where_another_implementation_does():
    returns = [late_return(CAR, SARSA, epsilon=0, seed=seed) for seed in range(20)]
    assert np.mean(returns) == pytest.approx(-117, abs=5)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("agent", BOTH)
def test_every_kind_of_features_learns_with_its_defaults(agent, kind):
    assert late_return("cliff-walk", agent, features=kind) > -60  # a fall costs 100
    assert late_return(CAR, agent, features=kind) > -400  # a random car is cut at 1000


@pytest.mark.parametrize("roles", [{"agent": Q}, {"agent": "q-learning", "driver": Q}])
def test_a_step_size_that_diverges_stops_with_finite_values(roles):
    run = run_of("cliff-walk-book", **roles, tiles=2, alpha=1, epsilon=1)
    with pytest.raises(Diverged, match="Lower the step size"):
        run.train(500)
    assert np.isfinite(run.q).all()


def test_a_drivers_values_are_checked_after_moves_by_hand_too():
    run = run_of("cliff-walk-book", "q-learning", driver="sarsa")
    run.advance(1, action=0)
    run.state.driver.q[:] = 1e35
    with pytest.raises(Diverged):
        run.advance(1, action=0)


def test_a_graph_has_no_positions_to_tile():
    with pytest.raises(PlaygroundError, match="here use features one-hot"):
        run_of("racing-car", SARSA, features="tiles")
