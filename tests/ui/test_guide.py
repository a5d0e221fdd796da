import os

import numpy as np
import pytest

from playground.core.parameters import Parameter
from playground.drawing.lesson_pictures import table_sizes
from playground.drawing.lesson_pictures.picture import Handle, LessonPicture
from playground.teaching.lessons.progress import best_score, first_tries, load_progress
from playground.teaching.lessons.reader import find_lesson, read_lesson

UPDATE = """
steps:
- open: {level: {name: Step, step_reward: -7, grid: [S.G]}, settings: {alpha: 0.25}}
  controls: [Run, Views, Move, alpha, Reset]
  ask: {text: 'New?', number: new value, then: {moves: right}}
- say: The end.
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.yaml").write_text(UPDATE)
    return tmp_path / "mine.yaml"


def test_enter_starts_the_course_and_progress_is_kept(user):
    user.press("return")
    user.until(lambda: user.press("page down") or user.sees("Page 2 of"))
    user.do("Levels")
    user.waits_to_see("Go on with lesson 1")
    user.press("return")
    assert user.sees("Page 2 of")


@pytest.mark.slow
def test_a_broken_progress_file_loses_nothing_else(user, home):
    for number in "13":
        user.drop(find_lesson(number))
        user.press("page down", "escape")
    (home / "progress" / "states-actions-rewards.json").write_bytes(b'\xff{"step": -')
    user.drop(find_lesson("1"))
    assert user.sees("Page 1 of")
    user.drop(find_lesson("3"))
    assert user.sees("Page 2 of")


def test_the_answer_is_nowhere_until_it_is_given(user, file, monkeypatch):
    monkeypatch.setattr(type(user.app.gui.canvas), "lists_numerals", True)
    user.drop(file)
    user.press("escape")  # out of the answer's box
    tip = user.hover(user.cell(0, 0) + (40, 0))
    assert tip == "In row 0, column 0, right: 0, not tried yet"
    user.press("n", "space", "end", "v", "right", "i", "f")
    user.drag(user.control("Timeline").rect.midright)
    user.settle()
    assert (user.simulation.steps, user.simulation.timeline.last) == (0, 0)
    assert "1.75" not in user.text
    assert "best possible" not in user.text
    user.type("Answer", "-7/4")
    user.until(lambda: user.simulation.steps == 1)
    assert user.sees("0 + 0.25 × (−7) = −1.75")


def test_a_value_that_is_on_the_board_is_hidden_there(user, tmp_path, monkeypatch):
    monkeypatch.setattr(type(user.app.gui.canvas), "lists_numerals", True)
    (tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: racing-car-lecture}\n  run: converge\n"
        "  ask: {text: '?', number: value(cool)}"
    )
    user.drop(tmp_path / "a.yaml")
    user.settle()
    assert "15.5" not in user.text
    user.press("page down")
    assert user.waits_to_see("cool 15.50")


def test_a_cell_can_be_clicked(user, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: windy}\n  moves: [right, right, right]\n"
        "  ask: {text: 'Where?', cell: next state, then: {moves: right}}"
    )
    user.drop(tmp_path / "a.yaml")
    user.drag(user.cell(2, 4))
    assert user.sees("Correct")


@pytest.mark.slow
def test_it_reloads_when_saved_and_a_broken_file_leaves_it_running(user, file):
    user.drop(file)
    file.write_text(UPDATE.replace("New?", "And now?"))
    user.waits_to_see("And now?")
    file.write_text("steps: [")
    user.waits_to_see("The file is broken")
    assert user.sees("And now?")


@pytest.mark.slow
def test_it_reloads_when_a_level_beside_it_is_saved(user, tmp_path):
    (tmp_path / "hall.yaml").write_text("step_reward: -2\ngrid: S.G")
    os.utime(tmp_path / "hall.yaml", (1e9, 1e9))
    (tmp_path / "a.yaml").write_text("steps: [{open: {level: hall}}]")
    user.drop(tmp_path / "a.yaml")
    assert user.sees("Each step −2")
    (tmp_path / "hall.yaml").write_text("step_reward: -3\ngrid: S.G")
    assert user.waits_to_see("Each step −3")


@pytest.mark.slow
def test_a_recorded_race_reopens_at_its_step_and_enter_adds_it(user, home):
    user.open("cliff-walk")
    user.do("Compare")
    user.simulation.playback.run_now(300)
    values = [lane.values.tolist() for lane in user.simulation.simulations]
    user.press("ctrl+l", "tab")
    user.enter("A race")
    user.until(lambda: not user.dialog)
    user.drop(home / "lessons" / "My-lecture.yaml")
    assert user.sees("A race")
    assert [lane.values.tolist() for lane in user.simulation.simulations] == values


def test_free_play_takes_the_screen_along_with_all_its_controls(user, file):
    user.drop(file)
    user.press("page down")
    user.until(lambda: user.simulation.steps == 1)
    user.click("Free play", "Step")
    assert (user.simulation.steps, user.sees("Rules")) == (2, True)


@pytest.mark.slow
def test_a_lecture_is_recorded_and_presented_with_a_clicker(user, home):
    user.open("cliff-walk", "sarsa")
    user.simulation.run(steps=50)
    values = user.simulation.values.tolist()
    for tab in ("Learn", "Compare", "Play", "Policy", "Edit"):
        user.do(tab)
        user.press("ctrl+l")
        user.enter(f"On {tab}")
        user.click("Add")
    user.press("escape")
    user.click("Lessons")
    user.waits_to_see("Your lessons")
    user.click("My lecture")
    assert user.simulation.values.tolist() == values
    user.press("f11")
    for tab in ("Compare", "Play", "Policy", "Edit"):
        user.press("page down")
        assert user.sees(f"On {tab}")
    assert len(read_lesson(home / "lessons" / "My-lecture.yaml").steps) == 5


def test_a_cell_of_the_convergence_table_opens_its_example(user, tmp_path):
    (tmp_path / "a.yaml").write_text("steps: [{picture: convergence}]")
    user.drop(tmp_path / "a.yaml")
    user.click("Off-policy TD, linear", "Step")
    assert user.simulation.steps == 1
    user.click("Previous")
    assert user.sees("Does prediction converge?")


@pytest.mark.slow
def test_an_explanation_waits_for_the_run_that_it_tells_of(user, tmp_path):
    path = tmp_path / "race.yaml"
    path.write_text(
        "steps:\n- open: {level: cliff-walk}\n  ask:\n    text: How many?\n    number: steps\n"
        "    then: {run: {steps: 30}}\n    explain: It took {steps} steps.\n"
    )
    user.app.navigation.open_path(path)
    user.waits_to_see("How many?")
    user.enter("30")
    assert (user.sees("You said: 30"), user.sees("It took 30 steps.")) == (True, False)
    assert user.app.gui.commands["Next"].action is None
    user.idle(1.5)
    assert 4 <= user.simulation.steps <= 8  # it begins at four steps a second
    user.idle(3.5)
    assert (user.sees("It took 30 steps."), user.simulation.steps) == (True, 30)


CHOICE = """
steps:
- say: A reward is a number, and rewards add up.
  terms: reward
  open: {level: {grid: [S.G]}}
