import subprocess
import sys

import pygame
import pytest

from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import LIGHT
from playground.experiments.reader import experiment_files
from playground.simulation.simulation import Simulation
from playground.ui.screens.gallery import catalogue, course, sketches, thumbnails
from playground.ui.screens.gallery.live_run import LiveRun


def pixels(paint):
    canvas = PixelCanvas(pygame.Surface((220, 100)), 1, LIGHT)
    paint(canvas, canvas.rect.copy())
    return pygame.image.tobytes(canvas.surface, "RGB")


def test_no_two_cards_of_a_tab_have_the_same_picture():
    lessons = course.lessons([])
    files = catalogue.dated(experiment_files())
    for tab in (
        lessons,
        course.practice([]),
        catalogue.levels([]),
        catalogue.studies(files),
        catalogue.book(files),
    ):
        items = [item for section in tab.values() for item in section]
        assert len({pixels(item.paint) for item in items}) == len(items) >= 9


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("{open: {level: windy, step: 20000000}}", thumbnails.of_shipped_level("windy")),
        ("{open: {agent: baird}}", sketches.LAB_SKETCHES["baird"]),
        ("{open: {level: nowhere}}", sketches.sketch_book),
        ("{say: Goodbye}", sketches.sketch_book),
    ],
)
def test_a_users_lesson_is_pictured_by_what_it_first_opens(tmp_path, step, expected):
    file = tmp_path / "sarsa.yaml"
    file.write_text(f"steps: [{{say: Hello}}, {step}]")
    [item] = course.cards(catalogue.dated([file]))
    assert pixels(item.paint) == pixels(expected)


def test_the_live_run_is_real_never_compiles_and_ends_on_the_best_route():
    live, plain = LiveRun(), Simulation("cliff-walk", "q-learning", alpha=0.5)
    for _ in range(4 * 60):
        live.update(0.25)
    plain.run(episodes=300)
    plain.set(epsilon=0)
    plain.run(episodes=1)
    assert live.finished and not live.simulation.algorithm.fast
    assert live.simulation.q.tobytes() == plain.q.tobytes()
    canvas = PixelCanvas(pygame.Surface((700, 260)), 1, LIGHT)
    live.draw(canvas, canvas.rect, True)
    assert "its route takes 13 steps" in canvas.written[1].text  # up, 11 to the right, and down


def test_the_live_run_goes_on_only_while_it_is_in_sight(user):
    gallery = user.app.navigation.gallery
    user.waits_to_see("Q-learning, live")
    run = gallery.live.value.simulation
    user.idle(1)
    assert run.steps > 5
    user.click("Levels")
    steps = run.steps
    user.idle(1)
    user.open("windy")
    user.idle(1)
    assert run.steps == steps


def test_with_motion_off_the_live_run_stands_still(user):
    gallery = user.app.navigation.gallery
    user.waits_to_see("Q-learning, live")
    user.click("Display", "Motion")
    steps = gallery.live.value.simulation.steps
    user.idle(2)
    assert gallery.live.value.simulation.steps == steps
    assert user.sees("Q-learning, paused")


@pytest.mark.slow
def test_the_first_frame_waits_for_no_heavy_library_and_the_pictures_follow():
    program = """if True:
        import sys
        from playground.ui.app import new_app
        app = new_app()
        app.frame([], 0)
        assert not {"matplotlib", "fontTools", "numba", "scipy", "gymnasium"} & sys.modules.keys()
        assert any("Start lesson 1" in each.text for each in app.gui.written)
        while not any("Q-learning, live" in each.text for each in app.gui.written):
            app.frame([], 0)
            assert not app.host.errors
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
