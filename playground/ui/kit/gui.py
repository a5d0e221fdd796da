"""Routes the mouse and the keyboard focus to controls.

Scenes hold no widgets. Each frame they draw themselves from their own state, and each widget
that they draw registers a control here, so what is shown can never fall out of step.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pygame
from pygame import Rect, Surface

from playground.drawing import theme
from playground.ui.kit.entry import Entry

Pixel = tuple[int, int]


class Pointer(NamedTuple):
    phase: Literal["down", "move", "up"]
    position: Pixel
    start: Pixel
    before: Pixel
    button: int

    @property
    def moved(self) -> Pixel:
        return self.position[0] - self.before[0], self.position[1] - self.before[1]


@dataclass
class Control:
    name: str
    rect: Rect
    click: Callable[[], object] | None = None  # also Enter, when it has the focus
    drag: Callable[[Pointer], object] | None = None
    nudge: Callable[[int], object] | None = None  # Left and Right, when it has the focus
    wheel: Callable[[int, Pixel], object] | None = None
    tip: str = ""
    typed: bool = False  # a text box, which opens as soon as Tab reaches it
    key: str = ""  # its name, made unique
    visible: Rect | None = None


class Gui:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.controls: list[Control] = []
        self.mouse: Pixel = (-1, -1)
        self.focus = ""  # the key of the control that Tab has reached
        self.focus_moved = False
        self.entry: Entry | None = None
        self.scrolls: dict[str, float] = {}
        self.hovered: Control | None = None
        self.held: tuple[Control, Pointer] | None = None
        self.hurried = False  # a run is so fast that its numbers are a blur
        self._names: Counter[str] = Counter()
        self._turn, self._painted = 0, dict[tuple[int, ...], Surface]()

    @property
    def focused(self) -> Control | None:
        return self._keyed(self.focus)

    def begin(self) -> None:
        """Forget the controls drawn so far: for a new frame, or under a dialog."""
        self.controls = []
        self._names.clear()

    def add(self, control: Control) -> bool:
        """Returns whether the mouse is on it."""
        self._names[control.name] += 1
        control.key = f"{control.name} {self._names[control.name]}"
        control.visible = control.rect.clip(self.surface.get_clip())
        self.controls.append(control)
        hovered = self.held[0] if self.held else self.hovered
        return hovered is not None and (hovered.key, hovered.rect) == (control.key, control.rect)

    def due(self, turn: int) -> bool:
        """While `hurried`, costly parts take turns (0 and 1) to be painted, a frame each."""
        return not self.hurried or self._turn == turn % 2

    def paint(self, turn: int, rect: Rect, painter: Callable[[], object]) -> None:
        if not self.due(turn) and tuple(rect) in self._painted:
            self.surface.blit(self._painted[tuple(rect)], rect)
            return
        painter()
        if self.hurried:
            self._painted[tuple(rect)] = self.surface.subsurface(
                rect.clip(self.surface.get_rect())
            ).copy()

    def end(self) -> None:
        if not self.hurried or len(self._painted) > 8:
            self._painted.clear()
        self._turn, self.hurried = 1 - self._turn, False
        self.hovered, self.focus_moved = self._at(self.mouse, "click", "drag", "tip"), False
        if self.entry and not self._keyed(self.entry.key):
            self.stop_typing(commit=False)
        if not self.entry and (focused := self.focused) and focused.visible:
            pygame.draw.rect(self.surface, theme.WHITE, focused.visible.inflate(4, 4), 2, 9)

    def stop_typing(self, commit: bool = True) -> None:
        entry, self.entry = self.entry, None
        if entry:
            entry.close()
            if commit:
                entry.commit()

    def mouse_event(self, event: pygame.Event) -> None:
        self.mouse = getattr(event, "pos", self.mouse)
        pressed = event.type == pygame.MOUSEBUTTONDOWN and event.button <= 3
        if self.entry and (not pressed or self.entry.rect.collidepoint(self.mouse)):
            self.entry.handle(event)
        elif event.type == pygame.MOUSEWHEEL:
            if (control := self._at(self.mouse, "wheel")) and control.wheel:
                control.wheel(event.y, self.mouse)
        elif pressed and not self.held:
            self.focus = ""
            self.stop_typing()
            if control := self._at(self.mouse, "click", "drag"):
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
        """Returns whether the key was used up, as every key is while someone types."""
        name, focused = names[-1], self.focused
        if name == "Tab":
            self.stop_typing()
            self.move_focus(-1 if "Shift+Tab" in names else 1)
        elif self.entry and name == "Enter":
            self.entry.commit()  # if the text is refused, the box stays open
            self.stop_typing(commit=False)
        elif self.entry and name == "Esc":
            self.stop_typing(commit=False)
        elif self.entry and name == "Ctrl+S":
            self.stop_typing()
            return False
        elif self.entry:
            self.entry.handle(event)
        elif focused and focused.click and name == "Enter":
            focused.click()
        elif focused and focused.nudge and name in ("Left", "Right"):
            focused.nudge((1 if name == "Right" else -1) * (10 if f"Shift+{name}" in names else 1))
        else:
            return False
        return True

    def move_focus(self, way: int) -> None:
        if stops := [control for control in self.controls if control.click or control.nudge]:
            keys = [control.key for control in stops]
            place = keys.index(self.focus) + way if self.focus in keys else min(0, way)
            control = stops[place % len(stops)]
            self.focus, self.focus_moved = control.key, True
            if control.typed and control.click:
                control.click()

    def _point(self, control: Control, pointer: Pointer) -> None:
        self.held = None if pointer.phase == "up" else (control, pointer)
        if control.drag:
            control.drag(pointer)
        elif (
            control.click
            and (pointer.phase, pointer.button) == ("up", 1)
            and control.rect.collidepoint(pointer.position)
        ):
            control.click()

    def _at(self, position: Pixel, *abilities: str) -> Control | None:
        for control in reversed(self.controls):
            able = any(getattr(control, ability) for ability in abilities)
            if able and control.visible and control.visible.collidepoint(position):
                return control
        return None

    def _keyed(self, key: str) -> Control | None:
        return next((control for control in self.controls if control.key == key), None)
