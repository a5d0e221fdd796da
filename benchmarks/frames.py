"""How long frames take in each scene at top speed, and what a long run costs to hold and rewind.

Each scene gets a fresh process. `python -m benchmarks.frames` takes these arguments:

    WORDS...    times only the scenes that have any of these in their names, such as "4K" or cliff
    MINUTES     watches memory for so long instead
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, product
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pygame
from pygame import Vector2

from benchmarks.processes import Row, apart, benchmark_environment, peak_megabytes, print_rows
from playground import train
from playground.experiments.reader import find_experiment, read_experiment
from playground.levels.edits import blank_grid
from playground.levels.writer import level_text
from playground.simulation.playback import SPEEDS
from playground.simulation.setup import AgentSetup, Setup, Tab
from playground.teaching.lessons.reader import read_lesson
from playground.ui.app import FRAME, App, new_app
from tests.ui.events import drag_events, key_events, mouse_at

FULL_HD, UHD = (1920, 1080), (3840, 2160)
HEADINGS = {FULL_HD: "Frames", UHD: "Frames at 4K"}
WARM_UP, SECONDS, TRIES = 1.5, 3, 3  # for each scene
LESSON = """
steps:
  - open: {level: cliff-walk, agent: q-learning}
    controls: Run
    say: The sentence above the board judges the greedy route. The chart shows each return.
    task:
      text: Press Run, and wait for 1,000 episodes.
      until: {episodes: at least 1000}
      solution: {run: {episodes: 1000}}
