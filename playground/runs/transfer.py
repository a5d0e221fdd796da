"""Taking what a run has learned into an edited world."""

import numpy as np

from playground.agents.memory import StateMap
from playground.runs.run import Run
from playground.worlds.world import World


def transfer(old: Run, new: Run) -> None:
    """`new` goes on from `old`, at the start of an episode, with the states that both have."""
    states = _state_map(old.world, new.world)
    if not len(states.old):
        return
    before = old.snapshot()[0]
    memories = (
        (new.agent, before.memory, new.state.memory),
        (new.driver, before.driver_memory, new.state.driver_memory),
    )
    for agent, source, target in memories:
        if agent and source and target:
            states.copy_rows(source.q, target.q)
            # `updates` holds two tables side by side, for Double Q-learning.
            old_tables = source.tries, *np.hsplit(source.updates, 2)
            tables = target.tries, *np.hsplit(target.updates, 2)
            for old_counts, counts in zip(old_tables, tables, strict=True):
                if len(old_counts) and len(counts):
                    states.copy_rows(old_counts, counts)
            target.decayed[:] = source.decayed
            agent.transfer(source, target, states)
    states.copy_rows(before.tally.visits, new.state.tally.visits)
    new.state = new.state._replace(
        tally=new.state.tally._replace(curve=before.tally.curve),
        rng=before.rng,
        loop=new.state.loop._replace(counts=old.counts),
    )
    new.abandon_episode()


def _state_map(old: World, new: World) -> StateMap:
    before, after = new.states_shared_with(old)
    unchanged = old.q_shape == new.q_shape and np.array_equal(before, after)
    unchanged &= len(after) == len(new.action_counts)
    acting = (old.action_counts[before] > 0) & (new.action_counts[after] > 0)
    return StateMap(before[acting], after[acting], unchanged)
