"""A grid level as a transition table."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from playground.core.arrays import Bools, Floats, Ints, Observation, Point
from playground.levels.cells import TURNS, Cells
from playground.levels.layers import (
    PLUS,
    Thing,
    carried_in,
    key_words,
    layer_name,
    layer_words,
    matching_things,
)
from playground.levels.model import CLIFF, GOAL, HOLE, NO_SUGGESTION, START, GridLevel
from playground.levels.rules import description_of
from playground.worlds.grid_map import DIRECTIONS, GridMap
from playground.worlds.table import Table, build_table
from playground.worlds.world import FiniteWorld, LevelWarning, World

ACTIONS = DIRECTIONS


@dataclass(frozen=True, eq=False, kw_only=True)
class GridWorld(FiniteWorld):
    """A grid, in which a state is a cell and what the agent carries: `layer * cells + cell`.

    With nothing to carry there is one layer. Not all states have actions.
    """

    level: GridLevel
    heading: Ints  # per outcome: the direction taken after slip, or -1 if a leave tile fired
    landed: Ints  # per outcome: the state where the move ended, before any restart or jump
    things: tuple[Thing, ...]

    @property
    def shape(self) -> tuple[int, int]:
        return self.level.shape

    @property
    def size(self) -> int:
        """The number of cells, which is that of the states in a layer."""
        return self.shape[0] * self.shape[1]

    @cached_property
    def grid_map(self) -> GridMap:
        used = np.flatnonzero(self.action_counts.reshape(-1, self.size).any(axis=1)).tolist()
        layers = tuple(sorted(used, key=int.bit_count))
        return GridMap(self.level, self.heading, self.landed, things=self.things, layers=layers)

    @property
    def bounds(self) -> tuple[Point, Point]:
        rows, columns = self.shape
        return (-0.5, -0.5), (columns - 0.5, rows - 0.5)

    @property
    def carried(self) -> Floats:
        layers = np.arange(len(self.action_counts)) // self.size
        return (layers[:, None] >> np.arange(len(self.things)) & 1).astype(np.float64)

    @cached_property
    def falls(self) -> Bools:
        return self._lands_on([char for char in (CLIFF, HOLE) if not self.level.acts_on(char)])

    @cached_property
    def marked_goals(self) -> Bools:
        return self._lands_on([GOAL])

    @cached_property
    def one_off(self) -> Bools:
        if not self.things:
            return self.table.terminated
        once = [char for char, tile in self.level.tiles.items() if tile.once]
        return self.table.terminated | self._lands_on(once)

    def _lands_on(self, chars: list[str]) -> Bools:
        """Return the outcomes that land on one of these tiles, unless it has turned into floor."""
        layers = Cells(self.level).layers()
        found = np.concatenate([np.isin(each.chars, chars)[each.kind] for each in layers])
        if not self.things:
            return np.asarray(found[self.landed])
        began_in = self.table.pairs // (4 * self.size)
        return np.asarray(found[began_in * self.size + self.landed % self.size])

    def staying_words(self, state: int, actions: Ints) -> str:
        rows = [row for action in actions for row in self.table.outcomes(state, action)]
        layer, cell = divmod(state, self.size)
        blocked = Cells(self.level).layers()[layer].moves()[1][cell, actions]
        if self.falls[rows].all():
            return f"falls from {self.place_name(state)} again and again"
        if blocked.all() and (self.landed[rows] == state).all():
            walls = Cells(self.level).moves()[1][cell, actions]
            what = "a wall" if walls.any() else "a locked door"
            return f"walks into {what} for ever, in {self.place_name(state)}"
        return super().staying_words(state, actions)

    def states_shared_with(self, old: World) -> tuple[Ints, Ints]:
        if not isinstance(old, GridWorld):
            return super().states_shared_with(old)
        rows, columns = np.indices(np.minimum(old.shape, self.shape).tolist()).reshape(2, -1)
        before, after = rows * old.shape[1] + columns, rows * self.shape[1] + columns
        for was, now in matching_things(old.things, self.things).items():
            before = np.concatenate([before, before + (old.size << was)])
            after = np.concatenate([after, after + (self.size << now)])
        return before, after

    @property
    def neighbour_strides(self) -> tuple[int, int, int, int]:
        return -self.shape[1], 1, self.shape[1], -1

    def place_name(self, state: int, observation: Observation | None = None) -> str:
        layer, cell = divmod(state, self.size)
        place = "row {}, column {}".format(*divmod(cell, self.shape[1]))
        return f"{place} {layer_words(layer, self.things)}" if self.things else place

    def outcome_words(self, action: int, row: int) -> str:
        heading = self.heading[row]
        slip = f", slipped {ACTIONS[heading]}" if heading not in (-1, action) else ""
        began = (int(np.searchsorted(self.table.first, row, "right")) - 1) // 4
        gained = carried_in(self.landed[row] // self.size - began // self.size, self.things)
        took = "".join(f", took {key_words(thing.name)}" for thing in gained if thing.is_key)
        return f"{slip}{took}, fell" if self.falls[row] else slip + took

    def find_warnings(self) -> list[LevelWarning]:
        """Return a warning for each kind of goal, exit or key that cannot be reached."""
        table, cells = self.table, Cells(self.level)
        reached = table.reachable()
        reached[self.landed[reached[table.pairs // table.width]]] = True
        reached = np.bincount(np.flatnonzero(reached) % self.size, minlength=self.size) > 0
        found = []
        for char, tile in zip(cells.chars, cells.tiles, strict=True):
            hazard = char in (CLIFF, HOLE) and tile.when == "enter"
            missed = cells.where(char)[~reached[cells.where(char)]]
            if len(missed) and (char == GOAL or (tile.then == "end" and not hazard) or tile.gives):
                what = "goal" if char == GOAL else f"{'key' if tile.gives else 'exit'} {char!r}"
                more = f" (and {len(missed) - 1:,} more)" if len(missed) > 1 else ""
                message = f"the {what} at {self.state_name(missed[0])}{more} cannot be reached "
                message += "from a start; open a way to it"
                row = int(missed[0]) // self.shape[1]
                found.append(LevelWarning(message, missed.tolist(), ("grid", row)))
        return found

    def state_name(self, state: int) -> str:
        layer, cell = divmod(state, self.size)
        name = "{},{}".format(*divmod(cell, self.shape[1]))
        return name + PLUS + layer_name(layer, self.things) if layer else name

    def action_names(self, state: int) -> tuple[str, ...]:
        return ACTIONS if self.action_counts[state] else ()


class GridOutcomes(NamedTuple):
    """The outcomes of a grid's moves, sorted by pair."""

    pairs: Ints
    probability: Floats
    next_state: Ints
    reward: Floats
    terminated: Bools
    heading: Ints
    landed: Ints


