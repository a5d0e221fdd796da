"""From the command to the first frame, against a bare pygame_gui window."""

import subprocess
import sys
import time

BARE = """
import os, pygame, pygame_gui
pygame.display.init(); pygame.font.init()
screen = pygame.display.set_mode((1280, 800))
manager = pygame_gui.UIManager((1280, 800))
pygame_gui.elements.UIButton(pygame.Rect(0, 0, 100, 40), "Run", manager)
manager.update(0.01); manager.draw_ui(screen); pygame.display.flip()
os._exit(0)
"""
OURS = """
import os
from playground.cli import main
from playground.ui.app import App
App.run = lambda app: (app.frame([], 0), os._exit(0))
main([])
"""


def seconds(program: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
    return time.perf_counter() - began


def measure() -> list[tuple[str, str, str]]:
    ours, bare = map(min, zip(*((seconds(OURS), seconds(BARE)) for _ in range(5)), strict=True))
    measured = f"{ours / bare:.1f} times ({ours:.2f} against {bare:.2f} s)"
    return [("Launch to first frame", measured, "at most 3 times a bare pygame_gui window")]
