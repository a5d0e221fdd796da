"""Each claim in a shipped experiment's caption, over several seeds."""

from dataclasses import replace

import numpy as np
import pytest

from playground.experiments.plan import plans_of
from playground.experiments.reader import Entry, experiment_files, find_experiment, read_experiment
from playground.experiments.runner import run_experiment
from playground.runs.replay import greedy_replay
from tests.runs.helpers import run_of


def run(name, **smaller):
    experiment = read_experiment(find_experiment(name))
    design = experiment.design.model_copy(update=smaller)
    return run_experiment(replace(experiment, design=design)).measured


def curves(name, **smaller):
    return np.array([measured.values.mean(axis=0) for measured in run(name, **smaller)])


@pytest.mark.slow
def test_every_shipped_file_is_sound_and_described():
    for path in experiment_files():
        experiment = read_experiment(path)
        assert experiment.description and plans_of(experiment)


def test_on_the_classic_cliff_only_q_learning_takes_the_edge():
    q, exploring, sarsa = run("cliff-classic")
    route, count = q.usual_route()
    assert (len(route.actions), count) == (13, 20)
    assert all(len(r.actions) > 13 for r in sarsa.routes.values() if r.outcome == "end")
    assert (q.values[:, -100:] <= -100).any(axis=1).all()  # it still falls
    assert exploring.values.mean() < q.values.mean() < sarsa.values.mean()


@pytest.mark.slow
def test_sarsa_circles_most_with_large_steps_and_much_exploring():
    def circling(alpha, epsilon):
        settings = {"alpha": alpha, "epsilon": epsilon, "gamma": 0.9, "ties": "first"}
        runs = [run_of("cliff-walk", "sarsa", seed=seed, **settings) for seed in range(100)]
        for each in runs:
            each.compile()
            each.train(500)
        return sum(greedy_replay(each).outcome == "loop" for each in runs)

    assert circling(0.5, 0.2) > 1.5 * max(circling(0.5, 0.1), circling(0.1, 0.2)) > 0


def test_q_learning_learns_the_best_route_on_the_books_cliff():
    sarsa, q = run("cliff-curves", runs=10, show=("routes",))
    assert {len(route.actions) for route in q.routes.values()} == {13}
    assert sarsa.values.mean() > q.values.mean()


def test_the_cliff_curves_end_where_another_implementations_do():
    assert curves("cliff-curves", runs=200)[:, -100:].mean(axis=1) == pytest.approx(
        [-26.7, -50.2], abs=2
    )


def test_a_large_step_size_helps_expected_sarsa_and_ruins_sarsa():
    means = curves("cliff-step-sizes", runs=3, episodes=2000).mean(axis=1)
    sarsa, q, expected = means.reshape(3, 10)
    assert (expected > sarsa).all() and expected[-1] > expected[0]
    assert sarsa[0] > q[0] and sarsa[-1] < q[-1]


def test_only_q_learning_falls_for_the_bet():
    q, double = curves("maximization-bias", runs=200)
    assert q[10:30].mean() > 0.8 and double.max() < 0.6 and double[-50:].mean() < 0.1


def test_planning_shortens_the_maze_sooner():
    none, some, much = steps = curves("dyna-maze", runs=30)
    assert none[2:10].mean() > 3 * some[2:10].mean() and some[2:10].mean() > much[2:10].mean() >= 14
    known_after = (steps < 20).argmax(axis=1) + 1
    assert 24 <= known_after[0] <= 36 and known_after[2] == 3


@pytest.mark.slow
def test_the_error_grows_with_the_bias_and_most_for_ordinary_sampling():
    errors = curves("importance-sampling", runs=12, episodes=500).mean(axis=1)
    ordinary, weighted = errors.reshape(2, 3)
    assert ordinary[0] == pytest.approx(weighted[0])  # every ratio is 1
    assert (ordinary[1:] > weighted[1:]).all()
    assert (np.diff(ordinary) > 0).all() and (np.diff(weighted) > 0).all()


def test_exploring_less_and_less_nears_the_best_possible_on_the_lake():
    decaying, steady = curves("frozen-lake", runs=5)[:, -1000:].mean(axis=1)
    assert decaying == pytest.approx(0.7442, abs=0.04) and steady < 0.5


@pytest.mark.slow
def test_the_deadly_triad_explodes_only_when_whole():
    whole, table, *others, corrected = curves("deadly-triad")  # nothing in it is random
    assert np.nanmax(whole) > 1e6 and np.isnan(whole[-1])
    assert corrected.max() < 12 and all(each[-1] < 0.01 for each in (table, *others))
    assert 11 < table.max() < 12 and table[2000] < table[0]


@pytest.mark.slow
def test_td_settles_at_its_fixed_point_and_monte_carlo_passes_it_only_with_tiny_steps():
    td, noisy, tiny = curves("mc-vs-td", runs=3)[:, -260:].mean(axis=1)
    assert td == pytest.approx(0.117, abs=0.01)
    assert 0.054 < tiny < td < noisy


@pytest.mark.slow
def test_with_td_refitted_models_learn_fast_and_the_linear_learner_slowly():
    linear, *models = curves("approximators")[:, -10:].mean(axis=1).reshape(4, 3)
    guessing_zero = 0.41
    assert all(each[0] < guessing_zero / 2 for each in (linear, *models))  # from the oracle
    assert (np.array(models)[:, 2] < linear[2] / 2).all() and (linear < guessing_zero).all()


def test_monte_carlos_noise_allows_the_linear_learner_no_larger_step():
    settings = {"features": "fourier", "target": "monte-carlo"}
    entries = [Entry(settings=settings | {"alpha": alpha}) for alpha in (0.003, 0.01)]
    small, large = curves("approximators", agents=entries, sweep={}, runs=8)[:, -30:].mean(axis=1)
    assert small < large


def test_larger_steps_learn_mountain_car_sooner():
    small, middling, large = curves("mountain-car-step-sizes", runs=3, episodes=100).mean(axis=1)
    assert small > middling > large


@pytest.mark.slow
def test_on_the_walk_td_ends_closer_than_monte_carlo_at_the_same_step_size():
    td, _, _, monte_carlo = curves("random-walk")[:, -1]
    assert (td, monte_carlo) == pytest.approx((0.036, 0.064), abs=0.01)


def endings(name):
    """For each trial, each of 6 runs' mean over its last tenth."""
    return [
        each.values[:, -each.values.shape[1] // 10 :].mean(axis=1) for each in run(name, runs=6)
    ]


@pytest.mark.slow
def test_only_a_large_replay_buffer_brings_dqn_close_to_the_exact_values():
    replay, small, none = map(np.median, endings("dqn-replay"))
    assert replay < 1 and min(small, none) > 2


@pytest.mark.slow
def test_without_its_target_network_dqn_passes_ten_times_the_highest_true_value():
    steady, loose = (each.values.max(axis=1) for each in run("dqn-target-network", runs=6))
    assert steady.max() < 200 and loose.min() > 1000


@pytest.mark.slow
def test_double_targets_take_most_of_the_bias_out_of_fair_bets():
    double, plain = endings("dqn-double")
    assert 0 < double.mean() < plain.mean() / 2 and double.max() < plain.min()


@pytest.mark.slow
def test_over_many_epochs_ppo_needs_its_clip():
    clipped, unclipped = endings("ppo-clip")
    assert clipped.mean() > 425 and unclipped.mean() < clipped.mean() - 100
