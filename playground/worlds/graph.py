"""A graph level as a transition table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.core.arrays import Ints, Point
from playground.core.wording import shown
from playground.levels.model import NO_SUGGESTION, Branch, GraphLevel
from playground.levels.rules import description_of
from playground.worlds.grid_map import GridMap
from playground.worlds.table import Table, build_table
from playground.worlds.world import FiniteWorld, LevelWarning, World


@dataclass(frozen=True, eq=False, kw_only=True)
class GraphWorld(FiniteWorld):
    """A world of named states, in the level's order. Outcomes with `p: 0` are left out."""

    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]  # per state
    layout: dict[str, Point]  # for all states, some or none
    level: GraphLevel | None  # None where the table did not come from a level
    drawn_as: GridMap | None = None  # for an environment whose states are the cells of a grid

    @property
    def grid_map(self) -> GridMap | None:
        return self.drawn_as

    def states_shared_with(self, old: World) -> tuple[Ints, Ints]:
        """Return the states that have the same name and the same actions in both worlds."""
        if not isinstance(old, GraphWorld):
            return super().states_shared_with(old)
        places = {key: s for s, key in enumerate(zip(old.states, old.actions, strict=True))}
        keys = enumerate(zip(self.states, self.actions, strict=True))
        pairs = [(places[key], state) for state, key in keys if key in places]
        before, after = np.array(pairs, np.int64).reshape(-1, 2).T
        return before, after

    def outcome_words(self, action: int, row: int) -> str:
        return f", came to {self.place_name(self.table.next_state[row])}"

    def find_warnings(self) -> list[LevelWarning]:
        if not self.level:
            return super().find_warnings()
        return self._unreachable_endings() + self._false_endings()

    def _unreachable_endings(self) -> list[LevelWarning]:
        found = []
        for state in np.flatnonzero(~self.table.reachable() & (self.action_counts == 0)):
            name = self.states[state]
            message = (
                f"the exit {shown(name)} cannot be reached from the start; lead an action to it"
            )
            found.append(LevelWarning(message, [int(state)], ("states", name)))
        return found

    def _false_endings(self) -> list[LevelWarning]:
        """Warn of states that only stay put, for nothing, as some books write an ending."""
        table, found = self.table, []
        source = table.pairs // table.width
        active = np.bincount(
            source, (table.next_state != source) | (table.reward != 0), len(self.states)
        )
        idle = (active == 0) & (self.action_counts > 0) & table.reachable()
        idle[table.starts] = False
        for state in np.flatnonzero(idle):
            name = self.states[state]
            message = (
                f"{shown(name)} looks like an ending, yet episodes go on there until the step "
                "limit; to end them, remove its actions and leave {}"
            )
            found.append(LevelWarning(message, [int(state)], ("states", name)))
        return found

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
    """Make a world from a table that came from no level, with numbers for names."""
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