- controls: alpha
  ask:
    text: How far?
    then: {run: {steps: 3}}
    choices: [{text: Three, right: true}, {text: Nine, reply: It stops sooner.}]
    explain: So it is.
- say: The end.
"""


@pytest.fixture
def asked(user, tmp_path):
    """A lesson at its second page, whose question has been answered wrongly."""
    (tmp_path / "a.yaml").write_text(CHOICE)
    user.drop(tmp_path / "a.yaml")
    assert [each.text for each in user.app.gui.written if each.bold].count("reward") == 1
    user.press("return", "2", "page down")
    return tmp_path / "a.yaml"


def test_a_wrong_prediction_runs_and_can_be_run_again_with_another_setting(user, asked):
    assert (user.simulation.steps, user.sees("You said: Nine. It stops sooner.")) == (3, True)
    user.press("home")
    assert user.simulation.steps == 0
    user.type("Step size α value", "1")
    user.click("Run it again")
    user.idle(2)
    assert (user.simulation.steps, np.nanmin(user.simulation.q)) == (3, -1)


@pytest.mark.slow
def test_an_answer_is_kept_and_only_the_first_try_counts(user, asked):
    user.press("page up", "page down")
    assert user.sees("You said: Nine.")
    user.press("escape")
    user.drop(asked)
    assert (user.simulation.steps, user.sees("You said: Nine.")) == (3, True)
    user.click("Try again", "Option 1")
    lesson = read_lesson(asked)
    assert first_tries(lesson, load_progress(lesson)) == (0, 1)


def test_a_hall_is_asked_afresh_and_the_clicker_stays_on_the_last_page(user, asked):
    user.press("page up", "f11", "page down")
    assert user.control("Option 2")
    user.press(*["page down"] * 6)
    assert user.sees("Page 3 of 3")
    assert load_progress(read_lesson(asked)).finished


def test_only_a_page_that_was_reached_can_be_clicked(user, asked):
    bar = user.control("Pages").rect.inflate(-8, 0)
    for spot, page in (bar.midright, 2), (bar.midleft, 1), (bar.center, 2):
        user.drag(spot)
        assert user.sees(f"Page {page} of 3")


def test_free_play_has_a_way_back(user, asked):
    user.click("Free play")
    assert user.sees("‹ Lesson ")
    user.press("escape")
    assert user.sees("You said: Nine.")


def test_a_route_is_drawn_with_the_keys_and_stops_at_a_wall(user, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: {grid: [S#G, ...]}, agent: value-iteration}\n"
        "  ask: {text: 'Which way?', route: greedy route, then: {run: converge}}"
    )
    user.drop(tmp_path / "a.yaml")
    user.press("right", "up", "down", "up", "backspace", "right", "right", "up", "return")
    assert user.app.navigation.screen.attempt.given == "0,0 1,0 1,1 1,2 0,2"
    user.press("page down")
    assert user.sees("Correct")


def test_a_curve_is_drawn_in_one_stroke(user, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: {grid: [S.G]}}\n"
        "  ask: {text: 'How?', curve: steps, range: [0, 10], then: {run: {steps: 10}}}"
    )
    user.drop(tmp_path / "a.yaml")
    user.press("return")
    assert user.sees("Draw the curve across")
    area = user.control("Curve").rect
    user.drag(area.move(60, -60).bottomleft, area.move(-10, 10).topright)
    user.press("return", "page down")
    assert user.sees("Correct")


def test_a_picture_is_dragged_to_meet_a_task_and_its_controls_hold_still(
    user, tmp_path, monkeypatch
):
    def draw(canvas, rect, settings, hidden):
        return [Handle("height", rect, lambda mouse: (rect.bottom - mouse.y) / rect.height)]

    sides = tuple(Parameter(name, name.title(), 0.1, "") for name in ("height", "width"))
    picture = LessonPicture(draw, sides, {"area": lambda s: s["height"] * s["width"]})
    monkeypatch.setattr(table_sizes, "PICTURE", picture)
    (tmp_path / "a.yaml").write_text(
        "steps:\n- picture: table-sizes\n  controls: [height, width]\n  task: {text: x,"
        " until: {area: 0.5}, solution: {set: {height: 1, width: 0.5}}}\n"
        "- {picture: table-sizes, say: 'It is {setting(width)} wide.'}"
    )
    user.drop(tmp_path / "a.yaml")
    slider = user.control("Width").rect
    user.click("Height")
    assert user.sees("Not yet: the area is 0.05")
    user.type("Width value", "1")
    assert (user.sees("Done"), user.control("Width").rect) == (True, slider)
    user.click("Next")
    assert user.sees("It is 1 wide.")


def test_games_count_only_in_a_row_and_the_best_score_is_kept(user, tmp_path):
    (path := tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: {grid: [SG]}, screen: play}\n  controls: [Move, Start again]\n"
        "  task: {text: x, solution: {moves: right},"
        " score: {figure: episode steps, better: lower, par: 1, seeds: 2}}"
    )
    user.drop(path)
    user.press("right", "right", "space", "up", "r")
    assert user.sees("Game 1 of 2")
    user.press("right", "space", "up", "right")
    assert user.sees("That misses par by 0.5")
    user.press("space", "up", "right", "space", "up", "right")
    assert best_score(read_lesson(path), load_progress(read_lesson(path))) == 1.5


def test_a_rule_s_slider_keeps_its_threshold_back_until_the_task_is_met(user, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: {grid: [HS.G]}, agent: value-iteration}\n  controls: step_reward\n"
        "  task: {text: x, until: {rule(step_reward): -9}, solution: {rules: {step_reward: -9}}}"
    )
    user.drop(tmp_path / "a.yaml")
    assert not user.sees("policy")
    user.type("Step reward value", "-9")
    user.waits_to_see("Done")
    assert user.sees("policy")


def test_enter_just_after_an_answer_does_not_skip_its_explanation(user, tmp_path):
    (tmp_path / "a.yaml").write_text(CHOICE.replace("    then: {run: {steps: 3}}\n", ""))
    user.drop(tmp_path / "a.yaml")
    user.press("return", "2", "return")
    assert user.sees("So it is.")
    user.idle(1)
    user.press("return")
    assert user.sees("Page 3 of 3")


def test_a_task_hides_a_part_until_it_is_met(user, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: {grid: [S.G]}}\n  controls: Move\n"
        "  task: {text: x, hide: update, until: {steps: 1}, solution: {moves: right}}"
    )
    user.drop(tmp_path / "a.yaml")
    assert not user.sees("This update")
    user.press("right")
    user.waits_to_see("Done")
    assert user.waits_to_see("This update")


def test_each_of_eight_actions_has_a_button(user):
    user.drop(find_lesson("double-q-learning"))
    user.press("page down", "page down")
    reset = user.control("Reset").rect
    user.click("left")
    assert user.control("Reset").rect == reset
    user.click("bet 8")
    assert user.simulation.algorithm.latest_step.action == 7


def test_a_coin_keeps_its_switch_at_any_reward(user, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "steps:\n- open: {level: {grid: [S$G], tiles: {$: {reward: 1}}}, agent: value-iteration}\n"
        "  controls: [$ reward, $ once]"
    )
    user.drop(tmp_path / "a.yaml")
    user.type("Coin reward value", "-1")
    user.settle()
    assert user.sees("only once")
