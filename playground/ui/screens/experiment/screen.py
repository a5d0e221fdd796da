"""An experiment: its figure fills in as runs finish, and follows a change of its settings."""

import re
from functools import partial
from typing import Any, NamedTuple

import pygame
from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.tasks import Latest
from playground.core.wording import distinct, sentence
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.drawing.theme import THEMES
from playground.experiments.adjustments import Adjustment, adjusted, adjustments_of
from playground.experiments.figure import ExperimentFigure
from playground.experiments.reader import Experiment, save_copy
from playground.experiments.report import ResultRows, result_files, tables, write_results
from playground.experiments.runner import Results
from playground.files.fields import Keys
from playground.presenters.roles import Role
from playground.ui.kit.commands import Command
from playground.ui.kit.dialogs import Choices, dropdown
from playground.ui.kit.gui import Control
from playground.ui.kit.notices import banner
from playground.ui.kit.widgets import (
    command_button,
    progress_bar,
    scroll_commands,
    scrolling,
    tabs,
    tabs_width,
)
from playground.ui.screens.common.exports import picture_command, save_command
from playground.ui.screens.common.header import draw_title, header
from playground.ui.screens.common.layout import HEADER, STRIP
from playground.ui.screens.experiment.picture import FigurePicture, Opener
from playground.ui.screens.experiment.settings import ExperimentSettings
from playground.ui.services import Screen, Services

TABS = ("Figure", "Table")
LINE = 26  # the height of a row of the table
WIDEST_CAPTION, SETTINGS_WIDTH = 1150, 280
RUNNING_FRAME = 0.05  # seconds


class Prepared(NamedTuple):
    """An experiment that is ready to run, with the values that were changed in it."""

    changed: dict[Keys, Any]
    results: Results
    offered: list[Adjustment]


