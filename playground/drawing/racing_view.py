"""The racing car on its track, beside its state graph."""

import math

from pygame import FRect, Rect, Vector2

from playground.agents.records import NONE
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.car_picture import HEIGHT, draw_car
from playground.drawing.graph.view import GraphView
from playground.drawing.layout import cut
from playground.presenters.data import Board
from playground.presenters.roles import Role

HEAT = {"cool": 0, "warm": 1, "overheated": 2}
ABOVE, BESIDE = 410, 740  # the height, and the width, that have room for the track and the graph
PACE = {"slow": 110, "fast": 420}  # units a second


class RacingView(GraphView):
    restless = True

    _clock = _travelled = 0.0

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """The track goes above the graph or beside it, or is left out, as there is room."""
        graph, track = rect.copy(), rect if board.unlabelled else None
        if not track and rect.height >= ABOVE:
            track = cut(graph, "top", min(190, rect.height - 290), sizes.GAP)
        elif not track and rect.width >= BESIDE:
            track = cut(graph, "left", min(rect.width * 0.3, rect.width - 560), sizes.GAP)
        if not board.unlabelled:
            super().draw(canvas, graph, board)
        if track:
            with canvas.clipped(track):
                self._track(canvas, track, board)

    def height_at(self, width: int) -> int:
        return 360

    def _track(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        diagram, step = self.diagram, board.move.step if board.move else None
        lit = board.lights[0].state if board.lights else 0
        state = board.agent[0] if board.agent else lit
        heat = HEAT[diagram.states[step.next_state if step else state]]
        action = diagram.actions[step.state][step.action] if step else ""
        for light in board.lights[::-1] if not step else ():  # a planner's backed-up action
            if light.state == state and light.action != NONE and light.colour != Role.MARK:
                action = diagram.actions[state][light.action]
        pace = 0 if heat == 2 else PACE.get(action, 0)
        self._travelled += pace * min(0.1, abs(board.clock - self._clock))
        self._clock = board.clock
        road = _scenery(canvas, rect, self._travelled)

        length = min(rect.width * 0.58, rect.height)
        car = FRect(0, 0, length, length * HEIGHT)
        car.midbottom = (
            rect.centerx,
            road.centery + road.height / 4 + math.sin(self._travelled / 14) * pace / 400,
        )
        for line in range(4 if action == "fast" and pace else 0):
            streak = 14 + (self._travelled / 4 + line * 17) % 30
            canvas.fill(
                FRect(car.x - 8 - streak, car.y + 14 + line * car.height / 6, streak, 2), Role.WHITE
            )
        draw_car(
            canvas,
            car.midbottom,
            length,
            (Role.AGENT, Role.FLAME, Role.CLIFF)[heat],
            self._travelled * 3,
        )
        _exhaust(
            canvas,
            Vector2(car.x + length * 0.78, car.y + car.height * 0.48),
            length,
            heat,
            board.clock,
        )
        if rect.height > 115:
            _gauges(canvas, rect, heat, action if pace else "stopped")


def _scenery(canvas: Canvas, rect: Rect, travelled: float) -> FRect:
    """Returns the road."""
    road = FRect(rect.x, rect.y + rect.height * 0.68, rect.width, rect.height * 0.24)
    canvas.fill(rect, Role.SKY)
    near = canvas.theme.mix(Role.HILLS, Role.GRASS, 0.6)
    for colour, drift, height, length in ((Role.HILLS, 0.06, 0.25, 47), (near, 0.2, 0.12, 31)):
        ridge = []
        for x in range(0, rect.width + 8, 8):
            turn = (x + travelled * drift) / length
            rise = 1 + 0.3 * math.sin(turn) + 0.2 * math.sin(turn * 0.43 + 1)
            ridge.append((rect.x + x, road.y - rect.height * height * rise))
        canvas.polygon([*ridge, (rect.right, road.y), (rect.x, road.y)], colour)
    canvas.fill(FRect(rect.x, road.y - 8, rect.width, rect.height), Role.GRASS)
    canvas.fill(road, Role.ROAD)
    for x in range(rect.x - int(travelled) % 64, rect.right, 64):
        canvas.fill(FRect(x, road.centery, 30, 3), Role.GLASS)
        for y in (road.top - 4, road.bottom):
            canvas.fill(FRect(x, y, 32, 5), Role.WHITE)
            canvas.fill(FRect(x + 32, y, 32, 5), Role.SPIKE)
    return road


def _exhaust(canvas: Canvas, engine: Vector2, size: float, heat: int, clock: float) -> None:
    """Steam from a warm engine; smoke and flames from an overheated one."""
    for puff in range(4 * heat):
        age = (clock * 0.8 + puff / (4 * heat)) % 1
        drift = Vector2(-0.3 * age + 0.03 * math.sin(puff * 5), -0.08 - 0.3 * heat * age) * size
        colour = canvas.theme.mix(Role.WHITE if heat == 1 else Role.LINE, Role.SKY, 0.2 + 0.7 * age)
        canvas.disc(engine + drift, size * (0.02 + 0.04 * heat * age), colour)
    if heat != HEAT["overheated"]:
        return
    for flame, scale in ((Role.BAD, 1.0), (Role.FLAME, 0.7), (Role.WHITE, 0.3)):
        for tongue in (-1, 1, 0):
            base, half = engine + (tongue * size * 0.07, 2), size * 0.055 * scale
            flicker = math.sin(clock * 13 + tongue * 2)
            tip = (
                base
                + Vector2(0.03 * flicker, -scale * (0.3 - 0.09 * abs(tongue) + 0.04 * flicker))
                * size
            )
            canvas.polygon([base - (half, half), tip, base + (half, -half)], flame)
            canvas.disc(base - (0, half), half, flame)


def _gauges(canvas: Canvas, rect: Rect, heat: int, pace: str) -> None:
    for line, (name, value) in enumerate(
        (("Engine", ("cool", "warm", "on fire")[heat]), ("Speed", pace))
    ):
        canvas.text(name, (rect.x + 12, rect.y + 18 + 22 * line), sizes.SMALL, Role.MUTED)
        canvas.text(value, (rect.x + 62, rect.y + 18 + 22 * line), sizes.SMALL, bold=True)
