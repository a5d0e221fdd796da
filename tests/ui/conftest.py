import time

import pygame
import pytest

from benchmarks.stress import drag_events, key_events
from playground.drawing import text
from playground.ui.app import App, start_display
from playground.ui.kit.dialogs import Waiting
from playground.ui.opening import open_level

MODIFIERS = {"ctrl": pygame.KMOD_CTRL, "shift": pygame.KMOD_SHIFT}


class User:
    """Works the window through pygame's own event queue."""

    def __init__(self, app):
        self.app = app
        self.send([])

    @property
    def page(self):
        return self.app.scene.page

    @property
    def run(self):
        return self.page.player.timeline.run

    @property
    def document(self):
        return self.app.scene.document

    @property
    def dialog(self):
        return self.app.overlays[-1][0].title if self.app.overlays else None

    def send(self, events, seconds=1 / 60):
        for event in events:
            pygame.event.post(event)
        self.app.frame(pygame.event.get(), seconds)
        self.until(lambda: not self.waiting)

    @property
    def waiting(self):
        player = getattr(getattr(self.app.scene, "page", self.app.scene), "player", None)
        held = any(isinstance(overlay, Waiting) for overlay, _ in self.app.overlays)
        return held or (player and player.seeking)

    def until(self, condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)
            self.app.frame([], 1 / 60)

    def idle(self, seconds):
        for _ in range(round(seconds * 10)):
            self.send([], 0.1)

    def open(self, level, agent=None, **chosen):
        open_level(self.app, str(level), agent, chosen)
        self.send([])

    def press(self, *keys):
        for key in keys:
            *mods, name = key.split("+")
            self.send(key_events(name, sum(MODIFIERS[mod] for mod in mods)))

    def control(self, name, nth=0):
        return [control for control in self.app.gui.controls if control.name == name][nth]

    def click(self, *names):
        for name in names:
            self.drag(self.control(name).rect.center)

    def drag(self, *points, button=1):
        self.send(drag_events([(int(x), int(y)) for x, y in points], button))

    def type(self, name, typed):
        self.click(name)
        self.send([pygame.Event(pygame.TEXTINPUT, text=typed)])
        self.press("return")

    def cell(self, row, column):
        return self.page.view.camera.pixel((column, row))

    def sees(self, words):
        """Whether the next frame writes these words."""
        written, rendered = [], text.rendered
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                text, "rendered", lambda t, *look: (written.append(t), rendered(t, *look))[1]
            )
            self.send([])
        return words in " ".join(written)


@pytest.fixture
def user(tmp_path):
    start_display()
    app = App()
    app.folder = tmp_path
    yield User(app)
    app.scene.close()
    app.window.destroy()
