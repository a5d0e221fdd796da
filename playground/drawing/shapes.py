"""Smooth polygons and lines as images with a clear background, rasterised by Matplotlib's Agg.

Matplotlib is slow to import, and the first time it also lists the system's fonts. So this module
is imported only when it is first needed, and the first screen has a task do that.
"""

import numpy as np
import pygame
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from pygame import Surface

from playground.core.arrays import Floats
from playground.drawing.theme import RGB


def rasterised(
    points: Floats, size: tuple[int, int], colour: RGB, width: float, dashes: tuple[int, ...]
) -> Surface:
    """Return an image of a line of this width in pixels, or with no width of a filled polygon.

    A point that is NaN parts two lines. They have round joins, and round ends unless dashed.
    """
    renderer, path = RendererAgg(*size, 72), Path(points)
    bgr = colour[2] / 255, colour[1] / 255, colour[0] / 255  # BGRA blits fastest
    style = renderer.new_gc()
    style.set_foreground((*bgr, 1), isRGBA=True)
    style.set_linewidth(width)
    style.set_snap(None if width else False)  # None makes level and upright lines sharp
    style.set_capstyle("butt" if dashes else "round")
    if dashes:
        style.set_dashes(0, dashes)
    path.should_simplify = False  # which would follow the user's Matplotlib settings
    downwards = Affine2D(np.array([[1.0, 0, 0], [0, -1, size[1]], [0, 0, 1]]))
    renderer.draw_path(style, path, downwards, None if width else bgr)
    return pygame.image.frombuffer(renderer.buffer_rgba(), size, "BGRA")
