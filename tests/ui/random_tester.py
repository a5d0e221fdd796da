"""A seeded random tester, which tours the window's places and uses keys and the mouse at each."""

import gc
import traceback
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from random import Random

import pygame

from playground.levels.library import shipped_levels
from playground.ui.app import App
from playground.ui.kit.host import Waiting
from tests.ui.events import Event, drag_events, key_events, mouse_at, typing_events
from tests.ui.losses import LossWatch
from tests.ui.places import Place, ways, where

LONGEST_VISIT = 500  # events
PATIENCE = 120  # seconds behind a progress bar
SIZES = (1024, 640), (1024, 640), (1280, 800), (1920, 1080), (1111, 999)
NAMED = "space return escape tab up down left right home end f1 f11 backspace delete f2 - = , ."
KEYS = [*NAMED.split(), "page up", "page down", *"nbrgviemltfwasdzyopux123456789"]
KEY_NAMES = {"enter": "return", "esc": "escape", "+": "="}  # where pygame's differ from a command's
MODIFIERS = {"Ctrl+": pygame.KMOD_CTRL, "Shift+": pygame.KMOD_SHIFT, "Alt+": pygame.KMOD_ALT}
NUMBERS = "0", "1", "3", "12", "0.5", "0.1", "-7", "1e9", "nan", "0,5", "-1e-9", "2/3", "50%"
WORDS = "", "x", "0 1 0", "<b>凉$", "key", "{steps}", "{", "a: #b", "\\frac{", "$^$", "null", "=1+1"
NO_WIDTH = "❤\ufe0f", "\u200bx", "\u0301"  # Each has a character with no width.

Gesture = tuple[str, list[Event]]  # a few words on it, and its events


@dataclass
class Report:
    """The events that were sent, how many of them each place got, and what went wrong."""

    events: int = 0
    reached: Counter[Place] = field(default_factory=Counter)
    faults: dict[str, str] = field(default_factory=dict)  # what led to each, by its traceback