def compile_grid(level: GridLevel) -> GridWorld:
    cells = Cells(level)
    layers = cells.layers()
    acting = np.concatenate([each.acting for each in layers])
    starts = np.zeros(len(acting))
    starts[cells.where(START)] = 1
    row, column = np.divmod(np.arange(len(acting)) % len(cells.kind), level.shape[1])

    def table_of(found: GridOutcomes) -> Table:
        return build_table(4 * acting, *found[:5], starts, np.column_stack([column, row]))

    found, *others = (_outcomes(each, layer) for layer, each in enumerate(layers))
    if others:  # no agent acts in a state that cannot be, such as behind a door without its key
        found = GridOutcomes._make(map(np.concatenate, zip(found, *others, strict=True)))
        acting &= table_of(found).reachable()
        possible = acting[found.pairs // 4]
        found = GridOutcomes._make(part[possible] for part in found)
    return GridWorld(
        name=level.name,
        description=description_of(level),
        gamma=level.gamma,
        suggest=level.suggest or NO_SUGGESTION,
        max_steps=level.step_limit(int(acting.sum())),
        table=table_of(found),
        level=level,
        heading=found.heading,
        landed=found.landed,
        things=cells.things,
    )


def _outcomes(cells: Cells, layer: int) -> GridOutcomes:
    """Return the outcomes of the moves that begin in one layer."""
    pairs, probability, heading = _slips(cells)
    landed, reward, fires = _arrivals(cells, pairs // 4, heading)
    ends = np.array([tile.then == "end" for tile in cells.tiles])[cells.kind]
    terminated = fires & ends[landed]
    copies, next_state = _throws(cells, landed, fires)
    if cells.things:
        size = len(cells.kind)
        first = (layer | cells.gains()[landed] * fires) * size  # of the layer that it comes to
        pairs, landed = pairs + 4 * size * layer, landed + first
        next_state += first.repeat(copies)
    return GridOutcomes(
        pairs=pairs.repeat(copies),
        probability=(probability / copies).repeat(copies),
        next_state=next_state,
        reward=reward.repeat(copies),
        terminated=terminated.repeat(copies),
        heading=heading.repeat(copies),
        landed=landed.repeat(copies),
    )


def _slips(cells: Cells) -> tuple[Ints, Floats, Ints]:
    """Return the pair, probability and heading of every way that an action can go."""
    chances = cells.turn_probabilities()
    chances[cells.leaving] = 1, 0, 0
    possible = ((chances > 0) & cells.acting[:, None])[:, None].repeat(4, axis=1)
    pairs, turn = np.divmod(np.flatnonzero(possible), len(TURNS))
    heading = np.where(cells.leaving[pairs // 4], -1, (pairs + TURNS[turn]) % 4)
    return pairs, chances[pairs // 4, turn], heading


def _arrivals(cells: Cells, origin: Ints, heading: Ints) -> tuple[Ints, Floats, Bools]:
    """Return where each move ends, what it pays, and whether the tile there takes effect."""
    level = cells.level
    destination, blocked = cells.moves()
    leaving = heading < 0
    landed = np.where(leaving, origin, destination[origin, heading])
    fires = leaving | ~cells.leaving[landed]
    pay = np.array([level.step_reward if t.reward is None else t.reward for t in cells.tiles])
    reward = np.where(fires, pay[cells.kind][landed], level.step_reward)
    if level.bump_reward is not None:
        bumps = blocked[origin, heading] & (landed == origin) & ~leaving
        reward[bumps], fires[bumps] = level.bump_reward, False
    return landed, reward, fires


def _throws(cells: Cells, landed: Ints, fires: Bools) -> tuple[Ints, Ints]:
    """Return how many outcomes each move has, and their next states. A jump can have several."""
    throws = cells.landing_cells()
    counts = np.array([len(places) for places in throws])[cells.kind][landed] * fires
    copies = np.maximum(counts, 1)
    next_state = landed.repeat(copies)
    thrown = np.flatnonzero(counts)
    if len(thrown):
        places = [throws[kind] for kind in cells.kind[landed[thrown]].tolist()]
        next_state[(counts > 0).repeat(copies)] = np.concatenate(places)
    return copies, next_state
