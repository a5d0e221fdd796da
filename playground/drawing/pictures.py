"""Pictures with no window: for files, notebooks and Gymnasium. They use the window's views."""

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
from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.card import draw_card
from playground.drawing.chart import chart_panel
from playground.drawing.layout import cut
from playground.drawing.legend import draw_legend, legend_width
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import DARK, Theme, theme_named
from playground.drawing.views import view_for
from playground.files.outputs import PICTURES, check_output, write_outputs
from playground.files.paths import typed_path
from playground.presenters.data import Board, Card, Chart
from playground.presenters.roles import Role
from playground.worlds.world import World

WIDTH, CHART_HEIGHT = 960, 200


@dataclass(frozen=True)
class Picture:
    """Something to paint, which can be saved as PNG, SVG or PDF."""

    size: tuple[int, int]
    paint: Callable[[Canvas, Rect], object]
    theme: Theme
    scale: float = 1.0  # pixels a unit, as PNG

    def save(self, file: str | Path) -> None:
        """Write it in the format of the file's ending, replacing only our own unchanged picture."""
        path = typed_path(file)
        ending = path.suffix.lower()
        if ending not in (".png", ".svg", ".pdf"):
            raise PlaygroundError(f"{file}: must end in .png, .svg or .pdf")
        check_output(path, PICTURES[ending])
        write_outputs((path, PICTURES[ending], self.encoded(ending)))

    def encoded(self, ending: str) -> bytes:
        if ending == ".png":
            self.image().save(file := io.BytesIO(), "PNG")
            return file.getvalue()
        from playground.drawing.vector_canvas import VectorCanvas, own_settings

        with own_settings():
            canvas = VectorCanvas(self.size, self.theme)
            self._paint_on(canvas)
            return canvas.encoded(ending[1:])

    def image(self) -> Image.Image:
        surface = Surface((round(self.size[0] * self.scale), round(self.size[1] * self.scale)))
        self._paint_on(PixelCanvas(surface, self.scale, self.theme))
        return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))

    def _repr_png_(self) -> bytes:
        return self.encoded(".png")

    def _paint_on(self, canvas: Canvas) -> None:
        canvas.fill(canvas.rect, Role.PANEL)
        self.paint(canvas, canvas.rect.copy())


class Film:
    """Pictures of one size, as a GIF."""

    def __init__(self) -> None:
        self._frames: list[Image.Image] = []

    def add(self, picture: Picture) -> None:
        self._frames.append(picture.image().quantize(255, Image.Quantize.FASTOCTREE))

    def gif(self) -> bytes:
        file, (first, *rest) = io.BytesIO(), self._frames
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=[160] * len(rest) + [2500],
            loop=0,
        )
        return file.getvalue()


def picture_of(
    world: World, shown: Board | Card | Chart, caption: str, theme: str, chart: Chart | None = None
) -> Picture:
    """A board can have a `chart` below it."""
    if isinstance(shown, Chart):
        return Picture(
            (640, 360), lambda canvas, rect: chart_panel(canvas, rect, shown), theme_named(theme)
        )
    if isinstance(shown, Card):
        return Picture(
            (560, 260), lambda canvas, rect: draw_card(canvas, rect, shown), theme_named(theme)
        )
    view = view_for(world, shown)
    height = view.height_at(WIDTH - 2 * sizes.PAD) + 2 * sizes.PAD + (50 if shown.caption else 30)

    def paint(canvas: Canvas, rect: Rect) -> None:
        inner = canvas.panel(cut(rect, "top", height))
        line = cut(inner, "top", 22, 8)
        draw_legend(canvas, cut(line, "right", legend_width(canvas, shown)), shown)
        name = canvas.text(world.name, line.midleft, bold=True, width=300)
        room = line.right - name.right - 14
        canvas.text(caption, (name.right + 14, line.centery), sizes.SMALL, Role.MUTED, width=room)
        if shown.caption:
            canvas.text(shown.caption, cut(inner, "bottom", 16, 4).midleft, sizes.SMALL, Role.MUTED)
        view.draw(canvas, inner, shown)
        if chart:
            chart_panel(canvas, rect, chart)

    return Picture((WIDTH, height + (CHART_HEIGHT if chart else 0)), paint, theme_named(theme))


def world_rgb(world: World, state: int, observation: Observation) -> NDArray[np.uint8]:
    def paint(canvas: Canvas, rect: Rect) -> None:
        view_for(world).draw(canvas, rect.inflate(-16, -16), Board(agent=(state, observation)))

    return np.array(Picture((WIDTH, 400), paint, DARK).image())
