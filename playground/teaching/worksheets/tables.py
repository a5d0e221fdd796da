"""Tables with a cell for each state, or for each of its actions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from playground.teaching.worksheets.numbers import exact
from playground.teaching.worksheets.sheet import SheetTable
from playground.worlds.world import FiniteWorld

MOST_ACTION_COLUMNS, MOST_STATE_COLUMNS = 4, 8
END = "[end]"


def acting_states(world: FiniteWorld) -> list[int]:
    """Return the states in which an agent has an action to take."""
    return np.flatnonzero(world.action_counts).tolist()


def state_label(world: FiniteWorld, state: int, terminated: bool = False) -> str:
    """Return a state's name as a sheet prints it, with a mark if the episode ends there."""
    name = world.state_name(state)
    label = f"({name})" if world.shape else name
    return f"{label} {END}" if terminated else label


def by_action(
    world: FiniteWorld,
    heading: str,
    column: str,
    states: Sequence[int],
    cell: Callable[[int, int], str],
) -> SheetTable:
    """Return a table with a row for each state if they share a few actions, or else each action.

    With a row for each action, its cell stands under `column`.
    """
    names = world.action_names(states[0])
    if len(names) <= MOST_ACTION_COLUMNS and all(world.action_names(s) == names for s in states):
        rows = [[state_label(world, s), *(cell(s, a) for a in range(len(names)))] for s in states]
        return SheetTable(heading, ["State", *names], rows)
    rows = [
        [state_label(world, state), name, cell(state, action)]
        for state in states
        for action, name in enumerate(world.action_names(state))
    ]
    return SheetTable(heading, ["State", "Action", column], rows)


def by_state(
    world: FiniteWorld, heading: str, states: Sequence[int], columns: dict[str, dict[int, str]]
) -> list[SheetTable]:
    """Return tables in which each of `columns` has a cell a state.

    A narrow grid keeps its shape, if it has only one layer.
    """
    if world.shape and world.shape[1] <= MOST_STATE_COLUMNS and not world.carried.size:
        return [
            _as_grid(world.shape, f"{heading}: {name}", cells) for name, cells in columns.items()
        ]
    tables, names = [], list(columns)
    for first in range(0, len(names), MOST_STATE_COLUMNS - 2):
        some = names[first : first + MOST_STATE_COLUMNS - 2]
        rows = [[state_label(world, s), *(columns[name][s] for name in some)] for s in states]
        tables.append(SheetTable(heading, ["State", *some], rows))
    return tables


def _as_grid(shape: tuple[int, int], heading: str, cells: dict[int, str]) -> SheetTable:
    height, width = shape
    rows = [
        [str(row), *(cells.get(row * width + column, "·") for column in range(width))]
        for row in range(height)
    ]
    note = "A dot marks a cell that is not needed." if len(cells) < height * width else ""
    return SheetTable(heading, ["", *map(str, range(width))], rows, note)


def transitions(world: FiniteWorld) -> SheetTable:
    """Return a table of the whole model, so that no rule has to be guessed from the picture."""
    table = world.table

    def outcomes(state: int, action: int) -> str:
        merged: dict[str, float] = defaultdict(float)
        for row in table.outcomes(state, action):
            after = state_label(world, table.next_state[row], table.terminated[row])
            merged[f"{after}, {exact(table.reward[row])}"] += table.probability[row]
        return "\n".join(f"{exact(p)}: {outcome}" for outcome, p in merged.items())

    note = "Each line is one outcome, as probability p: next state s′, reward r."
    listing = by_action(world, "Transitions", "Outcomes", acting_states(world), outcomes)
    return replace(listing, note=note)
