"""How long frames take in each scene at top speed, and what a long run costs to hold and rewind.

Each scene gets a fresh process. `python -m benchmarks.frames MINUTES` watches memory instead.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pygame

from benchmarks.processes import apart, peak_megabytes
from benchmarks.stress import drag_events, mouse_at
from playground.levels.edits import blank_grid
from playground.levels.writer import level_text
from playground.simulation.playback import SPEEDS
from playground.simulation.setup import AgentSetup, Screen, Setup
from playground.ui.app import FRAME, App, new_app

SIZE = 1920, 1080
SCENES: dict[str, tuple[str | None, str, Screen]] = {  # level, agent, screen
    "the cliff": ("cliff-walk", "q-learning", "learn"),
    "the cliff, 120 steps a second": ("cliff-walk", "q-learning", "learn"),
    "the racing car": ("racing-car", "q-learning", "learn"),
    "mountain car": ("mountain-car", "semi-gradient-sarsa", "learn"),
    "fitted Q": ("cliff-walk", "fitted-q", "learn"),
    "Compare": ("cliff-walk", "", "compare"),
    "a 500 x 500 grid": ("500", "q-learning", "learn"),
    "value iteration on 500 x 500": ("500", "value-iteration", "learn"),
    "painting 100 x 100": ("100", "", "edit"),
    "the prediction lab": (None, "prediction", "learn"),
    "the deadly triad": (None, "baird", "learn"),
}


def play(app: App, seconds: float, events: Callable[[], list[pygame.Event]] = list) -> list[float]:
    """The milliseconds of each frame, paced as the window paces them."""
    times, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        app.frame(pygame.event.get() + events(), FRAME)
        times.append(1000 * (time.perf_counter() - began))
        app.rest(began)
    return times


def opened(scene: str, compiled: bool = True) -> tuple[App, Any]:
    """The window on that scene, running, and the playback of what runs."""
    app, (level, agent, screen) = new_app(SIZE), SCENES[scene]
    if level and level.isdigit():
        file = Path(os.environ["PLAYGROUND_HOME"]) / "blank.yaml"
        file.write_bytes(level_text(blank_grid(int(level), int(level))))
        level = str(file)
    settings = {"tdc": "on"} if agent == "baird" else {}  # or it would diverge and stop
    agents = (AgentSetup(name=agent, settings=settings),) if agent else ()
    app.navigation.open(Setup(level=level, agents=agents, screen=screen))
    while app.host.overlays:
        play(app, 0.05)
    play(app, 0.1)
    workspace = _screen(app).workspace
    if run := workspace.comparison or workspace.learn:
        if compiled:
            run.timeline.run.compile()
        run.playback.set_speed(SPEEDS.index(120) if "120" in scene else len(SPEEDS))
        run.playback.toggle()
    return app, run and run.playback


def _screen(app: App) -> Any:
    return app.navigation.screen


def frame_times(scene: str, warm_up: float, seconds: float) -> list[float]:
    app, rng = opened(scene, compiled=warm_up > 0)[0], Random(0)

    def stroke() -> list[pygame.Event]:
        row, column = rng.randrange(5, 95), rng.randrange(5, 95)
        ends = (_screen(app).page.view.camera.position((column + k, row)) for k in (0, 2))
        return drag_events([mouse_at(app, end) for end in ends])

    events = stroke if SCENES[scene][2] == "edit" else list
    play(app, warm_up, events)
    return play(app, seconds, events)


def long_run() -> tuple[float, float]:
    """The slowest of 50 seeks after 100 million steps, in ms, and the peak memory in MB."""
    (app, playback), rng, slowest = opened("the cliff"), Random(0), 0.0
    while playback.timeline.last < 10**8:
        play(app, 0.2)
    for _ in range(50):
        began = time.perf_counter()
        playback.seek(rng.randrange(10**8))
        while app.frame([], FRAME) and playback.seeking:
            pass
        slowest = max(slowest, time.perf_counter() - began)
    return 1000 * slowest, peak_megabytes()


def measure() -> list[tuple[str, str, str]]:
    rows = []
    for scene in SCENES:
        times = apart(frame_times, scene, 8, 10)
        rows.append((f"Frames: {scene}", f"99% under {np.percentile(times, 99):.1f} ms", "16 ms"))
    seek, memory = apart(long_run)
    rows.append(("Slowest of 50 seeks in 100 million steps", f"{seek:.0f} ms", "under 100 ms"))
    rows.append(("Peak memory by then", f"{memory:.0f} MB", "under 500 MB"))
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        times = apart(frame_times, "the cliff", 0, 15)
    del os.environ["NUMBA_CACHE_DIR"]
    return [*rows, ("Slowest frame while Numba compiles", f"{max(times):.0f} ms", "under 100 ms")]


if __name__ == "__main__":
    window, learning = opened("the cliff")
    for minute in range(1, int(sys.argv[1]) + 1):
        play(window, 60)
        steps = learning.timeline.last
        print(f"minute {minute}: {steps:,} steps, peak {peak_megabytes():.0f} MB")
