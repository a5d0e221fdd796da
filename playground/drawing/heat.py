"""Colour scales. All are safe for colour-blind eyes, and one extreme value cannot flatten them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from playground.arrays import Floats
from playground.drawing import theme
from playground.drawing.text import write
from playground.drawing.theme import Colour
from playground.wording import number

SHADES = 96


class Palette:
    def __init__(self, *anchors: Colour) -> None:
        places, known = np.linspace(0, 1, SHADES), np.linspace(0, 1, len(anchors))
        channels = [np.interp(places, known, channel) for channel in zip(*anchors, strict=True)]
        self.array = np.column_stack(channels).round().astype(np.uint8)
        self.colours: list[Colour] = [(r, g, b) for r, g, b in self.array.tolist()]


# Viridis, without its brightest yellow.
VALUE = Palette(
    (68, 1, 84), (70, 50, 127), (54, 92, 141), (39, 127, 142), (31, 161, 135), (74, 193, 109),
    (160, 218, 57),
)  # fmt: skip
COUNT = Palette((36, 43, 58), (44, 82, 140), (70, 150, 205), (190, 230, 250))
ERROR = Palette((130, 195, 255), (48, 104, 176), (40, 46, 60), (170, 96, 40), (255, 190, 110))


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    palette: Palette = VALUE
    logarithmic: bool = False
    open_top: bool = False  # some values may lie above it

    def shades(self, values: Floats) -> NDArray[np.uint8]:
        """Places in the palette. Values past either end take that end's colour."""
        if self.logarithmic:
            places = np.log1p(values) * ((SHADES - 1) / math.log1p(self.high))
        else:
            places = values - float(self.low)
            places *= (SHADES - 1) / (self.high - self.low)
        np.fmin(np.fmax(places, 0, out=places), SHADES - 1, out=places)
        return np.asarray(places, np.uint8)

    def colour(self, value: float) -> Colour:
        return self.palette.colours[int(self.shades(np.array([value], float))[0])]

    @cached_property
    def ends(self) -> tuple[str, str]:
        low, high = number(self.low), number(self.high)
        return "≤ " * (not self.logarithmic) + low, "≥ " * self.open_top + high


def value_scale(best: Floats, others: Floats) -> Scale:
    """Spans the states' best values, or while those are all alike, the `others` too."""
    best, others = _sample(best), _sample(others)
    high = float(best.max())
    lows = [float(values[len(values) // 20]) for values in (best, others)]
    if len(best) <= 6:  # so few states would only ever take the two extreme colours
        lows[0] = min(lows[0], float(others[len(others) // 12]))
    low = next((low for low in lows if high - low > 1e-9 * (1 + abs(high))), high - 1)
    low = min(low, high - abs(high) / 20)  # or mere noise would fill the scale
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    low, high = math.floor(low / unit + 1e-6) * unit, math.ceil(high / unit - 1e-6) * unit
    if best[0] == best[-1] == others[0]:  # nothing is known yet
        high += 1
    return Scale(low, high, open_top=bool(others[-1] > high + unit / 1000))


def count_scale(counts: Floats) -> Scale:
    return Scale(0, 10 ** math.ceil(math.log10(max(10, counts.max()))), COUNT, logarithmic=True)


def error_scale(errors: Floats, share: float = 0.9, least: float = 0.01) -> Scale:
    """Centred on 0, and wide enough for this share of the errors."""
    sizes = _sample(np.abs(errors))
    size = max(least, float(sizes[int(share * (len(sizes) - 1))]))
    unit = 10.0 ** math.floor(math.log10(size))
    return Scale(
        -math.ceil(size / unit) * unit, math.ceil(size / unit) * unit, ERROR, open_top=True
    )


def _sample(values: Floats) -> Floats:
    """Sorted and finite, with the largest always among them."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.zeros(1)
    return np.sort(np.append(finite[:: 1 + len(finite) // 2000], finite.max()))


def draw_legend(surface: Surface, right: tuple[int, int], width: int, scale: Scale) -> None:
    low, high = scale.ends
    label = write(surface, high, right, theme.SMALL, theme.MUTED, "midright")
    bar = Rect(0, 0, max(24, width - 90), 10)
    bar.midright = label.left - 6, right[1]
    strip = pygame.surfarray.make_surface(scale.palette.array[:, None])
    surface.blit(pygame.transform.scale(strip, bar.size), bar)
    write(surface, low, (bar.left - 6, right[1]), theme.SMALL, theme.MUTED, "midright")
