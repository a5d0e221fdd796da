"""What keeps a level from running, although each of its values is fine alone."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from playground.core.arrays import Ints
from playground.core.wording import shown, suggestion
from playground.files.fields import Keys
from playground.levels.cells import Cells
from playground.levels.layers import MOST_THINGS, each_thing
from playground.levels.model import FLOOR, START, GraphLevel, GridLevel, Level

MAX_OUTCOMES = 5_000_000
MAX_PAIRS = 1_000_000
MAX_GRID_STATES = MAX_PAIRS // 4

Cell: TypeAlias = tuple[int, int]  # row, column


class Problem(NamedTuple):
    """A fault that keeps a level from running, and where in the file and the grid it is."""

    message: str
    keys: Keys
    cells: tuple[Cell, ...] = ()


def problems(level: Level) -> list[Problem]:
    """Return the level's faults. There are none if it can be compiled and saved."""
    return list(each_problem(level))


def each_problem(level: Level) -> Iterator[Problem]:
    """Yield the level's faults one by one, so that finding the first is quick."""
    if isinstance(level, GraphLevel):
        yield from _graph_problems(level)
    elif problem := misshapen(level):
        yield problem
    else:
        cells = Cells(level)
        yield from _tile_problems(cells)
        yield from _too_many_things(cells)
        yield from _too_large_a_table(cells)
    yield from _policy_problems(level)


def misshapen(level: GridLevel) -> Problem | None:
    """Return the first fault that keeps a grid from being drawn at all. No edit leaves one."""
    known = set(level.characters)
    width = Counter(map(len, level.grid)).most_common(1)[0][0]
    for row, text in enumerate(level.grid):
        if unknown := set(text) - known:
            column = min(map(text.index, unknown))
            message = f"unknown tile {text[column]!r} at {row},{column}; "
            message += "use one of . F S # G C H, or define it under tiles"
            if "#" in text[1:column]:
                message += " (a | block cannot hold comments)"
            return Problem(message, ("grid", row), ((row, column),))
        if len(text) != width:
            message = f"this row has {len(text)} cells where others have {width}; "
            return Problem(message + "make all rows the same length", ("grid", row))
    if level.wind and len(level.wind) != width:
        message = f"wind has {len(level.wind)} numbers for {width} columns; give one per column"
        return Problem(message, ("wind",))
    return None


def _tile_problems(cells: Cells) -> Iterator[Problem]:
    level = cells.level
    if not len(cells.where(START)):
        yield Problem("the grid has no start; put an S in it", ("grid",))
    for char in level.tiles:
        if fault := _tile_fault(cells, char) or _key_fault(cells, char):
            places = tuple(divmod(cell, level.shape[1]) for cell in cells.where(char).tolist())
            yield Problem(f"tile {char!r} {fault}", ("tiles", char), places)


def _tile_fault(cells: Cells, char: str) -> str | None:
    level, tile = cells.level, cells.level.tile(char)
    if tile.when == "leave" and tile.then == "stay":
        return "has `when: leave`, which needs `then` to be end, restart or jump"
    if char == START and not level.acts_on(START):
        return "is the start, so an agent must stand on it; add `when: leave` or remove `then`"
    if tile.slip is not None and tile.then != "stay":
        return "has `slip`, but no move begins on it; remove `slip` or `then`"
    if tile.then != "jump":
        return "has `to` but does not jump; add `then: jump` or remove `to`" if tile.to else None
    if not tile.to:
        return "jumps nowhere; set `to` to the tile to land on"
    if len(cells.where(tile.to)):
        if not level.acts_on(tile.to):
            return f"jumps onto {tile.to!r}, where no agent can stand; set `to` to another tile"
        if level.tile(tile.to).needs:
            return f"jumps onto {tile.to!r}, which is a door; set `to` to another tile"
    elif len(cells.where(char)):
        return f"jumps to {tile.to!r}, which is not in the grid; put one there or change `to`"
    return None


def _key_fault(cells: Cells, char: str) -> str | None:
    level, tile = cells.level, cells.level.tile(char)
    floor = level.tile(FLOOR)
    if char == START and tile.needs:
        return "is the start, so it cannot be a door; remove `needs`"
    if tile.once and (floor.once or floor.needs or floor.gives or floor.then != "stay"):
        return f"turns into floor, so {FLOOR!r} can have only a reward and a slip; use another tile"
    if not (tile.needs and len(cells.where(char))):
        return None
    givers = {c: t for c, t in level.tiles.items() if t.gives != t.needs and t.then != "end"}
    keys = {each.gives for other, each in givers.items() if each.gives and other in cells.chars}
    if tile.needs in keys:
        return None
    advice = suggestion(tile.needs, sorted(keys)) if keys else "add a tile that gives it"
    for other, giver in givers.items():
        if giver.gives == tile.needs:
            advice = f"put a {other!r} in the grid"
    return f"is a door with no key: nothing gives {shown(tile.needs)} to open it; {advice}"


def _too_many_things(cells: Cells) -> Iterator[Problem]:
    """Yield a problem at the first thing that is over the limit."""
    for thing in islice(each_thing(cells.level), MOST_THINGS, MOST_THINGS + 1):
        cell = int(cells.where(thing.char)[0]) if thing.cell is None else thing.cell
        row, column = divmod(cell, cells.level.shape[1])
        message = f"a level can remember {MOST_THINGS} things, and {thing.char!r} at "
        message += f"{row},{column} is one more; use fewer keys and `once` cells"
        yield Problem(message, ("grid", row), ((row, column),))


