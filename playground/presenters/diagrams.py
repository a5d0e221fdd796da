"""The plain data of the two diagrams that can stand beside a world: its map, and a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playground.core.arrays import Floats, Observation
from playground.presenters.roles import Role


class MapChoice(NamedTuple):
    """The slice through a world's observations that its map shows."""

    across: int  # the variable along each axis. With only one variable, both are that one
    up: int
    follows: bool = True  # the other variables have the agent's values, and not their middle ones


class Dots(NamedTuple):
    """Some observations to mark on a map, and what the key calls them."""

    label: str
    observations: Floats
    colour: Role
    size: float


@dataclass(frozen=True)
class LearnedMap:
    """A map of two variables. A board's `values` are those of its samples, from the lowest row."""

    choice: MapChoice
    names: Sequence[str]  # of all the variables
    bounds: tuple[Observation, Observation]
    side: int  # samples along each axis
    agent: Observation
    actions: Sequence[str]
    preferences: Floats | None  # samples x actions: the greedy action has the highest
    note: str = ""  # says where the other variables stand
    smooth: bool = True  # the samples run from edge to edge, and are not the centres of cells
    title: str = "What it has learned"
    stochastic: bool = False  # the preferences are probabilities
    dots: Sequence[Dots] = ()
    sample: Observation | None = None  # the one of the batch that the card works out
    sample_number: int = 1  # as the card counts it


class Unit(NamedTuple):
    """An input or an output of a network, with its present value in words."""

    name: str
    value: str
    chosen: bool = False


class HiddenLayer(NamedTuple):
    """The neurons that are shown of one hidden layer."""

    size: int  # how many it has in all
    numbers: Sequence[int]
    responses: Floats  # neurons x rows x columns, from the top. NaN where there is no state
    present: Floats  # each one's output for the present inputs


class LayeredNetwork(NamedTuple):
    """The part of one network that is shown."""

    name: str  # if there are several
    layers: Sequence[HiddenLayer]
    outputs: Sequence[Unit]
    output_count: int
    weights: Sequence[Floats]  # from each column of shown units to the next


class NetworkDiagram(NamedTuple):
    """A diagram of one or more networks that read the same inputs."""

    inputs: Sequence[Unit]
    input_count: int
    networks: Sequence[LayeredNetwork]
    note: str  # says what a neuron's tile spans
    smooth: bool  # its tiles span a continuous map
