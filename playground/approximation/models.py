"""Regression models, most from scikit-learn. Each is fitted, and then asked about every input."""

import threading
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Floats, Ints, Point

HIDDEN = 32  # ReLU units
WEIGHT_DECAY = 1e-4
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
    shapes = list(pairwise((inputs, HIDDEN, 1)))
    weights = [rng.normal(0, shape[0] ** -0.5, shape) for shape in shapes]
    return (*weights, *(rng.normal(0, 0.5, outputs) for _, outputs in shapes))


def fit_network(inputs: Floats, rows: Ints, targets: Floats, layers: tuple[Floats, ...]) -> Floats:
    """Fit a network, and predict every input. It goes on from `layers`, which it overwrites.

    This is the fit of scikit-learn's `MLPRegressor` by L-BFGS, without its checks and copies.
    """
    from scipy.optimize import minimize

    centre, scale = targets.mean(), targets.std() or 1.0
    examples, wanted = inputs[rows], ((targets - centre) / scale)[:, None]
    weights = np.concatenate(layers, axis=None)
    parts = np.split(weights, np.cumsum([layer.size for layer in layers[:-1]]))
    views = [part.reshape(layer.shape) for part, layer in zip(parts, layers, strict=True)]

    def loss(tried: Floats) -> tuple[float, Floats]:
        weights[:] = tried
        return _loss_and_gradient(views, examples, wanted)

    options = {"maxiter": NETWORK_ITERATIONS, "gtol": 1e-4}
    with _one_at_a_time, _thread_pools().limit(limits=1):  # more are slower, and round differently
        weights[:] = minimize(loss, weights.copy(), method="L-BFGS-B", jac=True, options=options).x
        predictions = _forward(views, inputs)[1].ravel()
    for layer, fitted in zip(layers, views, strict=True):
        layer[:] = fitted
    # Far from its examples a network can say anything, and bootstrapping would feed on that.
    clipped: Floats = np.clip(centre + scale * predictions, targets.min(), targets.max())
    return clipped


def _forward(layers: list[Floats], inputs: Floats) -> tuple[Floats, Floats]:
    """Return the hidden units' activations and the output, with a row for each input."""
    first, last, first_bias, last_bias = layers
    hidden = inputs @ first
    hidden += first_bias
    np.maximum(hidden, 0, out=hidden)
    return hidden, hidden @ last + last_bias


def _loss_and_gradient(
    layers: list[Floats], inputs: Floats, wanted: Floats
) -> tuple[float, Floats]:
    """Return half the mean squared error with a penalty on large weights, and its gradient."""
    (first, last, _, _), count = layers, len(inputs)
    hidden, outputs = _forward(layers, inputs)
    errors = outputs - wanted
    hidden_errors = np.dot(errors, last.T)
    hidden_errors *= hidden > 0
    penalty = 0.5 * WEIGHT_DECAY * (np.vdot(first, first) + np.vdot(last, last))
    gradients = (
        inputs.T @ hidden_errors + WEIGHT_DECAY * first,
        hidden.T @ errors + WEIGHT_DECAY * last,
        hidden_errors.sum(axis=0),
        errors.sum(axis=0),
    )
    loss = 0.5 * ((errors**2).sum() / count) + penalty / count
    return loss, np.concatenate(gradients, axis=None) / count


def _predictions(model: Any, inputs: Any, rows: Ints, targets: Floats, **options: bool) -> Floats:
    from sklearn import config_context

    with _one_at_a_time, config_context(skip_parameter_validation=True, assume_finite=True):
        predictions: Floats = model.fit(inputs[rows], targets, **options).predict(inputs, **options)
    return predictions


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