def _too_large_a_table(cells: Cells) -> Iterator[Problem]:
    """Yield a problem if there are too many states, or too many outcomes of their moves."""
    size, layers = len(cells.kind), 2 ** len(cells.things)
    if size * layers > MAX_GRID_STATES:
        message = f"each key or `once` cell doubles the states, so these {size:,} cells make "
        message += f"{size * layers:,}, over the limit of {MAX_GRID_STATES:,}; "
        yield Problem(message + "use fewer, or a smaller grid", ("grid",))
        return
    if 12 * size * layers * _landing_counts(cells).max() <= MAX_OUTCOMES:  # 4 moves of 3 turns
        return
    if (count := sum(map(_outcome_count, cells.layers()))) > MAX_OUTCOMES:
        message = f"the moves have {count:,} outcomes, over the limit of {MAX_OUTCOMES:,}; "
        yield Problem(message + "use fewer starts, landing tiles, restarts or jumps", ("grid",))


def _landing_counts(cells: Cells) -> Ints:
    """Return how many outcomes each cell has when it fires: one for each place to land."""
    return np.array([max(1, len(places)) for places in cells.landing_cells()])[cells.kind]


def _outcome_count(cells: Cells) -> int:
    """Return how many outcomes the moves of one layer have."""
    landings, moving = _landing_counts(cells), cells.acting & ~cells.leaving
    turns = (cells.turn_probabilities()[moving] > 0).sum(axis=1)
    entering = np.where(cells.leaving, 1, landings)[cells.moves()[0][moving]].sum(axis=1) @ turns
    return int(entering + 4 * landings[cells.leaving].sum())


def _graph_problems(level: GraphLevel) -> Iterator[Problem]:
    states = level.states
    if not states:
        yield Problem("the graph has no states; add one", ("states",))
        return
    if not any(states.values()):
        yield Problem("no state has an action; give the start at least one", ("states",))
        return
    if not level.start:
        yield Problem("no state is a start; mark one", ("start",))
    for start, count in Counter(level.start).items():
        if start not in states:
            yield _no_such_state(level, start, ("start",))
        elif not states[start]:
            message = f"the start {shown(start)} has no actions; add one, or start elsewhere"
            yield Problem(message, ("start",))
        elif count > 1:
            yield Problem(f"the start {shown(start)} is listed twice; keep one", ("start",))
    widest = max(states, key=lambda state: len(states[state]))
    if len(states) * len(states[widest]) > MAX_PAIRS:
        message = f"{len(states):,} states times the {len(states[widest]):,} actions of "
        message += f"{shown(widest)} is over the limit of {MAX_PAIRS:,}; use fewer of either"
        yield Problem(message, ("states", widest))
    for state, actions in states.items():
        for action in actions:
            yield from _action_problems(level, state, action)
    for state in level.layout:
        if state not in states:
            yield _no_such_state(level, state, ("layout", state))


def _action_problems(level: GraphLevel, state: str, action: str) -> Iterator[Problem]:
    branches = level.states[state][action]
    for index, branch in enumerate(branches):
        if branch.to not in level.states:
            yield _no_such_state(level, branch.to, ("states", state, action, index, "to"))
    total = math.fsum(branch.p for branch in branches)
    if not branches:
        message = f"in state {shown(state)}, action {shown(action)} leads nowhere; "
        yield Problem(message + "give it an outcome", ("states", state, action))
    elif not _is_one(total):
        message = f"in state {shown(state)}, the probabilities of action {shown(action)} "
        message += f"sum to {total:.9g}; make them sum to 1 (fractions such as 1/3 work)"
        yield Problem(message, ("states", state, action))


def _is_one(total: float) -> bool:
    return round(abs(total - 1), 12) <= 1e-6  # rounded, so that three of 0.333333 are inside


def _no_such_state(level: GraphLevel, name: str, keys: Keys) -> Problem:
    advice = suggestion(name, level.states)
    return Problem(f"there is no state {shown(name)} under states; {advice}", keys)


def _policy_problems(level: Level) -> Iterator[Problem]:
    for name in level.policies:
        if name.lower() in ("uniform", "optimal"):
            yield Problem(f"the policy {name} is built in; rename this one", ("policies", name))
        elif isinstance(level, GridLevel):
            yield from _arrow_problems(level, name)
        else:
            yield from _choice_problems(level, name)


def _arrow_problems(level: GridLevel, name: str) -> Iterator[Problem]:
    rows, columns = level.shape
    arrows = level.policies[name]
    if len(arrows) != rows:
        message = f"the policy {shown(name)} has {len(arrows)} rows where the grid has {rows}; "
        yield Problem(message + "write `|` and indent each row below it", ("policies", name))
    for index, row in enumerate(arrows):
        if len(row) != columns:
            message = f"this row has {len(row)} cells where the grid has {columns}; "
            yield Problem(message + "write a dot where it acts evenly", ("policies", name, index))


def _choice_problems(level: GraphLevel, name: str) -> Iterator[Problem]:
    for state, choice in level.policies[name].items():
        keys = "policies", name, state
        if state not in level.states:
            yield _no_such_state(level, state, keys)
            continue
        for action in choice:
            if action not in level.states[state]:
                advice = (
                    suggestion(action, level.states[state]) if level.states[state] else "it ends"
                )
                message = f"state {shown(state)} has no action {shown(action)}; {advice}"
                yield Problem(message, (*keys, action))
        total = math.fsum(choice.values())
        if not _is_one(total):
            message = f"in state {shown(state)}, the policy's probabilities sum to {total:.9g}; "
            yield Problem(message + "make them sum to 1 (fractions such as 1/3 work)", keys)
