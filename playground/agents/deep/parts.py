"""What DQN and PPO share: their settings, their stored steps, and the sizes of their networks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from playground.agents.agent import with_settings
from playground.agents.parts.replay_buffer import (
    ReplayBuffer,
    buffer_fits,
    new_buffer,
    new_slot,
    store,
)
from playground.agents.records import StateMap, Transition
from playground.approximation.encoder import Encoder
from playground.approximation.network import Adam, Network, layer, weight_count
from playground.core.arrays import Floats, Ints, Singles, within
from playground.core.errors import PlaygroundError
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.core.wording import number
from playground.worlds.world import World

S = TypeVar("S")

MOST_LAYERS, MOST_UNITS, MOST_WEIGHTS = 4, 1024, 1_000_000
MOST_NUMBERS = 25_000_000  # in a batch's activations, or in the stored observations
MOST_ONE_HOT = 1000  # states, above which a grid is seen by position unless one-hot is asked for
LAST_RATE = 0.02  # the share of the learning rate, and of PPO's entropy bonus, that is left
BLOWN_UP = 3  # times the largest return that is possible
DIVERGENCE = "the network's outputs overflowed. Lower the learning rate and start again"


@dataclass(frozen=True)
class LayerSizes(Parameter):
    """A parameter that lists the sizes of hidden layers, such as 64,64."""

    def check(self, value: object) -> str:
        sizes = re.split(r"\s*,\s*|\s+", str(value).strip(" ,()[]"))
        whole = all(re.fullmatch("[0-9]{1,4}", size) for size in sizes)
        if whole and len(sizes) <= MOST_LAYERS and all(0 < int(n) <= MOST_UNITS for n in sizes):
            return ",".join(str(int(size)) for size in sizes)
        raise PlaygroundError(
            f"hidden must be up to {MOST_LAYERS} layer sizes from 1 to {MOST_UNITS:,}, "
            f"such as 64,64, not {str(value)!r}"
        )


def count(name: str, label: str, default: int, text: str, most: int, live: bool) -> Parameter:
    """Return a parameter that is a whole number from 1 to `most`, and is typed."""
    return Parameter(name, label, default, text, 1, most, step=0, live=live)


HIDDEN = LayerSizes(
    "hidden", "Hidden layers", "64,64", "The number of units in each layer", step=0, live=False
)
LEARNING_RATE = Parameter(
    "learning_rate",
    "Learning rate",
    0.001,
    "The size of Adam's steps at first",
    step=0,
    log_span=(1e-5, 0.1),
)
BATCH = count("batch", "Batch size", 64, "How many steps one update learns from", 4096, False)
SCHEDULE = count(
    "schedule",
    "Schedule",
    100_000,
    "Steps over which the learning rate falls. Exploration falls in half as many",
    10**9,
    True,
)


class StoredSteps(NamedTuple):
    """A store of steps, with their observations and their times within their episodes."""

    steps: ReplayBuffer
    observations: Singles
    next_observations: Singles
    times: Ints
    largest_reward: Floats  # one number: the largest size of any that was ever stored


def new_store(length: int, encoder: Encoder) -> StoredSteps:
    """Return an empty store for so many steps, or refuse one that is too large."""
    if length * len(encoder.centre) > MOST_NUMBERS:
        raise PlaygroundError(
            f"{length:,} observations of {len(encoder.centre):,} numbers are too many to store; "
            "ask for a smaller buffer or rollout"
        )
    observations = np.zeros((length, len(encoder.centre)), np.float32)
    times = np.zeros(length, np.int64)
    return StoredSteps(new_buffer(length), observations, observations.copy(), times, np.zeros(1))


@kernel
def store_step(stored: StoredSteps, step: Transition) -> None:
    """Store a step, in place of the oldest once the store is full."""
    slot = new_slot(stored.steps)
    store(stored.steps, slot, step)
    stored.times[slot] = step.time
    stored.largest_reward[0] = max(stored.largest_reward[0], abs(step.reward))
    for k in range(len(step.observation)):
        stored.observations[slot, k] = step.observation[k]
        stored.next_observations[slot, k] = step.next_observation[k]


@kernel
def gather(stored: StoredSteps, slots: Ints, batch: StoredSteps) -> None:
    """Copy the steps in these slots to the start of a batch, whose `added` then counts them."""
    source, target = stored.steps, batch.steps
    target.added[0] = len(slots)
    for row in range(len(slots)):
        slot = slots[row]
        target.states[row] = source.states[slot]
        target.actions[row] = source.actions[slot]
        target.rewards[row] = source.rewards[slot]
        target.next_states[row] = source.next_states[slot]
        target.terminated[row] = source.terminated[slot]
        batch.times[row] = stored.times[slot]
        for k in range(stored.observations.shape[1]):
            batch.observations[row, k] = stored.observations[slot, k]
            batch.next_observations[row, k] = stored.next_observations[slot, k]


def is_sound(agent: Any, stored: StoredSteps, adam: Adam) -> bool:
    """Return whether a saved state names only states, actions and slots that exist."""
    counts, batch = agent.encoder.action_counts, agent.last_batch
    q = np.empty((len(counts), counts.max()))
    return bool(
        buffer_fits(stored.steps, q)
        and buffer_fits(batch.samples.steps, q)
        and batch.samples.steps.added[0] <= len(batch.slots)
        and within(batch.slots, len(stored.times))
        and min(agent.clock[0], adam.steps[0]) >= 0
    )


@kernel
def mean_of(numbers: Floats, count: int) -> float:
    """Return the mean of the first `count` numbers, or 0 if there are none."""
    mean = 0.0
    for k in range(count):
        mean += numbers[k] / count
    return mean


@kernel
def scheduled_rate(agent: Any) -> float:
    """Return the learning rate now. It falls in a straight line until the schedule ends."""
    progress = min(1.0, agent.clock[0] / agent.schedule)
    return float(agent.learning_rate * (1 - (1 - LAST_RATE) * progress))


@kernel
def exploration_left(agent: Any) -> float:
    """Return a share that falls from 1 to 0 over the first half of the schedule."""
    return float(max(0.0, 1 - 2 * agent.clock[0] / agent.schedule))


def blow_up(values: Floats, stored: StoredSteps, network: Network, settings: Settings) -> str:
    """Return a sentence if values are far beyond what the rewards so far could add up to."""
    gamma, largest = settings["gamma"], stored.largest_reward[0]
    most = largest * (1 / (1 - gamma) if gamma < 1 else settings["max_steps"])
    mean = float(np.abs(values).sum() / max(1, len(values)))
    if mean <= BLOWN_UP * max(most, network.scale):
        return ""
    return f"Their mean size is {number(mean, 0)}; its rewards add up to {number(most)} at most."


def layer_sizes(encoder: Encoder, settings: Settings, outputs: int, rows: int) -> list[int]:
    """Return the sizes of a network's layers, or refuse one too large for so many rows at once."""
    sizes = [encoder.size, *map(int, settings["hidden"].split(",")), outputs]
    shape = "-".join(map(str, sizes))
    or_position = ", or on a grid for inputs position" if encoder.one_hot else ""
    if (weights := weight_count(sizes)) > MOST_WEIGHTS:
        raise PlaygroundError(
            f"a network of {shape} units has {weights:,} weights, over the limit of "
            f"{MOST_WEIGHTS:,}; ask for smaller hidden layers{or_position}"
        )
    if rows * sum(sizes) > MOST_NUMBERS:
        raise PlaygroundError(
            f"{rows:,} steps at once are too many for a network of {shape} units; "
            f"ask for a smaller batch or rollout{or_position}"
        )
    return sizes


