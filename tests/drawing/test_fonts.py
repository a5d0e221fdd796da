"""Every script is drawn from bundled fonts, in every format."""

import base64
import io
import re
from pathlib import Path

import pygame
import pytest
from fontTools.ttLib import TTFont

import playground
from playground import Simulation
from playground.cli import main
from playground.drawing import fonts

LEVEL = """
name: 悬崖 walk
start: 开始
states:
  开始: {走: [{to: はじめ, reward: 1}], 待: [{to: 시작}]}
  はじめ: {進む: [{to: 终点}]}
  시작: {가다: [{to: 终点}]}
  终点: {}
"""


@pytest.fixture
def level(tmp_path):
    (file := tmp_path / "level.yaml").write_text(LEVEL, encoding="utf-8")
    return str(file)


def pixels(text, bold=False):
    return pygame.image.tobytes(fonts.rendered(text, 14, (0, 0, 0), bold), "RGBA")


@pytest.mark.parametrize("bold", [False, True])
def test_no_character_is_drawn_as_the_box_of_a_missing_one(bold):
    package = Path(playground.__file__).parent
    folders = ("drawing", "presenters", "ui", "teaching", "agents", "simulation")
    sources = [file for folder in folders for file in (package / folder).rglob("*.py")]
    used = set("".join(file.read_text("utf-8") for file in sources) + LEVEL)
    missing = pixels("\u0e01", bold)  # no bundled font has Thai
    assert missing == pixels("\u0e02", bold)
    assert [each for each in used if pixels(each, bold) == missing] == []


def test_digits_are_equally_wide():
    assert len({fonts.width_of(digit * 3, 13, False) for digit in "0123456789"}) == 1


@pytest.mark.slow
def test_an_svg_carries_the_characters_that_it_uses(level):
    svg = Simulation(level).picture().encoded(".svg").decode()
    faces = [io.BytesIO(base64.b64decode(each)) for each in re.findall(r"woff;base64,(.*?)\)", svg)]
    carried = {chr(code) for face in faces for code in TTFont(face).getBestCmap()}
    assert set("悬崖walk开始はじめ시작") <= carried
    assert ">悬崖 walk<" in svg


@pytest.mark.slow
def test_a_pdf_never_passes_an_opentype_font_off_as_truetype(level, tmp_path):
    """MuPDF and Ghostscript would leave its text blank."""
    main(["worksheet", level, "--out", str(tmp_path / "sheet.pdf")])
    for pdf in (Simulation(level).picture().encoded(".pdf"), (tmp_path / "sheet.pdf").read_bytes()):
        assert b"NotoSansSC" in pdf
        assert b"NotoSansKR" in pdf
        files = re.findall(rb"/FontFile(\d)[^>]*?\+NotoSans(SC|KR)", pdf)
        assert set(files) == {(b"3", b"SC"), (b"2", b"KR")}  # as CFF, and as TrueType


@pytest.mark.parametrize(
    ("typed", "displayed"),
    [
        ("In אב (ג) 12", "In 12 (ג) בא"),
        ("\u0628\u064a\u062a", "\ufe96\ufef4\ufe91"),  # final teh, medial yeh, initial beh
        ("a (b) 悬崖", "a (b) 悬崖"),
    ],
)
def test_hebrew_and_arabic_run_from_right_to_left(typed, displayed):
    assert fonts.as_displayed(typed) == displayed
