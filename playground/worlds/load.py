"""From a level, or its name, to a world."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from playground.arrays import Bools, Ints
from playground.levels.cells import Cells
from playground.levels.checks import each_problem
from playground.levels.fields import Keys, shown
from playground.levels.library import find_level
from playground.levels.model import CLIFF, GOAL, HOLE, GridLevel, Level
from playground.levels.reader import LevelError, read_level
from playground.levels.source import Source, read_bytes
from playground.worlds.from_gym import PREFIX, gym_world
from playground.worlds.graph import GraphWorld, compile_graph
from playground.worlds.grid import GridWorld, compile_grid
from playground.worlds.mountain_car import MountainCar
from playground.worlds.table import Table
from playground.worlds.world import FiniteWorld, World


class Unreachable(NamedTuple):
    message: str
    states: Ints
    keys: Keys


def load_world(name_or_path: str | Path) -> World:
    """A file's path, else `mountain-car` or `gym:ID`, else a level's name."""
    name = str(name_or_path)
    if not os.path.isfile(name):  # noqa: PTH113 (Path's own methods raise on odd names)
        if name.casefold() == "mountain-car":
            return MountainCar()
        if name.casefold().startswith(PREFIX):
            return gym_world(name[len(PREFIX) :])
    return compile_level(read_level(find_level(name_or_path)))


def compile_level(level: Level) -> FiniteWorld:
    for problem in each_problem(level):
        raise LevelError(problem.message)
    return compile_grid(level) if isinstance(level, GridLevel) else compile_graph(level)


def warnings(world: World) -> list[Unreachable]:
    """The goals and exits that no start can reach."""
    if isinstance(world, GridWorld):
        return _unreachable_tiles(world)
    if isinstance(world, GraphWorld):
        return _unreachable_endings(world)
    return []


def located_warnings(world: World, path: Path) -> list[str]:
    """The warnings as `file:line: warning: ...`, for a world that was read from `path`."""
    if not (found := warnings(world)):
        return []
    source = Source(read_bytes(path, LevelError), str(path), LevelError)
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
