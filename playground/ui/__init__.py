"""The window: its loop, scenes, widgets and keys."""

import playground.drawing  # noqa: F401 (it must be the first to import pygame)
