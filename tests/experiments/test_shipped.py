"""Each shipped experiment shows its effect, here with fewer runs."""

from dataclasses import replace

import numpy as np
import pytest

from playground.experiments.plan import Plan
from playground.experiments.reader import experiment_files, find_experiment, read_experiment
from playground.experiments.runner import run_experiment


def run(name, **smaller):
    experiment = read_experiment(find_experiment(name))
    design = experiment.design.model_copy(update=smaller)
    return run_experiment(replace(experiment, design=design)).measured


def curves(name, **smaller):
    return np.array([measured.values.mean(axis=0) for measured in run(name, **smaller)])


def test_every_shipped_file_is_sound_and_described():
    for path in experiment_files():
        experiment = read_experiment(path)
        assert experiment.description and Plan(experiment).trials


def test_on_the_classic_cliff_only_q_learning_takes_the_edge():
    q, short_sighted, sarsa = run("cliff-classic")
    route, count = q.usual_route()
    assert (len(route.actions), count) == (13, 10)
    assert all(len(r.actions) > 13 for r in sarsa.routes.values() if r.outcome == "end")
    assert short_sighted.values.mean() < q.values.mean() < sarsa.values.mean()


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
    none, some, much = curves("dyna-maze", runs=20)[:, 2:10].mean(axis=1)
    assert none > 3 * some and some > much >= 14


def test_the_error_grows_with_the_bias_and_most_for_ordinary_sampling():
    errors = curves("importance-sampling", runs=12, episodes=500).mean(axis=1)
    ordinary, weighted = errors.reshape(2, 3)
    assert ordinary[0] == pytest.approx(weighted[0])  # every ratio is 1
    assert (ordinary[1:] > weighted[1:]).all()
    assert (np.diff(ordinary) > 0).all() and (np.diff(weighted) > 0).all()


def test_exploring_less_and_less_nears_the_best_possible_on_the_lake():
    decaying, steady = curves("frozen-lake", runs=5)[:, -1000:].mean(axis=1)
    assert decaying == pytest.approx(0.7442, abs=0.04) and steady < 0.5