def defaults(world: World, chosen: Mapping[str, Any]) -> Settings:
    """Return one-hot inputs where states are few or have no position, and else their position."""
    few = world.is_discrete and len(world.action_counts) <= MOST_ONE_HOT
    return {"inputs": "one-hot" if few or not world.bounds else "position"}


def value_scale(world: World) -> float:
    """Return the unit of a network's values, so that it learns alike whatever the rewards' size."""
    if not world.finite:
        return 30.0  # which suits rewards of about 1 at each step
    return float(np.abs(world.finite.table.reward).max()) or 1.0


def as_numbers(settings: Settings) -> Settings:
    """Return settings with switches as booleans, which is how an agent's state holds them."""
    return {name: {"on": True, "off": False}.get(value, value) for name, value in settings.items()}


def tune(agent: S, settings: Settings) -> S:
    return with_settings(agent, as_numbers(settings))


def can_transfer(old: Encoder, new: Encoder) -> bool:
    """Return whether a network's inputs still mean the same after an edit of the level."""
    return old.one_hot == new.one_hot and (new.one_hot or old.size == new.size)


def transfer_network(
    old: tuple[Network, Adam], new: tuple[Network, Adam], states: StateMap | None
) -> None:
    """Copy a network into one for an edited level. One-hot inputs move with their `states`."""
    (before, old_adam), (after, adam) = old, new
    adam.steps[:] = old_adam.steps
    vectors = (before.weights, after.weights), (old_adam.square, adam.square)
    for source, target in vectors:
        for k in range(len(after.sizes) - 1):
            (matrix, biases), (new_matrix, new_biases) = (
                layer(before.sizes, source, k),
                layer(after.sizes, target, k),
            )
            rows, new_rows = (states.old, states.new) if states and k == 0 else [slice(None)] * 2
            width = min(len(biases), len(new_biases))
            new_matrix[new_rows, :width], new_biases[:width] = matrix[rows, :width], biases[:width]
    for part in layer(after.sizes, after.weights, len(after.sizes) - 2):
        part *= before.scale / after.scale
