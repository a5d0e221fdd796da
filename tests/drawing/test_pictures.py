"""Boards are held against the images in `expected`. Delete one to have it drawn anew."""

import itertools
import re
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter

from playground import Simulation
from playground.cli import main
from playground.drawing.pictures import Picture
from playground.drawing.theme import LIGHT, THEMES, contrast
from playground.presenters.roles import SERIES, Role

BOARDS = {
    "cliff-q-values": ("cliff-walk", "q-learning", 300, "q-values", "light"),
    "windy-exact-answer": ("windy", "q-learning", 0, "exact-answer", "dark"),
    "racing-car-q-values": ("racing-car", "value-iteration", 9, "q-values", "light"),
}


def blurred(image):
    """Systems smooth the edges of letters differently."""
    return np.asarray(image.convert("RGB").filter(ImageFilter.GaussianBlur(2)), float)


def texts_in(svg):
    return [each.text for each in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("name", BOARDS)
def test_a_board_looks_as_it_should(name):
    level, agent, steps, view, theme = BOARDS[name]
    simulation, file = Simulation(level, agent), Path(__file__).parent / "expected" / f"{name}.png"
    simulation.run(steps=steps)
    image = simulation.picture(view, theme).image()
    if not file.exists():
        image.save(file)
        pytest.fail(f"look at the new {file}")
    with Image.open(file) as expected:
        assert (np.abs(blurred(image) - blurred(expected)) > 40).mean() < 0.0005


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_meets_wcag_aa(theme):
    inks = Role.TEXT, Role.MUTED, Role.ACCENT, Role.GOOD, Role.BAD, Role.OLD, Role.FUTURE
    pairs = [
        *itertools.product(inks, (Role.BACKGROUND, Role.PANEL, Role.RAISED)),
        *itertools.product((Role.TEXT, Role.MUTED), (Role.HOVER, Role.UNTRIED, Role.PATH)),
        *itertools.product((Role.AGENT, *SERIES), [Role.PANEL]),
        (Role.ON_ACCENT, Role.ACCENT),
    ]
    assert [pair for pair in pairs if contrast(*map(theme.rgb, pair)) < 4.5] == []
    for palette in ("value", "cost", "count", "error"):
        assert all(contrast(theme.ink_on(shade), shade) >= 4.5 for shade in theme.palette(palette))


def test_contrast_is_wcags():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast((118, 118, 118), (255, 255, 255)) == pytest.approx(4.54, abs=0.01)


def test_svg_has_real_text_and_a_users_text_stays_text(tmp_path):
    level = tmp_path / "a.yaml"
    level.write_text("name: <b>$x^2$ & co</b>\ngamma: 1\ngrid: [S..G]")
    out = tmp_path / "a.svg"
    main(["render", str(level), "--view", "exact-answer", "--theme", "dark", "--out", str(out)])
    assert {"<b>$x^2$ & co</b>", "−2.0", "−1.0"} <= set(texts_in(out))


def test_pdf_embeds_its_font_as_truetype(tmp_path):
    Simulation("cliff-walk").picture("values").save(tmp_path / "a.pdf")
    assert b"/FontFile2" in (tmp_path / "a.pdf").read_bytes()


def test_a_colour_that_was_last_set_inside_a_clip_is_set_again_after_it():
    def paint(canvas, rect):
        with canvas.clipped(rect.inflate(-2, -2)):
            canvas.fill(rect, (255, 0, 0))
        canvas.fill(rect, (255, 0, 0))

    pdf = Picture((9, 9), paint, LIGHT).encoded(".pdf")
    page = zlib.decompress(re.search(rb"stream\n(.*?)\nendstream", pdf, re.DOTALL)[1])
    assert page.count(b"1 0 0 rg") == 2


@pytest.mark.parametrize("ending", [".svg", ".pdf"])
def test_points_that_are_not_numbers_are_left_out(ending):
    def drawn(points):
        def paint(canvas, rect):
            canvas.polygon(points, Role.TEXT)
            canvas.dashed(points, Role.TEXT)

        return Picture((9, 9), paint, LIGHT).encoded(ending)

    corners = [(1, 1), (8, 1), (8, 8)]
    assert drawn([*corners, (np.nan, 2), (3, np.inf)]) == drawn(corners)


def test_a_picture_shows_itself_in_a_notebook():
    assert Simulation("cliff-walk").picture("chart")._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("level", ["cliff-walk", "racing-car", "mountain-car"])
def test_svg_clips_to_rectangles_that_have_an_area(tmp_path, level):
    """By the SVG standard a negative height is an error, and viewers then draw nothing."""
    Simulation(level).picture().save(tmp_path / "a.svg")
    rects = list(ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}rect"))
    assert rects
    assert all(float(rect.get(side)) > 0 for rect in rects for side in ("width", "height"))
