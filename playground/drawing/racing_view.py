"""The racing car on its track, beside its state graph."""

import math

from pygame import FRect, Rect, Vector2

from playground.agents.records import NONE
from playground.core.wording import signed
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.car_picture import HEIGHT, draw_car
from playground.drawing.graph.view import GraphView
from playground.drawing.layout import cut
from playground.drawing.scenery import draw_burst, draw_hills, draw_pine, draw_sky, rounded, scene
from playground.presenters.data import Board
from playground.presenters.roles import Role

COOL, WARM, OVERHEATED = range(3)
HEAT = {"cool": COOL, "warm": WARM, "overheated": OVERHEATED}
ABOVE, BESIDE = 400, 740  # the height, and the width, that have room for the track and the graph
PACE = {"slow": 110, "fast": 420}  # units a second
CHANGE = 0.6  # the share of a move after which the engine has its new heat


class RacingView(GraphView):
    """A graph's view with a track, on which the car does what the agent or the planner does."""

    animating = True

    _clock = _travelled = 0.0

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Draw the track above the graph or beside it, or leave it out if there is no room."""
        graph, track = rect.copy(), rect if board.unlabelled else None
        if not track and rect.height >= ABOVE:
            track = cut(graph, "top", min(0.36 * rect.height, rect.height - 270), sizes.GAP)
        elif not track and rect.width >= BESIDE:
            track = cut(graph, "left", min(rect.width * 0.3, rect.width - 560), sizes.GAP)
        if not board.unlabelled:
            super().draw(canvas, graph, board)
        self.animating = board.motion
        if track:
            self._draw_scene(canvas, track, board)

    def height_at(self, width: int) -> int:
        return 360

    def _heat_and_action(self, board: Board) -> tuple[int, str]:
        """Return the engine's heat, and the action that was taken or is being backed up."""
        states, actions = self.diagram.states, self.diagram.actions
        if move := board.move:
            state = move.step.next_state if move.progress > CHANGE else move.step.state
            return HEAT[states[state]], actions[move.step.state][move.step.action]
        state = board.agent[0] if board.agent else board.lights[0].state if board.lights else 0
        lit = (each for each in board.lights if each.state == state and each.colour != Role.MARK)
        action = next((actions[state][each.action] for each in lit if each.action != NONE), "")
        return HEAT[states[state]], action

    def _draw_scene(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        heat, action = self._heat_and_action(board)
        action = action if heat != OVERHEATED and action in PACE else ""
        if board.motion:
            self._travelled += PACE.get(action, 0) * min(0.1, abs(board.clock - self._clock))
            self._clock = board.clock
        engine = draw_track(canvas, rect, heat, action, self._travelled, self._clock)
        if rect.height <= 100 or board.unlabelled:
            return
        with canvas.clipped(rect):
            _draw_gauge(canvas, rect, heat, action or "stopped")
            move = board.move
            if move and heat == OVERHEATED != HEAT[self.diagram.states[move.step.state]]:
                age = (move.progress - CHANGE) / (1 - CHANGE)
                draw_burst(canvas, engine, min(90, 0.4 * rect.height), age, Role.FLAME)
                words = f"Overheated: {signed(move.step.reward)}"
                canvas.tag(words, (rect.centerx, rect.bottom - 14), Role.BAD, sizes.BODY)


def draw_track(
    canvas: Canvas, rect: Rect, heat: int, action: str, travelled: float, clock: float
) -> Vector2:
    """Draw the car on its track, and return where its engine is."""
    with scene(canvas, rect):
        road = _draw_landscape(canvas, rect, travelled)
        length = min(rect.width * 0.56, rect.height * 1.05, 240)
        car = FRect(0, 0, length, length * HEIGHT / 100)
        car.midbottom = rect.centerx, road.centery + road.height / 4
        shadow = FRect(car.x, car.bottom - length / 40, length, length / 20)
        canvas.box(shadow, canvas.theme.mix(Role.ROAD, Role.BLACK, 0.4), length / 40)
        for line in range(3 if action == "fast" else 0):
            streak = length * (0.14 + (travelled / 700 + line * 0.13) % 0.2)
            y = car.y + car.height * (0.4 + 0.18 * line)
            canvas.box(FRect(car.x - 8 - streak, y, streak, 2.5), Role.WHITE, 1)
        bonnet = (Role.AGENT, Role.FLAME, Role.CLIFF)[heat]
        draw_car(canvas, car.midbottom, length, bonnet, travelled * 3)
        engine = Vector2(car.x + length * 0.8, car.y + car.height * 0.48)
        _draw_exhaust(canvas, engine, length, heat, clock)
    return engine


def _draw_landscape(canvas: Canvas, rect: Rect, travelled: float) -> FRect:
    """Draw all that passes the car, the nearest the fastest, and return the road."""
    unit, mix = min(rect.height, 240) / 100, canvas.theme.mix
    road = FRect(rect.x, rect.bottom - 30 * unit, rect.width, 23 * unit)
    verge = road.y - 7 * unit
    spare = rect.height - 100 * unit  # in a tall scene, which has higher hills and a lower sun
    draw_sky(canvas, rect.move(0, 0.4 * spare))
    near = mix(Role.HILLS, Role.GRASS, 0.6)
    for colour, drift, height in (
        (Role.HILLS, 0.06, 36 * unit + 0.3 * spare),
        (near, 0.2, 19 * unit),
    ):
        band = FRect(rect.x, verge - height + 1, rect.width, height)
        draw_hills(canvas, band, colour, travelled * drift)
    canvas.fill(FRect(rect.x, verge, rect.width, rect.height), Role.GRASS)
    for x in range(rect.x - int(travelled * 0.6) % 330, rect.right + 30, 330):
        for along, height in ((30, 24), (30 + 13 * unit, 17), (200, 21)):
            draw_pine(canvas, (x + along, verge + 3 * unit), height * unit)
    canvas.fill(road.inflate(0, 8), mix(Role.WHITE, Role.SKY, 0.25))
    canvas.fill(road, Role.ROAD)
    for x in range(rect.x - int(travelled) % 64, rect.right, 64):
        canvas.box(FRect(x, road.centery - 1, 30, 3), mix(Role.ROAD, Role.WHITE, 0.6), 1.5)
        for y in (road.top - 4, road.bottom):
            canvas.fill(FRect(x, y, 32, 4), Role.AGENT)
    return road


def _draw_exhaust(canvas: Canvas, engine: Vector2, size: float, heat: int, clock: float) -> None:
    """Draw steam from a warm engine, or smoke and flames from an overheated one."""
    for puff in range(4 * heat):
        age = (clock * 0.8 + puff / (4 * heat)) % 1
        drift = Vector2(-0.3 * age + 0.03 * math.sin(puff * 5), -0.08 - 0.22 * heat * age) * size
        colour = canvas.theme.mix(Role.WHITE if heat == WARM else Role.ROAD, Role.HILLS, age * 0.8)
        canvas.disc(engine + drift, size * (0.025 + 0.03 * heat * age), colour)
    if heat == OVERHEATED:
        side = 0.36 * size
        corner = engine - (side / 2, 0.92 * side)
        canvas.sprites(_flames, (side, side), [(int(clock * 14) % 8, corner)])


def _flames(canvas: Canvas, rect: FRect, frame: int) -> None:
    sway = 0.06 * math.sin(frame * math.tau / 8)
    left = (-0.2, 0), (-0.45, 0.25), (-0.3 - sway, 0.8), (-0.15, 0.4)
    right = (0.15, 0.45), (0.32 + sway, 0.72), (0.45, 0.25), (0.2, 0)
    outline = rounded([*left, (sway, 1.1 + sway), (sway, 1.1 + sway), *right])
    for colour, scale in ((Role.BAD, 0.85), (Role.FLAME, 0.68), (Role.GOAL, 0.4)):
        reach = scale * rect.width
        canvas.polygon(
            [(rect.centerx + x * reach, rect.bottom - y * reach) for x, y in outline], colour
        )


def _draw_gauge(canvas: Canvas, rect: Rect, heat: int, speed: str) -> None:
    """Draw a plate with the engine's heat, as bars and as a word, and the speed."""
    plate = Rect(rect.x + 10, rect.y + 10, 160, 48)
    canvas.box(plate, Role.PANEL)
    for line, (name, word) in enumerate((("Engine", list(HEAT)[heat]), ("Speed", speed))):
        y = plate.y + 15 + 19 * line
        canvas.text(name, (plate.x + 10, y), sizes.SMALL, Role.MUTED)
        canvas.text(word, (plate.x + 56, y), sizes.SMALL, bold=True)
    for bar in range(3):
        colour = (Role.GOOD, Role.FLAME, Role.BAD)[heat] if bar <= heat else Role.HOVER
        canvas.box(FRect(plate.right - 22, plate.bottom - 18 - 11 * bar, 12, 9), colour, 3)
