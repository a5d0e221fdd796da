"""Illustrations for the gallery's cards. They show what a card is about, and are not results."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.drawing.canvas import Canvas
from playground.drawing.car_picture import draw_car
from playground.drawing.racing_view import draw_track
from playground.drawing.scenery import draw_flag, draw_pine, rounded, scene
from playground.drawing.theme import Colour
from playground.drawing.tiles import WAYS, draw_agent
from playground.presenters.roles import Role

Painter = Callable[[Canvas, Rect], object]
WIDTH, HEIGHT = 200, 100  # of a sketch, in its own units
BLUE, ORANGE, GREEN = Role.SERIES_1, Role.SERIES_2, Role.SERIES_3


@dataclass
class Sketchpad:
    """A canvas in a sketch's own units, which are scaled to fit the middle of a rectangle."""

    canvas: Canvas
    rect: Rect

    @property
    def unit(self) -> float:
        return min(self.rect.width / WIDTH, self.rect.height / HEIGHT)

    def at(self, x: float, y: float) -> Vector2:
        return Vector2(x - WIDTH / 2, y - HEIGHT / 2) * self.unit + self.rect.center

    def tint(self, colour: Colour, share: float) -> Colour:
        return self.canvas.theme.mix(Role.PANEL, colour, share)

    def box(self, x: float, y: float, size: Point, colour: Colour, radius: float = 4) -> None:
        self.canvas.box(FRect(self.at(x, y), Vector2(size) * self.unit), colour, radius * self.unit)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self.canvas.disc(self.at(x, y), radius * self.unit, colour)

    def line(self, points: Sequence[Point], colour: Colour, width: float = 2.5) -> None:
        self.canvas.line(
            [self.at(point[0], point[1]) for point in points], colour, width * self.unit
        )

    def arrow(self, corners: Sequence[Point], colour: Colour, width: float = 2.5) -> None:
        """Draw an arrow that curves past the corners between its two ends."""
        tip, head = Vector2(corners[-1]), 2.8 * width
        neck = tip.move_towards(corners[-2], 0.8 * head)
        self.line(rounded([*corners[:-1], neck], closed=False), colour, width)
        self.canvas.arrowhead(self.at(*tip), tip - neck, head * self.unit, colour)

    def text(self, text: str, x: float, y: float, size: float, ground: Colour) -> None:
        ink = self.canvas.theme.ink_on(ground)
        self.canvas.text(text, self.at(x, y), size * self.unit, ink, "center", bold=True)

    def token(self, text: str, x: float, y: float, radius: float, colour: Colour) -> None:
        self.disc(x, y, radius, colour)
        self.text(text, x, y, max(11, 0.9 * radius), colour)

    def agent(self, x: float, y: float, radius: float = 9) -> None:
        draw_agent(self.canvas, self.at(x, y), radius * self.unit, 1)

    def goal(self, x: float, y: float, side: float) -> None:
        self.box(x, y, (side, side), Role.GOAL)
        pole = [(x + 0.36 * side, y + share * side) for share in (0.8, 0.2, 0.55)]
        self.line(pole[:2], Role.BLACK, side / 14)
        cloth = *pole[1:], (x + 0.78 * side, y + 0.37 * side)
        self.canvas.polygon([self.at(*point) for point in cloth], Role.BLACK)


def _tinted(tint: Role) -> Callable[[Callable[[Sketchpad], None]], Painter]:
    """Return a decorator that makes a painter of a sketch, on a pale ground of this colour."""

    def painter(sketch: Callable[[Sketchpad], None]) -> Painter:
        def paint(canvas: Canvas, rect: Rect) -> None:
            with scene(canvas, rect, canvas.theme.mix(Role.PANEL, tint, 0.1)):
                sketch(Sketchpad(canvas, rect))

        return paint

    return painter


@_tinted(Role.BAD)
def sketch_broken(pad: Sketchpad) -> None:
    """Draw a warning, for a file that cannot be read."""
    pad.token("!", 100, 50, 24, Role.BAD)


@_tinted(Role.MARK)
def sketch_book(pad: Sketchpad) -> None:
    """Draw an open book, for a lesson that shows no world."""
    for left in (50, 102):
        pad.box(left, 18, (48, 64), Role.PANEL)
        for y in range(32, 72, 12):
            pad.line([(left + 10, y), (left + 38, y)], pad.tint(Role.MARK, 0.5))


