"""The canvas of SVG pictures, which carry the characters that they use of each font."""

import io
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from fontTools import subset
from numpy.typing import NDArray
from pygame.typing import Point

from playground.drawing import fonts
from playground.drawing.canvas import DASHES, Area, Points, Written
from playground.drawing.theme import RGB, Colour, Theme
from playground.drawing.vector_canvas import VectorCanvas

FONT_FEATURES = ["kern", "init", "medi", "fina", "rlig"]  # kerning, and Arabic's joined letters


class SvgCanvas(VectorCanvas):
    """A canvas that paints one SVG picture."""

    def __init__(self, size: tuple[int, int], theme: Theme) -> None:
        super().__init__(size, theme)
        self._root = self._group = Element(
            "svg",
            {
                "xmlns": "http://www.w3.org/2000/svg",
                "xmlns:xlink": "http://www.w3.org/1999/xlink",
                "xml:space": "preserve",
                "width": f"{size[0]}pt",
                "height": f"{size[1]}pt",
                "viewBox": f"0 0 {size[0]} {size[1]}",
                "stroke-linejoin": "round",
            },
        )
        self._style = self._add("style")
        self._characters: dict[tuple[Path, bool], set[str]] = defaultdict(set)  # by font and weight
        self._clips = 0

    def encoded(self) -> bytes:
        """Return the contents of the SVG file."""
        faces = (_font_face(*font, used) for font, used in self._characters.items())
        self._style.text = "\n".join(faces)
        return bytes(ElementTree.tostring(self._root, "utf-8", xml_declaration=True))

    @contextmanager
    def clipped(self, rect: Area, scrolls: bool = False) -> Iterator[None]:
        outer = self._group
        with super().clipped(rect, scrolls):
            self._clips += 1
            name = f"clip{self._clips}"
            SubElement(self._add("clipPath", id=name), "rect", _place(self.clip))
            self._group = self._add("g", clip_path=f"url(#{name})")
            yield
        self._group = outer

    def box(self, rect: Area, colour: Colour, radius: float = 8) -> None:
        if min(rect.size) > 0:
            self._add("rect", **_rounded(rect, radius), fill=self._colour(colour))

    def outline(self, rect: Area, colour: Colour, width: float = 1, radius: float = 0) -> None:
        if min((inner := rect.inflate(-width, -width)).size) > 0:
            self._add("rect", **_rounded(inner, radius), **self._pen(colour, width))

    def disc(self, centre: Point, radius: float, colour: Colour, width: float = 0) -> None:
        look = self._pen(colour, width) if width else {"fill": self._colour(colour)}
        self._add("circle", cx=centre[0], cy=centre[1], r=abs(radius - width / 2), **look)

    def polygon(self, points: Points, colour: Colour) -> None:
        self._add("polygon", points=_coordinates(self.finite(points)), fill=self._colour(colour))

    def lines(
        self, lines: Iterable[Points], colour: Colour, width: float = 1, pattern: int = 0
    ) -> None:
        look = self._pen(colour, width)
        if dashes := DASHES[pattern % len(DASHES)]:
            look["stroke_dasharray"] = " ".join(map(str, dashes))
        else:
            look["stroke_linecap"] = "round"
        drawn = (points for points in map(self.finite, lines) if len(points) > 1)
        if path := "".join(f"M{_coordinates(points)}" for points in drawn):
            self._add("path", d=path, **look)

    def image(
        self, shades: NDArray[np.uint8], palette: Sequence[RGB], rect: Area, smooth: bool = False
    ) -> None:
        if min(rect.size) > 0:
            self.enlarged(shades, palette, rect, smooth).save(file := io.BytesIO(), "PNG")
            element = self._add("image", **_place(rect), preserveAspectRatio="none")
            element.set("xlink:href", _data_address("image/png", file))

    def _paint_text(self, written: Written, anchor: str) -> None:
        """Add a line of text. It is held at its anchor, so changing its words keeps the layout."""
        runs, rect = fonts.font_runs(written.text, written.bold), written.rect
        for font, run in runs:
            self._characters[font, written.bold].update(run)
        files = sorted({font for font, _ in runs}, key=fonts.font_files(written.bold).index)
        if "left" in anchor:
            x, side = rect.left, "start"
        elif "right" in anchor:
            x, side = rect.right, "end"
        else:
            x, side = rect.centerx, "middle"
        self._add(
            "text",
            font_family=", ".join([*(f"'{_family(file)}'" for file in files), "Arial, sans-serif"]),
            font_size=f"{_number(written.size)}px",
            font_weight=_weight(written.bold),
            fill=self._colour(written.colour),
            text_anchor=side,
            x=x,
            y=rect.centery + fonts.BASELINE * written.size,
        ).text = written.text

    def _add(self, tag: str, **attributes: str | float) -> Element:
        """Add an element on a line of its own. In a name, an underscore stands for a hyphen."""
        element = SubElement(self._group, tag)
        for name, value in attributes.items():
            element.set(name.replace("_", "-"), value if isinstance(value, str) else _number(value))
        element.tail = "\n"
        return element

    def _pen(self, colour: Colour, width: float) -> dict[str, str]:
        return {"fill": "none", "stroke": self._colour(colour), "stroke_width": _number(width)}

    def _colour(self, colour: Colour) -> str:
        return "#{:02x}{:02x}{:02x}".format(*self.theme.rgb(colour))


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _coordinates(points: list[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def _place(rect: Area) -> dict[str, str]:
    return dict(zip(("x", "y", "width", "height"), map(_number, rect), strict=True))


def _rounded(rect: Area, radius: float) -> dict[str, str]:
    radius = min(radius, rect.width / 2, rect.height / 2)
    return _place(rect) | ({"rx": _number(radius)} if radius > 0 else {})


def _family(font: Path) -> str:
    """Return the family name of a font file: "Noto Sans SC" for NotoSansSC-Bold.otf."""
    return font.stem.split("-")[0].replace("Sans", " Sans ").strip()


def _weight(bold: bool) -> int:
    return 600 if bold else 400


def _font_face(font: Path, bold: bool, characters: set[str]) -> str:
    """Return the CSS rule that embeds these characters of a font."""
    options = subset.Options(flavor="woff", layout_features=FONT_FEATURES, hinting=False)
    subsetter, file = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(characters))
    with subset.load_font(font, options) as face:
        subsetter.subset(face)
        subset.save_font(face, file, options)
    family = f"font-family: '{_family(font)}'; font-weight: {_weight(bold)}"
    return f"@font-face {{{family}; src: url({_data_address('font/woff', file)})}}"


def _data_address(media_type: str, file: io.BytesIO) -> str:
    return f"data:{media_type};base64,{b64encode(file.getvalue()).decode()}"
