"""A graph level as a transition table."""

from dataclasses import dataclass

import numpy as np

from playground.arrays import Point
from playground.levels.model import GraphLevel
from playground.worlds.table import build_table
from playground.worlds.world import FiniteWorld


@dataclass(frozen=True, eq=False, kw_only=True)
class GraphWorld(FiniteWorld):
    """States, actions and outcomes keep the level's order. Outcomes with `p: 0` are left out."""

    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]  # per state
    layout: dict[str, Point]  # for all states, some or none
    level: GraphLevel | None  # None where the table did not come from a level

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
    pairs, probability, next_state, reward = map(np.array, zip(*outcomes, strict=True))
    starts = (np.arange(len(number)) == number[level.start]).astype(np.float64)
    terminated = counts[next_state] == 0
    return GraphWorld(
        name=level.name,
        description=level.description,
        gamma=level.gamma,
        max_steps=level.step_limit(int(np.count_nonzero(counts))),
        table=build_table(counts, pairs, probability, next_state, reward, terminated, starts),
        states=tuple(level.states),
        actions=tuple(tuple(actions) for actions in level.states.values()),
        layout=dict(level.layout),
        level=level,
    )
