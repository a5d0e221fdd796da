"""Records the README's film from the window, with no display: `python docs/make_film.py [FILE]`."""

import io
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pygame
from PIL import Image, ImageSequence

from playground.drawing.film import gif_of
from playground.simulation.playback import PHASED_STEP
from playground.simulation.setup import AgentSetup, Setup
from playground.ui.app import App
from playground.ui.display import start_display
from playground.ui.state.recent import RecentRuns
from playground.ui.state.workspace import Workspace

SIZE = 1200, 680
AGENT = AgentSetup(agent="q-learning", settings={"epsilon": 1, "epsilon_decay": 0.95})
SETUP = Setup(level="dyna-maze", agents=(AGENT,))
TICK = 0.06  # seconds from one frame of a slow step to the next


class Recorder:
    """A window that is worked by a script, and keeps its frames."""

    def __init__(self) -> None:
        start_display()
        self.app = App(SIZE)
        self.app.navigation.show(Workspace.open(SETUP, RecentRuns()))
        self.screen = self.app.navigation.screen
        self.simulation = self.screen.workspace.run
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def hold(self, seconds: float) -> None:
        """Wait for the verdict and the chart, and then show the screen for so long."""
        while self.simulation.display.update(0, self.screen.page.tasks):
            self.app.frame([], 0)
        self.app.frame([], 0)
        pixels = pygame.image.tobytes(self.app.surface(), "RGB")
        if not self.frames or pixels != self.frames[-1].tobytes():
            self.frames.append(Image.frombytes("RGB", SIZE, pixels))
            self.milliseconds.append(0)
        self.milliseconds[-1] += round(1000 * seconds)

    def run(self, **length: int) -> None:
        """Run so many steps or episodes, and let the window's animations end."""
        self.simulation.run(**length)
        self.app.frame([], 0)
        self.app.frame([], PHASED_STEP)

    def largest_updates(self, count: int) -> list[int]:
        """Return the steps of the coming episode that change a value most, but for bumps."""
        scout, changes = self.simulation.forked(), {}
        scout.seek(self.simulation.steps)
        while not (step := scout.step()).terminated:
            if step.next_state != step.state:
                changes[scout.steps] = abs(step.new - step.old)
        return sorted(sorted(changes, key=changes.get)[-count:])

    def step_slowly(self) -> None:
        """Show one step in its phases, with its numbers travelling through the formula."""
        self.hold(0.6)
        self.simulation.playback.step()
        for _ in range(round(PHASED_STEP / TICK) + 12):
            self.app.frame([], TICK)
            self.hold(1.5 * TICK)
        self.hold(1)

    def save(self, file: Path) -> None:
        """Write the film, in the palette that the program gives its own films."""
        film = Image.open(io.BytesIO(gif_of(self.frames)))
        first, *rest = ImageSequence.all_frames(film)
        first.save(file, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def record(file: Path) -> None:
    """Show the values spreading, one update in full, the route shortening, and the last walk."""
    window = Recorder()
    simulation = window.simulation
    window.run(episodes=1)
    window.hold(1)
    for episode in range(2, 15):
        slowly = episode == 6
        for step in window.largest_updates(3 if episode < 6 else 1):
            window.run(steps=step - simulation.steps - slowly)
            window.hold(0.35)
        if slowly:
            window.step_slowly()
        window.run(episodes=1)
    simulation.display.show("values")
    for episodes in [1] * 7 + [5] * 9:
        window.run(episodes=episodes)
        window.hold(0.3)
    for _ in range(14):
        window.run(steps=1)
        window.hold(0.15)
    window.hold(2.5)
    window.save(file)


if __name__ == "__main__":
    with TemporaryDirectory() as home:  # so that nobody's own theme shows
        os.environ.update(SDL_VIDEODRIVER="dummy", PLAYGROUND_HOME=home)
        record(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("film.gif"))
