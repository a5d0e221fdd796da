"""A lesson's picture in the window: it glides to new settings, and its handles can be dragged."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pygame import Rect

from playground.core.parameters import Parameter
from playground.drawing.lesson_pictures.picture import ExampleLink, Handle, PictureState
from playground.presenters.roles import Role
from playground.teaching.lessons.controls import Controls
from playground.teaching.lessons.figures import Facts
from playground.teaching.lessons.model import LessonTask
from playground.teaching.lessons.staging import Stage
from playground.teaching.lessons.tries import JudgedTry, judge_try
from playground.ui.kit.gui import Control, Pointer
from playground.ui.kit.host import Host
from playground.ui.kit.parameters import parameter_rows, row_height
from playground.ui.screens.lesson.guide import GuideBlock

GLIDE = 3.0  # seconds
ShowExample = Callable[[str, Mapping[str, Any]], object]


class PicturePage:
    """The picture that a step shows in place of a screen, with the settings that it has now."""

    def __init__(self, host: Host, state: PictureState, start: PictureState | None = None) -> None:
        self.host = host
        self.state = state
        self._start = start if start and start.picture is state.picture else state
        self._age = 0.0 if self._start != state and host.motion else GLIDE
        self._judged: tuple[PictureState, JudgedTry] | None = None
        self._handled: set[str] = set()  # the settings that have a handle, and so need no slider

    @property
    def replaying(self) -> bool:
        """Whether it is still on its way to its settings."""
        return self._age < GLIDE

    @property
    def _shown(self) -> PictureState:
        return self._start.toward(self.state, min(1, self._age / GLIDE))

    def update(self, seconds: float) -> bool:
        busy, self._age = self.replaying, self._age + seconds
        return busy

    def skip(self) -> None:
        """Arrive at the settings at once."""
        self._age = GLIDE

    def change(self, name: str, value: Any) -> None:
        self.state = self.state.changed({name: value})
        self.skip()

    def judge(self, stage: Stage, task: LessonTask, hidden: frozenset[str]) -> JudgedTry | None:
        """Return what is said to the present settings, unless they are those of the start."""
        if self.state == stage.picture and not self._judged:
            return None
        if not self._judged or self._judged[0] != self.state:
            self._judged = self.state, judge_try(Facts(stage.scene, self.state), task, hidden)
        return self._judged[1]

    def draw(
        self, rect: Rect, hidden: frozenset[str], offered: tuple[str, ...], show: ShowExample | None
    ) -> None:
        """Draw the picture. Only the handles of the `offered` settings respond."""
        gui, (picture, settings) = self.host.gui, self._shown
        places = list(picture.draw(gui.canvas, rect.copy(), settings, hidden) or ())
        self._handled = {place.setting for place in places if isinstance(place, Handle)}
        for place in places:
            if isinstance(place, ExampleLink):
                control = Control(
                    place.name, place.rect, show and partial(show, place.name, place.opening)
                )
            elif place.setting in offered:
                control = self._control(place)
            else:
                continue
            if gui.add(control) and (control.click or control.drag):
                gui.canvas.outline(place.rect, Role.ACCENT, 1.5, 8)

    def blocks(self, controls: Controls) -> list[GuideBlock]:
        """Return the guide's sliders for the offered settings that have no handle."""
        picture, settings = self._shown
        return [
            GuideBlock(
                row_height(p),
                partial(
                    parameter_rows, self.host, parameters=[p], settings=settings, change=self.change
                ),
            )
            for p in picture.parameters
            if p.name in controls.settings and p.name in settings and p.name not in self._handled
        ]

    def _control(self, handle: Handle) -> Control:
        parameter = next(p for p in self.state.picture.parameters if p.name == handle.setting)

        def drag(pointer: Pointer) -> None:
            self._move(parameter, handle.value_at(pointer.position))

        def nudge(notches: int) -> None:
            self._move(parameter, self.state.settings[parameter.name] + notches * parameter.step)

        tip = f"{parameter.help}. Drag it, or Tab to it and press Left or Right."
        return Control(parameter.label, handle.rect, drag=drag, nudge=nudge, tip=tip)

    def _move(self, parameter: Parameter, value: float) -> None:
        step = max(parameter.step, 1 if isinstance(parameter.default, int) else 1e-6)
        snapped = round(round(value / step) * step, 9)
        self.change(parameter.name, min(parameter.high, max(parameter.low, snapped)))
