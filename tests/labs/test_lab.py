from dataclasses import replace

import numpy as np
import pytest

from playground.errors import PlaygroundError
from playground.experiments.reader import find_experiment, read_experiment
from playground.experiments.runner import run_experiment
from playground.labs.history import History
from playground.labs.prediction_settings import parameters
from playground.parameters import resolve


def test_a_long_history_is_thinned_evenly():
    history = History(np.zeros(1))
    for time in range(1, 5000):
        if history.wants(time):
            history.add(np.array([time]))
    assert history.rows[:, 0].tolist() == history.times.tolist() == list(range(0, 5000, 16))


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"approximator": "tree", "groups": 3}, "groups does not apply"),
        ({"alpha": "nan"}, "alpha must be a number"),
        ({"targt": "td"}, "did you mean 'target'"),
    ],
)
def test_settings_that_cannot_work_are_refused(chosen, message):
    with pytest.raises(PlaygroundError, match=message):
        resolve(parameters(), chosen)


def curves(name, **smaller):
    experiment = read_experiment(find_experiment(name))
    design = experiment.design.model_copy(update=smaller)
    results = run_experiment(replace(experiment, design=design))
    return np.array([measured.values.mean(axis=0) for measured in results.measured])


def test_the_deadly_triad_explodes_only_when_whole():
    whole, *others = curves("deadly-triad")
    assert whole[-1] > 1e5 and np.max(others) < 12


def test_monte_carlo_is_noisier_than_td_at_the_same_step_size():
    td, monte_carlo, _ = curves("mc-vs-td", episodes=600)[:, 500:]
    assert monte_carlo.std() > 5 * td.std()


def test_every_approximator_generalises_from_the_oracle():
    oracle = curves("approximators", runs=1, episodes=20)[::3]
    assert (oracle[:, -1] < 0.1).all()  # all zeros would be 0.41


def test_larger_steps_learn_mountain_car_sooner():
    small, middling, large = curves("mountain-car-step-sizes", runs=3, episodes=100).mean(axis=1)
    assert small > middling > large
