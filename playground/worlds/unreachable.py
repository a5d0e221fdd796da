"""Warnings about the goals and exits that no start can reach."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from playground.arrays import Bools, Ints
from playground.levels.cells import Cells
from playground.levels.fields import Keys
from playground.levels.library import find_level
from playground.levels.model import CLIFF, GOAL, HOLE
from playground.levels.source import Source, read_bytes
from playground.wording import shown
from playground.worlds.graph import GraphWorld
from playground.worlds.grid import GridWorld
from playground.worlds.table import Table
from playground.worlds.world import World


class Unreachable(NamedTuple):
    message: str
    states: Ints
    keys: Keys


def warnings(world: World) -> list[Unreachable]:
    if isinstance(world, GridWorld):
        return _unreachable_tiles(world)
    if isinstance(world, GraphWorld):
        return _unreachable_endings(world)
    return []


def located_warnings(world: World, level: str | Path) -> list[str]:
    """The warnings as `file:line: warning: ...`, for a world that was loaded from `level`."""
    if not (found := warnings(world)):
        return []
    path = find_level(level)
    source = Source(read_bytes(path), str(path))
    return [f"{source.origin}:{source.line(w.keys)}: warning: {w.message}" for w in found]


def reachable(table: Table) -> Bools:
    """The states that an episode can visit or end in."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order

    # One more state leads to all the starts, so that a single search finds everything.
    count = len(table.action_counts)
    targets = np.concatenate([table.next_state, table.starts])
    first = np.append(table.first[:: table.width], len(targets))
    links = csr_array((np.ones(len(targets)), targets, first), shape=(count + 1, count + 1))
    reached = np.zeros(count + 1, np.bool_)
    reached[breadth_first_order(links, count, return_predecessors=False)] = True
    return reached[:count]


def _unreachable_tiles(world: GridWorld) -> list[Unreachable]:
    table, cells = world.table, Cells(world.level)
    reached = reachable(table)
    reached[world.landed[reached[table.pairs // table.width]]] = True
    found = []
    for char, tile in zip(cells.chars, cells.tiles, strict=True):
        hazard = char in (CLIFF, HOLE) and tile.when == "enter"
        missed = cells.where(char)[~reached[cells.where(char)]]
        if len(missed) and (char == GOAL or (tile.then == "end" and not hazard)):
            what = "goal" if char == GOAL else f"exit {char!r}"
            more = f" (and {len(missed) - 1:,} more)" if len(missed) > 1 else ""
            message = f"the {what} at {world.state_name(missed[0])}{more} cannot be reached "
            message += "from a start; open a way to it"
            found.append(Unreachable(message, missed, ("grid", int(missed[0]) // world.shape[1])))
    return found


def _unreachable_endings(world: GraphWorld) -> list[Unreachable]:
    found = []
    for state in np.flatnonzero(~reachable(world.table) & (world.action_counts == 0)):
        name = world.states[state]
        message = f"the exit {shown(name)} cannot be reached from the start; lead an action to it"
        found.append(Unreachable(message, np.array([state]), ("states", name)))
    return found
