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
from playground.drawing.flashes import FLASHING, Flashes, value_palette
from playground.drawing.layout import columns, cut
from playground.drawing.scenery import draw_burst, draw_flag, draw_hills, draw_pine, draw_sky, scene
from playground.drawing.theme import RGB, Colour
from playground.drawing.view import View
from playground.presenters.data import Board, Move
from playground.presenters.roles import Role
from playground.presenters.scales import SHADES, UNTRIED
from playground.worlds.continuous import cell_of
from playground.worlds.mountain_car import FLAG, LEFT, RIGHT, TOP_SPEED, MountainCar

ACTION_SHADES = np.array([0, SHADES // 2, SHADES - 1, UNTRIED], np.uint8)  # the last is for a tie


class MountainView(View):
    """The car on its hill, and a map of its values, or else of its greedy actions."""

    def __init__(self, world: MountainCar) -> None:
        self.world = world
        self._map = Rect(0, 0, 0, 0)
        self._flashes = Flashes()

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        point = Vector2(board.agent[1] if board.agent else (-0.5, 0.0))
        if board.move:
            point = Vector2(board.move.step.observation).lerp(
                board.move.step.next_observation, board.move.progress
            )
        self.hint = "Greedy: ← left, • coast, → right" if board.arrows else ""
        hill, self._map, self.animating = rect, Rect(0, 0, 0, 0), False
        map_alone = board.agent is None and board.values is not None  # as in a figure
        if map_alone or (rect.width > 300 and not (board.bare or board.map)):
            self._map = rect.copy()
            share = 0 if map_alone else 0.48 if rect.width > 500 else 0.3
            hill = cut(self._map, "left", rect.width * share, 58)
            cut(self._map, "bottom", 18)
            self._axes(canvas)
            with scene(canvas, self._map):
                self._draw_values(canvas, board)
                self._overlays(canvas, board, point)
            canvas.outline(self._map, Role.HOVER, 1, sizes.RADIUS)
        if map_alone:
            return
        with scene(canvas, hill):
            canvas.sprites(_landscape, hill.size, [(None, hill.topleft)], opaque=True)
            _draw_drive(canvas, hill, point[0], board.move)

    def pick(self, position: Point) -> tuple[int, int] | None:
        if not self._map.collidepoint(position):
            return None
        x = LEFT + (position[0] - self._map.x) / self._map.width * (RIGHT - LEFT)
        y = TOP_SPEED * (1 - 2 * (position[1] - self._map.y) / self._map.height)
        return cell_of(self.world.discretisation, (x, y)), NONE

    def position_of(self, state: int, action: int) -> Vector2 | None:
        """Return the middle of the state's cell on the map, which stands for all its actions."""
        return Vector2(*self._places(self.world.points[state])[0]) if self._map else None

    def _places(self, points: Floats | list[Point]) -> Floats:
        """Return where these pairs of position and velocity are on the map."""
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

    def _draw_values(self, canvas: Canvas, board: Board) -> None:
        """Draw the map's colours, then the path, and over that some of the greedy actions."""
        cells, palette = self.world.discretisation.sides[0], value_palette(canvas.theme, board)
        shades = np.full(cells**2, UNTRIED, np.uint8)
        if board.values is not None and not board.terrain:
            shades = self._flashes.shades(board)
            self.animating = FLASHING in shades
        elif board.arrows:
            best, palette = board.arrows.at(np.arange(cells**2))[0], canvas.theme.palette("error")
            shades = ACTION_SHADES[np.where(best.sum(axis=1) > 1, 3, best.argmax(axis=1))]
        canvas.image(shades.reshape(cells, cells)[::-1], palette, self._map)
        earlier, latest = board.episodes()
        canvas.line(self._places(earlier[::2, 2:]), Role.PATH, 1)
        canvas.line(self._places(latest[::-2, 2:]), Role.AGENT, 2)
        if board.arrows:
            stride = math.ceil(cells * 26 / max(1, min(self._map.size)))
            some = np.arange(stride // 2, cells, stride)
            states = (some[:, None] * cells + some).ravel()
            best = board.arrows.at(states)[0]
            states = states[best.sum(axis=1) == 1]
            actions = best[best.sum(axis=1) == 1].argmax(axis=1)
            inks = (canvas.theme.ink_on(palette[shade]) for shade in shades[states].tolist())
            corners = (self._places(self.world.points[states]) - 6).tolist()
            canvas.sprites(
                _action,
                (12, 12),
                zip(zip(actions.tolist(), inks, strict=True), corners, strict=True),
            )

    def _overlays(self, canvas: Canvas, board: Board, point: Point) -> None:
        """Draw the goal, the active features, the agent and the lit cells on the map."""
        area, (flag_x, flag_y) = self._map, self._places([(FLAG, 0)])[0].tolist()
        goal = FRect(flag_x, area.y, area.right - flag_x, flag_y - area.y)
        canvas.fill(goal, Role.GOAL)
        canvas.tag("Goal", (goal.centerx, area.y + 16), Role.GOAL)
        for corners in board.boxes:
            (left, bottom), (right, top) = self._places(list(corners)).tolist()
            canvas.outline(FRect(left, top, right - left, bottom - top), Role.MARK, 1, 3)
        for spot in self._places(self.world.points[[mark.state for mark in board.marks]]).tolist():
            canvas.disc(spot, 2, Role.MARK)
        if board.agent:
            tiles.draw_agent(canvas, self._places([point])[0].tolist(), 8)
        for light in reversed(board.lights):  # two in one cell lie one inside the other
            grown = 13 if light.colour == Role.FUTURE else 7
            cell = FRect((0, 0), Vector2(area.size) / self.world.discretisation.sides[0]).inflate(
                grown, grown
            )
            cell.center = self._places(self.world.points[light.state])[0].tolist()
            canvas.ring(cell, light.colour, 6)


def _action(canvas: Canvas, rect: FRect, key: tuple[int, RGB]) -> None:
    """Draw an arrow the way that the action pushes, or a dot for coasting."""
    action, ink = key
    centre, way = Vector2(rect.center), Vector2((action - 1) * 0.4 * rect.width, 0)
    if not way:
        canvas.disc(centre, rect.width / 7, ink)
        return
    tiles.draw_arrow(canvas, centre - way, centre + way, 0.29 * rect.width, rect.width / 8, ink)


def _car_length(rect: Rect | FRect) -> float:
    return max(8, min(96, rect.width / 6, rect.height / 3))


def _ground(rect: Rect | FRect, position: float) -> Vector2:
    """Return the point of the hill at a position. The hill's height is sin(3 x position)."""
    across = (position - LEFT + 0.18) / (RIGHT - LEFT + 0.32)
    rise = math.sin(3 * position) * min(rect.height * 0.27, rect.width * 0.23)
    return Vector2(rect.x + across * rect.width, rect.y + rect.height * 0.58 - rise)


def _landscape(canvas: Canvas, rect: FRect, key: None) -> None:
    """Draw all of the scene that stands still."""
    size, mix = _car_length(rect), canvas.theme.mix
    canvas.fill(rect, Role.SKY)
    draw_sky(canvas, rect)
    for top, colour in ((0.36, mix(Role.SKY, Role.HILLS, 0.5)), (0.52, Role.HILLS)):
        band = FRect(rect.x, rect.y + top * rect.height, rect.width, 0.26 * rect.height)
        draw_hills(canvas, band, colour, 900 * top)
        canvas.fill(
            FRect(rect.x, band.bottom - 1, rect.width, rect.bottom - band.bottom + 1), colour
        )
    ridge = [_ground(rect, x) for x in np.linspace(LEFT - 0.2, RIGHT + 0.16, 120).tolist()]
    earth: tuple[Colour, ...] = (
        mix(Role.ROAD, Role.LINE, 0.6),
        mix(Role.GRASS, Role.SKY, 0.15),
        Role.GRASS,
        mix(Role.GRASS, Role.BLACK, 0.1),
    )
    for depth, colour in zip((0, 0.06, 0.5, 1.3), earth, strict=True):
        edge = [(x, min(rect.bottom, y + depth * size)) for x, y in ridge]
        canvas.polygon([*edge, (edge[-1][0], rect.bottom), (edge[0][0], rect.bottom)], colour)
    for x, depth in ((-1.26, 1.2), (-1.14, 1.35), (0.2, 1.5), (0.42, 1.3), (0.54, 1.7)):
        draw_pine(canvas, _ground(rect, x) + (0, depth * size), 0.6 * size)
    draw_flag(canvas, _ground(rect, FLAG), 0.8 * size, Role.FLAME)


def _draw_drive(canvas: Canvas, rect: Rect, position: float, move: Move | None) -> None:
    """Draw the car, the push that it was given, and its arrival at the flag."""
    size, foot = _car_length(rect), _ground(rect, position)
    slope = (_ground(rect, position + 0.02) - _ground(rect, position - 0.02)).normalize()
    draw_car(canvas, foot, size, spin=position * 700, tilt=-slope.angle_to((1, 0)))
    if move is None:
        return
    if move.step.terminated:
        draw_burst(canvas, foot - (0, 0.4 * size), size, move.progress, Role.FLAME)
        canvas.tag("At the flag!", (rect.centerx, rect.bottom - 16), Role.GOAL, sizes.BODY)
    elif push := slope * (move.step.action - 1) * size / 4:
        above = foot + slope.rotate(-90) * size * 0.62
        canvas.line([above - push, above + 0.6 * push], Role.TEXT, max(1.5, size / 26))
        canvas.arrowhead(above + 1.2 * push, push, size / 6, Role.TEXT)
    plate = Rect(rect.x + 10, rect.y + 10, 156, 26)
    if plate.right < rect.right - 50:
        canvas.box(plate, Role.PANEL)
        for action, place in enumerate(columns(plate.inflate(-6, -6), 3, 0)):
            taken = action == move.step.action
            if taken:
                canvas.box(place, Role.TEXT, 6)
            ink = Role.PANEL if taken else Role.MUTED
            canvas.text(
                MountainCar.actions[action], place.center, sizes.SMALL, ink, "center", taken
            )