class RandomTester:
    """A tester of one window. Whatever it saves goes to `folder`."""

    def __init__(self, app: App, seed: int, folder: Path) -> None:
        self.app, self.rng, self.folder = app, Random(seed), folder
        self.report = Report()
        self._watch = LossWatch(app)
        self._latest = deque[str](maxlen=12)

    def tour(self, places: Sequence[Place], events: int) -> Report:
        """Send so many events, shared among the places. The last tenth is for any still missed."""
        visit = min(LONGEST_VISIT, 1 + events * 8 // 10 // len(places))
        round_trip = cycle(places)
        while self.report.events < events:
            missed = [each for each in places if not self.report.reached[each]]
            late = missed and self.report.events >= events * 9 // 10
            place = self.rng.choice(missed) if late else next(round_trip)
            self._visit(place, self.report.events + visit)
            gc.collect()  # as the window's own loop does between screens
        return self.report

    def _visit(self, place: Place, until: int) -> None:
        """Go to a place and stay until so many events are sent. After straying, often go back."""
        self._go(place)
        while self.report.events < until:
            if place not in where(self.app) and self.rng.random() < 0.04:
                self._go(place)
            words, events = self._gesture()
            self._latest.append(words)
            self.report.events += len(events)
            self.report.reached.update(dict.fromkeys(where(self.app), len(events)))
            if self.rng.random() < 0.1:  # A key or a button stays down over a frame.
                split = self.rng.randrange(len(events))
                self._frame(events[:split])
                events = events[split:]
            self._frame(events)
            if self.rng.random() < 0.95:
                self._wait()

    def _go(self, place: Place) -> None:
        """Close all dialogs, go to a place, and answer any question about unsaved edits."""
        host = self.app.host
        self._latest.append(f"go to {place}")
        self._wait()
        while host.overlays:
            host.overlays[-1].dismiss()
        self._frame([])
        with host.reporting():
            ways()[place](self.app, self.rng)
        self._frame([])
        self._wait()
        for _ in range(3):  # Saving may ask again, for a name.
            if host.overlays and (buttons := [c for c in self.app.gui.controls if c.click]):
                button = self.rng.choice([c for c in buttons if c.name != "Cancel"] or buttons)
                self._frame(drag_events([mouse_at(self.app, button.rect.center)]))
                self._wait()

    def _wait(self) -> None:
        """Wait for the work that holds the window, with few frames in the meantime."""
        for _ in range(4 * PATIENCE):
            if not (held := [each for each in self.app.host.overlays if isinstance(each, Waiting)]):
                return
            held[0].task.join(0.25)
            self._frame([])
        self._note(f"“{held[0].title}” took over {PATIENCE} seconds")
        held[0].dismiss()

    def _frame(self, events: list[Event]) -> None:
        app = self.app
        try:
            app.frame(pygame.event.get() + events, self.rng.choice((0.016, 0.016, 0.25)))
            self._watch.check()
        except Exception:
            self._note(traceback.format_exc())
        for fault in app.host.faults:
            self._note(fault)
        app.host.folder = self.folder

    def _note(self, fault: str) -> None:
        if fault not in self.report.faults:
            places = ", ".join(name for _, name in where(self.app))
            self.report.faults[fault] = f"At {places}, after: {'; '.join(self._latest)}"
            print(self.report.faults[fault], fault, sep="\n", flush=True)

    def _gesture(self) -> Gesture:
        if self.app.gui.entry and self.rng.random() < 0.7:
            return self._type()
        weights = {
            self._click_control: 30,
            self._press_command: 24,
            self._press_any_key: 12,
            self._drag_control: 12,
            self._click_anywhere: 8,
            self._drag_anywhere: 6,
            self._turn_wheel: 3,
            self._change_look: 0.6,
            self._drop_file: 0.2,
        }
        return self.rng.choices(list(weights), list(weights.values()))[0]()

    def _type(self) -> Gesture:
        rng = self.rng
        text = rng.choice(rng.choice((NUMBERS, NUMBERS, WORDS, WORDS + NO_WIDTH)))
        events = typing_events(text)
        if rng.random() < 0.05:  # An input method shows text that it has not yet handed over.
            events.append(Event(pygame.TEXTEDITING, text="りょう", start=0, length=3))
            events += [Event(pygame.TEXTINPUT, text="凉")] * rng.randrange(2)
        keys = rng.choices(
            ("Home", "Left", "Delete", "Backspace", "Ctrl+A"), k=rng.randrange(6) // 4
        )
        keys.append(rng.choice(("Enter", "Enter", "Enter", "Tab")))
        return f"type {text!r} {keys}", events + [e for key in keys for e in _key_events(key)]

    def _press_command(self) -> Gesture:
        """Press a key of a command that can be used now. A line of the help counts only once."""
        overlays = self.app.host.overlays
        commands = overlays[-1].commands() if overlays else self.app.navigation.screen.commands()
        families: dict[str, list[str]] = {}
        for command in commands:
            if command.action and command.keys:
                families.setdefault(command.shown or command.name, []).extend(command.keys)
        key = self.rng.choice(self.rng.choice([*families.values(), ["Tab"]]))
        return key, _key_events(key)

    def _press_any_key(self) -> Gesture:
        key = self.rng.choice(("", "", "", "", "Shift+", "Ctrl+")) + self.rng.choice(KEYS)
        return key, _key_events(key)

    def _click_control(self) -> Gesture:
        name, rect = self._some_control()
        return f"click {name}", drag_events([self._inside(rect)])

    def _drag_control(self) -> Gesture:
        name, rect = self._some_control(dragged=True)
        ends = self.rng.choices((rect, rect, self.app.gui.canvas.rect), k=self.rng.randint(0, 3))
        points, button = [*map(self._inside, (rect, *ends))], self.rng.choice((1, 1, 1, 3))
        return f"drag {name} {points} with {button}", drag_events(points, button)

    def _click_anywhere(self) -> Gesture:
        point, times = self._inside(self.app.gui.canvas.rect), self.rng.choice((1, 1, 2))
        return f"click {point} x{times}", drag_events([point]) * times

    def _drag_anywhere(self) -> Gesture:
        whole, button = self.app.gui.canvas.rect, self.rng.choice((1, 1, 2, 3))
        points = [*map(self._inside, (whole, whole, whole.inflate(200, 200)))]
        return f"drag {points} with {button}", drag_events(points, button)

    def _turn_wheel(self) -> Gesture:
        point, turns = self._inside(self.app.gui.canvas.rect), self.rng.randint(-4, 4)
        events = [drag_events([point])[0], Event(pygame.MOUSEWHEEL, x=0, y=turns)]
        return f"wheel {turns} at {point}", events

    def _change_look(self) -> Gesture:
        self.app.preferences.theme = self.rng.choice(("light", "dark"))
        self.app.window.size = width, height = self.rng.choice(SIZES)
        return f"resize to {width} x {height}", [Event(pygame.WINDOWRESIZED, x=width, y=height)]

    def _drop_file(self) -> Gesture:
        file = self.rng.choice([*shipped_levels(), *sorted(self.folder.iterdir())])
        return f"drop {file.name}", [Event(pygame.DROPFILE, file=str(file))]

    def _some_control(self, dragged: bool = False) -> tuple[str, pygame.Rect]:
        gui = self.app.gui
        able = [c for c in gui.controls if c.visible and (c.drag or (c.click and not dragged))]
        if not able:
            return "nothing", gui.canvas.rect
        control = self.rng.choice(able)
        return control.name, control.visible or control.rect

    def _inside(self, rect: pygame.Rect) -> tuple[int, int]:
        x, y = self.rng.uniform(rect.left, rect.right), self.rng.uniform(rect.top, rect.bottom)
        return mouse_at(self.app, (x, y))


def _key_events(key: str) -> list[Event]:
    """Return the events of a key that is named as a command names it, such as `Ctrl+Shift+N`."""
    held = 0
    for prefix, flag in MODIFIERS.items():
        held |= flag * key.startswith(prefix)
        key = key.removeprefix(prefix)
    return key_events(KEY_NAMES.get(key.lower(), key.lower()), held)
