"""A grid with its agent: the cells, then the trail, the numbers, the outlines and the move."""

import math

import numpy as np
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.drawing import sizes
from playground.drawing.camera import Camera
from playground.drawing.canvas import Canvas
from playground.drawing.grid_cells import (
    ARROWS,
    ONE_NUMBER,
    CellPainter,
    numeral_size,
    shows_four,
    wedge,
)
from playground.drawing.layout import cut
from playground.drawing.theme import Colour
from playground.drawing.tiles import WAYS, draw_agent, nearest_way
from playground.drawing.view import View
from playground.levels.model import GridLevel
from playground.presenters.data import Board, Light, Move
from playground.presenters.roles import Role
from playground.worlds.grid import GridWorld

STRIP = 16  # for the columns' numbers, and for the wind
LABELLED = 110  # the least height at which there is room for those
FRESH_STEPS, FAINT_STEPS = 40, 300  # of a trail: drawn bright, and before those faintly


class GridView(View):
    """Without a `world`, as for a level that cannot run yet, it draws no agent or trail."""

    def __init__(
        self, level: GridLevel, world: GridWorld | None = None, camera: Camera | None = None
    ) -> None:
        self.level = level
        self.shape = level.shape
        self.world = world
        self.camera = camera or Camera()
        self.cells = CellPainter(level)
        self._wedges = self._numbered = False

    def copy_camera_from(self, before: View) -> None:
        if isinstance(before, GridView):
            self.camera = before.camera

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        camera, area = self.camera, rect.copy()
        labelled = rect.height >= LABELLED and not board.unlabelled
        if labelled:
            cut(area, "top", STRIP)
            cut(area, "left", canvas.width_of(str(self.level.shape[0] - 1), sizes.TINY) + 7)
            cut(area, "bottom", STRIP if any(self.level.wind) else 0)
        camera.frame(area, self.level.shape, canvas.scale)
        self._wedges = shows_four(camera, board)
        self._numbered = board.values is not None and camera.cell >= ONE_NUMBER
        self.hint = (
            "Zoom in to see all four values" if board.q is not None and not self._wedges else ""
        )
        if labelled:
            self._label(canvas)
        with canvas.clipped(area.inflate(4, 4).clip(rect.inflate(4, 4)), scrolls=camera.zoom > 1):
            self.cells.draw(canvas, camera, board)
            if board.values is None:
                self._gusts(canvas)
            crossed = self._trails(canvas, board)
            for low, high in board.boxes:
                corner = camera.position(low)
                canvas.outline(FRect(corner, camera.position(high) - corner), Role.MARK)
            self._outlines(canvas, board, crossed)
            self.cells.label(
                canvas, camera, board, range(self.cells.kinds.size) if board.boxes else crossed
            )
            self._mark_labels(canvas, board)
            if board.move and self.world:
                self._move(canvas, self.world, board.move)
            elif board.agent:
                draw_agent(canvas, self._perch(board.agent[0]), self._radius())

    def height_at(self, width: int) -> int:
        rows, columns = self.level.shape
        return max(LABELLED, min(640, min(120, (width - 24) // columns or 1) * rows + 2 * STRIP))

    def pick(self, position: Point) -> tuple[int, int] | None:
        (row, column), (rows, columns) = self.camera.cell_at(position), self.level.shape
        if not (0 <= row < rows and 0 <= column < columns):
            return None
        offset = Vector2(position) - self.camera.position((column, row))
        action = nearest_way(offset)
        return row * columns + column, action if self._wedges else NONE

    def position_of(self, state: int, action: int) -> Vector2 | None:
        spot = Vector2(self._square(state).center)
        if self._wedges and action != NONE:
            spot += WAYS[action] * 0.32 * self.camera.side
        return spot if self.camera.rect.collidepoint(spot) else None

    def wheel(self, turns: int, position: Point | None = None) -> None:
        self.camera.zoom_by(turns, position)

    def pan(self, by: Point) -> None:
        self.camera.pan(by)

    def _square(self, state: int) -> FRect:
        return self.camera.square(*divmod(int(state), self.level.shape[1]))

    def _perch(self, state: int) -> Vector2:
        """Where the agent stands: in a corner that the numbers leave free."""
        square, acting = self._square(state), self.world and self.world.action_counts[state]
        if not acting and self.camera.cell >= ONE_NUMBER:
            return Vector2(square.center) - Vector2(0, 0.1) * square.width
        shift = (-0.32, -0.3) if self._wedges else (0.3, 0.27) if self._numbered else (0, 0)
        return Vector2(square.center) + Vector2(shift) * square.width

    def _radius(self) -> float:
        share = 0.17 if self._numbered else 0.32
        if self._wedges:
            share = 0.135
        return max(5, self.camera.cell * share)

    def _label(self, canvas: Canvas) -> None:
        """Rows' and columns' numbers, every so many if they would crowd; and the wind."""
        camera, (rows, columns) = self.camera, self.camera.visible()
        first, last = camera.square(rows[0], columns[0]), camera.square(rows[-1], columns[-1])
        top = max(camera.rect.top, first.top) - STRIP / 2 - 1
        left = max(camera.rect.left, first.left) - 5
        bottom = min(camera.rect.bottom, last.bottom) + STRIP / 2 + 2
        needed = canvas.width_of(str(max(rows[-1], columns[-1])), sizes.TINY) + 8
        every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 10**9) if n * camera.cell >= needed)
        for row in rows[-rows.start % every :: every]:
            y = camera.position((0, row)).y
            if camera.rect.top <= y <= camera.rect.bottom:
                canvas.text(str(row), (left, y), sizes.TINY, Role.MUTED, "midright")
        for column in columns[-columns.start % every :: every]:
            x = camera.position((column, 0)).x
            wind = self.level.wind[column] if self.level.wind else 0
            if camera.rect.left <= x <= camera.rect.right - needed / 3:
                canvas.text(str(column), (x, top), sizes.TINY, Role.MUTED, "center")
                if wind and camera.cell >= 24:
                    text = f"{'↑' if wind > 0 else '↓'}{abs(wind)}"
                    text = f"wind {text}" if camera.cell >= 56 else text
                    canvas.text(text, (x, bottom), sizes.TINY, Role.ACCENT, "center")

    def _gusts(self, canvas: Canvas) -> None:
        """Where no numbers fill the cells, the wind shows in them."""
        rows, columns = self.camera.visible()
        if not self.level.wind or len(rows) * len(columns) > 2000:
            return
        places = (
            (self.level.wind[column], self.camera.square(row, column).topleft)
            for column in columns
            for row in rows
            if self.level.wind[column] and self.level.grid[row][column] in ".F"
        )
        canvas.sprites(_gust, (self.camera.side, self.camera.side), places)

    def _trails(self, canvas: Canvas, board: Board) -> set[int]:
        """Returns the cells that they cross."""
        earlier, latest = board.episodes()
        if board.move is not None and board.move.progress < 0.6:
            latest = latest[:-1]
        fresh = FRESH_STEPS if board.agent else len(latest)
        older = earlier if len(latest) < fresh and len(earlier) < 2 * fresh else earlier[:0]
        faint = np.vstack([*board.other_trails, older, latest[:-fresh][-FAINT_STEPS:]])
        crossed = self._trail(
            canvas, faint, canvas.theme.mix(board.trail_colour, Role.PANEL, 0.65), 0.025
        )
        colour = canvas.theme.mix(board.trail_colour, Role.PANEL, 0.35 if self._numbered else 0)
        return crossed | self._trail(canvas, latest[-fresh:], colour, 0.045)

    def _trail(self, canvas: Canvas, steps: Floats, colour: Colour, thickness: float) -> set[int]:
        """Among four numbers it keeps to a lane of its own, above the middle ones."""
        if self.world is None or not len(steps):
            return set()
        width, columns = max(1.5, min(6, self.camera.cell * thickness)), self.level.shape[1]
        starts = (steps[:, 3] * columns + steps[:, 2]).astype(np.int64)
        ends = self.world.landed[steps[:, 1].astype(np.int64)]
        places = np.stack(np.divmod([starts, ends], columns)[::-1], axis=2).transpose(1, 0, 2)
        lane = (-0.32, -0.18) if self._wedges else (0.3, 0.27) if self._numbered else (0, 0)
        origin = self.camera.position((0, 0)) + Vector2(lane) * self.camera.side
        legs = (places * self.camera.cell + origin).reshape(-1, 4).tolist()
        for x, y, to_x, to_y in set(map(tuple, legs)):
            if x == to_x or y == to_y:
                leg = FRect(min(x, to_x), min(y, to_y), abs(to_x - x), abs(to_y - y))
                canvas.fill(leg.inflate(width, width), colour)
            else:
                canvas.line([(x, y), (to_x, to_y)], colour, width)
        return {*starts.tolist(), *ends.tolist()}

    def _outlines(self, canvas: Canvas, board: Board, crossed: set[int]) -> None:
        for mark in board.marks:
            colour = canvas.theme.mix(Role.LINE, Role.MARK, 0.3 + 0.7 * mark.strength)
            self._outline(canvas, Light(mark.state, mark.action, Role.MARK), colour, 1.5)
        for light in reversed(board.lights):
            # The value that has just changed flashes, while the agent is still on its way.
            fresh = board.move and light.colour == Role.OLD and board.move.progress < 1
            pulse = 3 * math.sin(math.pi * board.move.progress) if fresh and board.move else 0
            self._outline(canvas, light, light.colour, 2.5 + pulse)
            crossed.add(light.state)

    def _outline(self, canvas: Canvas, light: Light, colour: Colour, width: float) -> None:
        square = self._square(light.state)
        corners = [square.topleft, square.topright, square.bottomright, square.bottomleft]
        if self._wedges and light.action != NONE:
            corners = wedge(square, light.action)
        width = width if square.width >= ARROWS else 1
        canvas.dashed(
            [*corners, corners[0]], colour, width, 1 if light.colour == Role.FUTURE else 0
        )

    def _mark_labels(self, canvas: Canvas, board: Board) -> None:
        """At the top right corner, for the latest few."""
        if self.camera.cell < ONE_NUMBER:
            return
        size = min(12, numeral_size(self.camera))
        latest = {mark.state: mark.label for mark in board.marks[-12:] if mark.label}
        for state, label in latest.items():
            square = self._square(state)
            if canvas.width_of(label, size) < 0.55 * square.width:
                canvas.tag(label, square.move(-3, 2).topright, Role.MARK, size, bold=False)

    def _move(self, canvas: Canvas, world: GridWorld, move: Move) -> None:
        """It walks for most of the time, and spends the rest on a fall, a restart or a jump."""
        step, cell = move.step, self.camera.cell
        heading, landed = int(world.heading[move.row]), int(world.landed[move.row])
        start, end, radius = self._perch(step.state), self._perch(landed), self._radius()
        walked, after = min(1, move.progress / 0.6), max(0, move.progress - 0.6) / 0.4
        spot = start.lerp(end, walked * walked * (3 - 2 * walked))
        if landed == step.state and heading != NONE:
            spot += WAYS[heading] * math.sin(math.pi * walked) * cell * 0.25
        if heading not in (NONE, step.action):  # it slipped: this is where it meant to go
            tail = start + (0, 0.12 * cell if self._wedges else 0)  # on the trail's lane
            tip = tail + WAYS[step.action] * cell * (0.26 if self._wedges else 0.6)
            canvas.dashed([tail, tip], Role.AGENT, 2)
            canvas.arrowhead(tip, WAYS[step.action], max(5, cell / 8), Role.AGENT)
        if world.falls[move.row] and after:
            canvas.disc(end, cell * (0.2 + 0.2 * after), Role.SPIKE, 2)
        if landed != step.next_state and after:
            canvas.dashed([end, self._perch(step.next_state)], Role.AGENT, 2)
            spot = end.lerp(self._perch(step.next_state), after)
        draw_agent(canvas, spot, radius, step.action)


def _gust(canvas: Canvas, rect: FRect, wind: int) -> None:
    colour, way = canvas.theme.mix(Role.FLOOR, Role.ACCENT, 0.4), Vector2(0, -1 if wind > 0 else 1)
    for across in (0,) if abs(wind) == 1 else (-0.15, 0.15):
        middle = Vector2(rect.center) + (across * rect.width, 0)
        canvas.line(
            [middle - way * rect.width * 0.25, middle + way * rect.width * 0.1],
            colour,
            rect.width / 20,
        )
        canvas.arrowhead(middle + way * rect.width * 0.28, way, rect.width / 5, colour)
