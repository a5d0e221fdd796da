"""The level's rules as sliders, each marked where the best policy changes."""

import math
from bisect import bisect_left
from functools import partial
from itertools import islice

from pygame import Rect

from playground.core.tasks import TaskGroup
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.levels.rules import Rule
from playground.levels.spelling import number_text
from playground.presenters.roles import Role
from playground.simulation.thresholds import MOST_OUTCOMES
from playground.ui.kit.commands import Command
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import (
    closable_panel,
    command_button,
    field,
    scrolling,
    slider,
    switch,
)
from playground.ui.screens.common.layout import CardSlot
from playground.ui.screens.common.strip import middle
from playground.ui.state.live_rules import LiveRules

ROW = 64
TIP = "A mark shows where the best policy changes."
ONCE = "It pays at every visit.", "It is floor after the first visit."
KEEP_TIP = "Off, it learns again from the start under the new rules, for as many steps."


class RuleSliders:
    """The card that holds a slider for each of the level's rules."""

    def __init__(self, host: Host, live: LiveRules) -> None:
        self.host = host
        self.gui = host.gui
        self.live = live
        self.opened = False
        self.shows_thresholds = True  # which would give a lesson's task away
        self._shown: list[str] = []  # the rules that the last frame drew

    def commands(self) -> list[Command]:
        undo = self.live.undo if self.live.document.can_undo else None
        return [
            Command("Rules", self._toggle, ("U",), "Open or close the level's rules as sliders"),
            Command("Undo", undo, ("Ctrl+Z",), "Undo a change to the rules or the walls"),
        ]

    def update(self, tasks: TaskGroup) -> bool:
        """Let the run follow the rules, and return whether it is behind them."""
        shown, self._shown = self._shown, []
        behind = self.live.follow(self.host.tasks)
        if not (behind or self.gui.held):  # it asks for no frames, which would only slow it
            self.live.find_thresholds(tasks, shown)
        return behind

    def cards(self) -> list[CardSlot]:
        """Return the card, if it is open. It asks for the room of up to six rules."""
        if not self.opened:
            return []
        count = min(6, len(self.live.rules))
        switch_row = 38 if self.live.can_keep_learning else 0  # in a narrow card
        least = 390 if count <= 4 else 590, 50 + ROW * count + switch_row
        return [CardSlot("Rule card", self._draw, least, priority=3)]

    def draw_button(self, row: Rect) -> None:
        """Draw the button that opens the card, and cut its room off the right of the row."""
        place = middle(cut(row, "right", 54))
        command_button(self.gui, place, "Rules", "chosen" if self.opened else "flat")

    def _toggle(self) -> None:
        self.opened = not self.opened

    def _draw(self, place: Rect) -> None:
        gui, live, rules = self.gui, self.live, self.live.rules
        line, rect = closable_panel(gui, place, "Rules", self._toggle)
        for name in ("Save", "Undo"):
            if name in gui.commands:
                command_button(gui, cut(line, "right", 46, 2), name, "flat")
        if live.can_keep_learning:
            flip = partial(setattr, live, "keep_learning", not live.keep_learning)
            keep = cut(line, "right", 172) if line.width > 172 else cut(rect, "bottom", 24, 14)
            switch(gui, keep, "Keep what it learned", live.keep_learning, flip, KEEP_TIP)
        rect.height += 6
        labels = (rule.label for rule in islice(rules.values(), 50))
        widest = max((gui.canvas.width_of(label, sizes.TINY) for label in labels), default=0)
        count = max(1, min(len(rules), int(rect.width + 24) // max(190, int(widest) + 82)))
        parts = columns(rect, count, 24)
        with scrolling(gui, "Rule list", rect, ROW * math.ceil(len(rules) / count)) as top:
            first = count * max(0, (rect.y - top) // ROW - 1)
            visible = islice(rules.values(), first, first + count * (rect.height // ROW + 3))
            for k, rule in enumerate(visible, first):
                part = parts[k % count]
                self.draw_rule(Rect(part.x, top + k // count * ROW, part.width, ROW), rule)

    def draw_rule(self, rect: Rect, rule: Rule) -> None:
        """Draw one rule's slider, and say where on it the best policy changes."""
        gui, canvas, live, scale = self.gui, self.gui.canvas, self.live, self.live.scale(rule)
        if rule.is_switch:
            flip = partial(live.set, rule.name, not rule.value)
            switch(gui, cut(rect, "top", 22, 3), rule.label, bool(rule.value), flip)
            canvas.paragraph(ONCE[bool(rule.value)], rect, sizes.TINY)
            return
        self._shown.append(rule.name)
        line, track = cut(rect, "top", 19), cut(rect, "top", 19)
        box = cut(line, "right", 56)
        size = canvas.fitting_size(rule.label, sizes.LABEL, line.width, sizes.TINY)
        canvas.text(rule.label, line.midleft, size, width=line.width)
        tip = TIP if self.shows_thresholds else ""
        gui.add(Control(f"{rule.label} help", line, tip=f"{rule.label}. {tip}"))

        def slide(share: float) -> None:
            began = gui.held is not None and gui.held[1].phase == "down"
            live.set(rule.name, scale.rounded(share), dragging=not began)

        def nudge(notches: int) -> None:
            live.set(rule.name, scale.nudged(live.rules[rule.name].value, notches))

        found = live.thresholds.get(rule.name) if self.shows_thresholds else None
        marks = [scale.share(value) for value in found.values] if found else []
        slider(
            gui, track.inflate(8, 0), rule.label, scale.share(rule.value), slide, nudge, tip, marks
        )
        text, commit = number_text(rule.value).replace("-", "−"), partial(live.set, rule.name)
        field(
            gui,
            box.move(4, 0),
            f"{rule.label} value",
            text,
            commit,
            tip="Click to type a value.",
            flat=True,
        )
        for words in self._threshold_words(rule).splitlines() if self.shows_thresholds else ():
            size = canvas.fitting_size(words, sizes.TINY, rect.width, 9)
            canvas.text(words, cut(rect, "top", 13).midleft, size, Role.MUTED, width=rect.width)

    def _threshold_words(self, rule: Rule) -> str:
        """Name the nearest threshold on either side of its value, and any marks left out."""
        live = self.live
        if live.workspace.world and live.workspace.world.outcome_count > MOST_OUTCOMES:
            return "Too large a level to mark changes"
        returns = live.simulation.display.metrics.returns
        if returns and not returns.has_best:
            return "No policy is best with these rules"
        if rule.name not in live.thresholds:
            return "Looking for changes of policy…"
        if (found := live.thresholds[rule.name]) is None:
            return "The marks could not be worked out"
        if not found.values and rule.is_probability:
            return "No change of policy was found"
        if not found.values:
            return "No other policy is best on this slider"
        place = bisect_left(found.values, rule.value)
        near = " and ".join(number(each, 8) for each in found.values[max(0, place - 1) : place + 1])
        if found.stopped_at is None:
            return f"Policy changes at {near}"
        left_out = f"Changes above {number(found.stopped_at, 8)} are not marked"
        return (
            left_out if rule.value > found.stopped_at else f"Policy changes at {near}\n{left_out}"
        )
