"""A grid with its agent: the cells, then the trail, the numbers, the outlines and the move."""

import math

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from playground.agents.memory import NONE
from playground.arrays import Floats
from playground.drawing import theme
from playground.drawing.board import Board, Move, View
from playground.drawing.camera import Camera
from playground.drawing.grid_cells import ARROWS, FOUR_NUMBERS, ONE_NUMBER, Cells, wedge
from playground.drawing.shapes import arrowhead, clipped, dashes, disc, stroke, tag
from playground.drawing.text import write
from playground.drawing.theme import Colour
from playground.drawing.tiles import WAYS, draw_agent
from playground.levels.model import GridLevel
from playground.wording import signed
from playground.worlds.grid import GridWorld

WIND_STRIP = 20
FRESH_STEPS = 40  # of a trail, which are drawn bright


class GridView(View):
    """Without a `world`, as for a level that cannot run yet, it draws no agent or trail."""

    def __init__(
        self, level: GridLevel, world: GridWorld | None = None, camera: Camera | None = None
    ) -> None:
        self.level, self.world, self.camera = level, world, camera or Camera()
        self.cells = Cells(level)
        self._wedges, self._lane = False, 0.0

    def draw(self, surface: Surface, rect: Rect, board: Board) -> None:
        camera, strip = self.camera, WIND_STRIP * (any(self.level.wind) and rect.height > 150)
        camera.frame(Rect(rect.x, rect.y, rect.width, rect.height - strip), self.level.shape)
        self._wedges = board.q is not None and camera.cell >= FOUR_NUMBERS
        self.hint = "One value a cell. Zoom in with the wheel or + for all four"
        self.hint *= board.q is not None and not self._wedges
        numbered = board.values is not None and camera.cell >= ONE_NUMBER
        self._lane = 0.135 if self._wedges else 0.18 * numbered
        with clipped(surface, rect):
            if strip:
                self._wind(surface)
        with clipped(surface, camera.rect):
            self.cells.draw(surface, camera, board)
            if board.values is None:
                self._gusts(surface)
            earlier, latest = board.episodes()
            moving = board.move is not None and board.move.progress < 0.6
            latest, faint = latest[: len(latest) - moving], theme.mix(theme.AGENT, theme.PANEL, 0.4)
            fresh = FRESH_STEPS if board.agent else len(latest)
            older = earlier if len(latest) < fresh and len(earlier) < 2 * fresh else earlier[:0]
            crossed = self._trail(surface, np.vstack([older, latest[:-fresh]]), faint, 0.03)
            crossed |= self._trail(surface, latest[-fresh:], theme.AGENT, 0.065)
            for low, high in board.boxes:
                corner = camera.pixel(low)
                pygame.draw.rect(surface, theme.MARK, (corner, camera.pixel(high) - corner), 1)
            self.cells.label(
                surface, camera, board, range(self.cells.kinds.size) if board.boxes else crossed
            )
            self._outlines(surface, board)
            if board.move and self.world:
                self._move(surface, self.world, board.move)
            elif board.agent:
                draw_agent(surface, self._spot(board.agent[0]), self._radius())

    def pick(self, position: tuple[int, int]) -> tuple[int, int] | None:
        (row, column), (rows, columns) = self.camera.cell_at(position), self.level.shape
        if not (0 <= row < rows and 0 <= column < columns):
            return None
        offset = Vector2(position) - self.camera.pixel((column, row))
        action = max(range(4), key=lambda action: offset.dot(WAYS[action]))
        return row * columns + column, action if self._wedges else NONE

    def wheel(self, turns: int, position: tuple[int, int] | None = None) -> None:
        self.camera.zoom_by(turns, position)

    def pan(self, pixels: tuple[float, float]) -> None:
        self.camera.pan(pixels)

    def _square(self, state: int) -> Rect:
        return self.camera.square(*divmod(int(state), self.level.shape[1]))

    def _spot(self, state: int) -> Vector2:
        """The agent walks a little below the middle, in the lane between the numbers."""
        row, column = divmod(int(state), self.level.shape[1])
        return self.camera.pixel((column, row + self._lane))

    def _radius(self) -> float:
        return max(5, self.camera.cell * (0.14 if self._wedges else 0.22 if self._lane else 0.32))

    def _wind(self, surface: Surface) -> None:
        camera = self.camera
        y = min(camera.rect.bottom, camera.square(self.level.shape[0], 0).top) + WIND_STRIP // 2
        for column in camera.visible()[1] if camera.cell >= ARROWS else ():
            if wind := self.level.wind[column]:
                text = ("↑" if wind > 0 else "↓") + str(abs(wind))
                text = "wind " + text if camera.cell >= FOUR_NUMBERS else text
                write(surface, text, (camera.pixel((column, 0)).x, y), 11, theme.ACCENT, "center")

    def _gusts(self, surface: Surface) -> None:
        """Where no numbers fill the cells, the wind shows in them."""
        rows, columns = self.camera.visible()
        size, colour = int(self.camera.cell * 0.6), theme.mix(theme.FLOOR, theme.ACCENT, 0.35)
        for column in columns if self.level.wind and len(rows) * len(columns) < 2000 else ():
            wind = self.level.wind[column]
            sign = "↑⇈↓⇊"[2 * (wind < 0) + (abs(wind) > 1)]
            for row in (row for row in rows if wind and self.level.grid[row][column] in ".F"):
                write(surface, sign, self.camera.pixel((column, row)), size, colour, "center")

    def _trail(self, surface: Surface, steps: Floats, colour: Colour, thickness: float) -> set[int]:
        """Returns the cells that it crosses."""
        if self.world is None or not len(steps):
            return set()
        width, columns = max(2, min(7, round(self.camera.cell * thickness))), self.level.shape[1]
        starts = (steps[:, 3] * columns + steps[:, 2]).astype(np.int64)
        ends = self.world.landed[steps[:, 1].astype(np.int64)]
        places = np.stack(np.divmod([starts, ends], columns)[::-1], axis=2).transpose(1, 0, 2)
        legs = (places * self.camera.cell + self._spot(0)).reshape(-1, 4).tolist()
        for x, y, to_x, to_y in set(map(tuple, legs)):
            pygame.draw.line(surface, colour, (x, y), (to_x, to_y), width)
            if width > 2:
                disc(surface, (to_x, to_y), width * 0.7, colour)
        return {*starts.tolist(), *ends.tolist()}

    def _outlines(self, surface: Surface, board: Board) -> None:
        for mark in board.marks:
            colour = theme.mix(theme.LINE, theme.MARK, 0.3 + 0.7 * mark.strength)
            self._outline(surface, mark.state, mark.action, colour, 2)
        for light in reversed(board.lights):
            self._outline(surface, *light, 3)
        latest = {mark.state: mark for mark in board.marks[-12:] if mark.label}
        for state, mark in latest.items() if self.camera.cell >= ONE_NUMBER else ():
            place = self._square(state).move(-len(mark.label) * 2, 2).topright
            tag(surface, mark.label, place, theme.MARK, 9)

    def _outline(
        self, surface: Surface, state: int, action: int, colour: Colour, width: int
    ) -> None:
        square = self._square(state)
        if self._wedges and action != NONE:
            corners = wedge(square, action)
            stroke(surface, [*corners, corners[0]], colour, 2)
        else:
            width = width if square.width >= ARROWS else 1
            pygame.draw.rect(surface, colour, square.inflate(2, 2), width, square.width // 10)

    def _move(self, surface: Surface, world: GridWorld, move: Move) -> None:
        """It walks for most of the time, and spends the rest on a fall, a restart or a jump."""
        step, cell = move.step, self.camera.cell
        heading, landed = int(world.heading[move.row]), int(world.landed[move.row])
        start, end, radius = self._spot(step.state), self._spot(landed), self._radius()
        if not world.action_counts[landed]:  # no numbers there, but a caption below
            end.y -= self._lane * cell
        walked, after = min(1, move.progress / 0.6), max(0, move.progress - 0.6) / 0.4
        spot = start.lerp(end, walked * walked * (3 - 2 * walked))
        if landed == step.state and heading != NONE:
            spot += WAYS[heading] * math.sin(math.pi * walked) * cell * 0.25
        fell, words = bool(world.falls[move.row]), []
        if heading not in (NONE, step.action):
            tip = start + WAYS[step.action] * cell * 0.8
            dashes(surface, start, tip, theme.WHITE, 2)
            arrowhead(surface, tip, WAYS[step.action], max(5, cell / 7), theme.WHITE)
            words.append("slip")
        if heading != NONE and self.level.wind and self.level.wind[step.state % world.shape[1]]:
            words.append("wind")
        if fell and after:
            disc(surface, end, cell * (0.2 + 0.25 * after), theme.BAD, 2)
            words.append("fell " + signed(step.reward))
        if landed != step.next_state and after:
            dashes(surface, end, self._spot(step.next_state), theme.AGENT, 2)
            spot = end.lerp(self._spot(step.next_state), after)
        elif fell:
            radius *= 1 - 0.35 * after
        draw_agent(surface, spot, radius, step.action)
        if words and cell >= ARROWS:
            above = (end if fell else spot) - (0, max(radius + 12, cell * 0.5))
            tag(surface, ", ".join(words), above, theme.BAD if fell else theme.WHITE)
