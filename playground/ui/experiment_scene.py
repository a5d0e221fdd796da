"""An experiment: it runs in the background, then shows its figure and its table."""

import io
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from playground.drawing import theme
from playground.drawing.shapes import panel
from playground.drawing.text import paragraph, width_of, write
from playground.errors import PlaygroundError
from playground.experiments.figure import figure_png
from playground.experiments.reader import Experiment
from playground.experiments.report import result_files, table_rows, write_results
from playground.experiments.runner import Results, run_experiment
from playground.jobs import Job
from playground.ui.exports import export
from playground.ui.kit.background import Background
from playground.ui.kit.boards import banner
from playground.ui.kit.gui import Gui
from playground.ui.kit.header import header
from playground.ui.kit.keys import Key, family
from playground.ui.kit.layout import cut
from playground.ui.kit.widgets import button, progress_bar, scrolling, tabs
from playground.ui.scene import Scene

if TYPE_CHECKING:
    from playground.ui.app import App

TABS, LINE = ("Figure", "Table"), 26


class ExperimentScene(Scene):
    def __init__(self, app: "App", experiment: Experiment) -> None:
        super().__init__(app)
        self.experiment, self.tab, self.error = experiment, TABS[0], ""
        self.results: Results | None = None
        self.table: list[list[str]] = []
        self.figure: Background[Surface] = Background()
        self._job = Job(self._run)
        self._size = (0, 0)

    def keys(self) -> list[Key]:
        return [
            Key("V", "Figure or table", lambda: self._show(TABS[self.tab == TABS[0]])),
            *family(("Up", "Down"), "Up, Down", "Scroll the table", self._scroll),
        ]

    def update(self, seconds: float) -> bool:
        if self._job.done and not (self.results or self.error):
            try:
                self.results, self.table = self._job.result()
            except PlaygroundError as error:
                self.error = str(error)
        if (results := self.results) and self._size[0]:
            return self.figure.follow(self._size, lambda: partial(_figure, results, self._size))
        return not self.error

    def close(self) -> None:
        self._job.cancel()

    def draw(self, gui: Gui, rect: Rect) -> None:
        left, top, results = rect.centerx + 60, rect.y, self.results
        name, written = (
            f"{self.experiment.path.stem}.png",
            lambda png: list(result_files(png, png.parent)),
        )
        save = export(self.app, "Figure and CSV", name, lambda: self._write, written)
        exports = [save] if results else []
        header(self.app, rect, self.experiment.name, exports, left - rect.x - 104)
        inner = panel(gui.surface, rect)
        if not results:
            self._draw_waiting(gui, inner)
            return
        tabs(gui, (left, top), TABS, self.tab, self._show)
        measured = f"Measured: {results.subject.axis_labels[1].lower()}. ± is a 95% margin." * (
            self.tab == "Table"
        )
        paragraph(
            gui.surface, f"{self.experiment.description} {measured}", cut(inner, "top", 38, 4), 13
        )
        self._size = inner.size
        if self.tab == "Table":
            self._draw_table(gui, inner)
        elif picture := self.figure.value:
            fitted = (
                picture
                if picture.size == inner.size
                else pygame.transform.scale(picture, inner.size)
            )
            gui.surface.blit(fitted, inner)
        else:
            banner(gui, inner, "Drawing the figure…")

    def _write(self, figure: Path) -> None:
        """The CSV files go beside the figure, and are named after it."""
        assert self.results
        write_results(
            self.results._replace(experiment=replace(self.experiment, path=figure)), figure.parent
        )

    def _run(self) -> tuple[Results, list[list[str]]]:
        results = run_experiment(self.experiment)
        return results, table_rows(results)

    def _show(self, tab: str) -> None:
        self.tab = tab

    def _scroll(self, down: int) -> None:
        scrolls = self.app.gui.scrolls
        scrolls["Table"] = scrolls.get("Table", 0) + (2 * down - 1) * 3 * LINE

    def _draw_waiting(self, gui: Gui, rect: Rect) -> None:
        if self.error:
            banner(gui, rect, self.error, theme.BAD)
            return
        middle = Rect(0, 0, 560, 190)
        middle.center = rect.center
        paragraph(
            gui.surface,
            self.experiment.description,
            cut(middle, "top", 100, 8),
            theme.BODY,
            theme.TEXT,
        )
        progress_bar(gui, cut(middle, "top", 6, 16), self._job.progress)
        line = cut(middle, "top", theme.ROW)
        write(gui.surface, f"Running: {self._job.progress:.0%}", line.midleft, 13, theme.MUTED)
        button(gui, cut(line, "right", 90), "Cancel", self.app.go_home)

    def _draw_table(self, gui: Gui, rect: Rect) -> None:
        widths = [
            min(320, max(width_of(cell, 13, True) for cell in column) + 36)
            for column in zip(*self.table, strict=True)
        ]
        widths = [int(width * min(1, rect.width / sum(widths))) for width in widths]
        with scrolling(gui, "Table", rect, LINE * len(self.table)) as top:
            for k, row in enumerate(self.table):
                line = Rect(rect.x, top + k * LINE, rect.width, LINE)
                for cell, width in zip(row, widths, strict=True) if line.colliderect(rect) else ():
                    place = cut(line, "left", width)
                    write(
                        gui.surface,
                        re.sub(r"^-", "−", cell).replace("+/-", "±"),
                        place.midleft,
                        13,
                        bold=not k,
                        width=width - 8,
                    )


def _figure(results: Results, size: tuple[int, int]) -> Surface:
    return pygame.image.load(io.BytesIO(figure_png(results, size, dark=True)))
