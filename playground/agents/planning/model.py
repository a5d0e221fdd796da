"""A sample model: every outcome that each action has had, and how often."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.parts.replay_buffer import (
    ReplayBuffer,
    buffer_fits,
    copy_buffer,
    new_buffer,
    new_slot,
    store,
)
from playground.agents.records import NONE, Transition
from playground.core.arrays import Floats, Ints, within
from playground.core.kernels import kernel
from playground.worlds.world import World

SPARE = 1000  # slots, for the outcomes that edits to a level bring


class Model(NamedTuple):
    """A sample model, in which each tried action has a linked list of outcomes.

    The lists' heads fill the slots from 0, in the order of first trying. Their other outcomes
    fill the slots from states x actions onward.
    """

    outcomes: ReplayBuffer
    counts: Floats  # per slot: how often its outcome was seen
    links: Ints  # per slot: the next outcome of the same action, or NONE
    heads: Ints  # per state and action: its first slot, or NONE
    others: Ints  # one number: how many outcomes are not heads


def new_model(world: World) -> Model:
    """Return an empty model, with room for every outcome that the world has."""
    heads = np.full(world.q_shape, NONE)
    size = heads.size + world.outcome_count - int(world.action_counts.sum()) + SPARE
    links = np.full(size, NONE)
    return Model(new_buffer(size), np.zeros(size), links, heads, np.zeros(1, np.int64))


@kernel
def observe(model: Model, step: Transition) -> None:
    """Count one more of this outcome. If there is no room for a new one, it replaces the last."""
    outcomes, counts, links, heads, others = model
    slot = heads[step.state, step.action]
    if slot == NONE:
        slot = heads[step.state, step.action] = new_slot(outcomes)
    elif counts[slot] > 0:  # else it was only assumed, and is replaced
        while links[slot] != NONE and not _is_stored(outcomes, slot, step):
            slot = links[slot]
        if not _is_stored(outcomes, slot, step) and heads.size + others[0] < len(links):
            links[slot] = heads.size + others[0]
            slot = links[slot]
            others[0] += 1
    store(outcomes, slot, step)
    counts[slot] += 1


@kernel
def sample(model: Model, rng: Generator) -> int:
    """Draw the slot of an outcome: any tried action evenly, then its outcomes by their counts."""
    outcomes, counts, links, _, _ = model
    slot = int(rng.random() * outcomes.added[0])
    if links[slot] != NONE:
        total, other = 0.0, slot
        while other != NONE:
            total += counts[other]
            other = links[other]
        left = rng.random() * total
        while links[slot] != NONE and left >= counts[slot]:
            left -= counts[slot]
            slot = links[slot]
    return slot


@kernel
def _is_stored(outcomes: ReplayBuffer, slot: int, step: Transition) -> bool:
    return bool(
        outcomes.next_states[slot] == step.next_state
        and outcomes.rewards[slot] == step.reward
        and outcomes.terminated[slot] == step.terminated
    )


def copy_model(old: Model, new: Model) -> None:
    """Copy a model into an edited level. An action's past counts as one visit, so it soon fades."""
    size = min(len(old.links), len(new.links))
    copy_buffer(old.outcomes, new.outcomes)
    new.heads[:] = old.heads
    new.links[:size] = np.where(old.links[:size] < size, old.links[:size], NONE)
    new.others[0] = min(old.others[0], size - old.heads.size)
    pairs = (old.outcomes.states * old.heads.shape[1] + old.outcomes.actions)[:size]
    visits = np.bincount(pairs, old.counts[:size])
    new.counts[:size] = old.counts[:size] / np.maximum(visits[pairs], 1)


def model_fits(model: Model, q: Floats) -> bool:
    """Return whether every slot is in the store, and every list ends."""
    outcomes, _, links, heads, others = model
    slots = np.arange(len(links))
    return (
        buffer_fits(outcomes, q)
        and outcomes.added[0] == np.count_nonzero(heads != NONE)
        and within(heads, heads.size, NONE)
        and within(others, len(links) - heads.size + 1)
        and within(links, heads.size + others[0], NONE)
        and bool(((links == NONE) | (links > slots)).all())
    )
