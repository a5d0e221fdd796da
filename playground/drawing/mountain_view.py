"""Mountain car on its hill, beside the map of position and velocity."""

import math

import numpy as np
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.core.wording import number
from playground.drawing import sizes, tiles
from playground.drawing.canvas import Canvas
from playground.drawing.car_picture import draw_car
from playground.drawing.layout import cut
from playground.drawing.theme import RGB
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.scales import SHADES, UNTRIED
from playground.worlds.continuous import cell_of
from playground.worlds.mountain_car import FLAG, LEFT, RIGHT, TOP_SPEED, MountainCar

ACTION_SHADES = np.array([0, SHADES // 2, SHADES - 1, UNTRIED], np.uint8)  # the last is for a tie


class MountainView(View):
    """A board with arrows and no values colours the map by the greedy action."""

    def __init__(self, world: MountainCar) -> None:
        self.world = world
        self._map = Rect(0, 0, 0, 0)

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        point = Vector2(board.agent[1] if board.agent else (-0.5, 0.0))
        if board.move:
            point = Vector2(board.move.step.observation).lerp(
                board.move.step.next_observation, board.move.progress
            )
        self.hint = "Greedy: ◂ left, ▪ coast, ▸ right" if board.arrows else ""
        hill = rect
        if rect.width > 300 and not board.bare:
            self._map = rect.copy()
            hill = cut(self._map, "left", rect.width * (0.4 if rect.width > 500 else 0.3), 58)
            cut(self._map, "bottom", 18)
            self._axes(canvas)
            with canvas.clipped(self._map):
                self._colours(canvas, board)
                self._overlays(canvas, board, point)
        with canvas.clipped(hill):
            _hill(canvas, hill, point[0], board.move.step.action if board.move else NONE)

    def pick(self, position: Point) -> tuple[int, int] | None:
        if not self._map.collidepoint(position):
            return None
        x = LEFT + (position[0] - self._map.x) / self._map.width * (RIGHT - LEFT)
        y = TOP_SPEED * (1 - 2 * (position[1] - self._map.y) / self._map.height)
        return cell_of(self.world.cutting, (x, y)), NONE

    def _places(self, points: Floats | list[Point]) -> Floats:
        top_left, extent = (LEFT, TOP_SPEED), (RIGHT - LEFT, -2 * TOP_SPEED)
        shares = (np.asarray(points).reshape(-1, 2) - top_left) / extent
        return np.asarray(shares * self._map.size + self._map.topleft)

    def _axes(self, canvas: Canvas) -> None:
        area = self._map
        for text, spot, anchor in (
            (number(LEFT), (area.left, area.bottom + 5), "topleft"),
            ("position", (area.centerx, area.bottom + 5), "midtop"),
            (number(RIGHT), (area.right, area.bottom + 5), "topright"),
            (number(TOP_SPEED), (area.x - 5, area.top), "topright"),
            ("velocity", (area.x - 5, area.centery), "midright"),
            (number(-TOP_SPEED), (area.x - 5, area.bottom), "bottomright"),
        ):
            canvas.text(text, spot, sizes.TINY, Role.MUTED, anchor)

    def _colours(self, canvas: Canvas, board: Board) -> None:
        cells, name = self.world.cutting.cells, board.scale.palette
        shades = np.full(cells**2, UNTRIED, np.uint8)
        if board.values is not None and not board.terrain:
            untried = None if board.tries is None else board.tries.sum(axis=1) == 0
            shades = board.scale.shades(board.values, untried)
        elif board.arrows:
            best, name = board.arrows.at(np.arange(cells**2))[0], "error"
            shades = ACTION_SHADES[np.where(best.sum(axis=1) > 1, 3, best.argmax(axis=1))]
        palette = canvas.theme.palette(name)
        canvas.image(shades.reshape(cells, cells)[::-1], palette, self._map)
        if board.arrows:
            stride = math.ceil(cells * 22 / max(1, min(self._map.size)))
            some = np.arange(stride // 2, cells, stride)
            states = (some[:, None] * cells + some).ravel()
            best = board.arrows.at(states)[0]
            states = states[best.sum(axis=1) == 1]
            actions = best[best.sum(axis=1) == 1].argmax(axis=1)
            inks = (canvas.theme.ink_on(palette[shade]) for shade in shades[states].tolist())
            corners = (self._places(self.world.points[states]) - 4).tolist()
            canvas.sprites(
                _action, (8, 8), zip(zip(actions.tolist(), inks, strict=True), corners, strict=True)
            )

    def _overlays(self, canvas: Canvas, board: Board, point: Point) -> None:
        area, (flag_x, flag_y) = self._map, self._places([(FLAG, 0)])[0]
        canvas.line([(flag_x, area.y), (flag_x, flag_y), (area.right, flag_y)], Role.TEXT, 1.5)
        canvas.tag("goal", (flag_x - 22, area.y + 10), Role.GOAL)
        half = np.array([RIGHT - LEFT, 2 * TOP_SPEED]) / self.world.cutting.cells / 2
        centres = [(self.world.points[light.state], light.colour) for light in board.lights]
        boxes = [([centre - half, centre + half], colour, 2) for centre, colour in centres]
        for corners, colour, width in [*((list(box), Role.MARK, 1) for box in board.boxes), *boxes]:
            (left, bottom), (right, top) = self._places(corners).tolist()
            canvas.outline(
                FRect(left, top, right - left, bottom - top).inflate(2, 2), colour, width
            )
        for spot in self._places(self.world.points[[mark.state for mark in board.marks]]).tolist():
            canvas.disc(spot, 2, Role.MARK)
        earlier, latest = board.episodes()
        canvas.line(
            self._places(earlier[::2, 2:]), canvas.theme.mix(Role.AGENT, Role.PANEL, 0.4), 0.7
        )
        canvas.line(self._places(latest[::-2, 2:]), Role.AGENT, 1.5)
        tiles.draw_agent(canvas, self._places([point])[0].tolist(), 7)


def _action(canvas: Canvas, rect: FRect, key: tuple[int, RGB]) -> None:
    action, ink = key
    if MountainCar.actions[action] == "coast":
        canvas.fill(rect.scale_by(0.45), ink)
    else:
        tiles.arrows(canvas, rect, (8 if MountainCar.actions[action] == "left" else 2, 0, ink))


def _hill(canvas: Canvas, rect: Rect, position: float, action: int) -> None:
    size = max(8, min(70, rect.width // 6, rect.height // 3))

    def ground(x: float) -> Vector2:
        across = (x - LEFT + 0.13) / (RIGHT - LEFT + 0.2)
        rise = math.sin(3 * x) * min(rect.height * 0.28, rect.width * 0.24)
        return Vector2(rect.x + across * rect.width, rect.y + rect.height * 0.6 - rise)

    canvas.fill(rect, Role.SKY)
    ridge = [ground(x) for x in np.linspace(LEFT - 0.14, RIGHT + 0.08, 60).tolist()]
    canvas.polygon([*ridge, rect.bottomright, rect.bottomleft], Role.GRASS)
    top = ground(FLAG) - (0, size * 0.7)
    canvas.line([ground(FLAG), top], Role.TEXT, 2)
    canvas.polygon([top, top + (-size * 0.4, size * 0.13), top + (0, size * 0.28)], Role.FLAME)
    slope = (ground(position + 0.02) - ground(position - 0.02)).normalize()
    draw_car(canvas, ground(position), size, spin=position * 700, tilt=-slope.angle_to((1, 0)))
    if action != NONE:
        push, above = slope * (action - 1), ground(position) + slope.rotate(-90) * size * 0.66
        canvas.line([above - push * 10, above + push * 8], Role.TEXT, 2)
        canvas.arrowhead(above + push * 16, push, 9, Role.TEXT)
        canvas.tag(MountainCar.actions[action], (rect.x + 34, rect.y + 18), Role.PANEL)
