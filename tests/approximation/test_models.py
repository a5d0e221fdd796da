import copy

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from playground.approximation import models

INPUTS, ROWS, TARGETS = np.array([[0.0], [1], [3], [4]]), np.array([0, 3]), np.array([2.0, 10])


def test_repeated_examples_become_one_row_with_their_mean():
    rows, targets = models.mean_targets(np.array([5, 2, 5]), np.array([1.0, 7, 4]))
    assert (rows.tolist(), targets.tolist()) == ([2, 5], [7, 2.5])


def test_one_hot_features_do_not_generalise():
    assert models.fit_one_hot(4, ROWS, TARGETS) == pytest.approx([2, 0, 0, 10])


def test_a_tree_and_neighbours_do():
    assert models.fit_tree(INPUTS, ROWS, TARGETS).tolist() == [2, 2, 10, 10]
    assert models.fit_neighbours(INPUTS, ROWS, TARGETS).tolist() == [2, 2, 10, 10]
    assert models.fit_neighbours(INPUTS, ROWS, TARGETS, neighbours=5).tolist() == [6] * 4


def test_a_network_goes_on_from_its_last_fit():
    inputs, rows = np.linspace(-1, 1, 40)[:, None], np.arange(40)
    targets, layers = np.sin(3 * inputs[:, 0]), models.new_network(1, np.random.default_rng(0))
    fits = [models.fit_network(inputs, rows, targets, layers) for _ in range(10)]
    assert models.rms(fits[-1] - targets) < models.rms(fits[0] - targets) / 2


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_network_is_fitted_as_scikit_learn_would_fit_it():
    rng = np.random.default_rng(1)
    inputs, rows = rng.uniform(-1, 1, (60, 3)), np.arange(0, 60, 2)
    targets, layers = np.sin(3 * inputs[rows]).sum(axis=1), models.new_network(3, rng)
    theirs = MLPRegressor(hidden_layer_sizes=32, solver="lbfgs", max_iter=20, warm_start=True)
    theirs.fit(inputs[:1], [0.0])  # Only then has it layers to replace.
    theirs.coefs_, theirs.intercepts_ = copy.deepcopy(([*layers[:2]], [*layers[2:]]))
    theirs.fit(inputs[rows], (targets - targets.mean()) / targets.std())
    expected = targets.mean() + targets.std() * theirs.predict(inputs)
    ours = models.fit_network(inputs, rows, targets, layers)
    assert ours == pytest.approx(expected.clip(targets.min(), targets.max()), abs=1e-6)
