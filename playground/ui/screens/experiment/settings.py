"""The controls of an experiment's settings: a few on the strip, and all of them in a panel."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.experiments.adjustments import WHOLE, Adjustment
from playground.experiments.trials import value_text
from playground.files.fields import Keys
from playground.presenters.roles import Role
from playground.ui.kit.host import Host
from playground.ui.kit.parameters import label_of, parameter_columns, parameter_rows, row_height
from playground.ui.kit.widgets import closable_panel, field, scrolling
from playground.ui.screens.common.strip import main_settings

SWEEP_ROW = 54


class ExperimentSettings:
    """The values that can be changed, and those that have been."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.offered: list[Adjustment] = []
        self.changed: dict[Keys, Any] = {}
        self.opened = False  # the panel of all settings is showing
        self._in_file: dict[Keys, Any] = {}

    def toggle(self) -> None:
        """Open or close the panel of all settings."""
        self.opened = not self.opened

    def draw_strip(self, rect: Rect) -> None:
        """Draw as many of the main settings that the whole figure shares as fit."""
        shared = [each for each in self.offered if each.group == WHOLE and not _is_sweep(each)]
        parameters, values, change = self._bound(shared)
        parameter_columns(self.host, rect, main_settings(parameters, values), values, change)

    def draw_panel(self, place: Rect) -> None:
        """Draw every setting. Those that set one line or panel apart from the others come first."""
        gui = self.host.gui
        _, rect = closable_panel(gui, place, "Settings of the figure", self.toggle)
        groups: dict[str, list[Adjustment]] = {}
        for each in sorted(self.offered, key=lambda e: (e.group == WHOLE, not _is_sweep(e))):
            groups.setdefault(each.group, []).append(each)
        step = sizes.line_height(sizes.SMALL)
        headings = {name: gui.canvas.wrapped(name, sizes.SMALL, rect.width - 24) for name in groups}
        height = sum(step * len(lines) + 16 for lines in headings.values())
        height += sum(SWEEP_ROW if _is_sweep(e) else row_height(e.parameter) for e in self.offered)
        with scrolling(gui, "Figure settings", rect, height) as top:
            page = Rect(rect.x + 3, top, rect.width - 7, height)
            for name, members in groups.items():
                gui.canvas.fill(cut(page, "top", 1, 5), Role.HOVER)
                for line in headings[name]:
                    spot = cut(page, "top", step).midleft
                    gui.canvas.text(line, spot, sizes.SMALL, Role.ACCENT, bold=True)
                cut(page, "top", 4)
                for each in members:
                    self._draw_row(page, each)
                cut(page, "top", 6)

    def _draw_row(self, page: Rect, each: Adjustment) -> None:
        """Draw one setting, and cut its room off the top of the page."""
        if not _is_sweep(each):
            parameter_rows(self.host, page, *self._bound([each]))
            return
        gui, name = self.host.gui, label_of(each.parameter)
        row, text = (
            cut(page, "top", SWEEP_ROW - 6, 6),
            ", ".join(map(value_text, self._value(each))),
        )
        gui.canvas.text(name, cut(row, "top", 21).midleft, sizes.LABEL, width=row.width)
        tip = f"{text}\nType a list, with a comma and a space between its values."
        field(gui, row, f"{name} values", text, partial(self._sweep, each), tip=tip)

    def _bound(self, some: Sequence[Adjustment]) -> tuple[Any, Any, Any]:
        """Return the parameters, the values and the way to change them, as the kit takes those."""
        named = {each.parameter.name: each for each in some}
        values = {name: self._value(each) for name, each in named.items()}
        parameters = [each.parameter for each in named.values()]
        return parameters, values, lambda name, value: self._set(named[name], value)

    def _value(self, adjustment: Adjustment) -> Any:
        return self.changed.get(adjustment.keys, adjustment.value)

    def _set(self, adjustment: Adjustment, value: Any) -> None:
        self.changed = self.changed | {adjustment.keys: value}
        if value == self._in_file.setdefault(adjustment.keys, adjustment.value):
            del self.changed[adjustment.keys]

    def _sweep(self, adjustment: Adjustment, text: str) -> None:
        words = filter(None, re.split(r",\s+", text.strip(", ")))  # 0,5 is one number
        if not (values := [*map(adjustment.parameter.check, words)]):
            raise PlaygroundError("list at least one value")
        self._set(adjustment, values)


def _is_sweep(adjustment: Adjustment) -> bool:
    return isinstance(adjustment.value, list)
