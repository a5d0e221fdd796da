"""The right widget for a declared parameter."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from playground.agents.registry import AGENTS
from playground.drawing import theme
from playground.drawing.text import write
from playground.parameters import Parameter, Settings
from playground.ui.kit.dialogs import Dialog, dropdown
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.layout import columns, cut
from playground.ui.kit.widgets import field, slider

if TYPE_CHECKING:
    from playground.ui.app import App

Change = Callable[[str, Any], object]
LABELS = {"self": "The agent", "keys": "Your keys"} | {name: a.title for name, a in AGENTS.items()}


def parameter_row(app: "App", rect: Rect, parameter: Parameter, value: Any, change: Change) -> None:
    """A dropdown, a box to type in, or a slider whose number can also be typed."""
    gui, label = app.gui, f"{parameter.label} {parameter.symbol}".strip()
    tip = parameter.help + ("." if parameter.live else ". Changing it starts the run again.")
    sliding = bool(parameter.step and not parameter.choices)
    line = Rect(rect.x, rect.y, rect.width, 20 if sliding else 28)
    line.y += (rect.height - (36 if sliding else 28)) // 2

    def choose(typed: object) -> None:
        if (new := parameter.check(typed)) != value:
            change(parameter.name, new)

    def slide_to(number: float) -> None:
        snapped = round(round(number / parameter.step) * parameter.step, 9)
        choose(min(parameter.high, max(parameter.low, snapped)))

    right = cut(line, "right", int(line.width * (0.55 if parameter.choices else 0.36)), 4)
    write(gui.surface, label, line.midleft, 13, width=line.width)
    gui.add(Control(label + " help", line, tip=tip))
    if parameter.choices:
        names = (
            LABELS if parameter.name == "driver" else {"td": "TD(0)", "monte-carlo": "Monte Carlo"}
        )
        options = [(names.get(c, c), partial(choose, c)) for c in parameter.choices]
        dropdown(app, right, parameter.label, names.get(value, value), lambda: options, tip)
    elif not sliding:
        field(gui, right, parameter.label, f"{value:.12g}", choose, tip=tip)
    else:
        span = parameter.high - parameter.low
        slider(
            gui,
            Rect(rect.x - 4, line.bottom - 1, rect.width + 8, 18),
            parameter.label,
            (value - parameter.low) / span,
            lambda share: slide_to(parameter.low + share * span),
            lambda notches: slide_to(value + notches * parameter.step),
            tip,
        )
        text = f"{value:.12g}"
        field(
            gui,
            right.inflate(0, 4),
            label + " value",
            text,
            choose,
            tip="Click to type a value.",
            flat=True,
        )


def parameter_rows(
    app: "App", rect: Rect, parameters: Sequence[Parameter], settings: Settings, change: Change
) -> None:
    height = min(48, rect.height // max(1, len(parameters)))
    for place, parameter in enumerate(parameters):
        row = Rect(rect.x, rect.y + place * height, rect.width, height)
        parameter_row(app, row, parameter, settings[parameter.name], change)


def settings_dialog(
    app: "App",
    title: str,
    current: Callable[[], tuple[Sequence[Parameter], Settings]],
    change: Change,
) -> Dialog:
    """Asks for the parameters each frame, since one choice can bring others."""

    def body(gui: Gui, rect: Rect) -> None:
        parameters, settings = current()
        half = (len(parameters) + 1) // 2
        dialog.size = 640, 46 * half
        for column, part in zip(
            columns(rect, 2, 2 * theme.PAD), (parameters[:half], parameters[half:]), strict=True
        ):
            column.height = 46 * len(part)
            parameter_rows(app, column, part, settings, change)

    dialog = Dialog(app, title, body=body, size=(640, 46 * ((len(current()[0]) + 1) // 2)))
    return dialog
