"""The window and its one event loop."""

import gc
import sys
import time
from collections import deque
from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect, Surface

from playground.core.tasks import tasks_held
from playground.drawing.display_list import ListingCanvas, Repainter
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import LIGHT, THEMES
from playground.drawing.tiles import draw_agent
from playground.experiments.reader import Experiment
from playground.presenters.glossary import glossary, terms_in
from playground.presenters.roles import Role
from playground.teaching.lessons.reader import Lesson
from playground.ui.display import (
    SMALLEST,
    first_size,
    present_scale,
    room_in,
    scale_for,
    start_display,
)
from playground.ui.kit.commands import Command
from playground.ui.kit.gui import Gui
from playground.ui.kit.help import Help
from playground.ui.kit.host import Host, Waiting
from playground.ui.kit.keyboard import CommandText, InputMethod, KeyRepeat, names_of
from playground.ui.kit.notices import Notices
from playground.ui.kit.paint_cache import CYCLE
from playground.ui.navigation import Navigation
from playground.ui.preferences import TEXT_SIZES, Preferences
from playground.ui.state.recent import RecentRuns
from playground.ui.state.workspace import Workspace

FRAME, WORK = 1 / 60, 0.008  # seconds: from one frame to the next, and how much of that to fill
LEAST_WORK = 0.001  # seconds of learning, in a frame that drawing alone always fills
MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)
NEW_SURFACE = (pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED, pygame.WINDOWEXPOSED)


