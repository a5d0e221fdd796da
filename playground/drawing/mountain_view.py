"""Mountain car on its hill, beside the map of position and velocity."""

import math

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from playground.agents.memory import NONE
from playground.arrays import Floats, Point
from playground.drawing import theme
from playground.drawing.board import Board, View
from playground.drawing.car_picture import car_picture
from playground.drawing.racing_view import GRASS, SKY
from playground.drawing.shapes import arrowhead, clipped, disc, fill, polygon, stroke, tag
from playground.drawing.text import rendered, write
from playground.drawing.tiles import arrow_picture, draw_agent
from playground.wording import number
from playground.worlds.mountain_car import (
    ACTIONS,
    FLAG,
    LEFT,
    RIGHT,
    TOP_SPEED,
    MountainCar,
    cell_of,
)

ACTION_COLOURS = ((58, 120, 200), (120, 128, 144), (222, 140, 52), theme.RAISED)  # last: a tie


class MountainView(View):
    """A board with arrows and no values colours the map by the greedy action."""

    def __init__(self, world: MountainCar) -> None:
        self.world, self._map = world, Rect(0, 0, 0, 0)

    def draw(self, surface: Surface, rect: Rect, board: Board) -> None:
        point = board.agent[1] if board.agent else (-0.5, 0.0)
        if board.move:
            step = board.move.step
            x, y = Vector2(step.point).lerp(step.next_point, board.move.progress)
            point = x, y
        hill, self.hint = rect.copy(), "Greedy: ◂ left, ▪ coast, ▸ right" if board.arrows else ""
        if board.arrows and board.values is None:
            self.hint = "Blue ◂ left, grey ▪ coast, orange ▸ right, dark a tie"
        if rect.width > 300 and not board.bare:
            hill.width = round(rect.width * (0.42 if rect.width > 500 else 0.32))
            self._map = Rect(
                hill.right + 62, rect.y, rect.width - hill.width - 62, rect.height - 22
            )
            self._axes(surface)
            with clipped(surface, self._map):
                self._phase_map(surface, board, point)
        with clipped(surface, hill):
            _hill(surface, hill, point[0], board.move.step.action if board.move else NONE)

    def pick(self, position: tuple[int, int]) -> tuple[int, int] | None:
        if not self._map.collidepoint(position):
            return None
        x = LEFT + (position[0] - self._map.x) / self._map.width * (RIGHT - LEFT)
        y = TOP_SPEED * (1 - 2 * (position[1] - self._map.y) / self._map.height)
        return cell_of(self.world.cells, (x, y)), NONE

    def _pixels(self, points: Floats | list[Point]) -> list[list[float]]:
        shares = (np.asarray(points) - (LEFT, TOP_SPEED)) / (RIGHT - LEFT, -2 * TOP_SPEED)
        pixels: list[list[float]] = (shares * self._map.size + self._map.topleft).tolist()
        return pixels

    def _axes(self, surface: Surface) -> None:
        area = self._map
        for x, anchor in ((LEFT, "topleft"), (RIGHT, "topright")):
            write(
                surface,
                number(x),
                (self._pixels([(x, 0)])[0][0], area.bottom + 5),
                11,
                theme.MUTED,
                anchor,
            )
        for y, anchor in ((TOP_SPEED, "topright"), (0, "midright"), (-TOP_SPEED, "bottomright")):
            write(
                surface,
                number(y),
                (area.x - 5, self._pixels([(0, y)])[0][1]),
                11,
                theme.MUTED,
                anchor,
            )
        write(surface, "position", (area.centerx, area.bottom + 5), 11, theme.MUTED, "midtop")
        upright = pygame.transform.rotate(rendered("velocity", 11, theme.MUTED), 90)
        surface.blit(upright, upright.get_rect(center=(area.x - 28, area.centery)))

    def _phase_map(self, surface: Surface, board: Board, point: Point) -> None:
        area, cells = self._map, self.world.cells
        colours = np.full((cells**2, 3), theme.RAISED, np.uint8)
        if board.values is not None:
            colours = board.scale.palette.array[board.scale.shades(board.values)]
        elif board.arrows:
            best = board.arrows.at(np.arange(cells**2))[0]
            colours[:] = np.array(ACTION_COLOURS)[
                np.where(best.sum(axis=1) > 1, 3, best.argmax(axis=1))
            ]
        small = pygame.surfarray.make_surface(colours.reshape(cells, cells, 3)[::-1].swapaxes(0, 1))
        surface.blit(pygame.transform.scale(small, area.size), area)
        if board.arrows:
            stride = math.ceil(cells * 22 / min(area.size))
            some = np.arange(stride // 2, cells, stride)
            states = (some[:, None] * cells + some).ravel()
            choices = (board.arrows.at(states)[0] @ (8, 16, 2)).tolist()
            for (x, y), choice in zip(
                self._pixels(self.world.points[states]), choices, strict=True
            ):
                if choice != 26:  # all three tie where nothing has been learned
                    surface.blit(arrow_picture(choice & 15, 0, 10), (x - 5, y - 5))
                    fill(surface, theme.WHITE, Rect(x - 1, y - 1, 3 * (choice >> 4), 3))
        flag = self._pixels([(FLAG, 0)])[0]
        stroke(surface, [(flag[0], area.y), flag, (area.right, flag[1])], theme.GOAL, 2)
        write(surface, "goal", (flag[0] - 4, area.y + 9), 11, theme.GOAL, "midright")
        half = np.array([(RIGHT - LEFT), 2 * TOP_SPEED]) / cells / 2
        centres = [(self.world.points[light.state], light.colour) for light in board.lights]
        boxes = [([centre - half, centre + half], colour) for centre, colour in centres]
        for corners, colour in [*((list(box), theme.MARK) for box in board.boxes), *boxes]:
            (left, bottom), (right, top) = self._pixels(corners)
            outline = Rect(left, top, right - left + 1, bottom - top + 1)
            pygame.draw.rect(surface, colour, outline.inflate(2, 2), 1 + (colour != theme.MARK))
        for spot in self._pixels(self.world.points[[mark.state for mark in board.marks]]):
            disc(surface, spot, 2, theme.MARK)
        earlier, latest = board.episodes()
        stroke(surface, self._pixels(earlier[:, 2:]), theme.mix(theme.AGENT, theme.PANEL, 0.3))
        if len(latest) > 1:
            pygame.draw.lines(surface, theme.AGENT, False, self._pixels(latest[:, 2:]), 2)
        draw_agent(surface, Vector2(self._pixels([point])[0]), 7)


def _hill(surface: Surface, rect: Rect, position: float, action: int) -> None:
    size = max(8, min(70, rect.width // 6, rect.height // 3))

    def ground(x: float) -> Vector2:
        across = (x - LEFT + 0.13) / (RIGHT - LEFT + 0.2)
        rise = math.sin(3 * x) * min(rect.height * 0.28, rect.width * 0.24)
        return Vector2(rect.x + across * rect.width, rect.y + rect.height * 0.6 - rise)

    fill(surface, SKY, rect)
    ridge = [ground(x) for x in np.linspace(LEFT - 0.14, RIGHT + 0.08, 60).tolist()]
    polygon(surface, [*ridge, rect.bottomright, rect.bottomleft], GRASS)
    stroke(surface, ridge, theme.mix(GRASS, theme.WHITE, 0.35), 2)
    foot, top = ground(FLAG), ground(FLAG) - (0, size * 0.7)
    stroke(surface, [foot, top], theme.TEXT, 2)
    polygon(surface, [top, top + (-size * 0.4, size * 0.13), top + (0, size * 0.28)], theme.GOAL)
    slope = (ground(position + 0.02) - ground(position - 0.02)).normalize()
    car = car_picture(size, spin=int(position * 700) % 60 // 10 * 10)
    centre = ground(position) + slope.rotate(-90) * car.height / 2
    turned = pygame.transform.rotozoom(car, slope.angle_to((1, 0)), 1)
    surface.blit(turned, turned.get_rect(center=centre))
    if action != NONE:
        push, above = slope * (action - 1), centre + slope.rotate(-90) * size * 0.45
        stroke(surface, [above - push * 10, above + push * 8], theme.WHITE, 2)
        arrowhead(surface, above + push * 16, push, 9, theme.WHITE)
        tag(surface, ACTIONS[action], (rect.x + 36, rect.y + 18), theme.HOVER)
