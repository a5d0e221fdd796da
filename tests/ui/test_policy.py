import pygame
import pytest

from playground.levels.reader import read_level


def open_policy(user, level):
    user.open(level)
    user.do("Policy")
    user.waits_to_see("The start is worth")


def test_a_dragged_route_is_valued_saved_and_learned(user, home):
    open_policy(user, "cliff-walk-book")
    user.drag(user.cell(3, 0), user.cell(1, 0), user.cell(1, 11), user.cell(3, 11))
    assert user.waits_to_see("The start is worth −15. The best policy makes that −13.")
    user.press("ctrl+z")
    assert not user.document.dirty
    user.press("ctrl+y", "ctrl+s", "return")
    [file] = (home / "levels").iterdir()
    assert read_level(file).policies["mine"][1] == ">>>>>>>>>>>v"
    user.do("Learn")
    user.click("Agent", "TD prediction")
    user.drag(user.control("Policy", 1).rect.center)
    user.click("mine", "Episode")
    user.until(lambda: user.simulation.rounds == 1)
    assert user.simulation.steps == 15


def test_clicks_and_keys_set_arrows(user):
    open_policy(user, "cliff-walk")
    side = user.cell(0, 0) + pygame.Vector2(20, 0)
    user.drag(side)
    assert user.document.level.policies["mine"][0][0] == ">"
    user.drag(side)
    user.press("down", "shift+right", "shift+up")
    assert [row[:2] for row in user.document.level.policies["mine"][:2]] == ["..", ">^"]


def test_improve_takes_one_greedy_step_and_marks_what_changed(user):
    open_policy(user, "racing-car-lecture")
    user.press("1", "right", "1")
    assert user.waits_to_see("The start is worth 10. The best policy makes that 15.5.")
    user.do("Improve")
    assert user.waits_to_see("Optimal.")
    assert user.sees("Improve changed the 1 outlined state.")
    assert user.document.level.policies["mine"] == {"cool": {"fast": 1}, "warm": {"slow": 1}}


def test_a_policy_that_never_ends_is_explained_and_can_be_improved(user):
    open_policy(user, "cliff-walk-book")
    user.press("4")
    user.waits_to_see("may never end")
    user.do("Improve")
    assert user.document.level.policies["mine"][2][11] == "v"


def test_clicking_a_planners_value_shows_the_backup_that_made_it(user):
    user.open("four-by-three", "value-iteration", sweep="synchronous")
    user.simulation.run(sweeps=2)
    user.send([])
    user.drag(user.cell(0, 2))
    assert user.dialog == "The value of row 0, column 2"
    assert all(user.sees(f"{action} to ") for action in ("up", "right", "down", "left"))
    assert user.sees("0.8 × [ ")


def test_a_stroke_through_its_own_start_is_one_edit_and_no_click(user):
    open_policy(user, "cliff-walk-book")
    user.drag(user.cell(0, 1), user.cell(0, 2), user.cell(0, 1), user.cell(0, 0), user.cell(0, 1))
    assert user.document.level.policies["mine"][0].startswith("><<")
    user.press("ctrl+z")
    assert not user.document.dirty


@pytest.mark.parametrize("agent", ["td", "off-policy-prediction"])
def test_a_run_follows_an_edit_of_the_policy_that_it_predicts(user, tmp_path, agent):
    (tmp_path / "row.yaml").write_text('grid: [S.G]\npolicies: {mine: [">>."]}')
    setting = "policy" if agent == "td" else "target_policy"
    user.open(tmp_path / "row.yaml", agent, **{setting: "mine"})
    user.do("Policy")
    user.waits_to_see("The start is worth")
    user.press("1")
    user.do("Learn")
    assert user.simulation.algorithm.target_policy.probabilities[0].tolist() == [1, 0, 0, 0]
