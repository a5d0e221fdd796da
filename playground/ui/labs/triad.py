"""The deadly triad: three switches on Baird's example."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import Rect

from playground.drawing import theme
from playground.drawing.baird_view import draw_states, draw_weights, weight_name
from playground.drawing.card import Card, as_shown, bracketed, equals
from playground.drawing.chart import Chart, Series, chart_panel
from playground.drawing.shapes import box, panel
from playground.drawing.text import write
from playground.labs.baird import GAMMA, PARAMETERS, TRIAD, Baird, Outcome, outcomes
from playground.parameters import Parameter, Settings, fitting, in_effect
from playground.ui.kit.background import Background
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.keys import Key, family
from playground.ui.kit.layout import cut
from playground.ui.kit.parameters import parameter_rows
from playground.ui.kit.widgets import switch
from playground.ui.labs.scene import LabScene
from playground.wording import number

if TYPE_CHECKING:
    from playground.ui.app import App

TITLE = "The deadly triad"
SUMMARY = (
    "Approximation, bootstrapping and off-policy learning. Any two are safe; all three blow up."
)
SWITCHES = [parameter for parameter in PARAMETERS if parameter.choices]
VERDICTS = {"converges": theme.GOOD, "stays bounded": theme.OLD, "diverges": theme.BAD}


class TriadScene(LabScene[Baird]):
    title = TITLE

    def __init__(self, app: "App") -> None:
        super().__init__(app, Baird({}), 120)
        self.table: Background[list[Outcome]] = Background()

    def parameters(self) -> list[Parameter]:
        return in_effect(PARAMETERS, self.lab.settings)

    def restart(self, chosen: Settings) -> None:
        self.load(chosen, Baird(fitting(PARAMETERS, chosen)))

    def flip(self, place: int) -> None:
        name = SWITCHES[place].name
        self.change(name, "off" if self.lab.settings[name] == "on" else "on")

    def keys(self) -> list[Key]:
        return [*super().keys(), *family("1234", "1 to 4", "Flip that switch", self.flip)]

    def update(self, seconds: float) -> bool:
        tdc = self.lab.settings["tdc"]
        return super().update(seconds) | self.table.follow(tdc, lambda: partial(outcomes, tdc))

    def close(self) -> None:
        self.table.cancel()

    def card(self) -> Card:
        settings, sweep = self.lab.settings, self.lab.state.latest
        target = "γ <V(s′)>" if settings["bootstrapping"] == "on" else "0"
        rule = f"w ← w + α mean of [ {target} − {{V(s)}} ] x(s)" + " − TDC" * (
            settings["tdc"] == "on"
        )
        words = f"Every reward is 0, so every true value is 0. γ is {GAMMA}."
        if sweep is None:
            return Card(f"{words} Press Run.", rule, title="This sweep")
        k = int(np.argmax(np.abs(sweep.change)))
        push, alpha, change = sweep.push[k] - sweep.correction[k], sweep.alpha, sweep.change[k]
        discount, future = self.lab.discount, sweep.target / (self.lab.discount or 1)
        first = equals(discount * as_shown(future) - as_shown(sweep.old[0]), sweep.errors[0])
        terms = [(f"{number(discount)} × ", theme.TEXT), (bracketed(future), theme.FUTURE)]
        second = equals(alpha * as_shown(push), change, 4)
        rows = [
            (
                "state 1 error",
                [
                    *(terms if discount else [("0", theme.TEXT)]),
                    (" − ", theme.TEXT),
                    (bracketed(sweep.old[0]), theme.OLD),
                    (first + number(sweep.errors[0]), theme.TEXT),
                ],
            ),
            (
                f"{weight_name(k)} moves",
                [
                    (
                        f"{number(alpha, 4)} × {bracketed(push)}{second}{number(change, 4)}",
                        theme.TEXT,
                    )
                ],
            ),
        ]
        note = f"{weight_name(k)} moved the most: step size × the mean of error × feature"
        note += ", less TDC's correction." if settings["tdc"] == "on" else "."
        return Card(words, rule, rows, note, "This sweep")

    def draw_parts(self, gui: Gui, board: Rect, chart: Rect, side: Rect) -> None:
        lab, settings = self.lab, self.lab.settings
        states = panel(
            gui.surface, cut(board, "left", int(board.width * 0.55), theme.GAP), "Values"
        )
        draw_states(gui.surface, states, lab.features, lab.values, settings["off_policy"] == "on")
        draw_weights(gui.surface, panel(gui.surface, board, "Weights"), lab.state.weights)
        history = lab.state.history
        line = Series(history.times, history.rows[:, 0], label=f"now {number(lab.error)}")
        chart_panel(
            gui.surface,
            chart,
            Chart("RMS error of the values", [line], x_label="sweep", logarithmic=True),
        )
        for place, parameter in enumerate(SWITCHES):
            on = settings[parameter.name] == "on"
            switch(
                gui,
                cut(side, "top", 30),
                parameter.label,
                on,
                partial(self.flip, place),
                parameter.help + ".",
            )
        sliders = [parameter for parameter in self.parameters() if not parameter.choices]
        parameter_rows(self.app, cut(side, "top", 84, 4), sliders, settings, self.change)
        self._draw_table(gui, side)

    def _draw_table(self, gui: Gui, rect: Rect) -> None:
        title = "Eight real runs" + ", with TDC" * (self.lab.settings["tdc"] == "on")
        write(gui.surface, title, cut(rect, "top", 22).midleft, bold=True)
        height, head = min(28, rect.height // 9), cut(rect, "top", 20)
        for k, name in enumerate(("approx.", "boot.", "off-pol.")):
            write(
                gui.surface, name, (head.x + 22 + 44 * k, head.centery), 11, theme.MUTED, "center"
            )
        for outcome in self.table.value or () if self.table.fresh else ():
            line, switches = cut(rect, "top", height), outcome.switches
            tip = f"Error {number(outcome.error)} after {outcome.sweeps:,} sweeps. Click to try it."
            hot = gui.add(
                Control("Outcome", line, partial(self.restart, self.chosen | switches), tip=tip)
            )
            if hot or switches.items() <= self.lab.settings.items():
                box(gui.surface, line.inflate(8, 0), theme.RAISED, 5)
            for k, parameter in enumerate(TRIAD):
                on = switches[parameter.name] == "on"
                write(
                    gui.surface,
                    switches[parameter.name],
                    (line.x + 22 + 44 * k, line.centery),
                    12,
                    theme.TEXT if on else theme.LINE,
                    "center",
                )
            write(
                gui.surface,
                outcome.verdict,
                line.midright,
                12,
                VERDICTS[outcome.verdict],
                "midright",
            )
