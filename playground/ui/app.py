"""The window and its one event loop."""

import gc
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import pygame
from pygame import Rect, Surface

from playground.drawing import theme
from playground.drawing.tiles import agent_picture
from playground.errors import PlaygroundError
from playground.jobs import Job, jobs_held
from playground.parameters import Settings
from playground.ui.gallery import Gallery
from playground.ui.kit.dialogs import Overlay, Waiting, help_dialog
from playground.ui.kit.gui import Gui
from playground.ui.kit.keys import KEY_REPEAT, Key, names_of
from playground.ui.kit.notices import Notices
from playground.ui.opening import ask_for_file, offer_draft, open_level, open_path
from playground.ui.scene import Scene

T = TypeVar("T")
SIZE, SMALLEST = (1280, 800), (1024, 640)
FRAME, WORK = 1 / 60, 0.0105  # seconds: from one frame to the next, and how much of that to fill
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)


class App:
    def __init__(self, size: tuple[int, int] = SIZE) -> None:
        self.window = pygame.Window("RL Playground", size, resizable=True)
        self.window.minimum_size = SMALLEST
        self.window.set_icon(agent_picture(32, 2))
        self.gui = Gui(self.window.get_surface())
        self.notices = Notices()
        self.folder = Path.cwd()  # where file dialogs open
        self.running, self.clock = True, 0.0
        self.spare_seconds = WORK / 2  # what a frame can spend on learning
        self.flat_out = False  # a run wants all the time there is, so no frame waits for the next
        self.overlays: list[tuple[Overlay, str]] = []  # each with the focus to go back to
        self.scene: Scene = Gallery(self)
        self.gallery = self.scene
        self._shade = Surface((0, 0))
        self._drawing = deque([0.0] * 8, 8)  # the seconds that the latest frames took to draw

    def go(self, scene: Callable[[], Scene]) -> None:
        """Change scene, once the present one agrees."""

        def change() -> None:
            new = scene()
            self.scene.close()
            while self.overlays:
                self.dismiss(self.overlays[-1][0])
            self.scene, self.gui.focus, self.gui.held = new, "", None

        self.scene.leave(change)

    def go_home(self) -> None:
        self.go(lambda: self.gallery)

    def quit(self) -> None:
        self.scene.leave(lambda: setattr(self, "running", False))

    def show(self, overlay: Overlay) -> None:
        self.overlays.append((overlay, self.gui.focus))
        self.gui.focus, self.gui.held = "", None

    def dismiss(self, overlay: Overlay) -> None:
        for shown, focus in self.overlays:
            if shown is overlay:
                self.overlays.remove((shown, focus))
                self.gui.focus = focus
                overlay.close()

    def show_help(self) -> None:
        self.show(help_dialog(self, self._scene_keys()))

    def wait_for(self, title: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Do long work on a thread, behind a progress bar, and then use its result."""
        job = Job(work)
        job.join(0.02)
        if job.done:
            then(job.result())
        else:
            self.show(Waiting(self, title, job, then))

    def screenshot(self) -> Surface:
        """The scene alone, with no menu, tip or message over it."""
        self._draw_scene()
        return self.gui.surface.copy()

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> bool:
        """Handle, update, draw. Returns whether another frame should follow at once."""
        self.clock, self.flat_out = self.clock + seconds, False
        busy = stale = False
        for event in events:
            busy = True
            if stale and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
                self._draw()  # an earlier event may have changed which controls there are
            stale |= event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONUP, pygame.DROPFILE)
            self._guarded(self._handle, event)
        for scene in (self.scene, *(overlay for overlay, _ in self.overlays)):
            busy |= self._guarded(scene.update, seconds) is not False
        began = time.perf_counter()
        with jobs_held():
            self._draw()
            self.window.flip()
        self._drawing.append(time.perf_counter() - began)
        # Costly parts take turns, so the next frame will be like every second one before it.
        # Where drawing alone always overruns a frame, learning must not starve for it.
        alike = list(self._drawing)[::2]
        self.spare_seconds = max(0.0005, WORK - max(alike), min(alike) - WORK)
        return busy or self.gui.entry is not None

    def run(self) -> None:
        last, busy, scene = time.perf_counter(), True, self.scene
        while self.running:
            if self.scene is not scene:
                scene = self.scene
                gc.collect()  # frees the last scene's checkpoints
            events = [] if busy else [pygame.event.wait(200)]
            now = time.perf_counter()
            busy = self.frame(
                [e for e in events if e.type] + pygame.event.get(), min(0.25, now - last)
            )
            last = now
            self.rest(now)

    def rest(self, frame_began: float) -> None:
        if not self.flat_out:
            time.sleep(max(0.0, frame_began + FRAME - time.perf_counter()))

    def _guarded(self, action: Callable[[T], object], argument: T) -> object:
        try:
            return action(argument)
        except PlaygroundError as error:
            self.notices.say(str(error), bad=True)
            return None

    def _scene_keys(self) -> list[Key]:
        return [
            *self.scene.keys(),
            Key("Esc", "Back to the levels", self.go_home),
            Key("Ctrl+O", "Open a level, run or experiment", lambda: ask_for_file(self)),
            Key("F1", "This help", self.show_help),
            Key("Ctrl+Q", "Quit", self.quit),
        ]

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self.gui.stop_typing()
            self.quit()
        elif event.type == pygame.DROPFILE:
            open_path(self, Path(event.file))
        elif event.type in MOUSE:
            self.gui.mouse_event(event)
        elif event.type == pygame.KEYDOWN:
            names = names_of(event)
            if not self.gui.key_event(event, names):
                keys = self.overlays[-1][0].keys() if self.overlays else self._scene_keys()
                matches = (key for name in names for key in keys if key.name == name)
                if key := next(matches, None):
                    key.action()
        elif self.gui.entry:
            self.gui.entry.handle(event)

    def _draw_scene(self) -> Rect:
        """Returns the room inside the window's margin."""
        surface = self.gui.surface = self.window.get_surface()
        surface.fill(theme.BACKGROUND)
        room = surface.get_rect().inflate(-2 * theme.GAP, -2 * theme.GAP)
        self.gui.begin()
        self.scene.draw(self.gui, room.copy())
        return room

    def _draw(self) -> None:
        gui, room = self.gui, self._draw_scene()
        for overlay, _ in self.overlays:
            if overlay.dims:
                self._dim(gui.surface)
            gui.begin()
            overlay.draw(gui, room.copy())
        gui.end()
        self.notices.draw(gui, room)

    def _dim(self, surface: Surface) -> None:
        if self._shade.size != surface.size:
            self._shade = Surface(surface.size)
            self._shade.set_alpha(140)
        surface.blit(self._shade)


def start_display() -> None:
    """Only the display: the mixer prints errors on machines without sound."""
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # so that Ctrl-C stops it
    # With nothing to connect to, SDL would open a window that nobody can see.
    if sys.platform != "linux" or any(map(os.environ.get, DISPLAY_VARIABLES)):
        with suppress(pygame.error):
            pygame.display.init()
    unseen = not pygame.display.get_init() or pygame.display.get_driver() in ("offscreen", "dummy")
    if unseen and not (pygame.display.get_init() and os.environ.get("SDL_VIDEODRIVER")):
        raise PlaygroundError(
            "there is no display to open a window on; list, check, solve, train, render, "
            "experiment and check-agent need none (see playground --help)"
        )
    if pygame.display.get_driver() == "x11":  # plain pixels reach it sooner than through OpenGL
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.key.set_repeat(*KEY_REPEAT)


def new_app() -> App:
    start_display()
    sys.setswitchinterval(0.0003)  # so that work on threads cannot hold up a frame for long
    app = App()
    gc.set_threshold(5000, 10, 10**9)  # a full collection takes several frames: see App.run
    return app


def open_window(
    level: str | None, agent: str | None, chosen: Settings, resume: Path | None
) -> None:
    app = new_app()
    if resume:
        open_path(app, resume, saved=True)
    elif level:
        open_level(app, level, agent, chosen)
    offer_draft(app)
    app.run()