"""
UHD_SCENES = "the cliff", "the cliff, 120 steps a second", "mountain car", "Compare"
SCENES: dict[str, tuple[str | None, str, Tab]] = {  # level, agent, screen
    "the cliff": ("cliff-walk", "q-learning", "learn"),
    "the cliff, 120 steps a second": ("cliff-walk", "q-learning", "learn"),
    "the racing car": ("racing-car", "q-learning", "learn"),
    "mountain car": ("mountain-car", "semi-gradient-sarsa", "learn"),
    "DQN on the cart-pole": ("cartpole", "dqn", "learn"),
    "PPO on the cart-pole, 120 steps a second": ("cartpole", "ppo", "learn"),
    "a bandit": ("bandit", "thompson", "learn"),
    "prioritized sweeping": ("dyna-maze", "prioritized-sweeping", "learn"),
    "Gymnasium's own frames, 120 steps a second": ("gym:Acrobot-v1", "ppo", "learn"),
    "fitted Q": ("cliff-walk", "fitted-q", "learn"),
    "a key and a door, in two layers": ("key-and-door", "q-learning", "learn"),
    "Blackjack": ("blackjack", "monte-carlo", "learn"),
    "the taxi's town": ("taxi", "q-learning", "learn"),
    "Q-learning on Jack's car rental": ("car-rental", "q-learning", "learn"),
    "Compare": ("cliff-walk", "", "compare"),
    "a 500 x 500 grid": ("500", "q-learning", "learn"),
    "value iteration on 500 x 500": ("500", "value-iteration", "learn"),
    "painting 100 x 100": ("100", "", "edit"),
    "the prediction lab": (None, "prediction", "learn"),
    "the deadly triad": (None, "baird", "learn"),
    "dragging a state in the graph editor": ("recycling-robot", "", "edit"),
    "dragging a rule's slider": ("four-by-three", "value-iteration", "learn"),
    "drawing a policy": ("cliff-walk", "", "policy"),
    "playing": ("cliff-walk", "", "play"),
    "a lesson, running on the cliff": (None, "", "learn"),
    "a figure of the book, filling in": (None, "", "learn"),
    "scrolling the course": (None, "", "learn"),
    "scrolling the levels": (None, "", "learn"),
}


def play(app: App, seconds: float, events: Callable[[], list[pygame.Event]] = list) -> list[float]:
    """The milliseconds of each frame, paced as the window paces them."""
    times, end = [], time.perf_counter() + seconds
    while (began := time.perf_counter()) < end:
        app.frame(pygame.event.get() + events(), FRAME)
        times.append(1000 * (time.perf_counter() - began))
        app.rest(began)
    assert not app.host.faults, app.host.faults[0]
    return times


def opened(scene: str, compiled: bool = True, size: tuple[int, int] = FULL_HD) -> tuple[App, Any]:
    """The window on that scene, running, and the playback of what runs."""
    app, (level, agent, screen) = new_app(size), SCENES[scene]
    if level and level.isdigit():
        file = Path(os.environ["PLAYGROUND_HOME"]) / "blank.yaml"
        file.write_bytes(level_text(blank_grid(int(level), int(level))))
        level = str(file)
    settings = {"tdc": "on"} if agent == "baird" else {}  # or it would diverge and stop
    agents = (AgentSetup(agent=agent, settings=settings),) if agent else ()
    if "lesson" in scene:
        file = Path(os.environ["PLAYGROUND_HOME"]) / "lesson.yaml"
        file.write_text(LESSON, "utf-8")
        app.navigation.show(read_lesson(file))
    elif "figure" in scene:
        figure = read_experiment(find_experiment("example-6.6"))
        app.navigation.show(figure)
        _screen(app).settings.changed = {("runs",): 20_000, ("episodes",): 2000}  # to last
    elif "scrolling" in scene:
        app.navigation.gallery.tab = "Levels" if "levels" in scene else "Lessons"
    else:
        app.navigation.open(Setup(level=level, agents=agents, screen=screen))
    play(app, 0.1)
    while app.host.overlays:
        play(app, 0.05)
    play(app, 1.5 if screen != "learn" or not level else 0.1)
    holder = getattr(_screen(app), "shown", _screen(app))
    run = holder.workspace.run if hasattr(holder, "workspace") else None
    if run and screen != "play" and "slider" not in scene:
        if compiled:
            run.timeline.run.compile()
        run.playback.set_speed(
            SPEEDS.index(120) if "120" in scene or "lesson" in scene else len(SPEEDS)
        )
        run.playback.toggle()
    return app, run and run.playback


def _screen(app: App) -> Any:
    return app.navigation.screen


def gestures(scene: str, app: App) -> Callable[[], list[pygame.Event]]:
    """What the user does in each frame."""
    rng, frames = Random(0), count()

    def stroke(camera: Any, rows: int, columns: int) -> list[pygame.Event]:
        row, column = rng.randrange(rows), rng.randrange(columns - 2)
        return drag_events([mouse_at(app, camera.position((column + k, row))) for k in (0, 2)])

    def circling(centre: Vector2) -> list[pygame.Event]:
        """The button goes down once, and stays down."""
        frame = next(frames)
        events = drag_events([mouse_at(app, centre + Vector2(50, 0).rotate(3 * frame) - (50, 0))])
        return events[: 1 if frame else 2]

    def keep_sweeping() -> list[pygame.Event]:
        """Start again whenever the planner has converged, so that it is timed while it runs."""
        playback = _screen(app).workspace.run.playback
        if not playback.playing:
            playback.timeline.seek(0)
            playback.toggle()
        return []

    if "value iteration" in scene:
        return keep_sweeping
    if "painting" in scene:
        return lambda: stroke(_screen(app).page.view.camera, 100, 100)
    if "policy" in scene:
        return lambda: (
            stroke(_screen(app).page.board.view.camera, 3, 12) if next(frames) % 6 == 0 else []
        )
    if "editor" in scene:
        view = _screen(app).page.editing.view
        return partial(circling, view.camera.position(view.layout.states[1]))
    if "slider" in scene:
        app.gui.commands["Rules"].action()  # type: ignore[misc]
        play(app, 0.1)
        slider = next(control for control in app.gui.controls if control.name == "Step reward")
        return partial(circling, Vector2(slider.rect.center))
    if "playing" in scene:
        return lambda: key_events(rng.choice(("up", "right"))) if next(frames) % 6 == 0 else []
    if "scrolling" in scene:
        wheel = partial(pygame.Event, pygame.MOUSEWHEEL, x=0)
        return lambda: [*drag_events([(900, 500)])[:1], wheel(y=1 if next(frames) % 20 > 9 else -1)]
    return list


def frame_times(
    scene: str, warm_up: float, seconds: float, tries: int = 1, size: tuple[int, int] = FULL_HD
) -> list[list[float]]:
    app = opened(scene, warm_up > 0, size)[0]
    events = gestures(scene, app)
    play(app, warm_up, events)
    return [play(app, seconds, events) for _ in range(tries)]


def top_speed() -> list[float]:
    """The window's steps a second over `train`'s, in five pairs of timings that take turns."""
    (app, playback), ratios = opened("the cliff"), []
    play(app, 3)
    for _ in range(5):
        before, began = playback.timeline.last, time.perf_counter()
        play(app, 2)
        window = (playback.timeline.last - before) / (time.perf_counter() - began)
        playback.pause()
        play(app, 0.5)
        began = time.perf_counter()
        steps = train("cliff-walk", episodes=3_000_000).steps.sum()
        ratios.append(window / (steps / (time.perf_counter() - began)))
        playback.toggle()
    return ratios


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


def scene_rows(words: Sequence[str] = ()) -> Iterator[Row]:
    """Yield a row for each scene that has any of the words, or for all, and then a summary."""
    figures: dict[tuple[int, int], dict[str, float]] = {FULL_HD: {}, UHD: {}}
    for scene, size in [*product(SCENES, [FULL_HD]), *product(UHD_SCENES, [UHD])]:
        work = f"{HEADINGS[size]}: {scene}"
        if words and not any(word.lower() in work.lower() for word in words):
            continue
        tries = apart(frame_times, scene, WARM_UP, SECONDS, TRIES, size)
        low, middle, high = np.percentile([np.percentile(t, 99) for t in tries], (0, 50, 100))
        figures[size][scene] = middle
        spread = f"{low:.1f} to {high:.1f}; slowest frame {max(map(max, tries)):.0f}"
        target = "16 ms" if size == FULL_HD or "cliff" in scene else ""
        yield work, f"99% under {middle:.1f} ms ({spread})", target
    for size, scenes in figures.items():
        if len(scenes) > 1:
            worst = max(scenes, key=scenes.__getitem__)
            measured = f"99% under {scenes[worst]:.1f} ms ({worst})"
            work = f"{HEADINGS[size]}, in the slowest of {len(scenes)} scenes"
            yield work, measured, "16 ms" if size == FULL_HD else ""


def measure() -> Iterator[Row]:
    yield from scene_rows()
    low, middle, high = np.percentile(apart(top_speed), (0, 50, 100))
    yield "The window's top speed", f"{middle:.2f} of `train`'s ({low:.2f} to {high:.2f})", "half"
    seek, memory = apart(long_run)
    yield "Slowest of 50 seeks in 100 million steps", f"{seek:.0f} ms", "under 100 ms"
    yield "Peak memory by then", f"{memory:.0f} MB", "under 500 MB"
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        times = apart(frame_times, "the cliff", 0, 15)[0]
    del os.environ["NUMBA_CACHE_DIR"]
    yield "Slowest frame while Numba compiles", f"{max(times):.0f} ms", "under 100 ms"


def watch_memory(minutes: int) -> None:
    """Print the peak memory after each minute at top speed on the cliff."""
    app, playback = opened("the cliff")
    for minute in range(1, minutes + 1):
        play(app, 60)
        print(f"minute {minute}: {playback.timeline.last:,} steps, peak {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    with benchmark_environment():
        if sys.argv[1:] and sys.argv[1].isdigit():
            watch_memory(int(sys.argv[1]))
        else:
            print_rows(scene_rows(sys.argv[1:]))
