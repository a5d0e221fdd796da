"""Turns a network into a diagram, by choosing the inputs, neurons and outputs that are shown."""

import math
from collections.abc import Sequence

import numpy as np

from playground.agents.records import NONE
from playground.approximation.encoder import Encoder
from playground.approximation.network import Network, layer
from playground.core.arrays import Floats, Ints, Observation, Singles
from playground.core.wording import brief, compact, number
from playground.presenters.diagrams import HiddenLayer, LayeredNetwork, MapChoice, Unit
from playground.presenters.maps import SIDE
from playground.worlds.world import World

MOST_SHOWN = 7  # units of one layer


def side_for(network: Network) -> int:
    """Return the samples along a map's side. A large network gets fewer, to fit in a frame."""
    weights = len(network.weights)
    return SIDE if weights < 20_000 else SIDE // 2 if weights < 100_000 else SIDE // 4


def tile_states(world: World, state: int, side: int) -> Ints:
    """Return the states that a neuron's tile spans, in rows, with NONE where no agent acts.

    A grid keeps its shape. The states of any other world are in reading order.
    """
    count = len(world.action_counts)
    columns = count if count < 6 else math.ceil(math.sqrt(count))
    rows, columns = world.shape or (math.ceil(count / columns), columns)
    first = state - state % (rows * columns)
    down, across = (np.arange(0, n, math.ceil(n / side)) for n in (rows, columns))
    states = first + down[:, None] * columns + across
    acts = (states < count) & (world.action_counts[states % count] > 0)
    return np.where(acts, states, NONE)


def input_units(
    world: World, encoder: Encoder, state: int, observation: Observation, axes: MapChoice | None
) -> dict[int, Unit]:
    """Return the inputs to show, by their numbers. Of many, those on the map's axes come first."""
    if encoder.one_hot:
        name = world.state_name(state)
        return {state: Unit(f"state {name}" if len(name) < 6 else brief(name), "1")}
    things = world.grid_map.things if world.grid_map else ()
    names = *world.observation_names, *(thing.name for thing in things)
    values = *observation, *encoder.carried[state]
    order = [*(axes[:2] if axes and len(names) > 4 else ()), *range(min(len(names), MOST_SHOWN))]
    return {k: Unit(brief(names[k]), short(values[k])) for k in order}


def output_units(names: Sequence[str], values: Floats, texts: Sequence[str]) -> dict[int, Unit]:
    """Return a unit for each action, with the greedy one picked out. Of many, the best lead."""
    order = np.argsort(-values, kind="stable").tolist()
    shown = order[:MOST_SHOWN] if len(order) > 4 else sorted(order)
    return {
        k: Unit(brief(action_name(names[k])), texts[k], k == order[0] and not math.isnan(values[k]))
        for k in shown
    }


def action_name(name: str) -> str:
    """Return an action's name in a form that cannot be taken for a value."""
    return f"action {name}" if name.isdecimal() else name


def short(value: float) -> str:
    """Format a number for a unit's box."""
    return number(float(value)) if 0.005 <= abs(value) < 1000 else compact(float(value), 5)


def strongest_neurons(network: Network, responses: Sequence[Singles]) -> list[list[int]]:
    """Return the neurons of each hidden layer that pass on the most.

    That is how far a neuron's response varies, times the size of its outgoing weights.
    """
    chosen = []
    for k, each in enumerate(responses[:-1]):
        outgoing, _ = layer(network.sizes, network.weights, k + 1)
        effects = each.var(axis=0) * np.einsum("ij,ij->i", outgoing, outgoing)
        chosen.append(sorted(np.argsort(-effects, kind="stable")[:MOST_SHOWN].tolist()))
    return chosen


def part_shown(
    name: str,
    network: Network,
    inputs: list[int],
    outputs: dict[int, Unit],
    responses: Sequence[Singles],
    tile: Ints,
    neurons: list[list[int]],
) -> LayeredNetwork:
    """Return what to show of a network, which is these `neurons` of each hidden layer.

    `responses` holds each layer's activations, with a row for each sample and a last row for the
    present inputs. `tile` arranges those rows as a picture, with NONE for a gap.
    """
    matrices = [layer(network.sizes, network.weights, k)[0] for k in range(len(responses))]
    layers = []
    for shown, each in zip(neurons, responses, strict=False):
        picked = each[:, shown].T.astype(float)
        pictures = np.where(tile == NONE, np.nan, picked[:, tile])
        layers.append(HiddenLayer(each.shape[1], shown, pictures, picked[:, -1]))
    ends = zip(matrices, [inputs, *neurons], [*neurons, [*outputs]], strict=True)
    weights = [matrix[np.ix_(before, after)].astype(float) for matrix, before, after in ends]
    return LayeredNetwork(name, layers, [*outputs.values()], int(network.sizes[-1]), weights)