class App:
    """The window, with the loop that reads input, updates the screen and draws it."""

    def __init__(
        self, size: tuple[int, int] | None = None, recent: RecentRuns | None = None
    ) -> None:
        size = size or first_size(pygame.display.get_desktop_sizes()[0])
        self.window = pygame.Window("RL Playground", size, resizable=True, allow_high_dpi=True)
        self.window.minimum_size = min(size[0], SMALLEST[0]), min(size[1], SMALLEST[1])
        icon = PixelCanvas(Surface((64, 64), pygame.SRCALPHA), 1, LIGHT)
        draw_agent(icon, (32, 32), 32)
        self.window.set_icon(icon.surface)
        self.preferences = Preferences.load()
        self.gui = Gui(ListingCanvas(icon.surface, 1, LIGHT))
        self.host = Host(self.gui, Notices(terms_in))
        self.navigation = Navigation(
            self.host, recent or RecentRuns(), self.preferences, self.screenshot
        )
        self.running = True
        self._quitting = False  # as soon as no file is being written
        self._fullscreen = False
        self._repainter = Repainter()
        self._repeat = KeyRepeat()
        self._command_text = CommandText()
        self._input_method = InputMethod()
        self._drawing = deque([0.0] * 4 * CYCLE, 4 * CYCLE)  # the latest frames' seconds

    def commands(self) -> list[Command]:
        """Return the screen's commands, whether or not a dialog lies over it."""
        return [
            *self.navigation.screen.commands(),
            *self.navigation.commands(),
            Command("Help", self._show_help, ("F1", "H"), "The keys, and the glossary"),
            Command("Quit", self._quit, ("Ctrl+Q",), "Quit"),
        ]

    def surface(self) -> Surface:
        """Return the surface that frames are drawn on."""
        return self.window.get_surface()

    def screenshot(self) -> Surface:
        """Return a picture of the screen alone, with no menu, tip or message over it."""
        self._draw_screen()
        self._repainter.show(self.gui.canvas)
        return self.gui.canvas.surface.copy()

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> bool:
        """Handle events, update and draw. Return whether another frame should follow at once."""
        host = self.host
        # Flat out, no time is left between frames, so tasks must go on beside the learning.
        with nullcontext() if host.flat_out else tasks_held():
            host.clock, host.flat_out = host.clock + seconds, False
            busy = self._take_input(events, seconds)
            busy |= self._update(seconds)
            began = time.perf_counter()
            with tasks_held():
                self._draw()
                self._repainter.show(self.gui.canvas)
                self.window.flip()
        self._drawing.append(time.perf_counter() - began)
        if self._drawing[-1] <= sorted(self._drawing)[len(self._drawing) // 2]:
            gc.collect(1)  # in a light frame, or young objects would pile up and stall another
        host.spare_seconds = self._spare_seconds()
        return busy or bool(self.gui.entry or self._repeat.held)

    def run(self) -> None:
        """Draw frames until the user quits, and wait for input while nothing moves."""
        last, busy, screen = time.perf_counter(), True, self.navigation.screen
        while self.running:
            if self.navigation.screen is not screen:
                screen = self.navigation.screen
                gc.collect()  # frees the last screen's checkpoints
            waited = [] if busy else [pygame.event.wait(round(1000 * screen.redraw_after))]
            now = time.perf_counter()
            events = [event for event in waited if event.type] + pygame.event.get()
            busy = self.frame(events, min(0.25, now - last))
            last = now
            self.rest(now)

    def rest(self, frame_began: float) -> None:
        """Sleep until the next frame is due, unless the run wants all the time there is."""
        if not self.host.flat_out:
            time.sleep(max(0.0, frame_began + FRAME - time.perf_counter()))

    def _spare_seconds(self) -> float:
        """Return how long the next frame may spend on other work than drawing.

        Costly parts take turns, so that frame will be like those that had the same turn.
        """
        slowest = [max(list(self._drawing)[turn::CYCLE]) for turn in range(CYCLE)]
        if min(slowest) < WORK - LEAST_WORK:
            return max(0.0, WORK - slowest[0])
        return max(LEAST_WORK, min(self._drawing) - WORK)  # so that learning does not starve

    def _take_input(self, events: Iterable[pygame.Event], seconds: float) -> bool:
        """Handle the events of a frame, and return whether there were any."""
        busy = stale = False
        for event in events:
            busy = True
            self.host.paints.notice_input()
            if stale and event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
                self._catch_up()
            if self._command_text.matches(event, typing=self.gui.entry is not None):
                continue
            if stale and event.type == pygame.TEXTINPUT and not self.gui.entry:
                self._catch_up()
            stale |= event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONUP, pygame.DROPFILE)
            self._repeat.notice(event)
            self._input_method.notice(event)
            with self.host.reporting():
                self._handle(event)
        if not self._repeat.held:
            self.host.held_command = ""
        if held := self._repeat.due(seconds):
            with self.host.reporting():
                self._press(held, repeated=True)
        self._input_method.follow(typing=self.gui.entry is not None)
        return busy

    def _catch_up(self) -> None:
        """Draw again, since an earlier event of this frame may have changed the controls."""
        self._update(0)
        self._draw()

    def _show_help(self) -> None:
        self.host.show(Help(self.host, self.commands(), glossary()))

    def _quit(self) -> None:
        self.gui.stop_typing()
        self._quitting = True

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self._quit()
        elif event.type in NEW_SURFACE:
            self._repainter.forget()
        elif event.type == pygame.DROPFILE:
            self.navigation.open_path(Path(event.file))
        elif event.type in MOUSE:
            self.gui.mouse_event(event)
        elif event.type == pygame.KEYDOWN:
            self._press(event)
        elif self.gui.entry:
            self.gui.entry.handle(event)

    def _press(self, event: pygame.Event, repeated: bool = False) -> None:
        names, overlays = names_of(event), self.host.overlays
        if (repeated and names[-1] in ("Enter", "Esc")) or self.gui.key_event(event, names):
            return
        commands = overlays[-1].commands() if overlays else self.commands()
        names = names[-1:] if overlays else names  # there, WASD are only letters
        command = next((each for name in names for each in commands if name in each.keys), None)
        self.host.held_command = command.name if command else ""
        if command and command.action and (command.repeats or not repeated):
            command.action()

    def _update(self, seconds: float) -> bool:
        host, errors = self.host, self.host.errors
        busy = host.tasks.poll()
        self._quitting &= host.errors is errors  # a file that failed must not go unnoticed
        for overlay in host.overlays.copy():
            with host.reporting():
                busy |= overlay.update(seconds)
        screen = None
        while screen is not self.navigation.screen:  # its update may lead to another
            screen = self.navigation.screen
            moving = True
            with host.reporting():
                moving = screen.update(seconds)
            busy |= moving
        if self._quitting and not any(isinstance(o, Waiting) and o.lasting for o in host.overlays):
            self._quitting = False
            with host.reporting():
                screen.leave(partial(setattr, self, "running", False))
        if screen.presenting != self._fullscreen:
            self._fullscreen = screen.presenting
            if screen.presenting:
                self.window.set_fullscreen(True)
            else:
                self.window.set_windowed()
        return busy

    def _draw_screen(self) -> Rect:
        """Draw the screen, and return the room inside the margin of the window."""
        gui, screen, surface = self.gui, self.navigation.screen, self.surface()
        gui.density = surface.width / self.window.size[0]
        self.host.motion = self.preferences.motion
        text_size = TEXT_SIZES[self.preferences.text_size]
        scale = scale_for(surface.size, gui.density, text_size)
        if screen.presenting:
            scale = present_scale(surface.size, scale, screen.cell_size)
        gui.canvas = ListingCanvas(surface, scale, THEMES[self.preferences.theme])
        gui.canvas.clear(Role.BACKGROUND)
        gui.begin()
        room = room_in(surface.size, scale, screen.presenting)
        with self.host.reporting():
            gui.commands = {command.name: command for command in reversed(self.commands())}
            screen.draw(room.copy())
        return room

    def _draw(self) -> None:
        room = self._draw_screen()
        for overlay in self.host.overlays:
            if overlay.dims:
                self.gui.canvas.dim()
            self.gui.begin()
            with self.host.reporting():
                overlay.draw(room.copy())
        self.host.paints.end_frame(self.host.flat_out)
        with self.host.reporting():
            self.gui.end()
            self.host.notices.draw(self.gui, room, self.host.clock)


def new_app(size: tuple[int, int] | None = None, recent: RecentRuns | None = None) -> App:
    """Start the display, and return a window that is tuned for smooth frames."""
    start_display()
    sys.setswitchinterval(0.0003)  # so that work on threads cannot hold up a frame for long
    app = App(size, recent)
    gc.freeze()  # what was imported is never garbage
    gc.set_threshold(5000, 10, 10**9)  # a full collection takes several frames: see App.run
    return app


def open_window(first: Workspace | Experiment | Lesson | None) -> None:
    """Open the window on what is given, or else on the first screen, and run until it is closed."""
    app = new_app(recent=first.recent if isinstance(first, Workspace) else None)
    if first:
        app.navigation.show(first)
    app.navigation.offer_draft()
    app.run()
