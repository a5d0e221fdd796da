"""Colour scales, which turn numbers into places in a palette."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from playground.core.arrays import Bools, Floats

SHADES = 121  # an odd number, so that zero has the middle one
UNTRIED = SHADES  # one more shade, which every palette ends with
FAR = 10  # the colours of values go on changing up to this many times the scale's reach


@dataclass(frozen=True)
class Scale:
    """A colour scale for numbers that are expected between `low` and `high`, which include 0.

    Values, costs and errors have a neutral colour at 0, and grow stronger alike on both sides.
    Values and costs give the outer thirds of each side to numbers beyond the expected ones.
    """

    low: float
    high: float
    palette: Literal["value", "cost", "error", "count", "probability"] = "value"
    middle: float = 0.5  # the share of the reach at which a colour has half its strength

    @property
    def reach(self) -> float:
        """The distance from 0 to the further end."""
        return max(-self.low, self.high)

    @cached_property
    def stops(self) -> tuple[float, ...]:
        """The numbers that a legend can name, from the lowest to the highest."""
        if self.palette in ("count", "probability"):
            return 0, self.high
        near = -self.reach, 0, self.reach
        return near if self.palette == "error" else (-FAR * self.reach, *near, FAR * self.reach)

    def shades(self, values: Floats, untried: Bools | None = None) -> NDArray[np.uint8]:
        """Return each number's place in the palette. Numbers past either end take its colour."""
        places = np.interp(values, *self._knots)
        places[np.isnan(places)] = UNTRIED
        shades = np.asarray(places, np.uint8)
        if untried is not None:
            shades[untried] = UNTRIED
        return shades

    def shade(self, value: float) -> int:
        """Return one number's place in the palette."""
        return int(self.shades(np.array([value], float))[0])

    @cached_property
    def _knots(self) -> tuple[Floats, Floats]:
        """Some numbers and their places in the palette, between which the scale is linear."""
        if self.palette in ("count", "probability"):
            shares = np.linspace(0, 1, 16)
            numbers = (self.high + 1) ** shares - 1 if self.palette == "count" else shares
            return numbers, shares * (SHADES - 1) + 0.5
        # The colours change fastest near 0, so that the first small values can be seen.
        sizes = np.array([0, self.middle / 6, self.middle, 1])
        strengths = np.array([0, 0.16, 0.5, 1])
        if self.palette != "error":
            sizes = np.append(sizes, FAR ** np.array([1 / 3, 2 / 3, 1]))
            strengths = np.append(strengths * 2 / 3, [7 / 9, 8 / 9, 1])
        numbers = np.append(-sizes[:0:-1], sizes) * self.reach
        return numbers, (1 + np.append(-strengths[:0:-1], strengths)) * (SHADES // 2) + 0.5


PROBABILITIES = Scale(0, 1, "probability")


def error_scale(values: Scale) -> Scale:
    """Return the scale for errors in values of the given scale. It makes small errors visible."""
    return Scale(-values.reach, values.reach, "error", middle=0.15)


def change_scale(changes: Floats) -> Scale:
    """Return a scale that just holds the changes that one update made."""
    size = rounded_up(float(np.abs(changes[np.isfinite(changes)]).max(initial=1e-9)))
    return Scale(-size, size, "error")


def count_scale(counts: Floats) -> Scale:
    """Return a logarithmic scale that ends at the power of 10 above the highest count."""
    return Scale(0, 10 ** math.ceil(math.log10(max(10, counts.max()))), "count")


def shared_scale(scales: list[Scale]) -> Scale:
    """Return one scale for several boards, whose counts or discounts may differ."""
    return max(scales, key=lambda scale: scale.reach)


def rounded_up(size: float) -> float:
    """Return a size rounded up to two digits, or 0 if it is not positive."""
    if size < 1e-300:
        return 0.0
    unit = 10.0 ** (math.floor(math.log10(size)) - 1)
    return math.ceil(size / unit - 1e-3) * unit
