"""The world comes first: it is large, it holds still, and Present takes nothing from it."""

import pytest

from playground.drawing.pixel_canvas import PixelCanvas
from tests.ui.legibility import faults, show_on

LECTURE = """
title: A lecture
steps:
  - view: exact-answer
    controls: [Run, Views, alpha, Slip]
    open:
      level:
        name: icy
        slip: 0.21
        grid: [...#.....G, ...#......, ...#......, .........., .........., SCCCCCCCCG]
      agent: q-learning
      step: 3
  - open: {level: cliff-walk}
    point: {control: Chart}
  - open: {level: cliff-walk, agents: [q-learning, sarsa]}
    controls: [Slip]
"""


@pytest.fixture(autouse=True)
def every_numeral(monkeypatch):
    monkeypatch.setattr(PixelCanvas, "lists_numerals", True)


@pytest.fixture
def lecture(user, tmp_path):
    (tmp_path / "lecture.yaml").write_text(LECTURE)
    user.drop(tmp_path / "lecture.yaml")
    user.waits_to_see("Page 1 of 3")
    return user


def cell_pixels(user):
    return user.camera.cell * user.app.gui.canvas.scale


def numbers_in_cells(user):
    camera = user.camera
    cells = camera.square(0, 0).union(camera.square(camera.shape[0] - 1, camera.shape[1] - 1))
    texts = (each for each in user.app.gui.written if cells.collidepoint(each.rect.center))
    return [each for each in texts if each.text[-1].isdigit()]


def names(user):
    return {control.name for control in user.app.gui.controls}


def test_the_cliff_has_cells_of_95_pixels_and_numbers_of_11_on_a_laptop(user):
    show_on(user, (1366, 768))
    user.open("cliff-walk")
    user.simulation.run(episodes=60)
    user.settle()
    numbers = numbers_in_cells(user)
    assert cell_pixels(user) >= 95
    assert len(numbers) >= 4 * 36  # the agent may hide those of its own cell
    assert min(user.app.gui.canvas.pixels(each.size) for each in numbers) >= 11


@pytest.mark.parametrize(("level", "beside"), [("cliff-walk", False), ("frozen-lake-8x8", True)])
def test_the_cards_go_below_a_wide_world_and_beside_a_square_one(user, level, beside):
    user.open(level)
    for tab, card in (
        ("Learn", "Update"),
        ("Play", "Score"),
        ("Edit", "Tiles"),
        ("Policy", "Which"),
    ):
        user.do(tab)
        user.settle()
        board, place = user.control("Board").rect, user.control(card).rect
        assert (place.left >= board.right, place.top >= board.bottom) == (beside, not beside), tab


@pytest.mark.slow
@pytest.mark.parametrize("level", ["cliff-walk", "frozen-lake"])
def test_the_board_holds_still_while_cards_come_and_go(user, level):
    user.open(level)
    assert "Chart" not in names(user)
    board = user.control("Board").rect
    for episodes in (1, 5, 300):
        user.simulation.run(episodes=episodes)
        user.settle()
        assert "Chart" in names(user)
        assert user.control("Board").rect == board
    for command, card in (("Rules", "Rule card"), ("Details", "Figures"), ("Inspect", "Updates")):
        assert card not in names(user)
        user.do(command)
        assert card in names(user)
        assert user.control("Board").rect == board


@pytest.mark.parametrize(
    ("level", "agent", "setting"),
    [
        ("cliff-walk", "sarsa-lambda", "Trace decay"),
        ("cliff-walk", "n-step-sarsa", "Steps"),
        ("dyna-maze", "dyna-q", "Planning steps"),
        ("mountain-car", "semi-gradient-sarsa", "Tilings"),
    ],
)
def test_an_agents_own_setting_is_on_the_strip_in_the_smallest_window(user, level, agent, setting):
    show_on(user, (1024, 640))
    user.open(level, agent)
    assert {setting, "Step size"} <= names(user)


def assert_present_loses_nothing(user):
    for size in ((1920, 1080), (1366, 768), (1280, 1024)):
        show_on(user, size)
        user.settle()
        cell, count = cell_pixels(user), len(numbers_in_cells(user))
        user.do("Present")
        show_on(user, size)
        assert faults(user) == []
        assert cell_pixels(user) >= cell
        assert len(numbers_in_cells(user)) >= count
        user.do("Present")


@pytest.mark.slow
@pytest.mark.parametrize("level", ["cliff-walk", "windy", "frozen-lake-8x8", "four-by-three"])
def test_present_never_shrinks_the_board_or_takes_its_numbers(user, level):
    user.open(level, "q-learning")
    user.simulation.run(steps=500)
    assert_present_loses_nothing(user)


@pytest.mark.slow
def test_nor_does_it_in_a_lesson_where_it_names_the_view_and_the_agent(lecture):
    assert_present_loses_nothing(lecture)
    lecture.do("Present")
    assert lecture.sees("Q-learning")
    assert lecture.sees("Exact answer")
    assert {"Step size", "Slip"} <= names(lecture)


def test_a_lesson_can_point_at_an_empty_chart_and_offer_a_rule_in_a_race(lecture):
    lecture.do("Next")
    assert "Chart" in names(lecture)
    lecture.do("Next")
    lecture.click("Slip")
    lecture.until(lambda: lecture.simulation.world.level.slip == 0.5)


def test_settings_and_rules_can_be_dragged_in_present(user):
    user.open("cliff-walk")
    user.do("Present")
    assert user.sees("Q-learning")
    assert user.sees("Q-values")
    user.click("Exploration", "Rules", "Slip")
    user.until(lambda: not user.workspace.outdated)
    assert (user.simulation.settings["epsilon"], user.simulation.world.level.slip) == (0.5, 0.5)


def test_a_race_follows_the_rules_for_as_many_steps_and_shares_its_settings(user):
    user.open("cliff-walk")
    user.do("Compare", "Step", "Step", "Step")
    user.click("Rules")
    user.type("Step reward value", "-4")
    user.until(lambda: not user.workspace.outdated)
    lanes = user.simulation.simulations
    assert [(lane.steps, lane.world.level.step_reward) for lane in lanes] == [(3, -4)] * 2
    assert user.workspace.learn.world.level.step_reward == -4
    user.click("Exploration")
    assert [lane.settings["epsilon"] for lane in user.simulation.simulations] == [0.5, 0.5]


def test_tab_goes_along_the_header_and_then_the_strip_from_left_to_right(user):
    user.open("cliff-walk")
    reached = []
    while "Agent" not in reached:
        user.press("tab")
        reached.append(user.app.gui.focused.name)
    assert ", ".join(reached) == (
        "Levels, Rule summary, Learn, Play, Compare, Edit, Policy, Present, Export, Display, Help, "
        "Run, Step, Episode, Reset, Timeline, Speed, Agent"
    )
