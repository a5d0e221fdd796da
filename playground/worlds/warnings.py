"""Warnings about a level that runs, but probably not as it was meant to."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from playground.arrays import Ints
from playground.levels.cells import Cells
from playground.levels.fields import Keys
from playground.levels.library import find_level
from playground.levels.model import ARROWS, CLIFF, GOAL, HOLE, GridLevel
from playground.levels.source import Source, read_bytes
from playground.wording import shown
from playground.worlds.graph import GraphWorld
from playground.worlds.grid import GridWorld
from playground.worlds.world import World


class Caution(NamedTuple):
    message: str
    states: Ints
    keys: Keys


def warnings(world: World) -> list[Caution]:
    if isinstance(world, GridWorld):
        return _unreachable_tiles(world)
    if isinstance(world, GraphWorld) and world.level:
        return _unreachable_endings(world) + _false_endings(world)
    return [Caution(doubt, np.zeros(0, np.int64), ()) for doubt in world.doubts]


def located_warnings(world: World, level: str | Path | None) -> list[str]:
    """The warnings as `file:line: warning: ...`, for a world that was loaded from `level`."""
    found = warnings(world) + _empty_policies(world)
    if not found or world.doubts or level is None:
        return [f"{world.name}: warning: {caution.message}" for caution in found]
    path = find_level(level)
    source = Source(read_bytes(path), str(path))
    return [f"{source.origin}:{source.line(w.keys)}: warning: {w.message}" for w in found]


def _empty_policies(world: World) -> list[Caution]:
    """Return a warning for each of the level's policies that chooses no action anywhere."""
    level = world.level
    if isinstance(level, GridLevel):
        acting = np.flatnonzero(world.action_counts).tolist()
        cells = {name: "".join(rows) for name, rows in level.policies.items()}
        empty = [name for name in cells if not any(cells[name][s] in ARROWS for s in acting)]
        fault = "sets no cell, so it acts evenly everywhere; write ^ > v < where the agent acts"
    else:
        empty = [name for name, policy in level.policies.items() if not policy] if level else []
        fault = "sets no state, so it acts evenly everywhere; give a state an action"
    return [
        Caution(f"the policy {shown(name)} {fault}", np.zeros(0, np.int64), ("policies", name))
        for name in empty
    ]


def _unreachable_tiles(world: GridWorld) -> list[Caution]:
    table, cells = world.table, Cells(world.level)
    reached = table.reachable()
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
            found.append(Caution(message, missed, ("grid", int(missed[0]) // world.shape[1])))
    return found


def _unreachable_endings(world: GraphWorld) -> list[Caution]:
    found = []
    for state in np.flatnonzero(~world.table.reachable() & (world.action_counts == 0)):
        name = world.states[state]
        message = f"the exit {shown(name)} cannot be reached from the start; lead an action to it"
        found.append(Caution(message, np.array([state]), ("states", name)))
    return found


def _false_endings(world: GraphWorld) -> list[Caution]:
    """Some books write an ending as a state that only stays put, for nothing."""
    table, found = world.table, []
    source = table.pairs // table.width
    lively = np.bincount(
        source, (table.next_state != source) | (table.reward != 0), len(world.states)
    )
    idle = (lively == 0) & (world.action_counts > 0) & table.reachable()
    idle[table.starts] = False
    for state in np.flatnonzero(idle):
        name = world.states[state]
        message = (
            f"{shown(name)} looks like an ending, yet episodes go on there until the step limit; "
            "to end them, remove its actions and leave {}"
        )
        found.append(Caution(message, np.array([state]), ("states", name)))
    return found
