"""Views paint a surface, for the window, PNG, GIF and notebooks alike."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

from playground.errors import PlaygroundError

if not getattr(pygame, "IS_CE", False):
    raise PlaygroundError(
        "pygame was installed over pygame-ce; run `pip uninstall pygame pygame-ce`, "
        "then `pip install pygame-ce`"
    )
