"""The cart and its pole on their track. The track is drawn shorter than it is, to fit any room."""

import math
from typing import NamedTuple

from pygame import FRect, Rect, Vector2

from playground.core.wording import counted
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.scenery import draw_burst, draw_hills, scene
from playground.drawing.tiles import draw_arrow
from playground.drawing.view import View
from playground.presenters.data import Board, Move
from playground.presenters.roles import Role
from playground.worlds.cartpole import FALLEN, TRACK_END, CartPole

WAYS = {0: -1, 1: 1}  # of each action's push
KNOCK_STEPS = 10  # steps for which a knock is shown
WORDY_WIDTH, WORDY_HEIGHT = 180, 150  # the least room in which there are words


class TrackLayout(NamedTuple):
    """The size of the things in a scene, and the height of its rail."""

    rect: FRect
    unit: float  # a hundredth of the pole's length
    rail: float

    @classmethod
    def within(cls, rect: Rect | FRect) -> "TrackLayout":
        unit = min(0.56 * rect.height, 0.58 * rect.width) / 100
        below = min(rect.height - 132 * unit, max(0.18 * rect.height, rect.height / 2 - 75 * unit))
        return cls(FRect(rect), unit, rect.bottom - below)

    def hinge(self, position: float) -> Vector2:
        """Return where the pole stands on a cart at this position."""
        reach = self.rect.width / 2 - 29 * self.unit
        x = self.rect.centerx + position / TRACK_END * reach
        return Vector2(x, self.rail - 22 * self.unit)


class CartPoleView(View):
    """The cart, its pole, the angles at which that has fallen, and the latest push and knock."""

    def __init__(self, world: CartPole) -> None:
        self.world = world

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        position, _, angle, _ = board.agent[1] if board.agent else (0.2, 0, 0.12, 0)
        if move := board.move:
            ends = zip(move.step.observation, move.step.next_observation, strict=True)
            position, _, angle, _ = (a + (b - a) * move.progress for a, b in ends)
        track = TrackLayout.within(rect)
        unit, hinge = track.unit, track.hinge(position)
        tip = hinge + Vector2(0, -100 * unit).rotate_rad(angle)
        push = WAYS.get(move.step.action, 0) if move else int(board.bare)
        with scene(canvas, rect):
            canvas.sprites(_landscape, rect.size, [(None, rect.topleft)], opaque=True)
            fan = 48 * unit, 106 * unit
            canvas.sprites(_limits, fan, [(None, hinge - (fan[0] / 2, fan[1]))])
            canvas.sprites(_cart, (48 * unit, 25 * unit), [(push, hinge - (24 * unit, 2 * unit))])
            canvas.line([hinge, tip], canvas.theme.mix(Role.FLAME, Role.ROCK, 0.42), 5.6 * unit)
            canvas.disc(hinge, 1.8 * unit, Role.WHITE)
            if push:
                _draw_force(
                    canvas, hinge + (-27 * push * unit, 8 * unit), 20 * push, unit, Role.TEXT
                )
            self._draw_knock(canvas, board, hinge.lerp(tip, 0.85), unit)
            if not board.bare and rect.width >= WORDY_WIDTH and rect.height >= WORDY_HEIGHT:
                self._draw_words(canvas, track, hinge, board.move)

    def _draw_knock(self, canvas: Canvas, board: Board, spot: Vector2, unit: float) -> None:
        """Draw the knock that the mouse is winding up, or the one that the pole has just had."""
        strength, age = (0, 0) if board.world_state is None else board.world_state
        if self.pull:
            strength, age = self.pull, 0
        if strength and age < KNOCK_STEPS:
            way = math.copysign(1, strength)
            _draw_force(
                canvas, spot - (5 * way * unit, 0), 10 * way + 32 * strength, unit, Role.MARK
            )
            draw_burst(canvas, spot, 16 * unit, age / KNOCK_STEPS, Role.MARK)

    def _draw_words(
        self, canvas: Canvas, track: TrackLayout, hinge: Vector2, move: Move | None
    ) -> None:
        rect, side = track.rect, 1 if hinge.x <= track.rect.centerx + 8 * track.unit else -1
        label = "12°: it falls" if rect.width > 280 else "12°"
        place = hinge + (side * (22 * track.unit + 6), -100 * track.unit)
        canvas.text(label, place, sizes.TINY, Role.BAD, "midleft" if side > 0 else "midright")
        foot = rect.centerx, (track.rail + rect.bottom) / 2 + 2
        steps = move.step.time + 1 if move else 0
        if move and move.step.terminated:
            fell = abs(move.step.next_observation[2]) > FALLEN
            words = "The pole fell" if fell else "Off the track"
            canvas.tag(f"{words} at step {steps:,}", foot, Role.BAD, sizes.SMALL)
        elif move and move.step.truncated:
            canvas.tag(f"Up for all {counted(steps, 'step')}!", foot, Role.GOAL, sizes.SMALL)
        elif self.knocks:
            canvas.text("Drag the pole to knock it", foot, sizes.SMALL, Role.MUTED, "center")
        if hinge.y - 106 * track.unit > rect.y + 22:
            corner = rect.x + 12, rect.y + 14
            canvas.text(
                f"Up for {counted(steps, 'step')}", corner, sizes.SMALL, Role.MUTED, bold=True
            )


