"""From numbers to places in a palette. One extreme value cannot flatten a scale."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from playground.core.arrays import Bools, Floats
from playground.core.wording import number

SHADES = 96
UNTRIED, FAR_LOWER = SHADES, SHADES + 1  # two more shades, which every palette ends with


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    palette: Literal["value", "cost", "count", "error"] = "value"
    open_top: bool = False  # some values lie above it
    far: float = -math.inf  # values below this get a colour of their own

    def shades(self, values: Floats, untried: Bools | None = None) -> NDArray[np.uint8]:
        """Places in the palette. Values a little past either end take that end's colour."""
        if self.palette == "count":
            places = np.log1p(values) * ((SHADES - 1) / math.log1p(self.high))
        else:
            places = values - float(self.low)
            places *= (SHADES - 1) / (self.high - self.low)
        np.fmin(np.fmax(places, 0, out=places), SHADES - 1, out=places)
        shades = np.asarray(places, np.uint8)
        if self.far > -math.inf:
            shades[values < self.far] = FAR_LOWER
        if untried is not None:
            shades[untried] = UNTRIED
        return shades

    def shade(self, value: float) -> int:
        return int(self.shades(np.array([value], float))[0])

    @property
    def ends(self) -> tuple[str, str]:
        decimals = 4 if self.high - self.low < 0.05 else 2
        low, high = number(self.low, decimals), number(self.high, decimals)
        return (
            f"≤ {low}" if self.palette == "error" else low,
            f"≥ {high}" if self.open_top else high,
        )


def value_scale(best: Floats, shown: Floats) -> Scale:
    """Spans the `shown` values, but for those far below the states' `best` values."""
    best, shown = _sample(best), _sample(shown)
    high = float(max(best[-1], shown[-1]))
    reach = 2.5 * (high - min(best[len(best) // 20], shown[len(shown) * 2 // 5]))
    near = shown[shown >= high - reach] if reach > 0 and len(shown) > 8 else shown
    lowest = float(near[0]) if len(near) else high
    low = min(lowest, high - abs(high) / 20)  # any narrower, and noise would fill the scale
    if high - low <= 1e-9 * (1 + abs(high)):
        low = high - 1
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    low, high = math.floor(low / unit + 1e-6) * unit, math.ceil(high / unit - 1e-6) * unit
    far = low - (high - low) / 20
    return Scale(low, high, far=far if shown[0] < far else -math.inf)


def count_scale(counts: Floats) -> Scale:
    return Scale(0, 10 ** math.ceil(math.log10(max(10, counts.max()))), "count")


def error_scale(errors: Floats, share: float = 0.9, least: float = 0.01) -> Scale:
    """Centred on 0, and wide enough for this share of the errors."""
    sizes = _sample(np.abs(errors))
    size = max(least, float(sizes[int(share * (len(sizes) - 1))]))
    unit = 10.0 ** math.floor(math.log10(size))
    size = math.ceil(size / unit) * unit
    return Scale(-size, size, "error", open_top=True)


def shared_scale(scales: list[Scale]) -> Scale:
    """One for several boards."""
    low, high = min(scale.low for scale in scales), max(scale.high for scale in scales)
    any_far = any(scale.far > -math.inf for scale in scales)
    far = low - (high - low) / 20 if any_far else -math.inf
    return Scale(low, high, scales[0].palette, any(scale.open_top for scale in scales), far)


def _sample(values: Floats) -> Floats:
    """Sorted and finite, with the smallest and the largest always among them."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.zeros(1)
    if len(finite) > 2000:
        finite = np.append(finite[:: 1 + len(finite) // 2000], (finite.min(), finite.max()))
    return np.sort(finite)
