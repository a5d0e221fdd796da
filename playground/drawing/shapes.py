"""Smooth shapes as images with a clear background, rasterised by Matplotlib's Agg, in pixels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from pygame import Surface

from playground.drawing.theme import RGB


class Pen(NamedTuple):
    """How a path is painted. It is filled if the pen has no width."""

    colour: RGB
    width: float = 0
    dashes: tuple[float, ...] = ()  # on, off, on, off...


def joined(lines: Sequence[NDArray[np.float64]]) -> Path:
    """Return one path that holds all the lines."""
    points = np.concatenate(lines)
    codes = np.full(len(points), Path.LINETO)
    codes[np.cumsum([0, *map(len, lines[:-1])])] = Path.MOVETO
    return Path(points, codes)


def rasterised(path: Path, size: tuple[int, int], pen: Pen) -> Surface:
    """Return an image of the path. Lines have round joins, and round ends unless dashed."""
    renderer = RendererAgg(*size, 72)
    colour = pen.colour[2] / 255, pen.colour[1] / 255, pen.colour[0] / 255  # BGRA blits fastest
    style = renderer.new_gc()
    style.set_foreground((*colour, 1), isRGBA=True)
    style.set_linewidth(pen.width)
    style.set_snap(None if pen.width else False)  # None makes level and upright lines sharp
    style.set_capstyle("butt" if pen.dashes else "round")
    if pen.dashes:
        style.set_dashes(0, pen.dashes)
    path.should_simplify = False  # which would follow the user's Matplotlib settings
    downwards = Affine2D(np.array([[1.0, 0, 0], [0, -1, size[1]], [0, 0, 1]]))
    renderer.draw_path(style, path, downwards, None if pen.width else colour)
    return pygame.image.frombuffer(renderer.buffer_rgba(), size, "BGRA")


def circle(centre: tuple[float, float], radius: float, size: int, pen: Pen) -> Surface:
    """Return a square image of a disc, or of a ring just inside the radius."""
    return rasterised(Path.circle(centre, radius - pen.width / 2), (size, size), pen).copy()
