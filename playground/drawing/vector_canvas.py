"""The canvas of SVG and PDF, which paints through Matplotlib. Its text stays text."""

import io
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib import patches
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from numpy.typing import NDArray
from pygame.typing import Point

from playground.drawing import fonts
from playground.drawing.canvas import DASHES, Area, Canvas, Points, Written
from playground.drawing.shapes import joined
from playground.drawing.theme import RGB, Colour, Theme

MEASURING_SCALE = 8  # at which hinting no longer changes the width of text
SETTINGS: Any = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": ""}

_settings_lock = threading.RLock()  # Matplotlib's settings are shared by all threads


@contextmanager
def own_settings() -> Iterator[None]:
    """Set the user's Matplotlib settings aside. Both painting and saving read them."""
    with _settings_lock, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(SETTINGS)
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # it is drawn as a box
        yield


class VectorCanvas(Canvas):
    """A unit is a point."""

    def __init__(self, size: tuple[int, int], theme: Theme) -> None:
        super().__init__(size, MEASURING_SCALE, theme)
        self._figure = Figure((size[0] / 72, size[1] / 72), frameon=False)
        self._to_shares = Affine2D().scale(1 / size[0], -1 / size[1]).translate(0, 1)
        self._transform = self._to_shares + self._figure.transFigure

    def encoded(self, kind: str) -> bytes:
        """As `svg` or `pdf`."""
        file, undated = io.BytesIO(), {"Date" if kind == "svg" else "CreationDate": None}
        with own_settings():
            self._figure.savefig(file, format=kind, metadata=undated)
        return file.getvalue()

    @staticmethod
    def pdf_of(pages: Iterator["VectorCanvas"]) -> bytes:
        """Return one PDF with a page for each canvas, which is painted as it is asked for."""
        file = io.BytesIO()
        with own_settings(), PdfPages(file, metadata={"CreationDate": None}) as pdf:
            for page in pages:
                page._figure.savefig(pdf, format="pdf")
        return file.getvalue()

    def box(self, rect: Area, colour: Colour, radius: float = 8) -> None:
        if min(rect.size) > 0:
            self._add(self._rounded(rect, radius, facecolor=self._colour(colour), linewidth=0))

    def outline(self, rect: Area, colour: Colour, width: float = 1, radius: float = 0) -> None:
        look = {"fill": False, "edgecolor": self._colour(colour), "linewidth": width}
        self._add(self._rounded(rect.inflate(-width, -width), radius, **look))

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        spot, rgb = (centre[0], centre[1]), self._colour(colour)
        self._add(
            patches.Circle(spot, radius - width / 2, color=rgb, fill=not width, linewidth=width)
        )

    def polygon(self, points: Points, colour: Colour) -> None:
        corners = np.asarray(points, float)
        self._add(patches.Polygon(corners, facecolor=self._colour(colour), linewidth=0))

    def lines(
        self, lines: Iterable[Points], colour: Colour, width: float = 1, pattern: int = 0
    ) -> None:
        dashes = DASHES[pattern % len(DASHES)]
        if paths := [np.asarray(points, float) for points in lines if len(points) > 1]:
            patch = patches.PathPatch(joined(paths), fill=False, color=self._colour(colour))
            patch.set(linewidth=width, joinstyle="round", capstyle="butt" if dashes else "round")
            patch.set_linestyle((0, tuple(each / width for each in dashes)) if dashes else "solid")
            self._add(patch)

    def image(self, shades: NDArray[np.uint8], palette: Sequence[RGB], rect: Area) -> None:
        picture = BboxImage(self._bounds(rect), interpolation="nearest", origin="upper")
        picture.set_data(np.array(palette, np.uint8)[shades])
        picture.set_clip_box(self._bounds(self.clip))
        picture.set_zorder(1)
        self._figure.add_artist(picture)

    def _paint_text(self, written: Written, anchor: str) -> None:
        """It is held at its anchor, so that an editor who changes the words keeps the layout."""
        if "left" in anchor:
            side, x = "left", written.rect.left
        elif "right" in anchor:
            side, x = "right", written.rect.right
        else:
            side, x = "center", written.rect.centerx
        font = FontProperties(
            family=["Inter", "DejaVu Sans"],
            weight="bold" if written.bold else "normal",
            size=written.size,
            fname=max(fonts.font_runs(written.text, written.bold), key=lambda run: len(run[1]))[0],
        )
        y, colour = written.rect.centery + 0.35 * written.size, self._colour(written.colour)
        self._add(
            Text(x, y, written.text, color=colour, fontproperties=font, ha=side, parse_math=False)
        )

    def _add(self, artist: Any) -> None:
        artist.set_transform(self._transform)
        artist.set_zorder(1)  # so that they are painted in the order of adding
        if self.clip.size != self.rect.size:
            artist.set_clip_box(self._bounds(self.clip))
        self._figure.add_artist(artist)

    def _bounds(self, rect: Area) -> TransformedBbox:
        """In shares of the figure. Flipped by a transform, it would have a negative height."""
        corners = Bbox.from_extents(rect.left, rect.bottom, rect.right, rect.top)
        shares = Bbox(self._to_shares.transform(corners.get_points()))
        return TransformedBbox(shares, self._figure.transFigure)

    def _colour(self, colour: Colour) -> tuple[float, float, float]:
        red, green, blue = self.theme.rgb(colour)
        return red / 255, green / 255, blue / 255

    def _rounded(self, rect: Area, radius: float, **look: Any) -> patches.Patch:
        radius = min(radius, rect.width / 2, rect.height / 2)
        style = f"round,pad=0,rounding_size={radius}" if radius > 0 else "square,pad=0"
        return patches.FancyBboxPatch(rect.topleft, rect.width, rect.height, boxstyle=style, **look)
