"""Regression models from scikit-learn. Each is fitted, and then asked about every input."""

import threading
import warnings
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Floats, Ints, Point

HIDDEN = (32,)
NETWORK_ITERATIONS = 20  # per fit; the next fit goes on from there

# scikit-learn swaps the process's warning filters as it works, which two threads would garble.
_one_at_a_time = threading.RLock()


def positions(points: Floats, bounds: tuple[Point, Point]) -> Floats:
    """Return points as a model's inputs, each coordinate scaled to lie from -1 to 1."""
    low, high = np.array(bounds)
    scaled: Floats = 2 * (points - low) / (high - low) - 1
    return scaled


def mean_targets(examples: Ints, targets: Floats) -> tuple[Ints, Floats]:
    """Return the distinct examples, and the mean target of each."""
    counts = np.bincount(examples)
    rows = np.flatnonzero(counts)
    return rows, np.bincount(examples, targets)[rows] / counts[rows]


def rms(errors: Floats) -> float:
    """Return the root mean square."""
    return float(np.sqrt(np.mean(errors**2)))


def fit_one_hot(count: int, rows: Ints, targets: Floats) -> Floats:
    """Fit by least squares, with one feature for each of `count` inputs, and predict them."""
    from scipy.sparse import eye_array
    from sklearn.linear_model import LinearRegression

    inputs = eye_array(count, format="csr")
    return _predictions(LinearRegression(fit_intercept=False), inputs, rows, targets)


def fit_tree(inputs: Floats, rows: Ints, targets: Floats, leaves: int | None = None) -> Floats:
    """Fit a regression tree to the targets of these rows, and predict every input."""
    from sklearn.tree import DecisionTreeRegressor

    tree = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0)
    # Checking the inputs would take longer than the fit. Its one effect is to make them 32-bit.
    return _predictions(tree, inputs.astype(np.float32), rows, targets, check_input=False)


def fit_neighbours(inputs: Floats, rows: Ints, targets: Floats, neighbours: int = 1) -> Floats:
    """Predict every input as the mean target of its nearest neighbours among these rows."""
    from sklearn.neighbors import KDTree

    # Brute force would break ties between neighbours by the number of threads.
    tree = KDTree(inputs[rows], leaf_size=30)
    nearest = tree.query(inputs, min(neighbours, len(rows)), return_distance=False)
    means: Floats = targets[nearest].mean(axis=1)
    return means


def new_network(inputs: int, rng: Generator) -> tuple[Floats, ...]:
    """Return each layer's weights, then each layer's biases."""
    shapes = list(pairwise((inputs, *HIDDEN, 1)))
    weights = [rng.normal(0, shape[0] ** -0.5, shape) for shape in shapes]
    return (*weights, *(rng.normal(0, 0.5, outputs) for _, outputs in shapes))


def fit_network(inputs: Floats, rows: Ints, targets: Floats, layers: tuple[Floats, ...]) -> Floats:
    """Fit a network, and predict every input. It goes on from `layers`, which it overwrites."""
    from sklearn.exceptions import ConvergenceWarning

    centre, scale = targets.mean(), targets.std() or 1.0
    half = len(layers) // 2
    with _one_at_a_time, _thread_pools().limit(limits=1):  # more are slower, and round differently
        warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn.neural_net")
        network = _regressor(inputs.shape[1])
        network.coefs_, network.intercepts_ = [*layers[:half]], [*layers[half:]]
        predictions = _predictions(network, inputs, rows, (targets - centre) / scale)
        for layer, fitted in zip(layers, network.coefs_ + network.intercepts_, strict=True):
            layer[:] = fitted
    # Far from its examples a network can say anything, and bootstrapping would feed on that.
    clipped: Floats = np.clip(centre + scale * predictions, targets.min(), targets.max())
    return clipped


@cache
def _regressor(inputs: int) -> Any:
    """Return a network that has been fitted once, since only then has it layers to replace."""
    from sklearn.neural_network import MLPRegressor

    network = MLPRegressor(
        hidden_layer_sizes=HIDDEN,
        solver="lbfgs",
        max_iter=NETWORK_ITERATIONS,
        warm_start=True,
        random_state=np.random.RandomState(0),  # given a seed, it would make one for every fit
    )
    return network.fit(np.zeros((1, inputs)), [0.0])


def _predictions(model: Any, inputs: Any, rows: Ints, targets: Floats, **options: bool) -> Floats:
    from sklearn import config_context

    with _one_at_a_time, config_context(skip_parameter_validation=True, assume_finite=True):
        predictions: Floats = model.fit(inputs[rows], targets, **options).predict(inputs, **options)
    return predictions


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
