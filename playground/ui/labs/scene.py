"""What the labs share: settings at the side, a card and a chart below, and the transport."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pygame import Rect

from playground.drawing import theme
from playground.drawing.card import Card, draw_card
from playground.drawing.shapes import panel
from playground.labs.baird import Baird
from playground.labs.prediction import Prediction
from playground.parameters import Parameter, Settings
from playground.runs.timeline import Timeline
from playground.ui.exports import screen_export
from playground.ui.kit.boards import banner
from playground.ui.kit.gui import Gui
from playground.ui.kit.header import header
from playground.ui.kit.keys import Key
from playground.ui.kit.layout import cut, parts
from playground.ui.kit.notices import sentence
from playground.ui.kit.player import Player
from playground.ui.kit.widgets import button
from playground.ui.scene import Scene

if TYPE_CHECKING:
    from playground.ui.app import App

Lab = TypeVar("Lab", Baird, Prediction)


class LabScene(Scene, Generic[Lab]):
    title: str
    lap = ""

    def __init__(self, app: "App", lab: Lab, speed: int) -> None:
        super().__init__(app)
        self.lab: Lab = lab
        self.chosen: Settings = {}
        self.player = Player(app, Timeline(lab), speed, self.lap)

    def parameters(self) -> Sequence[Parameter]:
        raise NotImplementedError

    def restart(self, chosen: Settings) -> None:
        """Build the lab anew, and `load` it."""
        raise NotImplementedError

    def card(self) -> Card:
        raise NotImplementedError

    def draw_parts(self, gui: Gui, board: Rect, chart: Rect, side: Rect) -> None:
        raise NotImplementedError

    def load(self, chosen: Settings, lab: Lab) -> None:
        self.lab, self.chosen = lab, chosen
        self.player.load(Timeline(lab), self.lap)

    def change(self, name: str, value: Any) -> None:
        if any(parameter.name == name and parameter.live for parameter in self.parameters()):
            self.chosen[name] = value
            self.player.tune({name: value})
        else:
            self.restart(self.chosen | {name: value})

    def keys(self) -> list[Key]:
        return [*self.player.keys(), Key("R", "Reset", lambda: self.restart(self.chosen))]

    def update(self, seconds: float) -> bool:
        return self.player.update(seconds)

    def draw(self, gui: Gui, rect: Rect) -> None:
        header(self.app, rect, self.title, [screen_export(self.app, "lab")])
        layout = parts(rect)
        self.player.draw(layout.bar)
        side = panel(gui.surface, layout.side)
        reset = cut(side, "bottom", theme.ROW, 8)
        self.draw_parts(gui, layout.board, layout.chart, side)
        button(gui, reset, "Reset", lambda: self.restart(self.chosen), tip="R", size=13)
        draw_card(gui.surface, layout.card, self.card())
        if self.player.error:
            banner(gui, layout.board, sentence(self.player.error), theme.BAD)
