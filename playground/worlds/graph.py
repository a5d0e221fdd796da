"""A graph level as a transition table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.arrays import Ints, Point
from playground.levels.model import NO_SUGGESTION, Branch, GraphLevel
from playground.levels.rules import description_of
from playground.worlds.table import Table, build_table
from playground.worlds.world import FiniteWorld, World


@dataclass(frozen=True, eq=False, kw_only=True)
class GraphWorld(FiniteWorld):
    """States, actions and outcomes keep the level's order. Outcomes with `p: 0` are left out."""

    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]  # per state
    layout: dict[str, Point]  # for all states, some or none
    level: GraphLevel | None  # None where the table did not come from a level

    def states_shared_with(self, old: World) -> tuple[Ints, Ints]:
        """Those with the same name and the same actions."""
        if not isinstance(old, GraphWorld):
            return super().states_shared_with(old)
        places = {key: s for s, key in enumerate(zip(old.states, old.actions, strict=True))}
        keys = enumerate(zip(self.states, self.actions, strict=True))
        pairs = [(places[key], state) for state, key in keys if key in places]
        before, after = np.array(pairs, np.int64).reshape(-1, 2).T
        return before, after

    def outcome_words(self, action: int, row: int) -> str:
        return f", came to {self.place_name(self.table.next_state[row])}"

    def state_name(self, state: int) -> str:
        return self.states[state]

    def action_names(self, state: int) -> tuple[str, ...]:
        return self.actions[state]


def compile_graph(level: GraphLevel) -> GraphWorld:
    number = {name: state for state, name in enumerate(level.states)}
    counts = np.array([len(actions) for actions in level.states.values()])
    width = int(counts.max())
    outcomes = [
        (state * width + action, branch.p, number[branch.to], branch.reward)
        for state, actions in enumerate(level.states.values())
        for action, branches in enumerate(actions.values())
        for branch in branches
        if branch.p > 0
    ]
    columns = map(np.array, zip(*outcomes, strict=True)) if outcomes else np.zeros((4, 0), int)
    pairs, probability, next_state, reward = columns
    starts = np.zeros(len(number))
    starts[[number[name] for name in level.start]] = 1
    terminated = counts[next_state] == 0
    return GraphWorld(
        name=level.name,
        description=description_of(level),
        gamma=level.gamma,
        suggest=level.suggest or NO_SUGGESTION,
        max_steps=level.step_limit(int(np.count_nonzero(counts))),
        table=build_table(counts, pairs, probability, next_state, reward, terminated, starts),
        states=tuple(level.states),
        actions=tuple(tuple(actions) for actions in level.states.values()),
        layout=dict(level.layout),
        level=level,
    )


def numbered_world(table: Table, **common: Any) -> GraphWorld:
    """For a table that came from no level. States and actions go by their numbers."""
    states = tuple(map(str, range(len(table.action_counts))))
    actions = tuple(tuple(map(str, range(count))) for count in table.action_counts)
    return GraphWorld(table=table, states=states, actions=actions, layout={}, level=None, **common)


def outline_graph(level: GraphLevel) -> GraphWorld:
    """Return a world with the states and actions of a half-made level, to be listed and not run.

    An action that leads nowhere stays where it is.
    """
    states = {
        state: {
            action: tuple(branch for branch in branches if branch.p) or (Branch(to=state),)
            for action, branches in actions.items()
        }
        for state, actions in level.states.items()
    }
    return replace(compile_graph(level.model_copy(update={"states": states})), level=level)
