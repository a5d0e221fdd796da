"""A multilayer perceptron with ReLU units, its backpropagation, and the Adam optimiser.

A batch is a matrix with one row for each sample, so a layer is one matrix product. All weights lie
end to end in one vector, which Adam steps and a target network copies as a whole.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Ints, Singles, constant
from playground.core.kernels import kernel, matrix_kernel

ZERO = np.float32(0)
MEAN_DECAY, SQUARE_DECAY = np.float32(0.9), np.float32(0.999)  # Adam's beta 1 and beta 2
MEAN_RATE, SQUARE_RATE = 1 - MEAN_DECAY, 1 - SQUARE_DECAY
ADAM_EPSILON = np.float32(1e-8)
TINY = np.float32(1e-30)  # smaller moments are set to 0, since subnormal numbers are very slow


class Network(NamedTuple):
    """A network is the sizes of its layers, from the inputs to the outputs, and its weights."""

    sizes: Ints
    weights: Singles  # each layer's matrix and then its biases; `layer` picks them out
    scale: float = 1.0  # multiplies the outputs, so that large values need no large weights


class Adam(NamedTuple):
    """The running means of each weight's gradient and of its square (Kingma and Ba, 2015)."""

    mean: Singles
    square: Singles
    steps: Ints  # one number


def weight_count(sizes: Sequence[int]) -> int:
    """Return the number of weights and biases in a network with layers of these sizes."""
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


def new_network(sizes: Sequence[int], rng: Generator, scale: float = 1.0) -> Network:
    """Return a network with random weights. Its last layer's are small, so it starts near 0."""
    network = Network(constant(np.array(sizes)), np.zeros(weight_count(sizes), np.float32), scale)
    for k, inputs in enumerate(sizes[:-1]):
        spread = (0.01 if k == len(sizes) - 2 else 1.0) / math.sqrt(inputs)
        matrix, _ = layer(network.sizes, network.weights, k)
        matrix[:] = rng.normal(0, spread, matrix.shape)
    return network


def copy_of(network: Network) -> Network:
    """Return a network with a copy of this one's weights."""
    return network._replace(weights=network.weights.copy())


def new_adam(network: Network) -> Adam:
    """Return the optimiser's state before its first step."""
    zeros = np.zeros_like(network.weights)
    return Adam(zeros, zeros.copy(), np.zeros(1, np.int64))


@matrix_kernel
def layer(sizes: Ints, weights: Singles, k: int) -> tuple[Singles, Singles]:
    """Return views of layer k's matrix (inputs x outputs) and biases, in weights or a gradient."""
    start = 0
    for earlier in range(k):
        start += (sizes[earlier] + 1) * sizes[earlier + 1]
    inputs, outputs = sizes[k], sizes[k + 1]
    end = start + inputs * outputs
    return weights[start:end].reshape(inputs, outputs), weights[end : end + outputs]


@matrix_kernel
def through_layer(network: Network, k: int, inputs: Singles) -> Singles:
    """Return ReLU(inputs x matrix + biases). The last layer is scaled, and has no ReLU."""
    matrix, biases = layer(network.sizes, network.weights, k)
    z: Singles = np.dot(inputs, matrix)
    for row in range(z.shape[0]):
        if k < len(network.sizes) - 2:
            for unit in range(z.shape[1]):
                z[row, unit] = max(z[row, unit] + biases[unit], ZERO)
        else:
            for unit in range(z.shape[1]):
                z[row, unit] = (z[row, unit] + biases[unit]) * network.scale
    return z


@matrix_kernel
def predict(network: Network, inputs: Singles) -> Singles:
    """Return the outputs for a batch."""
    for k in range(len(network.sizes) - 1):
        inputs = through_layer(network, k, inputs)
    return inputs


@matrix_kernel
def forward(network: Network, inputs: Singles) -> list[Singles]:
    """Return the activations of every layer, from the inputs to the outputs, for `backward`."""
    activations = [inputs]
    for k in range(len(network.sizes) - 1):
        activations.append(through_layer(network, k, activations[k]))
    return activations


@matrix_kernel
def backward(network: Network, activations: list[Singles], slopes: Singles) -> Singles:
    """Return the gradient of a loss with respect to the weights, by the chain rule.

    `slopes` are the loss's derivatives with respect to the outputs, and are overwritten.
    """
    for row in range(slopes.shape[0]):
        for unit in range(slopes.shape[1]):
            slopes[row, unit] *= network.scale
    gradient = np.zeros(len(network.weights), network.weights.dtype)
    for k in range(len(network.sizes) - 2, -1, -1):
        inputs = activations[k]
        of_matrix, of_biases = layer(network.sizes, gradient, k)
        np.dot(inputs.T, slopes, of_matrix)
        for row in range(slopes.shape[0]):
            for unit in range(slopes.shape[1]):
                of_biases[unit] += slopes[row, unit]
        if k > 0:  # pass the slopes back, through the units that the ReLU left on
            matrix, _ = layer(network.sizes, network.weights, k)
            slopes = np.dot(slopes, matrix.T)
            for row in range(slopes.shape[0]):
                for unit in range(slopes.shape[1]):
                    slopes[row, unit] = slopes[row, unit] if inputs[row, unit] > 0 else ZERO
    return gradient


@kernel
def adam_step(network: Network, adam: Adam, gradient: Singles, learning_rate: float) -> None:
    """Move each weight against its mean gradient, divided by that gradient's usual size."""
    weights, means, squares = network.weights, adam.mean, adam.square
    adam.steps[0] += 1
    # Both means start at 0, and are too small at first by these factors.
    mean_bias = 1 - math.pow(MEAN_DECAY, float(adam.steps[0]))
    square_bias = 1 - math.pow(SQUARE_DECAY, float(adam.steps[0]))
    rate = np.float32(learning_rate * math.sqrt(square_bias) / mean_bias)
    for k in range(len(weights)):
        mean = MEAN_DECAY * means[k] + MEAN_RATE * gradient[k]
        square = SQUARE_DECAY * squares[k] + SQUARE_RATE * gradient[k] * gradient[k]
        weights[k] -= rate * mean / (np.sqrt(square) + ADAM_EPSILON)
        means[k] = ZERO if abs(mean) < TINY else mean
        squares[k] = ZERO if square < TINY else square


@kernel
def copy_weights(source: Network, target: Network) -> None:
    """Overwrite the target's weights with the source's."""
    np.positive(source.weights, target.weights)  # a copy that is quick, interpreted or compiled


def responses(network: Network, products: Singles) -> list[Singles]:
    """Return what `forward` does after the inputs, given their product with the first matrix.

    Pictures and tables use this form, which is quick with no compiling.
    """
    layers = [layer(network.sizes, network.weights, k) for k in range(len(network.sizes) - 1)]
    found = []
    with np.errstate(all="ignore"):  # the weights may have diverged
        z = products + layers[0][1]
        for matrix, biases in layers[1:]:
            found.append(np.maximum(z, 0, out=z))
            z = z @ matrix
            z += biases
        return [*found, z * np.float32(network.scale)]
