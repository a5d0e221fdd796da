"""From the command to the first frame, against a bare pygame_gui window."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

BARE = """
import os, pygame, pygame_gui
pygame.display.init(); pygame.font.init()
screen = pygame.display.set_mode((1280, 800))
manager = pygame_gui.UIManager((1280, 800))
pygame_gui.elements.UIButton(pygame.Rect(0, 0, 100, 40), "Run", manager)
manager.update(0.01); manager.draw_ui(screen); pygame.display.flip()
os._exit(0)
"""
# It runs the command as it is, and ends at the first flip of the window.
OURS = """
import os, pygame
class Window(pygame.Window):
    def flip(self):
        super().flip()
        os._exit(0)
pygame.Window = Window
from playground.cli import main
main([])
"""


def seconds(program: str, cache: str) -> float:
    """Both programs keep their bytecode, as an installed one does."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, env=env)
    return time.perf_counter() - began


def measure() -> list[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as cache:
        pairs = [(seconds(OURS, cache), seconds(BARE, cache)) for _ in range(10)][1:]
    ratios = [ours / bare for ours, bare in pairs]
    ours = median(ours for ours, _ in pairs)
    measured = f"{median(ratios):.1f} times ({min(ratios):.1f} to {max(ratios):.1f}; {ours:.2f} s)"
    return [("Launch to first frame", measured, "at most 2.3 times a bare pygame_gui window")]