@_tinted(BLUE)
def sketch_chart(pad: Sketchpad) -> None:
    """Draw a chart, for an experiment on a level that is not shipped."""
    pad.line([(40, 12), (40, 86), (166, 86)], Role.LINE, 1.5)
    for bend, colour in ((56, BLUE), (110, ORANGE)):
        pad.line(rounded([(46, 80), (bend, bend / 3), (162, bend / 3)], closed=False), colour)


@_tinted(Role.FLAME)
def _policy(pad: Sketchpad) -> None:
    for k, way in enumerate((1, 1, 1, 1, 2, 0, 0, 1, 1, 2, 0, 1, 1, 1)):
        corner = Vector2(30 + k % 5 * 28.5, 8 + k // 5 * 28.5)
        pad.box(corner.x, corner.y, (26, 26), pad.tint(Role.GOAL, 0.2 + 0.11 * (k % 5 + k // 5)))
        ends = [corner + (13, 13) + WAYS[way] * reach for reach in (-7, 8)]
        pad.arrow(ends, Role.TEXT, 2.2)
    pad.goal(144, 65, 26)


@_tinted(BLUE)
def _backup_diagram(pad: Sketchpad) -> None:
    for x, colour in ((62, Role.LINE), (138, Role.TEXT)):
        pad.line([(100, 20), (x, 50)], colour)
        for leaf in (x - 20, x + 20):
            pad.line([(x, 50), (leaf, 80)], colour)
            pad.disc(leaf, 80, 10, Role.FUTURE if x > 100 else pad.tint(Role.FUTURE, 0.4))
        pad.disc(x, 50, 6, colour)
    pad.token("V", 100, 20, 13, Role.OLD)


@_tinted(GREEN)
def _monte_carlo_and_td(pad: Sketchpad) -> None:
    pad.line([(28, 56), (170, 56)], Role.LINE)
    for k in range(5):
        pad.disc(28 + 28 * k, 56, 9, pad.tint(GREEN, 0.3 + 0.15 * k))
    pad.goal(158, 44, 24)
    pad.arrow([(168, 40), (150, 12), (48, 12), (30, 44)], BLUE)
    for x in range(28, 140, 28):
        pad.arrow([(x + 26, 68), (x + 16, 88), (x + 3, 68)], ORANGE, 2)


@_tinted(Role.MARK)
def _q_values(pad: Sketchpad) -> None:
    for k in range(3):
        centre = Vector2(36 + 45 * k, 50)
        for action, way in enumerate(WAYS):
            corners = [centre + way + (way + way.rotate(turn)) * 20 for turn in (90, -90)]
            colour = pad.tint(Role.GOAL, 0.4 + 0.3 * k) if action == 1 else pad.tint(Role.MARK, 0.3)
            pad.canvas.polygon([pad.at(*point) for point in (centre + way, *corners)], colour)
        pad.arrow([centre + (42, -25), centre + (26, -44), centre + (8, -25)], Role.OLD, 2.2)
    pad.goal(150, 29, 42)
    pad.agent(36, 50)


@_tinted(Role.GOAL)
def _exploring(pad: Sketchpad) -> None:
    pad.arrow([(58, 62), (40, 62)], Role.TEXT, 3)
    pad.arrow(
        [(72, 54), (84, 10), (108, 30), (96, 84), (130, 84), (126, 44), (148, 44)], Role.AGENT
    )
    pad.token("1", 25, 62, 11, Role.GOAL)
    pad.token("10", 171, 44, 20, Role.GOAL)
    pad.agent(68, 62, 11)


def _cliff(pad: Sketchpad) -> None:
    for k in range(25):
        pad.box(12 + k % 8 * 22, 7 + k // 8 * 22, (20, 20), Role.PANEL, 3)
    pad.box(34, 73, (130, 20), Role.CLIFF)
    pad.box(34, 73, (130, 5), Role.ROCK, 2)
    pad.goal(166, 73, 20)


@_tinted(BLUE)
def _two_routes(pad: Sketchpad) -> None:
    _cliff(pad)
    pad.arrow([(19, 80), (19, 30), (19, 17), (32, 17), (168, 17), (181, 17), (181, 71)], ORANGE, 3)
    pad.arrow([(26, 80), (26, 61), (40, 61), (160, 61), (171, 60), (171, 72)], BLUE, 3)
    pad.agent(22, 83)


@_tinted(BLUE)
def _sent_back(pad: Sketchpad) -> None:
    _cliff(pad)
    pad.arrow([(110, 78), (100, 30), (40, 30), (24, 71)], Role.AGENT, 3)
    pad.agent(22, 83)


@_tinted(Role.AGENT)
def _watching(pad: Sketchpad) -> None:
    for x, y, way in ((48, 24, 0), (21, 51, 3), (48, 51, 2), (75, 51, 1)):
        pad.box(x, y, (24, 24), Role.TEXT if way == 1 else Role.PANEL, 5)
        ends = [Vector2(x + 12, y + 12) + WAYS[way] * reach for reach in (-6, 7)]
        pad.arrow(ends, Role.PANEL if way == 1 else Role.TEXT, 2.2)
    draw_agent(pad.canvas, pad.at(152, 50), 28 * pad.unit, 3)


@_tinted(ORANGE)
def _trail(pad: Sketchpad) -> None:
    for k in range(6):
        pad.box(10 + 26 * k, 50, (24, 24), pad.tint(ORANGE, 0.18 + 0.82 * 0.65 ** (5 - k)))
    for x, y in ((48, 10), (100, 22)):
        pad.arrow([(176, 46), (160, y), (x + 16, y), (x, 46)], ORANGE, 2)
    pad.goal(166, 50, 24)
    pad.agent(152, 62)


@_tinted(BLUE)
def _thinking(pad: Sketchpad) -> None:
    pad.agent(38, 68, 20)
    for x, y, radius in ((62, 46, 3), (72, 37, 5)):
        pad.disc(x, y, radius, pad.tint(BLUE, 0.35))
    pad.box(82, 10, (104, 66), pad.tint(BLUE, 0.35), 16)
    pad.box(122, 36, (14, 32), Role.WALL)
    pad.arrow([(102, 66), (102, 23), (152, 23), (162, 44)], Role.TEXT)
    pad.goal(152, 47, 20)


@_tinted(Role.MARK)
def _slot_machines(pad: Sketchpad) -> None:
    for k, shown in enumerate(("?", "7", "?")):
        left, colour = 22 + 56 * k, Role.AGENT if k == 1 else Role.MUTED
        pad.box(left, 22, (40, 58), colour, 7)
        pad.token(shown, left + 20, 44, 13, Role.PANEL)
        pad.line([(left + 40, 56), (left + 47, 56), (left + 47, 34)], Role.TEXT)
        pad.disc(left + 47, 31, 4, Role.FLAME)


@_tinted(Role.GOAL)
def _coin_loop(pad: Sketchpad) -> None:
    pad.arrow([(48, 38), (48, 20), (102, 20), (102, 34)], Role.AGENT)
    pad.arrow([(102, 66), (102, 80), (48, 80), (48, 64)], Role.AGENT)
    pad.agent(48, 51, 11)
    pad.token("$", 102, 50, 14, Role.GOAL)
    pad.goal(146, 35, 30)


@_tinted(Role.FLAME)
def _lucky_bar(pad: Sketchpad) -> None:
    for k, rise in enumerate((-16, 12, -26, 46, -10, 18, -20)):
        colour = Role.FLAME if k == 3 else Role.LINE
        pad.box(26 + 22 * k, 60 - max(0, rise), (16, abs(rise)), colour, 2)
    pad.line([(18, 60), (182, 60)], Role.TEXT, 1.5)


@_tinted(GREEN)
def _tilings(pad: Sketchpad) -> None:
    for shift, colour in ((0, BLUE), (10, ORANGE), (20, GREEN)):
        left, top = 28 + shift * 1.2, 10 + shift * 0.7
        for k in range(5):
            pad.line([(left + 30 * k, top), (left + 30 * k, top + 66)], pad.tint(colour, 0.6), 1.2)
        for k in range(4):
            pad.line([(left, top + 22 * k), (left + 120, top + 22 * k)], pad.tint(colour, 0.6), 1.2)
    draw_car(pad.canvas, pad.at(100, 66), 72 * pad.unit, tilt=-14)


@_tinted(ORANGE)
def _target(pad: Sketchpad) -> None:
    for k, radius in enumerate((42, 32, 22, 11)):
        pad.disc(100, 50, radius, pad.tint(ORANGE, 0.35) if k % 2 == 0 else Role.PANEL)
    for k in range(7):  # some shots are close together but biased, and others are noisy
        way = Vector2(1, 0).rotate(137 * k)
        for shot, colour in (
            (way * 4 * k**0.5 + (124, 32), ORANGE),
            (way * (6 + 5 * k) + (96, 53), BLUE),
        ):
            pad.disc(shot.x, shot.y, 2.8, colour)


@_tinted(Role.BAD)
def _triad(pad: Sketchpad) -> None:
    corners = (100, 19), (62, 79), (138, 79)
    pad.line([*corners, corners[0]], Role.LINE)
    for corner, colour in zip(corners, (BLUE, GREEN, Role.MARK), strict=True):
        pad.disc(*corner, 12, colour)
    star = (Vector2(9 if k % 2 else 19, 0).rotate(22.5 * k) + (100, 58) for k in range(16))
    pad.canvas.polygon([pad.at(*point) for point in star], Role.FLAME)


@_tinted(Role.MARK)
def _probabilities(pad: Sketchpad) -> None:
    for k, height in enumerate((14, 24, 66, 10)):
        colour = Role.MARK if k == 2 else pad.tint(Role.MARK, 0.4)
        pad.box(74 + 26 * k, 84 - height, (20, height), colour)
    pad.arrow([(160, 56), (160, 20)], Role.GOOD, 3)
    pad.token("π", 40, 52, 20, Role.PANEL)


@_tinted(BLUE)
def _network(pad: Sketchpad) -> None:
    hidden = [(100, y) for y in (17, 39, 61, 83)]
    for k, neuron in enumerate(hidden):
        for j, end in enumerate(((42, 34), (42, 66), (158, 50))):
            pad.line([neuron, end], pad.tint(ORANGE if (j + k) % 2 else BLUE, 0.6), 1.8)
    for x, y in hidden:
        pad.disc(x, y, 10, Role.PANEL)
        pad.line([(x - 6, y + 3), (x, y + 3), (x + 5, y - 4)], Role.TEXT, 1.8)
    for y in (34, 66):
        pad.disc(42, y, 8, BLUE)
    pad.token("V", 158, 50, 14, Role.OLD)


@_tinted(GREEN)
def _replay(pad: Sketchpad) -> None:
    for k in range(16):
        colour = GREEN if k in (1, 7, 8, 14) else pad.tint(GREEN, 0.3)
        pad.box(14 + k % 4 * 16, 19 + k // 4 * 16, (14, 14), colour, 3)
    pad.arrow([(80, 50), (98, 50)], GREEN)
    pad.token("Q", 118, 50, 17, Role.OLD)
    pad.token("Q′", 172, 50, 17, pad.tint(BLUE, 0.35))
    pad.arrow([(124, 29), (145, 8), (166, 29)], Role.TEXT, 2)


@_tinted(ORANGE)
def _clip(pad: Sketchpad) -> None:
    pad.box(74, 10, (44, 80), pad.tint(ORANGE, 0.25))
    pad.line([(118, 38), (166, 12)], Role.LINE, 1.5)
    pad.line([(30, 86), (118, 38), (176, 38)], ORANGE, 4)
    pad.agent(118, 29)


@_tinted(BLUE)
def _staircase(pad: Sketchpad) -> None:
    pad.line([(25, 86), (175, 14)], Role.LINE, 1.5)
    pad.line([(25 + 25 * (k + end), 80 - 12 * k) for k in range(6) for end in (0, 1)], BLUE, 3)


@_tinted(Role.BAD)
def _weights(pad: Sketchpad) -> None:
    for k, height in enumerate((30, 30, 30, 30, 30, 30, 10, 72)):
        pad.box(22 + 20 * k, 86 - height, (15, height), Role.BAD if k == 7 else BLUE, 3)


@_tinted(GREEN)
def _robot(pad: Sketchpad) -> None:
    pad.line([(80, 14), (80, 26)], Role.LINE)
    pad.disc(80, 12, 4, Role.AGENT)
    pad.line([(100, 60), (122, 66), (138, 56)], Role.LINE, 4)
    pad.box(63, 22, (34, 24), BLUE, 8)
    pad.box(57, 49, (46, 33), BLUE, 6)
    for x in (72, 88):
        pad.disc(x, 34, 4, Role.PANEL)
        pad.disc(2 * x - 80, 84, 8, Role.TEXT)
    pad.box(67, 57, (26, 13), Role.PANEL, 3)
    pad.box(69, 59, (9, 9), Role.FLAME, 2)
    pad.box(134, 36, (17, 27), Role.LINE)
    pad.box(134, 42, (17, 15), Role.AGENT, 0)


@_tinted(GREEN)
def _forest(pad: Sketchpad) -> None:
    pad.box(18, 86, (164, 5), Role.GRASS)
    for x, height in ((42, 30), (88, 52), (146, 78)):
        draw_pine(pad.canvas, pad.at(x, 88), height * pad.unit)


@_tinted(Role.GOAL)
def _coins(pad: Sketchpad) -> None:
    for stack, count in enumerate((2, 4, 7)):
        for k in range(count):
            pad.box(24 + 33 * stack, 78 - 10 * k, (29, 8), Role.FLAME if k % 2 else Role.GOAL)
    pad.disc(156, 44, 25, Role.FLAME)
    pad.token("40%", 156, 44, 21, Role.GOAL)


@_tinted(Role.MARK)
def _bets(pad: Sketchpad) -> None:
    for y in range(18, 90, 16):
        pad.arrow([(100, 50), (72, y), (30, y)], Role.FLAME if y == 34 else Role.LINE, 2)
    pad.arrow([(150, 50), (115, 50)], Role.TEXT)
    pad.arrow([(150, 50), (190, 50)], Role.LINE)
    pad.token("B", 100, 50, 13, Role.MARK)
    pad.token("A", 150, 50, 13, Role.PANEL)


@_tinted(BLUE)
def _walk(pad: Sketchpad) -> None:
    pad.line([(20, 60), (180, 60)], Role.LINE)
    pad.box(9, 50, (20, 20), Role.WALL)
    for k, name in enumerate("ABCDE"):
        pad.token(name, 46 + 27 * k, 60, 11, Role.PANEL)
    draw_flag(pad.canvas, pad.at(180, 66), 32 * pad.unit, Role.FLAME)
    pad.agent(100, 34, 11)
    for side in (-1, 1):
        pad.arrow(
            [(100 + 15 * side, 32), (100 + 26 * side, 30), (100 + 28 * side, 46)], Role.AGENT, 2
        )


def _bars(*heights: float) -> Painter:
    """Return a sketch of bars with these heights, from 0 to 1."""

    def sketch(pad: Sketchpad) -> None:
        wide = 160 / len(heights)
        for k, height in enumerate(heights):
            pad.box(22 + k * wide, 86 - 70 * height, (wide - 5, 70 * height), BLUE, 3)

    return _tinted(BLUE)(sketch)


def _symbols(*symbols: str) -> Painter:
    """Return a sketch of a row of tokens with these symbols."""

    def sketch(pad: Sketchpad) -> None:
        for k, symbol in enumerate(symbols):
            x = 100 + 39 * (k - (len(symbols) - 1) / 2)
            pad.token(symbol, x, 50 + 9 * (-1) ** k, 19, (BLUE, ORANGE, GREEN)[k % 3])

    return _tinted(ORANGE)(sketch)


def _track(heat: int, action: str) -> Painter:
    return lambda canvas, rect: draw_track(canvas, rect, heat, action, 90 * math.pi * heat, 0.3)


# The sketches of what is shipped, by name. Any other level is drawn as its world's view draws it.
LESSON_SKETCHES: dict[str, Painter] = {
    "states-actions-rewards": _track(0, "fast"),
    "bandits": _slot_machines,
    "designing-a-reward": _coin_loop,
    "policies": _policy,
    "value-iteration": _backup_diagram,
    "monte-carlo-and-td": _monte_carlo_and_td,
    "q-learning": _q_values,
    "exploring": _exploring,
    "sarsa": _two_routes,
    "off-policy": _watching,
    "n-steps-and-traces": _trail,
    "planning": _thinking,
    "double-q-learning": _lucky_bar,
    "too-many-states": _tilings,
    "targets": _target,
    "deadly-triad": _triad,
    "networks": _network,
    "dqn": _replay,
    "policy-gradient": _probabilities,
    "ppo": _clip,
}
SKILL_SKETCHES: dict[str, Painter] = {  # any other skill has the sketch of its lesson
    "returns": _bars(*(0.7**k for k in range(7))),
    "td": _symbols("V", "r", "V′"),
    "expected-sarsa": _bars(0.15, 1, 0.15, 0.15),
    "n-step": _symbols("r", "r", "r", "Q"),
    "double-q": _symbols("A", "B"),
    "met": _symbols("G", "π", "V"),
    "every": _symbols("G", "π", "V", "Q", "δ"),
}
LAB_SKETCHES: dict[str, Painter] = {"prediction": _staircase, "baird": _weights}
LEVEL_SKETCHES: dict[str, Painter] = {
    "cliff-walk-book": _sent_back,
    "racing-car": _track(2, ""),
    "racing-car-lecture": _track(1, "fast"),
    "recycling-robot": _robot,
    "forest": _forest,
    "gambler": _coins,
    "maximization-bias": _bets,
    "random-walk": _walk,
}
