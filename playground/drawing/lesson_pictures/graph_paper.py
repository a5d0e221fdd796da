"""Axes with fixed ranges, for a picture whose curves are dragged and so must not rescale."""

from typing import NamedTuple

import numpy as np
from pygame import Rect, Vector2

from playground.core.arrays import Floats, Ints
from playground.drawing import sizes
from playground.drawing.axes import round_numbers, tick_labels
from playground.drawing.canvas import Canvas
from playground.drawing.theme import Colour
from playground.presenters.roles import Role


class GraphPaper(NamedTuple):
    """A rectangle of a canvas, with the ranges of x and y that it spans."""

    canvas: Canvas
    rect: Rect
    across: tuple[float, float]
    up: tuple[float, float]

    def at(self, x: float, y: float) -> Vector2:
        """Return a point's place, or the nearest one on the paper."""
        rect = self.rect
        return Vector2(
            float(np.interp(x, self.across, (rect.left, rect.right))),
            float(np.interp(y, self.up, (rect.bottom, rect.top))),
        )

    def places(self, x: Floats | Ints, y: Floats) -> Floats:
        """Return a row for the place of each point, whether or not that is on the paper."""
        rect, (left, right), (low, high) = self.rect, self.across, self.up
        xs = rect.left + (x - left) / (right - left) * rect.width
        return np.column_stack([xs, rect.bottom - (y - low) / (high - low) * rect.height])

    def x_at(self, mouse: Vector2) -> float:
        """Return the x under the mouse, held within the range."""
        return float(np.interp(mouse.x, (self.rect.left, self.rect.right), self.across))

    def y_at(self, mouse: Vector2) -> float:
        """Return the y under the mouse, held within the range."""
        return float(np.interp(mouse.y, (self.rect.top, self.rect.bottom), self.up[::-1]))

    def rule_heights(self) -> None:
        """Draw a line at each tick of y, with its number to the left of the rectangle."""
        canvas, rect = self.canvas, self.rect
        ticks = round_numbers(*self.up, max(2, rect.height // 50))
        for y, text in zip(ticks, tick_labels(ticks), strict=True):
            ends = [self.at(x, y) for x in self.across]
            canvas.line(ends, canvas.theme.mix(Role.PANEL, Role.LINE, 0.45 if y else 1))
            canvas.text(text, ends[0] - (8, 0), sizes.SMALL, Role.MUTED, "midright")

    def rule(self, label: str = "") -> None:
        """Draw the ticks of both axes, and below the rectangle the label of x."""
        canvas, rect = self.canvas, self.rect
        self.rule_heights()
        ticks = round_numbers(*self.across, max(2, rect.width // 50))
        for x, text in zip(ticks, tick_labels(ticks), strict=True):
            canvas.text(text, self.at(x, self.up[0]) + (0, 14), sizes.SMALL, Role.MUTED, "center")
        canvas.text(label, (rect.centerx, rect.bottom + 34), sizes.LABEL, Role.MUTED, "center")

    def curve(self, x: Floats, y: Floats, colour: Colour, width: float, pattern: int = 0) -> None:
        """Draw a curve, which is cut off where it leaves the paper."""
        with self.canvas.clipped(self.rect.inflate(4, 4)):
            self.canvas.dashed(self.places(x, y), colour, width, pattern)

    def knob(self, x: float, y: float, colour: Colour) -> Rect:
        """Draw a disc to drag, and return the place in which it can be taken."""
        centre = self.at(x, y)
        self.canvas.disc(centre, 9, colour)
        self.canvas.disc(centre, 3.5, Role.PANEL)
        return Rect(centre - (14, 14), (28, 28))
