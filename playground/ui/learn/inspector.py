"""Why is this number here? One Q-value's past, and the latest updates that made it."""

from functools import partial

import numpy as np
from pygame import Rect

from playground.agents.memory import NONE
from playground.drawing import theme
from playground.drawing.board import Light
from playground.drawing.chart import Chart, Guide, Series
from playground.drawing.shapes import box
from playground.drawing.text import paragraph, write
from playground.runs.history import History, history
from playground.ui.kit.background import Background
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.layout import cut
from playground.ui.kit.player import Player
from playground.ui.learn.activities import Learning
from playground.wording import number
from playground.worlds.mountain_car import MountainCar


class Inspector:
    def __init__(self, activity: Learning, player: Player, state: int, action: int) -> None:
        self.activity, self.player, self.run = activity, player, activity.run
        best = np.argmax(self.run.q[state, : self.run.world.action_counts[state]])
        self.state, self.action = state, int(best) if action == NONE else action
        self.past: Background[History] = Background(ease=3)
        self._until = self.run.steps

    @property
    def light(self) -> Light:
        return Light(self.state, self.action, theme.WHITE)

    def update(self) -> bool:
        timeline, changes = (
            self.activity.timeline,
            self.past.value.changes if self.past.value else [],
        )
        listed = any(change.step == self.run.steps for change in changes)
        if not (listed or self.player.seeking) or self._until > timeline.last:
            self._until = self.run.steps  # the list holds still while one jumps about in it
        key = self._until, timeline.events[-1:]
        return self.past.follow(
            key, lambda: partial(history, timeline.fork(), self._until, self.state, self.action)
        )

    def chart(self) -> Chart:
        world, past, appraisal = self.run.world, self.past.value, self.activity.appraisal
        action = world.action_names(self.state)[self.action]
        name = f"Q({world.state_name(self.state)}, {action})"
        if isinstance(world, MountainCar):  # the centre of the cell, as position and velocity
            x, velocity = world.points[self.state]
            name = f"Q({number(x)}, {number(velocity, 3)}, {action})"
        series = (
            [Series(np.array(past.steps, float), np.array(past.values), theme.WHITE)]
            if past
            else []
        )
        exact = (
            appraisal.exact.q[self.state, self.action]
            if appraisal and appraisal.exact is not None
            else np.nan
        )
        guides = [Guide(exact, "exact")] if np.isfinite(exact) else []
        title = f"{name} = {number(self.run.value(self.state, self.action), 4)}"
        return Chart(title, series, guides, "step", "Replaying the run…")

    def draw_changes(self, gui: Gui, rect: Rect) -> None:
        changes = self.past.value.changes if self.past.value else []
        if not changes:
            text = (
                "No update has changed this value yet." if self.past.value else "Replaying the run…"
            )
            paragraph(gui.surface, text, rect)
        for change in changes[: rect.height // 22]:
            line = cut(rect, "top", 22).inflate(8, 0)
            tip = f"In episode {change.episode:,}. Click to go back to it."
            hot = gui.add(Control("Jump", line, partial(self.player.seek, change.step), tip=tip))
            if hot or change.step == self.run.steps:
                box(gui.surface, line, theme.RAISED, 5)
            line.inflate_ip(-8, 0)
            used = write(
                gui.surface, f"{change.step:,}", line.midleft, theme.SMALL, theme.ACCENT
            ).width
            text = f"{number(change.old, 4)} → {number(change.new, 4)}"
            write(
                gui.surface,
                text,
                line.midright,
                theme.SMALL,
                anchor="midright",
                width=line.width - used - 6,
            )