def _landscape(canvas: Canvas, rect: FRect, key: None) -> None:
    """Draw all of the scene that stands still: the hills, the rail, and a buffer at each end."""
    track, mix = TrackLayout.within(rect), canvas.theme.mix
    unit, rail = track.unit, track.rail
    canvas.fill(rect, Role.SKY)
    for height, share, shift in ((62, 0.22, 300), (36, 0.45, 40)):
        band = FRect(rect.x, rail - height * unit, rect.width, height * unit)
        draw_hills(canvas, band, mix(Role.SKY, Role.HILLS, share), shift * unit)
    canvas.fill(
        FRect(rect.x, rail, rect.width, rect.bottom - rail), mix(Role.SKY, Role.HILLS, 0.18)
    )
    canvas.fill(FRect(rect.x, rail, rect.width, max(2, 1.6 * unit)), Role.LINE)
    for metres in range(-2, 3):
        mark = FRect(track.hinge(metres).x - 0.75, rail, 1.5, (4 if metres else 6) * unit)
        canvas.fill(mark, Role.LINE)
    for way in (-1, 1):
        buffer = FRect(0, 0, 4 * unit, 16 * unit)
        buffer.midbottom = track.hinge(way * TRACK_END).x + 25 * way * unit, rail + unit
        canvas.box(buffer, Role.LINE, 1.5 * unit)


def _limits(canvas: Canvas, rect: FRect, key: None) -> None:
    """Draw the two angles beyond which the pole has fallen."""
    foot = Vector2(rect.midbottom)
    ways = (Vector2(0, -rect.height).rotate_rad(angle) for angle in (-FALLEN, FALLEN))
    colour = canvas.theme.mix(Role.SKY, Role.BAD, 0.65)
    canvas.lines([[foot + 0.15 * way, foot + way] for way in ways], colour, 1.5, 1)


def _cart(canvas: Canvas, rect: FRect, push: int) -> None:
    """Draw the cart, which looks the way that it is pushed."""
    unit = rect.width / 48
    canvas.box(FRect(rect.x + unit, rect.y, 46 * unit, 18 * unit), Role.AGENT, 4.5 * unit)
    for side in (-1, 1):
        eye = Vector2(rect.centerx + 4.6 * side * unit, rect.y + 10.5 * unit)
        canvas.disc(eye, 3.3 * unit, Role.WHITE)
        canvas.disc(eye + (1.1 * push * unit, -unit), 1.6 * unit, Role.BLACK)
        wheel = rect.centerx + 14.5 * side * unit, rect.y + 18.7 * unit
        for radius, colour in ((6, Role.SKY), (5.2, Role.TEXT), (1.7, Role.SKY)):
            canvas.disc(wheel, radius * unit, colour)


def _draw_force(canvas: Canvas, tip: Vector2, length: float, unit: float, colour: Role) -> None:
    """Draw a force as a level arrow that ends at `tip`. Its signed length is in units."""
    draw_arrow(canvas, tip - (length * unit, 0), tip, 5.1 * unit, max(1.5, 1.7 * unit), colour)