class ExperimentScreen(Screen):
    """The screen that runs an experiment, shows its results, and opens its runs in Learn."""

    kind = "Figure"

    def __init__(self, services: Services, experiment: Experiment) -> None:
        super().__init__(services)
        self.experiment = experiment
        self.is_of_the_book = bool(experiment.design.book) and experiment.shipped
        self.tab = TABS[0]
        self.settings = ExperimentSettings(self.host)
        self.picture = FigurePicture(self.gui, self._watch)
        self.prepared: Prepared | None = None
        self._preparing: Latest[Prepared | PlaygroundError] = Latest()
        self._running: Latest[list[ResultRows] | PlaygroundError] = Latest()

    @property
    def results(self) -> Results | None:
        """The results, once every run has finished."""
        done = self._running.fresh and isinstance(self._running.value, list)
        return self.prepared.results if self.prepared and done and self._preparing.fresh else None

    def commands(self) -> list[Command]:
        other = partial(setattr, self, "tab", "Table" if self.tab == "Figure" else "Figure")
        reset = partial(setattr, self.settings, "changed", {}) if self.settings.changed else None
        toggle = self.settings.toggle if self.prepared else None
        return [
            Command("Next view", other, ("V",), "Figure or table"),
            Command("All settings…", toggle, ("S",), "Open or close all of the figure's settings"),
            *([Command("Close", toggle, ("Esc",))] if self.settings.opened else []),
            Command("Reset", reset, ("R",), "Go back to the settings of the file"),
            *scroll_commands(self.gui, "Table", "Scroll the table"),
            *self.present_commands(),
            *self._exports(),
        ]

    def update(self, seconds: float) -> bool:
        busy, changed = super().update(seconds), self.settings.changed
        busy |= self._preparing.follow(self.tasks, changed, lambda: partial(self._prepare, changed))
        found = self._preparing.value if self._preparing.fresh else None
        if isinstance(found, Prepared) and found is not self.prepared:
            self._running.forget()
            self.prepared, self.settings.offered = found, found.offered
        elif isinstance(found, PlaygroundError) and self.prepared:
            self._refuse(found)
        if self.prepared:
            results = self.prepared.results
            busy |= self._running.follow(self.tasks, results, lambda: partial(_run, results))
            busy |= self.picture.update(self.tasks, results)
        # Frames hold up the runs, so while those go on there are only a few.
        self.redraw_after = RUNNING_FRAME if busy else Screen.redraw_after
        return False

    def draw(self, rect: Rect) -> None:
        canvas = self.gui.canvas
        self._draw_header(rect)
        self._draw_strip(cut(rect, "top", STRIP, 6))
        if self.settings.opened:
            self.settings.draw_panel(cut(rect, "right", SETTINGS_WIDTH, 6))
        inner = canvas.panel(rect).inflate(-8, -6)
        self._draw_caption(inner)
        self.picture.measure(inner)
        found = self._running.value if self.prepared else self._preparing.value
        if isinstance(found, PlaygroundError):
            banner(canvas, inner, str(found), Role.BAD)
        elif self.tab == "Figure":
            self.picture.draw(inner)
        elif isinstance(found, list):
            self._draw_tables(inner, found)
        else:
            waiting = "The table appears once every run has finished."
            canvas.text(waiting, inner.center, colour=Role.MUTED, anchor="center")

    def _prepare(self, changed: dict[Keys, Any]) -> Prepared | PlaygroundError:
        if self.prepared and self.prepared.changed == changed:
            return self.prepared
        try:
            results = adjusted(self.experiment, changed)
        except PlaygroundError as error:
            return error
        return Prepared(changed, results, adjustments_of(results))

    def _refuse(self, error: PlaygroundError) -> None:
        """Say why a change cannot be run, and take it back."""
        assert self.prepared
        self.settings.changed = self.prepared.changed
        reason = re.sub(rf"^{re.escape(self.experiment.source.origin)}:\d+: ", "", str(error))
        self.host.report(PlaygroundError(reason))

    def _draw_header(self, rect: Rect) -> None:
        """Draw the title and the tabs, and cut their room off the top of the rectangle."""
        gui, title = self.gui, self.experiment.title
        if self.presenting:
            line = cut(rect, "top", HEADER - 4, 4).inflate(-20, 0)
            command_button(gui, cut(line, "right", 110), "Leave", "flat", "Leave Present")
        else:
            line = header(self.services, rect, self._exports())
        row = cut(line, "right", tabs_width(gui, TABS) + 12)
        tabs(gui, row, TABS, self.tab, partial(setattr, self, "tab"))
        home = "The book" if self.is_of_the_book else "Labs"
        draw_title(self.services, line, title, "" if self.presenting else home)

    def _draw_strip(self, rect: Rect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        canvas.box(rect, Role.PANEL, sizes.RADIUS)
        inner = rect.inflate(-2 * sizes.PAD, -10)
        status = cut(inner, "left", 132, 22)
        share = 1.0 if self.results else self._running.progress
        words = "Finished" if self.results else f"Running: {share:.0%}"
        failed = self._running.value if self.prepared else self._preparing.value
        words = "Stopped" if isinstance(failed, PlaygroundError) else words
        line = cut(status, "top", 19)
        canvas.text(words, line.midleft, sizes.SMALL, bold=True)
        progress_bar(gui, status.inflate(0, 4 - status.height), share)
        buttons = cut(inner, "right", 290, 12).inflate(0, -8)
        if self.prepared:
            tip = "Open the first run of one of these in Learn. A click on the figure does so too."
            place = cut(buttons, "right", 124, 6)
            dropdown(self.host, place, "Watch a run", "Watch a run", self._runs, tip)
            place, opened = cut(buttons, "right", 96, 2), self.settings.opened
            command_button(
                gui, place, "All settings…", "chosen" if opened else "flat", "All settings"
            )
            command_button(gui, buttons, "Reset", "flat")
            self.settings.draw_strip(inner)

    def _draw_caption(self, rect: Rect) -> None:
        """Draw the caption, and cut its room off the bottom of the rectangle."""
        canvas, text = self.gui.canvas, self._shown().design.caption or self._shown().description
        size = sizes.BODY if rect.height > 700 else sizes.LABEL
        width = min(WIDEST_CAPTION, rect.width)
        if lines := min(8, len(canvas.wrapped(text, size, width))) if text else 0:
            place = cut(rect, "bottom", lines * sizes.line_height(size), 10)
            place = Rect(place.x + 4, place.y, width, place.height)
            canvas.paragraph(text, place, size, Role.TEXT)
            self.gui.add(Control("Description", place, readable=True))

    def _runs(self) -> Choices:
        panels = self.prepared.results.panels if self.prepared else []
        trials = {trial.identity: trial for panel in panels for trial in panel.plan.trials}.values()
        titles = zip(distinct([trial.title for trial in trials]), trials, strict=True)
        return [(t, partial(self._watch, Opener(trial))) for t, trial in titles]

    def _watch(self, opener: Opener) -> None:
        workspace = partial(opener.workspace, self.services.recent)
        self.host.wait_for("Opening the run", workspace, self.services.navigate.show_run)

    def _exports(self) -> list[Command]:
        copies = [
            Command("Copy the YAML", self._copy_text, ("Ctrl+C",), "Copy the experiment's file"),
            Command("Save a copy to edit", self._save_copy, ("Ctrl+S",), "Save it as your own"),
        ]
        if not (results := self.results):
            return copies
        stem, theme = self.experiment.stem, THEMES[self.services.preferences.theme]
        write, files = partial(write_results, results), partial(result_files, results)
        return [
            picture_command(
                self.host, "Figure", stem, lambda: lambda: ExperimentFigure(results).picture(theme)
            ),
            save_command(self.host, "Figure and CSV", f"{stem}.png", lambda: write, files),
            *copies,
        ]

    def _shown(self) -> Experiment:
        """Return the experiment with the changes that have been made to it."""
        return self.prepared.results.experiment if self.prepared else self.experiment

    def _copy_text(self) -> None:
        pygame.scrap.put_text(self._shown().source.text)
        self.host.notices.say("The experiment's YAML is on the clipboard")

    def _save_copy(self) -> None:
        path = save_copy(self._shown())
        self.host.notices.say(f"Saved {path}")

    def _draw_tables(self, rect: Rect, found: list[ResultRows]) -> None:
        height = LINE * sum(len(table.rows) + 2 for table in found)
        with scrolling(self.gui, "Table", rect, height - LINE) as top:
            page = Rect(rect.x, top, rect.width, height)
            for title, rows in found:
                place = cut(page, "top", LINE).midleft
                self.gui.canvas.text(sentence(title), place, sizes.LABEL, Role.MUTED, width=rect.w)
                self._draw_rows(cut(page, "top", LINE * len(rows), LINE), rows)

    def _draw_rows(self, rect: Rect, table: list[list[str]]) -> None:
        canvas = self.gui.canvas
        widths = [
            min(400, max(canvas.width_of(cell, sizes.LABEL, True) for cell in column) + 36)
            for column in zip(*table, strict=True)
        ]
        widths = [width * min(1, rect.width / sum(widths)) for width in widths]
        for k, row in enumerate(table):
            line = cut(rect, "top", LINE)
            if not line.colliderect(canvas.clip):
                continue
            canvas.fill(Rect(line.bottomleft, (sum(widths), 1)), Role.HOVER if k else Role.LINE)
            for cell, width in zip(row, widths, strict=True):
                text = re.sub(r"^-", "−", cell).replace("+/-", "±")
                place = cut(line, "left", width).midleft
                canvas.text(text, place, sizes.LABEL, bold=not k, width=width - 8)


def _run(results: Results) -> list[ResultRows] | PlaygroundError:
    try:
        results.run()
    except PlaygroundError as error:
        return error
    return tables(results)
