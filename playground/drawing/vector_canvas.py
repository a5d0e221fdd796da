"""What the canvases of SVG and PDF share. On both, a unit is a point and text stays text."""

from collections.abc import Sequence
from math import ceil, isfinite

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from playground.drawing.canvas import Area, Canvas, Points
from playground.drawing.theme import RGB, Theme

MEASURING_SCALE = 8  # at which hinting no longer changes the width of text
PIXELS_A_POINT = 2  # to which a coarse image is enlarged


class VectorCanvas(Canvas):
    """A canvas that writes shapes and text to a file, at no fixed resolution."""

    def __init__(self, size: tuple[int, int], theme: Theme) -> None:
        super().__init__(size, MEASURING_SCALE, theme)

    @staticmethod
    def finite(points: Points) -> list[tuple[float, float]]:
        """Return the points that a file can hold. A diverged run may have others."""
        return [(point[0], point[1]) for point in points if isfinite(point[0] + point[1])]

    @staticmethod
    def enlarged(
        shades: NDArray[np.uint8], palette: Sequence[RGB], rect: Area, smooth: bool
    ) -> Image.Image:
        """Return the pixels to embed for `image`. Viewers differ in how they enlarge a few."""
        image = Image.fromarray(np.array(palette, np.uint8)[shades] if palette else shades)
        across = ceil(PIXELS_A_POINT * rect.width / image.width)
        down = ceil(PIXELS_A_POINT * rect.height / image.height)
        blending = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
        return image.resize((across * image.width, down * image.height), blending)
