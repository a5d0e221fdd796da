"""The racing car on its track, beside its state graph."""

import math

import pygame
from pygame import Rect, Surface, Vector2

from playground.drawing import theme
from playground.drawing.board import Board
from playground.drawing.car_picture import car_picture
from playground.drawing.graph_view import GraphView
from playground.drawing.shapes import box, clipped, disc, fill, polygon, tag
from playground.drawing.text import write
from playground.worlds.graph import GraphWorld

HEAT = {"cool": 0, "warm": 1, "overheated": 2}
HEAT_COLOURS = (theme.ACCENT, theme.OLD, theme.BAD)
PACE = {"slow": 110, "fast": 420}  # pixels a second
SKY, FAR, NEAR, GRASS, ROAD = (27, 42, 74), (40, 60, 98), (34, 78, 92), (36, 92, 76), (50, 55, 68)


class RacingView(GraphView):
    restless = True

    def __init__(self, world: GraphWorld) -> None:
        super().__init__(world)
        self._clock = self._travelled = 0.0

    def draw(self, surface: Surface, rect: Rect, board: Board) -> None:
        track = rect.copy()
        if rect.width >= 640:
            track.width = min(round(rect.width * 0.32), rect.width - 480)
            left = track.right + theme.GAP
            super().draw(surface, Rect(left, rect.y, rect.right - left, rect.height), board)
        elif not board.bare:
            super().draw(surface, rect, board)
            return
        with clipped(surface, track):
            self._track(surface, track, board)

    def _track(self, surface: Surface, rect: Rect, board: Board) -> None:
        world, step = self.world, board.move.step if board.move else None
        state = board.agent[0] if board.agent else board.lights[0].state if board.lights else 0
        heat = HEAT[world.states[step.next_state if step else state]]
        action = world.actions[step.state][step.action] if step else ""
        if not step and len(board.lights) > 1:  # a planner: show the action that it backs up
            action = world.actions[state][board.lights[1].action]
        pace = 0 if heat == 2 else PACE.get(action, 0)
        self._travelled += pace * min(0.1, abs(board.clock - self._clock))
        self._clock = board.clock
        road = _scenery(surface, rect, self._travelled)

        bonnet = (theme.AGENT, theme.OLD, (90, 40, 36))[heat]
        car = car_picture(
            min(int(rect.width * 0.58), rect.height), bonnet, int(self._travelled) % 60 // 10 * 10
        )
        bounce = math.sin(self._travelled / 14) * pace / 400
        place = car.get_rect(midbottom=(rect.centerx, road.centery + road.height // 4 + bounce))
        for line in range(4 if action == "fast" and pace else 0):
            length = 14 + (self._travelled / 4 + line * 17) % 30
            fill(
                surface,
                theme.TEXT,
                Rect(place.x - 8 - length, place.y + 14 + line * place.height // 6, length, 2),
            )
        surface.blit(car, place)
        _exhaust(
            surface,
            Vector2(place.x + place.width * 0.78, place.y + place.height * 0.48),
            place.width,
            heat,
            board.clock,
        )
        if rect.height > 140:
            _gauges(surface, rect, heat, "stopped" if not pace else action)


def _scenery(surface: Surface, rect: Rect, travelled: float) -> Rect:
    """Returns the road."""
    road = Rect(rect.x, rect.y + rect.height * 0.68, rect.width, rect.height * 0.24)
    fill(surface, SKY, rect)
    for colour, drift, height, length in ((FAR, 0.06, 0.25, 47), (NEAR, 0.2, 0.12, 31)):
        ridge = []
        for x in range(0, rect.width + 8, 8):
            turn = (x + travelled * drift) / length
            rise = 1 + 0.3 * math.sin(turn) + 0.2 * math.sin(turn * 0.43 + 1)
            ridge.append((rect.x + x, road.y - rect.height * height * rise))
        polygon(surface, [*ridge, rect.bottomright, rect.bottomleft], colour)
    fill(surface, GRASS, Rect(rect.x, road.y - 8, rect.width, rect.height))
    fill(surface, ROAD, road)
    for x in range(rect.x - int(travelled) % 64, rect.right, 64):
        fill(surface, theme.MUTED, Rect(x, road.centery, 30, 3))
        for y in (road.top - 4, road.bottom):
            fill(surface, theme.TEXT, Rect(x, y, 32, 5))
            fill(surface, theme.SPIKE, Rect(x + 32, y, 32, 5))
    return road


def _exhaust(surface: Surface, engine: Vector2, size: int, heat: int, clock: float) -> None:
    """Steam from a warm engine; smoke and flames from an overheated one."""
    for puff in range(4 * heat):
        age = (clock * 0.8 + puff / (4 * heat)) % 1
        drift = Vector2(-0.3 * age + 0.03 * math.sin(puff * 5), -0.08 - 0.3 * heat * age) * size
        colour = theme.mix(theme.TEXT if heat == 1 else theme.LINE, SKY, 0.2 + 0.7 * age)
        disc(surface, engine + drift, size * (0.02 + 0.04 * heat * age), colour)
    for colour, scale in ((theme.BAD, 1.0), (theme.OLD, 0.7), ((255, 240, 170), 0.4))[
        : 3 * (heat == 2)
    ]:
        for tongue in (-1, 1, 0):
            base, half = engine + (tongue * size * 0.07, 2), size * 0.055 * scale
            flicker = math.sin(clock * 13 + tongue * 2)
            tip = (
                base
                + Vector2(0.03 * flicker, -scale * (0.3 - 0.09 * abs(tongue) + 0.04 * flicker))
                * size
            )
            polygon(surface, [base - (half, half), tip, base + (half, -half)], colour)
            pygame.draw.aacircle(surface, colour, base - (0, half), half)


def _gauges(surface: Surface, rect: Rect, heat: int, pace: str) -> None:
    write(surface, "Engine", (rect.x + 12, rect.y + 18), theme.SMALL, theme.MUTED)
    for level in range(3):
        colour = HEAT_COLOURS[heat] if level <= heat else theme.HOVER
        box(surface, Rect(rect.x + 62 + level * 20, rect.y + 13, 17, 10), colour, 3)
    name = ("cool", "warm", "on fire")[heat]
    write(surface, name, (rect.x + 126, rect.y + 18), theme.SMALL, HEAT_COLOURS[heat], bold=True)
    write(surface, "Speed", (rect.x + 12, rect.y + 42), theme.SMALL, theme.MUTED)
    tag(surface, pace, (rect.x + 92, rect.y + 42), theme.HOVER)
