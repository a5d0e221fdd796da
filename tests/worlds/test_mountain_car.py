import gymnasium
import numpy as np
import pytest

from playground.worlds.continuous import cell_of
from playground.worlds.mountain_car import MountainCar
from tests.runs.helpers import run_of


@pytest.mark.parametrize("seed", range(5))
def test_the_car_matches_gymnasiums_step_for_step(seed):
    env, rng = gymnasium.make("MountainCar-v0").unwrapped, np.random.default_rng(seed)
    env.reset(seed=seed)
    point, arrived, hit_the_wall = tuple(env.state), False, False
    while not arrived:
        action = int(rng.integers(3)) if rng.random() < 0.2 else 2 * int(point[1] > 0)
        point, reward, arrived = MountainCar.step((), point, action, rng)
        assert (reward, arrived) == env.step(action)[1:3]
        assert point == pytest.approx(tuple(env.state), abs=1e-12)
        hit_the_wall |= point == (-1.2, 0)
    assert hit_the_wall


def test_it_starts_at_rest_in_the_valley():
    rng = np.random.default_rng(0)
    positions, velocities = np.transpose([MountainCar.reset((), rng) for _ in range(500)])
    assert (positions.min(), positions.max()) == pytest.approx((-0.6, -0.4), abs=0.005)
    assert not velocities.any()


def test_each_cell_holds_its_own_centre_and_the_last_holds_the_corner():
    points = MountainCar().points
    assert [cell_of(MountainCar().discretisation, tuple(point)) for point in points] == list(
        range(1600)
    )
    assert cell_of(MountainCar().discretisation, (0.6, 0.07)) == 1599


def test_an_episode_that_never_arrives_is_cut_at_the_chosen_limit():
    run = run_of(MountainCar(), "random", max_steps=30)
    run.train(1)
    assert run.steps == 30 and run.latest.step.truncated and not run.latest.step.terminated


@pytest.mark.slow
def test_q_learning_on_cells_ends_where_another_implementation_does():
    runs = [run_of(MountainCar(), bins=5000, alpha=0.1, epsilon=0, seed=seed) for seed in range(5)]
    for run in runs:
        run.compile()
        run.train(5000)
    assert np.mean([run.curve.means[-500:, 0] for run in runs]) == pytest.approx(-180, abs=10)
