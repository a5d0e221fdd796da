"""A picture shows all of its world, or says what it leaves out."""

import pygame
import pytest
from PIL import Image

from playground import Simulation
from playground.cli import main
from playground.drawing.pixel_canvas import PixelCanvas


@pytest.fixture(autouse=True)
def numerals_listed(monkeypatch):
    monkeypatch.setattr(PixelCanvas, "lists_numerals", True)


def texts_of(picture):
    canvas = PixelCanvas(pygame.Surface(picture.size), 1, picture.theme)
    picture.paint(canvas, canvas.rect.copy())
    assert [each.text for each in canvas.written if not each.whole] == []
    return [each.text for each in canvas.written]


def solved(tmp_path, text):
    (file := tmp_path / "level.yaml").write_text(f"gamma: 1\n{text}")
    simulation = Simulation(file, "value-iteration")
    simulation.algorithm.skip_to_end()
    return simulation


def chain(count, actions):
    """Return a level in which action k costs k + 1, and leads one state nearer to s0."""
    lines = [f"start: s{count - 1}", "states:", "  s0: {}"]
    for state in range(1, count):
        moves = (f"a{k}: [{{to: s{state - 1}, reward: {-1 - k}}}]" for k in range(actions))
        lines.append(f"  s{state}: {{{', '.join(moves)}}}")
    return "\n".join(lines)


def corridor(rows, columns):
    grid = "S" + "." * (rows * columns - 2) + "G"
    return f"grid: {[grid[k : k + columns] for k in range(0, len(grid), columns)]}"


def test_a_long_table_is_drawn_whole(tmp_path):
    texts = texts_of(solved(tmp_path, chain(90, 2)).picture())
    assert {f"s{state}" for state in range(90)} <= set(texts)
    assert texts.count("▸ a0") == texts.count("a1") == 89


def test_a_wide_table_keeps_every_state_and_its_greedy_action(tmp_path):
    texts = texts_of(solved(tmp_path, chain(50, 12)).picture())
    assert {f"s{state}" for state in range(50)} <= set(texts)
    assert texts.count("▸ a0") == 49
    assert any(text.startswith("All 50 states, each with only its value and") for text in texts)


def test_a_huge_table_says_that_it_is_summarised(tmp_path):
    texts = texts_of(solved(tmp_path, chain(700, 1)).picture())
    assert any(text.startswith("700 states, too many to list") for text in texts)


def test_a_wide_grid_grows_until_every_value_has_its_number(tmp_path):
    texts = texts_of(solved(tmp_path, corridor(1, 30)).picture("values"))
    numbers = {
        float(text.replace("−", "-")) for text in texts if text[0] == "−" and " " not in text
    }
    assert set(range(-28, 0)) <= numbers


def test_a_huge_grid_says_that_it_has_no_numbers(tmp_path):
    texts = texts_of(solved(tmp_path, corridor(2, 150)).picture())
    assert any(text.startswith("The cells are too small for numbers") for text in texts)


def test_the_plain_view_is_the_same_whatever_was_learned(tmp_path):
    fresh, trained = Simulation("cliff-walk"), Simulation("cliff-walk")
    trained.run(steps=200)
    assert trained.picture("plain").encoded(".png") == fresh.picture("plain").encoded(".png")
    assert not any("Q-learning" in text for text in texts_of(trained.picture("plain")))
    out = tmp_path / "plain.png"
    main(["render", "cliff-walk", "--view", "plain", "--theme", "light", "--out", str(out)])
    with Image.open(out) as image:
        assert image.tobytes() == fresh.picture("plain").image().tobytes()
