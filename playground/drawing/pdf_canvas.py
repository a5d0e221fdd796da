"""PDF documents and the canvas of their pages, written by fpdf2."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import numpy as np
from fpdf import FPDF
from numpy.typing import NDArray
from pygame.typing import Point

from playground.drawing import fonts
from playground.drawing.canvas import DASHES, Area, Points, Written
from playground.drawing.theme import RGB, Colour, Theme
from playground.drawing.vector_canvas import VectorCanvas

NO_DATE = datetime.fromtimestamp(0, UTC)  # so that the same pages always make the same file
MISSING = "\N{WHITE SQUARE}"  # stands for a character that no font has


class PdfDocument:
    """A PDF file of pages of one size, which are painted one after the other."""

    def __init__(self, size: tuple[int, int], theme: Theme) -> None:
        self.size, self.theme = size, theme
        self.pages: list[PdfCanvas] = []
        self.pdf = FPDF(unit="pt", format=size)
        self.pdf.set_auto_page_break(False)
        self.pdf.set_creation_date(NO_DATE)
        self._widths: dict[tuple[Path, str], float] = {}  # of runs of text at size 1, unkerned

    @contextmanager
    def page(self) -> Iterator["PdfCanvas"]:
        """Add a page, and yield the canvas that paints it."""
        self.pdf.add_page()
        self.pages.append(PdfCanvas(self))
        with self.pdf.local_context(stroke_cap_style="round", stroke_join_style="round"):
            yield self.pages[-1]

    def encoded(self) -> bytes:
        """Return the contents of the file, with the characters that it uses of each font."""
        return bytes(self.pdf.output())

    def write(self, text: str, font: Path, size: float, start: Point, width: float) -> None:
        """Write text in one font, from a point on its baseline.

        fpdf2 does not kern, so the text is narrowed to the `width` that was measured for it.
        """
        pdf = self.pdf
        if font.stem.lower() not in pdf.fonts:
            pdf.add_font(font.stem, fname=font)
        pdf.set_font(font.stem, size=size)
        if (font, text) not in self._widths:
            pdf.set_stretching(100)
            self._widths[font, text] = pdf.get_string_width(text) / size
        unkerned = size * self._widths[font, text]
        pdf.set_stretching(min(100, round(100 * width / unkerned)) if width and unkerned else 100)
        pdf.text(start[0], start[1], text)


class PdfCanvas(VectorCanvas):
    """A canvas that paints on the last page of a document."""

    def __init__(self, document: PdfDocument) -> None:
        super().__init__(document.size, document.theme)
        self._document, self._pdf = document, document.pdf

    @contextmanager
    def clipped(self, rect: Area, scrolls: bool = False) -> Iterator[None]:
        with (
            super().clipped(rect, scrolls),
            self._pdf.local_context(),  # since the end of a clip also restores colours and fonts
            self._pdf.rect_clip(*self.clip),
        ):
            yield

    def box(self, rect: Area, colour: Colour, radius: float = 8) -> None:
        if min(rect.size) > 0:
            self._rectangle(rect, self._style(colour), radius)

    def outline(self, rect: Area, colour: Colour, width: float = 1, radius: float = 0) -> None:
        if min((inner := rect.inflate(-width, -width)).size) > 0:
            self._rectangle(inner, self._style(colour, width), radius)

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        self._pdf.circle(centre[0], centre[1], abs(radius - width / 2), self._style(colour, width))

    def polygon(self, points: Points, colour: Colour) -> None:
        if corners := self.finite(points):
            self._pdf.polygon(corners, style=self._style(colour))

    def lines(
        self, lines: Iterable[Points], colour: Colour, width: float = 1, pattern: int = 0
    ) -> None:
        style, dashes = self._style(colour, width), DASHES[pattern % len(DASHES)]
        for points in (points for points in map(self.finite, lines) if len(points) > 1):
            if not dashes:
                self._pdf.polyline(points, style=style)
                continue
            with self._pdf.new_path(*points[0]) as path:  # which takes any pattern of dashes
                path.style.stroke_dash_pattern, path.style.stroke_cap_style = dashes, "butt"
                path.style.fill_color, path.style.auto_close = None, False
                for point in points[1:]:
                    path.line_to(*point)

    def image(
        self, shades: NDArray[np.uint8], palette: Sequence[RGB], rect: Area, smooth: bool = False
    ) -> None:
        if min(rect.size) > 0:
            pixels = self.enlarged(shades, palette, rect, smooth)
            self._pdf.image(pixels, rect.x, rect.y, rect.width, rect.height)

    def _paint_text(self, written: Written, anchor: str) -> None:
        text, rect, size, bold, ink, _ = written
        self._pdf.set_text_color(*ink)
        x, baseline = rect.left, rect.centery + fonts.BASELINE * size
        for font, run in _font_runs(text, bold):
            width = fonts.run_width(run, font, self.pixels(size)) / self.scale
            self._document.write(run, font, size, (x, baseline), width)
            x += width

    def _rectangle(self, rect: Area, style: str, radius: float) -> None:
        self._pdf.rect(rect.x, rect.y, rect.width, rect.height, style, radius > 0, radius)

    def _style(self, colour: Colour, width: float = 0) -> str:
        """Set the colour of a fill, or of a line with a `width`, and return fpdf2's name for it."""
        if not width:
            self._pdf.set_fill_color(*self.theme.rgb(colour))
            return "F"
        self._pdf.set_draw_color(*self.theme.rgb(colour))
        self._pdf.set_line_width(width)
        return "D"


@lru_cache(4096)
def _font_runs(text: str, bold: bool) -> list[tuple[Path, str]]:
    """Return a line's runs from left to right, each with its font."""
    displayed = fonts.with_missing_replaced(fonts.as_displayed(text), MISSING, bold)
    return fonts.font_runs(displayed, bold)
