"""Taking what a run has learned into an edited world."""

import numpy as np

from playground.agents.pupil import Pupil
from playground.agents.sarsa_lambda import Traces
from playground.arrays import Ints, arrays_in
from playground.runs.run import Run
from playground.worlds.graph import GraphWorld
from playground.worlds.grid import GridWorld
from playground.worlds.world import World


def carry_over(old: Run, new: Run) -> None:
    """`new` goes on from `old`, at the start of an episode, with the states that both have.

    While states keep their numbers, models and weights are kept too, however out of date.
    """
    before, after = _shared_states(old.world, new.world)
    renumbered = old.world.q_shape != new.world.q_shape or not np.array_equal(before, after)
    if not len(before):
        return
    if isinstance(new.state.memory.own, Pupil):
        _ = old.q, new.q  # which copies the instances' own tables into memory.q
    state = old.snapshot()[0]
    kept = arrays_in((state.memory, state.driver_memory, state.tally.visits))
    fresh = arrays_in((new.state.memory, new.state.driver_memory, new.state.tally.visits))
    acted = (old.world.action_counts[before] > 0) & (new.world.action_counts[after] > 0)
    for source, target in zip(kept, fresh, strict=True):
        per_action = (source.shape, target.shape) == (old.world.q_shape, new.world.q_shape)
        if per_action and (source.dtype == np.float64 or source is state.tally.visits):
            width = min(source.shape[1], target.shape[1])
            target[after[acted], :width] = source[before[acted], :width]
        elif not renumbered and source.shape == target.shape and target.flags.writeable:
            target[...] = source
    memory = new.state.memory
    memory.decayed[:] = state.memory.decayed
    for part in (memory, new.state.driver_memory):
        if part and isinstance(part.own, Traces):
            part.own.live[0] = 0  # they belong to the episode that the edit cut short
    if isinstance(memory.own, Pupil):
        memory.own.teach(memory.q, memory.action_counts)
    new.state = new.state._replace(
        tally=new.state.tally._replace(curve=state.tally.curve),
        rng=state.rng,
        cursor=new.state.cursor._replace(counts=old.counts),
    )


def _shared_states(old: World, new: World) -> tuple[Ints, Ints]:
    """Their numbers in the old world, and in the new."""
    if isinstance(old, GridWorld) and isinstance(new, GridWorld):
        rows, columns = np.indices(np.minimum(old.shape, new.shape).tolist()).reshape(2, -1)
        return rows * old.shape[1] + columns, rows * new.shape[1] + columns
    pairs = []
    if isinstance(old, GraphWorld) and isinstance(new, GraphWorld):
        places = {key: s for s, key in enumerate(zip(old.states, old.actions, strict=True))}
        keys = enumerate(zip(new.states, new.actions, strict=True))
        pairs = [(places[key], state) for state, key in keys if key in places]
    before, after = np.array(pairs, np.int64).reshape(-1, 2).T
    return before, after
