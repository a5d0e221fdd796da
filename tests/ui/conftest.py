import time

import pygame
import pytest

from playground.simulation import playback
from playground.simulation.setup import AgentSetup, Setup
from playground.ui.app import App
from playground.ui.display import start_display
from playground.ui.kit.host import Waiting
from tests.ui.events import drag_events, key_events, mouse_at, typing_events

MODIFIERS = {"ctrl": pygame.KMOD_CTRL, "shift": pygame.KMOD_SHIFT, "alt": pygame.KMOD_ALT}


class User:
    """Works the window by named commands, keys and clicks, and reads what it shows."""

    def __init__(self, app):
        self.app = app
        self.send([])

    @property
    def holder(self):
        """What has the page and the workspace: a level's screen, or a lesson's scene."""
        return getattr(self.app.navigation.screen, "shown", self.app.navigation.screen)

    @property
    def workspace(self):
        return getattr(self.holder, "workspace", None)

    @property
    def simulation(self):
        """The one on screen, or the comparison."""
        return self.workspace and self.workspace.run

    @property
    def document(self):
        return self.workspace.document

    @property
    def dialog(self):
        return self.app.host.overlays[-1].title if self.app.host.overlays else None

    @property
    def text(self):
        """All that the latest frame wrote, on the screen or on the dialog over it."""
        return " ".join(" ".join(each.text for each in self.app.gui.written).split())

    @property
    def waiting(self):
        held = any(isinstance(overlay, Waiting) for overlay in self.app.host.overlays)
        return held or (self.simulation and self.simulation.playback.seeking)

    def send(self, events, seconds=1 / 60):
        pygame.event.clear()
        self.app.frame(events, seconds)
        self.until(lambda: not self.waiting)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert not self.app.host.faults, self.app.host.faults[0]
            assert time.monotonic() < deadline, f"it never happened; the screen says: {self.text}"
            time.sleep(0.01)
            self.app.frame([], 1 / 60)

    def waits_to_see(self, words):
        self.until(lambda: words in self.text)
        return True

    def settle(self):
        """Until the exact figures have caught up."""
        page = getattr(self.holder, "page", None)
        if drawn := getattr(page, "drawn", None):
            self.until(lambda: drawn.fresh)
        if board := getattr(page, "board", None):
            self.until(lambda: not board.view.pending)
        if laying_out := getattr(page, "laying_out", None):
            self.until(lambda: laying_out.fresh and page.preview.fresh)
        if self.workspace and self.workspace.screen == "learn":
            display, tasks = self.simulation.display, page.tasks
            self.until(lambda: not display.update(0, tasks))
        self.send([])

    def idle(self, seconds):
        for _ in range(round(seconds * 10)):
            self.send([], 0.1)

    def open(self, level, agent=None, **chosen):
        agents = (AgentSetup(agent=agent or "q-learning", settings=chosen),)
        level = level and str(level)
        self.app.navigation.open(Setup(level=level, agents=agents if agent or chosen else ()))
        self.send([])

    def do(self, *names):
        for name in names:
            self.app.gui.commands[name].action()
            self.send([])

    def press(self, *keys):
        for key in keys:
            *mods, name = key.split("+")
            self.send(key_events(name, sum(MODIFIERS[mod] for mod in mods)))

    def drop(self, file):
        self.send([pygame.Event(pygame.DROPFILE, file=str(file))])

    def control(self, name, nth=0):
        return [control for control in self.app.gui.controls if control.name == name][nth]

    def click(self, *names):
        for name in names:
            self.drag(self.control(name).rect.center)

    def drag(self, *points, button=1):
        self.send(drag_events([mouse_at(self.app, point) for point in points], button))

    def hover(self, point):
        """Returns the tip that appears."""
        self.send(drag_events([mouse_at(self.app, point)])[:1])
        self.idle(0.8)
        return self.app.host.notices.tip

    def type(self, name, typed):
        self.click(name)
        self.enter(typed)

    def enter(self, typed):
        """Into the text box that is open."""
        self.write(typed)
        self.press("return")

    def write(self, typed):
        """Type into the text box that is open, and leave it open."""
        assert self.app.gui.entry, "no text box is open"
        self.send(typing_events(typed))

    @property
    def camera(self):
        page = self.holder.page
        return (page.board or page).view.camera

    def cell(self, row, column):
        return self.camera.position((column, row))

    def sees(self, words):
        self.send([])
        return words in self.text


@pytest.fixture
def user(tmp_path, monkeypatch):
    """Each step shows at once, as to someone who has waited. test_phases.py watches the phases."""
    monkeypatch.setattr(playback, "PHASED_SPEED", 0)
    start_display()
    app = App((1280, 800))
    app.host.folder = tmp_path
    yield User(app)
    app.navigation.screen.close()
    app.window.destroy()
    assert not app.host.faults, app.host.faults[0]
