"""The routing of the mouse and the keyboard focus to controls.

Screens hold no widgets. Each frame they draw themselves from their state, and each widget that
they draw registers a control here, so what is shown can never fall out of step.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Vector2

from playground.drawing.canvas import Written
from playground.drawing.display_list import ListingCanvas
from playground.presenters.roles import Role
from playground.ui.kit.commands import Action, Command
from playground.ui.kit.entry import TextEntry

CLICK = 5  # how far the mouse may move between the press and the release of a click


class Pointer(NamedTuple):
    """An event of a drag, with where the mouse is, where it was, and where the drag began."""

    phase: Literal["down", "move", "up"]
    position: Vector2
    start: Vector2
    before: Vector2
    button: int

    @property
    def moved(self) -> Vector2:
        """The distance that the mouse has moved since the previous event."""
        return self.position - self.before

    @property
    def is_click(self) -> bool:
        """Whether the button has been let go about where it was pressed."""
        return self.phase == "up" and self.start.distance_to(self.position) < CLICK


@dataclass
class Control:
    """A rectangle that responds to the mouse or the keyboard, for the length of one frame."""

    name: str
    rect: Rect
    click: Action | None = None  # also Enter, when it has the focus
    drag: Callable[[Pointer], object] | None = None
    nudge: Callable[[int], object] | None = None  # Left and Right, when it has the focus
    wheel: Callable[[int, Vector2], object] | None = None
    tip: str = ""
    typed: bool = False  # a text box, which opens as soon as Tab reaches it
    readable: bool = False  # Tab stops here only so that its terms are explained
    key: str = ""  # its name, made unique
    visible: Rect | None = None


class Gui:
    """The controls of the latest frame, and which of them is hovered, held or focused."""

    def __init__(self, canvas: ListingCanvas) -> None:
        self.canvas = canvas
        self.density = 1.0  # pixels to one of the mouse's units
        self.commands: dict[str, Command] = {}  # of the screen
        self.controls: list[Control] = []
        self.mouse = Vector2(-1, -1)
        self.pointing = False  # the mouse has moved since the last key press
        self.focus = ""  # the key of the control that Tab has reached
        self.focus_moved = False
        self.entry: TextEntry | None = None
        self.wanted = ""  # the name or key of a text box that is to open as soon as it is drawn
        self.scrolls: dict[str, float] = {}
        self.hovered: Control | None = None
        self.held: tuple[Control, Pointer] | None = None
        self.used = ""  # the key of the button or slider just used, until it is left
        self._names: Counter[str] = Counter()
        self._covered = 0  # how much of the canvas's text lies under a dialog

    @property
    def focused(self) -> Control | None:
        """The control that Tab has reached, if any."""
        return self._keyed(self.focus)

    @property
    def written(self) -> list[Written]:
        """The text of the screen, or of the dialog that lies on top."""
        return self.canvas.written[self._covered :]

    def begin(self) -> None:
        """Forget the controls drawn so far: for a new frame, or under a dialog."""
        self.controls = []
        self._names.clear()
        self._covered = len(self.canvas.written)

    def add(self, control: Control) -> bool:
        """Register a control, and return whether the mouse is on it."""
        self._names[control.name] += 1
        control.key = f"{control.name} {self._names[control.name]}"
        control.visible = control.rect.clip(self.canvas.clip)
        self.controls.append(control)
        hovered = self.held[0] if self.held else self.hovered
        return hovered is not None and (hovered.key, hovered.rect) == (control.key, control.rect)

    def end(self) -> None:
        """Finish a frame: find the hovered control, and outline the focused one."""
        self.hovered = self._at("click", "drag", "tip")
        self.focus_moved, self.wanted = False, ""
        if self.used not in (self.focus, self.hovered and self.hovered.key):
            self.used = ""
        if self.entry and not self._keyed(self.entry.key):
            self.stop_typing(commit=False)
        if not self.entry and (focused := self.focused) and focused.visible:
            self.canvas.outline(focused.visible.inflate(4, 4), Role.TEXT, 2, 9)

    def stop_typing(self, commit: bool = True) -> None:
        """Close the open text box, if there is one, and apply its text if `commit` is set."""
        entry, self.entry = self.entry, None
        if entry:
            entry.close()
            if commit:
                entry.commit()

    def mouse_event(self, event: pygame.Event) -> None:
        """Pass a mouse event to the open text box, or to the control that it concerns."""
        if hasattr(event, "pos"):
            self.mouse = Vector2(event.pos) * self.density / self.canvas.scale
            self.pointing = True
        pressed = event.type == pygame.MOUSEBUTTONDOWN and event.button <= 3
        if self.entry and (not pressed or self.entry.rect.collidepoint(self.mouse)):
            self.entry.handle(event)
        elif event.type == pygame.MOUSEWHEEL:
            if (control := self._at("wheel")) and control.wheel:
                control.wheel(event.y, self.mouse)
        elif pressed and not self.held:
            self.focus = ""
            self.stop_typing()
            if control := self._at("click", "drag"):
                self._point(
                    control, Pointer("down", self.mouse, self.mouse, self.mouse, event.button)
                )
        elif self.held:
            control, last = self.held
            pointer = last._replace(phase="move", position=self.mouse, before=last.position)
            if event.type == pygame.MOUSEMOTION:
                self._point(control, pointer)
            elif event.type == pygame.MOUSEBUTTONUP and event.button == last.button:
                self._point(control, pointer._replace(phase="up"))

    def key_event(self, event: pygame.Event, names: list[str]) -> bool:
        """Handle a key, and return whether it was used up, as every key is while someone types."""
        self.pointing = False
        name, focused = names[-1], self.focused
        if self.entry and self.entry.composition:  # the key is the input method's
            return True
        if name == "Tab":
            self.move_focus(-1 if "Shift+Tab" in names else 1)
        elif (entry := self.entry) and name in ("Enter", "Esc"):
            if name == "Enter":
                entry.commit()  # if the text is refused, the box stays open
            self.stop_typing(commit=False)
            if after := entry.after.get(name):
                after()
        elif self.entry and name in ("Ctrl+S", "Page Down", "Page Up", "F1", "F11"):
            self.stop_typing()
            return False
        elif self.entry:
            self.entry.handle(event)
        elif focused and focused.click and name == "Enter":
            self.used = focused.key
            focused.click()
        elif focused and focused.nudge and name in ("Left", "Right"):
            self.used = focused.key
            focused.nudge((1 if name == "Right" else -1) * (10 if f"Shift+{name}" in names else 1))
        else:
            return False
        return True

    def move_focus(self, way: int) -> None:
        """Move the focus to the next control, or with a `way` of -1 to the one before.

        A text box opens in the next frame, since what was just typed may change the screen.
        """
        self.focus = self.entry.key if self.entry else self.focus
        self.stop_typing()
        if stops := self._tab_order():
            keys = [control.key for control in stops]
            place = keys.index(self.focus) + way if self.focus in keys else min(0, way)
            control = stops[place % len(stops)]
            self.focus, self.focus_moved = control.key, True
            if control.typed:
                self.wanted = control.key

    def _tab_order(self) -> list[Control]:
        """Return the controls that Tab reaches, as they were drawn, but each line from the left."""
        stops = (each for each in self.controls if each.click or each.nudge or each.readable)
        lines = groupby(stops, lambda each: each.rect.centery)
        return [each for _, line in lines for each in sorted(line, key=lambda each: each.rect.x)]

    def _point(self, control: Control, pointer: Pointer) -> None:
        self.held = None if pointer.phase == "up" else (control, pointer)
        if control.click or control.nudge:
            self.used = control.key
        if control.drag:
            control.drag(pointer)
        elif (
            control.click
            and (pointer.phase, pointer.button) == ("up", 1)
            and control.rect.collidepoint(pointer.position)
        ):
            control.click()

    def _at(self, *abilities: str) -> Control | None:
        for control in reversed(self.controls):
            able = any(getattr(control, ability) for ability in abilities)
            if able and control.visible and control.visible.collidepoint(self.mouse):
                return control
        return None

    def _keyed(self, key: str) -> Control | None:
        return next((control for control in self.controls if control.key == key), None)
