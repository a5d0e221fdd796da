"""The window: its loop, its screens and their widgets."""

import playground.drawing  # noqa: F401 (it must be the first to import pygame)
