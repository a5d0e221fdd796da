"""The display: starting it, the size of the first window, and how large things are drawn."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

import pygame
from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.grid_cells import FOUR_NUMBERS

# In logical units: what screens are laid out for, the least that they need, and Present's.
USUAL, SMALLEST, PRESENTING = (1280, 800), (1024, 640), (1024, 576)
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")


def start_display() -> None:
    """Start pygame's display alone, since its mixer prints errors on machines without sound."""
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # so that Ctrl-C stops it
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # an input method's candidates, on Windows
    # With nothing to connect to, SDL would open a window that nobody can see.
    if sys.platform != "linux" or any(map(os.environ.get, DISPLAY_VARIABLES)):
        with suppress(pygame.error):
            pygame.display.init()
    unseen = not pygame.display.get_init() or pygame.display.get_driver() in ("offscreen", "dummy")
    if unseen and not (pygame.display.get_init() and os.environ.get("SDL_VIDEODRIVER")):
        raise PlaygroundError(
            "there is no display to open a window on; every command but open and lesson works "
            "without one (see playground --help)"
        )
    if pygame.display.get_driver() == "x11":  # plain pixels reach it sooner than through OpenGL
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def first_size(desktop: tuple[int, int]) -> tuple[int, int]:
    """Return the size of the first window, which leaves room for its title and a task bar."""
    height = max(SMALLEST[1], round(0.85 * desktop[1]))
    width = max(SMALLEST[0], round(min(0.9 * desktop[0], 1.75 * height)))
    return min(width, desktop[0]), min(height, desktop[1])


def room_in(pixels: tuple[int, int], scale: float, presenting: bool) -> Rect:
    """Return the room for a screen, in logical units. Present has no margin at its sides."""
    whole = Rect(0, 0, round(pixels[0] / scale), round(pixels[1] / scale))
    return whole.inflate(0, -4) if presenting else whole.inflate(-2 * sizes.GAP, -14).move(0, -1)


def scale_for(pixels: tuple[int, int], density: float, text_size: float) -> float:
    """Return the pixels to a logical unit. Text grows only as far as the screens still fit."""
    return min(max(density, _fitting(pixels, USUAL)) * text_size, _fitting(pixels, SMALLEST))


def present_scale(
    pixels: tuple[int, int], usual: float, cell_size: Callable[[Rect, bool], float]
) -> float:
    """Return the largest scale for Present at which the board loses nothing by it.

    Its cells must have as many pixels as at the `usual` scale, and as much room for numbers.
    """
    windowed = cell_size(room_in(pixels, usual, False), False)
    scale = _fitting(pixels, PRESENTING)
    while scale > usual:
        cell = cell_size(room_in(pixels, scale, True), True)
        larger = cell * scale >= 1.02 * windowed * usual  # both sizes are only estimates
        if larger and cell >= min(windowed, 1.1 * FOUR_NUMBERS):
            return scale
        scale *= 0.96
    return usual


def _fitting(pixels: tuple[int, int], size: tuple[int, int]) -> float:
    return min(pixels[0] / size[0], pixels[1] / size[1])
