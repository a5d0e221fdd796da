import numpy as np
import pytest

from playground.core.errors import PlaygroundError
from playground.core.parameters import resolve
from playground.labs.history import History
from playground.labs.prediction import Prediction
from playground.labs.prediction_settings import parameters
from playground.worlds.load import load_world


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


def test_a_network_learns_on_a_grid_with_a_key():
    lab = Prediction({"approximator": "network", "target": "oracle"}, load_world("key-and-door"))
    before = lab.error
    lab.train(3)
    assert lab.error < before / 2
