"""Views paint on a canvas, for the window, pictures, films and figures alike."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame
from pygame import Rect

from playground.core.errors import PlaygroundError

__all__ = ["Rect"]  # for those outside who lay views out, and should not import pygame themselves

if not getattr(pygame, "IS_CE", False):
    raise PlaygroundError(
        "pygame was installed over pygame-ce; run `pip uninstall pygame pygame-ce`, "
        "then `pip install pygame-ce`"
    )
