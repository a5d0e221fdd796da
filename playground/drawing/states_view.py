"""The base of the views that lay many states out on maps or charts, of which one can be chosen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.arrays import Ints
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.flashes import FLASHING, Flashes
from playground.drawing.layout import cut
from playground.drawing.table_view import shade_of
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.scales import UNTRIED
from playground.worlds.world import FiniteWorld

TITLES = {"count": "Visits", "error": "Error", "probability": "Probability"}  # by the palette
LEAST_TEXT, WIDEST_CHIP, MOST_RINGS = 8, 150, 11


class Map(NamedTuple):
    """A rectangle that is divided evenly among rows and columns of states."""

    rect: FRect
    states: Ints

    @property
    def cell(self) -> Vector2:
        """The width and height of one cell."""
        return Vector2(
            self.rect.width / self.states.shape[1], self.rect.height / self.states.shape[0]
        )

    def centres(self) -> list[list[float]]:
        """Return the middle of each cell, row by row."""
        places = np.indices(self.states.shape).reshape(2, -1).T[:, ::-1] + 0.5
        return list((places * tuple(self.cell) + self.rect.topleft).tolist())

    def cell_of(self, state: int) -> FRect | None:
        """Return the cell of a state, if the state is on this map."""
        for row, column in np.argwhere(self.states == state)[:1].tolist():
            return FRect(
                self.cell.elementwise() * Vector2(column, row) + self.rect.topleft, self.cell
            )
        return None

    def state_at(self, position: Point) -> int:
        """Return the state whose cell is nearest to a point."""
        column, row = (Vector2(position) - self.rect.topleft).elementwise() // self.cell
        rows, columns = self.states.shape
        return int(self.states[min(int(row), rows - 1), min(int(column), columns - 1)])


class StatesView(View):
    """A view that lays many states out on maps, above the actions of one state.

    That state follows the agent, until a click chooses another.
    """

    def __init__(self, world: FiniteWorld) -> None:
        self.world = world
        self.chosen = NONE
        self.maps: list[Map] = []
        self.small_maps: list[Map] = []  # those among them by which a layer is chosen
        self._has_learned = False  # the board that was last drawn has values or a policy
        self._chips: dict[tuple[int, int], FRect] = {}
        self._flashes = Flashes()

    def draw_world(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Draw the world and its agent, with nothing that was learned."""
        raise NotImplementedError

    def draw_learned(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Draw the board's values and its policy, of which it has at least one."""
        raise NotImplementedError

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        self.maps, self.small_maps, self._chips, self.animating = [], [], {}, False
        self._has_learned, rect = board.values is not None or bool(board.arrows), rect.copy()
        self.hint = "Click your choice to follow the agent" if self.chosen != NONE else ""
        if not self._has_learned:
            self.draw_world(canvas, rect, board)
            return
        start = int(self.world.table.starts[0])
        states = self.chosen, updated_state(board), self.present_state(board), start
        state = next(each for each in states if each != NONE)
        if board.q is not None and rect.height > 200:
            self._draw_actions(canvas, cut(rect, "bottom", 24, 8), board, state)
        self.draw_learned(canvas, rect, board)

    def height_at(self, width: int) -> int:
        return round(width * self.proportions[0] / self.proportions[1])

    def pick(self, position: Point) -> tuple[int, int] | None:
        chips = (key for key, chip in self._chips.items() if chip.collidepoint(position))
        states = (each.state_at(position) for each in self.maps if each.rect.collidepoint(position))
        cells = ((state, NONE) for state in states if self.world.action_counts[state])
        return next(chips, None) or next(cells, None)

    def position_of(self, state: int, action: int) -> Vector2 | None:
        cells = (each.cell_of(state) for each in reversed(self.maps))
        place = self._chips.get((state, action)) or next(filter(None, cells), None)
        return Vector2(place.center) if place else None

    def click(self, position: Point) -> bool:
        """Choose the state that is here. Only a click on a small map does no more than that."""
        state, action = self.pick(position) or (NONE, NONE)
        small = next((each for each in self.small_maps if each.rect.collidepoint(position)), None)
        if action == NONE and self._has_learned:
            again = self.chosen in small.states if small else state == self.chosen
            self.chosen = NONE if again else state
        return small is not None

    def present_state(self, board: Board) -> int:
        """Return the state that the agent is in, or that it ended its episode from, or NONE."""
        if move := board.move:
            arrived = move.progress >= 0.5 and not move.step.terminated
            return int(move.step.next_state if arrived else move.step.state)
        return int(board.agent[0]) if board.agent else NONE

    def shades(self, board: Board) -> NDArray[np.uint8]:
        """Return each state's place in `value_palette`."""
        if board.values is None or board.terrain:
            return np.full(len(self.world.action_counts), UNTRIED, np.uint8)
        shades = self._flashes.shades(board)
        self.animating = FLASHING in shades
        return shades

    def draw_lights(self, canvas: Canvas, on: Map, board: Board) -> None:
        """Ring the states that the latest update changed and read."""
        lit = dict.fromkeys((light.state, light.colour) for light in reversed(board.lights))
        for state, colour in list(lit)[-MOST_RINGS:]:
            if cell := on.cell_of(state):
                canvas.ring(cell.inflate(4, 4), colour, min(6, min(cell.size) / 2 + 2))

    def _draw_actions(self, canvas: Canvas, line: Rect, board: Board, state: int) -> None:
        """Draw a chip with the number of each action in one state, or of as many as fit."""
        assert board.q is not None
        names, values = self.world.action_names(state), board.q[state]
        if not names:
            return
        words = f"In {self.world.place_name(state)}"
        labels = [f"{name}:  {number(value)}" for name, value in zip(names, values, strict=False)]
        usual = canvas.width_of(f"{max(names, key=len)}:  −00.00", sizes.TINY, True) + 12
        width = min(WIDEST_CHIP, usual)
        needed, even = canvas.width_of(words, sizes.SMALL) + 2, line.width // len(names) - 4
        if needed + 10 + len(names) * (width + 4) > line.width and even >= 0.7 * width:
            words, width = "", min(width, even)  # all the actions matter more than the state's name
        label = cut(line, "left", min(line.width / 2, needed), 10) if words else line
        room = max(1, int(line.width // (width + 4)))
        shown = list(range(len(names)))
        if len(names) > room:  # the updated action and the highest ones come first
            ranked = sorted(shown, key=lambda a: (not board.lit(state, a), -values[a]))
            shown = sorted(ranked[: max(1, int((line.width - 60) // (width + 4)))])
            rest = f"{len(names) - len(shown):,} more"
            place = line.x + len(shown) * (width + 4) + 4, line.centery
            canvas.text(rest, place, sizes.TINY, Role.MUTED)
        canvas.text(words, label.midleft, sizes.SMALL, Role.MUTED, width=label.width)
        best = board.arrows.at(np.array([state]))[0][0] if board.arrows else [False] * len(names)
        for k, action in enumerate(shown):
            chip = FRect(line.x + k * (width + 4), line.y + 1, width, line.height - 2)
            self._chips[state, action], bold = chip, bool(best[action])
            ground = shade_of(canvas, board, state, action)
            if ring := board.lit(state, action):
                canvas.ring(chip.inflate(5, 5), ring, 8)
            canvas.box(chip, ground, 6)
            size = canvas.fitting_size(labels[action], sizes.TINY, width - 6, LEAST_TEXT, bold)
            canvas.text(labels[action], chip.center, size, Role.TEXT, "center", bold, width - 4)


def updated_state(board: Board) -> int:
    """Return the state whose value the latest update changed, or NONE."""
    return next((light.state for light in board.lights if light.colour == Role.OLD), NONE)
