"""Pictures for files, notebooks and Gymnasium, drawn by the window's views with no window."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image
from pygame import Rect, Surface

from playground.core.arrays import Observation
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.card import draw_card
from playground.drawing.chart import chart_panel
from playground.drawing.layout import cut
from playground.drawing.legend import draw_legend, legend_width
from playground.drawing.panels import NETWORK_WIDTHS, TALL, draw_board
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import DARK, Theme, theme_named
from playground.drawing.view import View
from playground.drawing.views import view_for
from playground.files.outputs import PDF, PNG, SVG, save_as
from playground.presenters.data import Board, Card, Chart
from playground.presenters.roles import Role
from playground.worlds.world import World

WIDTH, CHART_HEIGHT, HEADER, FOOTER = 960, 200, 32, 20
LARGEST = 3300  # the most that a board's picture grows to, in either direction
CELL, LEAST_CELL = 76, 54  # the usual side of a cell with four numbers, and the least


@dataclass(frozen=True)
class Picture:
    """A drawing of a given size, which can be saved as PNG, SVG or PDF."""

    size: tuple[int, int]
    paint: Callable[[Canvas, Rect], object]
    theme: Theme
    scale: float = 1.0  # pixels a unit, as PNG

    def save(self, file: str | Path) -> None:
        """Write it in the format of the file's ending, replacing only our own unchanged picture."""
        save_as(file, {".png": PNG, ".svg": SVG, ".pdf": PDF}, self.encoded)

    def encoded(self, ending: str) -> bytes:
        """Return the contents of a file with this ending."""
        if ending == ".png":
            self.image().save(file := io.BytesIO(), "PNG")
            return file.getvalue()
        if ending == ".svg":
            from playground.drawing.svg_canvas import SvgCanvas

            self._paint_on(canvas := SvgCanvas(self.size, self.theme))
            return canvas.encoded()
        from playground.drawing.pdf_canvas import PdfDocument

        document = PdfDocument(self.size, self.theme)
        with document.page() as page:
            self._paint_on(page)
        return document.encoded()

    def image(self) -> Image.Image:
        """Return the picture as a Pillow image."""
        surface = Surface((round(self.size[0] * self.scale), round(self.size[1] * self.scale)))
        self._paint_on(PixelCanvas(surface, self.scale, self.theme))
        return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))

    def _repr_png_(self) -> bytes:
        return self.encoded(".png")

    def _paint_on(self, canvas: Canvas) -> None:
        canvas.fill(canvas.rect, Role.PANEL)
        self.paint(canvas, canvas.rect.copy())


def picture_of(
    world: World,
    shown: Board | Card | Chart,
    caption: str,
    theme: str,
    chart: Chart | None = None,
    largest: int = LARGEST,
) -> Picture:
    """Return a picture of a chart, a card, or a board with an optional `chart` below it.

    A board is never cut. It grows up to `largest`, and beyond that its view summarises it.
    """
    if isinstance(shown, Chart):
        return Picture(
            (640, 360), lambda canvas, rect: chart_panel(canvas, rect, shown), theme_named(theme)
        )
    if isinstance(shown, Card):
        return Picture(
            (560, 260), lambda canvas, rect: draw_card(canvas, rect, shown), theme_named(theme)
        )
    view = view_for(world, shown)
    width, height = _size_for(view, largest)
    if shown.network:
        width += 240 if shown.map else NETWORK_WIDTHS[1]
        height = max(height, TALL)
    elif shown.map:
        height = max(height, 360)
    header = HEADER if caption or not shown.bare else 0
    size = width + 2 * sizes.PAD, header + height + FOOTER + 2 * sizes.PAD

    def paint(canvas: Canvas, rect: Rect) -> None:
        inner = cut(rect, "top", size[1]).inflate(-2 * sizes.PAD, -2 * sizes.PAD)
        if header:
            _draw_header(canvas, cut(inner, "top", header - 10, 10), world.name, caption, shown)
        footer = cut(inner, "bottom", FOOTER).move(0, 5)
        draw_board(canvas, inner, shown, view).draw_network(canvas)
        notes = " · ".join(filter(None, (shown.caption, view.left_out)))
        canvas.text(notes, footer.midleft, sizes.SMALL, Role.MUTED, width=footer.width)
        if chart:
            chart_panel(canvas, rect, chart)

    return Picture((size[0], size[1] + (CHART_HEIGHT if chart else 0)), paint, theme_named(theme))


def _size_for(view: View, largest: int) -> tuple[int, int]:
    """Return the room for a board: the usual width, or more if that lets its numbers be read."""
    width = WIDTH - 2 * sizes.PAD
    height = min(largest, view.height_at(width))
    if extent := view.extent:
        wanted = CELL if view.shape else LEAST_CELL  # which is a graph's natural size
        cell = min(wanted, largest / max(extent))
        if cell >= LEAST_CELL and cell > 1.1 * min(height / extent[0], width / extent[1]):
            return max(width, round(cell * extent[1]) + 40), round(cell * extent[0]) + 40
    return width, height


def _draw_header(canvas: Canvas, line: Rect, name: str, caption: str, board: Board) -> None:
    draw_legend(canvas, cut(line, "right", legend_width(canvas, board)), board)
    room = max(line.width / 2, line.width - canvas.width_of(caption, sizes.LABEL) - 15)
    x = canvas.text(name, line.midleft, sizes.LARGE, bold=True, width=room).right + 14
    size = canvas.fitting_size(caption, sizes.LABEL, line.right - x, sizes.TINY)
    canvas.text(caption, (x, line.centery), size, Role.MUTED, width=line.right - x)


def world_rgb(world: World, state: int, observation: Observation) -> NDArray[np.uint8]:
    """Return the pixels of a world with its agent in this state, for Gymnasium's `render`."""

    def paint(canvas: Canvas, rect: Rect) -> None:
        view_for(world).draw(canvas, rect.inflate(-16, -16), Board(agent=(state, observation)))

    return np.array(Picture((WIDTH, 400), paint, DARK).image())
