"""The right widget for a declared parameter."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pygame import Rect

from playground.core.parameters import Parameter, Settings
from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.ui.kit.dialogs import Dialog, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import field, slider, switch

Change = Callable[[str, Any], object]


def parameter_rows(
    host: Host, rect: Rect, parameters: Sequence[Parameter], settings: Settings, change: Change
) -> None:
    """They are cut off the top of the rectangle."""
    for parameter in parameters:
        row = cut(rect, "top", row_height(parameter) - 4, 4)
        _parameter_row(host, row, parameter, settings[parameter.name], change)


def row_height(parameter: Parameter) -> int:
    return 42 if parameter.step and not parameter.choices else 31


def _parameter_row(host: Host, row: Rect, parameter: Parameter, value: Any, change: Change) -> None:
    """A switch, a dropdown, a box to type in, or a slider whose number can also be typed."""
    gui, label = host.gui, f"{parameter.label} {parameter.symbol}".strip()
    tip = parameter.help + ("." if parameter.live else ". Changing it starts the run again.")

    def choose(typed: object) -> None:
        if (new := parameter.check(typed)) != value:
            change(parameter.name, new)

    def slide_to(number: float) -> None:
        snapped = round(round(number / parameter.step) * parameter.step, 9)
        choose(min(parameter.high, max(parameter.low, snapped)))

    if set(parameter.choices) == {"on", "off"}:
        switch(
            gui, row, label, value == "on", lambda: choose("off" if value == "on" else "on"), tip
        )
        return
    sliding = parameter.step and not isinstance(value, str)
    line = cut(row, "top", 21 if sliding else 27)
    right = cut(line, "right", line.width * (0.53 if parameter.choices else 0.36), 4)
    size = gui.canvas.fitting_size(label, sizes.LABEL, line.width, sizes.TINY)
    gui.canvas.text(label, line.midleft, size, width=line.width)
    gui.add(Control(f"{label} help", line, tip=tip))
    if parameter.choices:
        options = [
            (parameter.title_of(each), partial(choose, each)) for each in parameter.choices[:200]
        ]
        dropdown(host, right, parameter.label, parameter.title_of(value), lambda: options, tip)
    elif sliding:
        span = parameter.high - parameter.low
        slider(
            gui,
            row.inflate(8, 0),
            parameter.label,
            (value - parameter.low) / span,
            lambda share: slide_to(parameter.low + share * span),
            lambda notches: slide_to(value + notches * parameter.step),
            tip,
        )
        place, tip = right.inflate(0, 4).move(4, -2), f"{tip} Click to type a value."
        field(gui, place, f"{label} value", f"{value:.12g}", choose, tip=tip, flat=True)
    else:
        field(gui, right, parameter.label, parameter.title_of(value), choose, tip=tip)


def settings_dialog(
    host: Host,
    title: str,
    current: Callable[[], tuple[Sequence[Parameter], Settings]],
    change: Change,
) -> Dialog:
    """Asks for the parameters each frame, since one choice can bring others."""

    def halves() -> list[Sequence[Parameter]]:
        parameters = current()[0]
        half = (len(parameters) + 1) // 2
        return [parameters[:half], parameters[half:]]

    def size() -> tuple[int, int]:
        return 680, max(sum(map(row_height, part)) for part in halves())

    def body(rect: Rect) -> None:
        dialog.size = size()
        for column, part in zip(columns(rect, 2, 2 * sizes.PAD), halves(), strict=True):
            parameter_rows(host, column, part, current()[1], change)

    dialog = Dialog(host, title, body=body, size=size())
    return dialog
