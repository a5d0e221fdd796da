"""A grid level as a transition table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.core.arrays import Bools, Floats, Ints, Observation, Point
from playground.levels.cells import TURNS, Cells
from playground.levels.model import CLIFF, GOAL, HOLE, NO_SUGGESTION, START, GridLevel
from playground.levels.rules import description_of
from playground.worlds.grid_map import DIRECTIONS, GridMap
from playground.worlds.table import build_table
from playground.worlds.world import FiniteWorld, LevelWarning, World

ACTIONS = DIRECTIONS


@dataclass(frozen=True, eq=False, kw_only=True)
class GridWorld(FiniteWorld):
    """A grid, whose every cell is the state `row * columns + column`. Not all have actions."""

    level: GridLevel
    heading: Ints  # per outcome: the direction taken after slip, or -1 if a leave tile fired
    landed: Ints  # per outcome: the cell where the move ended, before any restart or jump

    @property
    def shape(self) -> tuple[int, int]:
        return self.level.shape

    @property
    def grid_map(self) -> GridMap:
        return GridMap(self.level, self.heading, self.landed)

    @property
    def bounds(self) -> tuple[Point, Point]:
        rows, columns = self.shape
        return (-0.5, -0.5), (columns - 0.5, rows - 0.5)

    @cached_property
    def falls(self) -> Bools:
        cells = Cells(self.level)
        hazard = np.isin(cells.chars, (CLIFF, HOLE))[cells.kind] & ~cells.acting
        falls: Bools = hazard[self.landed]
        return falls

    @property
    def marked_goals(self) -> Bools:
        return np.asarray(np.array(list("".join(self.level.grid)))[self.landed] == GOAL)

    def staying_words(self, state: int, actions: Ints) -> str:
        rows = [row for action in actions for row in self.table.outcomes(state, action)]
        blocked = Cells(self.level).moves()[1][state, actions]
        if self.falls[rows].all():
            return f"falls from {self.place_name(state)} again and again"
        if blocked.all() and (self.landed[rows] == state).all():
            return f"walks into a wall for ever, in {self.place_name(state)}"
        return super().staying_words(state, actions)

    def states_shared_with(self, old: World) -> tuple[Ints, Ints]:
        if not isinstance(old, GridWorld):
            return super().states_shared_with(old)
        rows, columns = np.indices(np.minimum(old.shape, self.shape).tolist()).reshape(2, -1)
        return rows * old.shape[1] + columns, rows * self.shape[1] + columns

    @property
    def neighbour_strides(self) -> tuple[int, int, int, int]:
        return -self.shape[1], 1, self.shape[1], -1

    def place_name(self, state: int, observation: Observation | None = None) -> str:
        return "row {}, column {}".format(*divmod(state, self.shape[1]))

    def outcome_words(self, action: int, row: int) -> str:
        heading = self.heading[row]
        slip = f", slipped {ACTIONS[heading]}" if heading not in (-1, action) else ""
        return f"{slip}, fell" if self.falls[row] else slip

    def find_warnings(self) -> list[LevelWarning]:
        """Return a warning for each kind of goal or exit that cannot be reached."""
        table, cells = self.table, Cells(self.level)
        reached = table.reachable()
        reached[self.landed[reached[table.pairs // table.width]]] = True
        found = []
        for char, tile in zip(cells.chars, cells.tiles, strict=True):
            hazard = char in (CLIFF, HOLE) and tile.when == "enter"
            missed = cells.where(char)[~reached[cells.where(char)]]
            if len(missed) and (char == GOAL or (tile.then == "end" and not hazard)):
                what = "goal" if char == GOAL else f"exit {char!r}"
                more = f" (and {len(missed) - 1:,} more)" if len(missed) > 1 else ""
                message = f"the {what} at {self.state_name(missed[0])}{more} cannot be reached "
                message += "from a start; open a way to it"
                found.append(
                    LevelWarning(
                        message, missed.tolist(), ("grid", int(missed[0]) // self.shape[1])
                    )
                )
        return found

    def state_name(self, state: int) -> str:
        row, column = divmod(state, self.shape[1])
        return f"{row},{column}"

    def action_names(self, state: int) -> tuple[str, ...]:
        return ACTIONS if self.action_counts[state] else ()


def compile_grid(level: GridLevel) -> GridWorld:
    cells = Cells(level)
    pairs, probability, heading = _slips(cells)
    landed, reward, fires = _arrivals(cells, pairs // 4, heading)
    ends = np.array([tile.then == "end" for tile in cells.tiles])[cells.kind]
    terminated = fires & ends[landed]
    copies, next_state = _throws(cells, landed, fires)
    row, column = np.divmod(np.arange(len(cells.kind)), level.shape[1])
    table = build_table(
        action_counts=4 * cells.acting,
        pairs=pairs.repeat(copies),
        probability=(probability / copies).repeat(copies),
        next_state=next_state,
        reward=reward.repeat(copies),
        terminated=terminated.repeat(copies),
        start_weights=(cells.kind == cells.chars.index(START)).astype(np.float64),
        points=np.column_stack([column, row]),
    )
    return GridWorld(
        name=level.name,
        description=description_of(level),
        gamma=level.gamma,
        suggest=level.suggest or NO_SUGGESTION,
        max_steps=level.step_limit(int(cells.acting.sum())),
        table=table,
        level=level,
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
        reward[blocked[origin, heading] & (landed == origin) & ~leaving] = level.bump_reward
    return landed, reward, fires


def _throws(cells: Cells, landed: Ints, fires: Bools) -> tuple[Ints, Ints]:
    """Return how many outcomes each move has, and their next states. A jump can have several."""
    throws = cells.throws()
    counts = np.array([len(places) for places in throws])[cells.kind][landed] * fires
    copies = np.maximum(counts, 1)
    next_state = landed.repeat(copies)
    thrown = np.flatnonzero(counts)
    if len(thrown):
        places = [throws[kind] for kind in cells.kind[landed[thrown]].tolist()]
        next_state[(counts > 0).repeat(copies)] = np.concatenate(places)
    return copies, next_state
