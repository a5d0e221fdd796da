"""The right widget for a declared parameter."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from pygame import Rect

from playground.core.parameters import Parameter, Settings
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.ui.kit.dialogs import Dialog, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import field, slider, switch

Change = Callable[[str, Any], object]
SPACING = 16  # between settings that stand side by side


def parameter_rows(
    host: Host, rect: Rect, parameters: Sequence[Parameter], settings: Settings, change: Change
) -> None:
    """Draw one row for each setting, and cut their room off the top of the rectangle."""
    for parameter in parameters:
        row = cut(rect, "top", row_height(parameter) - 4, 4)
        _parameter_row(host, row, parameter, settings[parameter.name], change)


def row_height(parameter: Parameter) -> int:
    """Return the height of a setting's row."""
    return 42 if (parameter.step or parameter.log_span) and not parameter.choices else 31


def parameter_columns(
    host: Host, rect: Rect, parameters: Sequence[Parameter], settings: Settings, change: Change
) -> None:
    """Draw as many of the first settings side by side as fit, under symbols if that fits more."""
    canvas = host.gui.canvas

    def fitting(short: bool) -> list[int]:
        widths = [_column_width(canvas, p, settings[p.name], short) for p in parameters]
        ends = accumulate(width + SPACING for width in widths)
        return [w for w, end in zip(widths, ends, strict=True) if end <= rect.width + SPACING]

    short = len(fitting(True)) > len(fitting(False)) < 4
    widths = fitting(short)
    spare = (rect.width + SPACING - sum(widths)) // max(1, len(widths)) - SPACING  # for each
    gap = min(10, spare // 2)
    for parameter, width in zip(parameters, widths, strict=False):
        value = settings[parameter.name]
        extra = min(spare - gap, max(0, 132 - width)) if _slides(parameter, value) else 0
        place = cut(rect, "left", width + extra, SPACING + gap)
        _parameter_row(host, place, parameter, value, change, label_of(parameter, short))


def label_of(parameter: Parameter, short: bool = False) -> str:
    """Return a setting's label with its symbol, or if it is to be `short`, the symbol alone."""
    return (short and parameter.symbol) or f"{parameter.label} {parameter.symbol}".strip()


def _slides(parameter: Parameter, value: Any) -> bool:
    return bool(parameter.step or parameter.log_span) and not isinstance(value, str)


def _column_width(canvas: Canvas, parameter: Parameter, value: Any, short: bool) -> int:
    """Return the width that a setting needs. It stays the same while its slider is dragged."""
    label = canvas.width_of(label_of(parameter, short), sizes.SMALL)
    text = canvas.width_of(parameter.title_of(value), sizes.LABEL)
    if parameter.is_switch:
        return round(max(34, label + 2) if short else label + 44)
    if _slides(parameter, value):
        return round(max(62, label + 4 + max(44 if parameter.log_span else 36, text)))
    return round(max(label + 2, min(190, text + 32)))


def _parameter_row(
    host: Host, row: Rect, parameter: Parameter, value: Any, change: Change, above: str = ""
) -> None:
    """Draw a switch, a dropdown, a text box, or a slider whose number can also be typed.

    The label stands at the left, unless one is given to stand `above`.
    """
    gui, label = host.gui, label_of(parameter)
    tip = f"{label}: {parameter.help}" if above and above != label else parameter.help
    tip += "." if parameter.live else ". Changing it starts the run again."

    def choose(typed: object) -> None:
        if (new := parameter.check(typed)) != value:
            change(parameter.name, new)

    if parameter.is_switch:
        flip = partial(choose, "off" if value == "on" else "on")
        switch(gui, row, label, value == "on", flip, tip)
        return
    sliding = _slides(parameter, value)
    line = cut(row, "top", 27 if not (sliding or above) else 19 if sliding else 16)
    if sliding:
        needed = gui.canvas.width_of(parameter.title_of(value), sizes.LABEL)
        right = cut(line, "right", max(36, min(needed + 2, line.width / 2)))
    elif above:
        right = row
    elif parameter.choices:  # a long choice takes the room that a short label leaves
        needed = gui.canvas.width_of(parameter.title_of(value), sizes.LABEL) + 32
        free = line.width - gui.canvas.width_of(label, sizes.LABEL) - 8
        right = cut(line, "right", max(0.53 * line.width, min(needed, free)), 4)
    else:
        right = cut(line, "right", 0.36 * line.width, 4)
    size = gui.canvas.fitting_size(
        above or label, sizes.SMALL if above else sizes.LABEL, line.width, sizes.TINY
    )
    colour = Role.MUTED if above else Role.TEXT
    gui.canvas.text(above or label, line.midleft, size, colour, width=line.width)
    gui.add(Control(f"{label} help", line, tip=tip))
    if parameter.choices:
        options = [
            (parameter.title_of(each), partial(choose, each)) for each in parameter.choices[:200]
        ]
        dropdown(host, right, parameter.label, parameter.title_of(value), lambda: options, tip)
    elif sliding:
        slider(gui, row.inflate(14, 0), parameter.label, *_sliding(parameter, value, choose), tip)
        place, tip = right.inflate(8, 2).move(0, -1), f"{tip} Click to type a value."
        field(gui, place, f"{label} value", f"{value:.12g}", choose, tip=tip, flat=True)
    else:
        field(gui, right, parameter.label, parameter.title_of(value), choose, tip=tip)


def _sliding(
    parameter: Parameter, value: float, choose: Callable[[float], object]
) -> tuple[float, Callable[[float], object], Callable[[int], object]]:
    """Return where a slider's knob stands, and what dragging it and nudging it do."""
    if parameter.log_span:
        low, high = parameter.log_span
        rounds = (float(f"{k}e{power}") for power in range(-9, 9) for k in (1, 1.5, 2, 3, 5, 7))
        stops = [each for each in rounds if low <= each <= high]
        place, last = min(bisect_left(stops, value), len(stops) - 1), len(stops) - 1
        return (
            place / last,
            lambda share: choose(stops[round(share * last)]),
            lambda notches: choose(stops[min(last, max(0, place + notches))]),
        )

    def slide_to(number: float) -> None:
        snapped = round(round(number / parameter.step) * parameter.step, 9)
        choose(min(parameter.high, max(parameter.low, snapped)))

    span = parameter.high - parameter.low
    return (
        (value - parameter.low) / span,
        lambda share: slide_to(parameter.low + share * span),
        lambda notches: slide_to(value + notches * parameter.step),
    )


def settings_dialog(
    host: Host,
    title: str,
    current: Callable[[], tuple[Sequence[Parameter], Settings]],
    change: Change,
) -> Dialog:
    """Return a dialog of all settings. It reads them each frame, since one can bring others."""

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
