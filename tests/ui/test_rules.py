import numpy as np
import pytest

from playground.levels.reader import read_level

FINE = "warm, fast → overheated"


def followed(user):
    user.until(lambda: not user.workspace.outdated)
    return user.simulation


@pytest.mark.slow
def test_a_planner_follows_a_rule_and_its_threshold_is_marked(user):
    user.open("racing-car-lecture")
    user.click("Rules")
    user.waits_to_see("Policy changes at 14.5")
    user.type(f"{FINE} value", "20")
    assert followed(user).values[:2] == pytest.approx([(2 + 0.45 * 20) / 0.55, 20], abs=1e-4)
    assert user.simulation.policy[1].tolist() == [0, 1]
    user.click("Undo")
    assert followed(user).values[:2] == pytest.approx([15.5, 14.5], abs=1e-4)


@pytest.mark.slow
def test_a_learner_learns_again_and_the_first_run_is_kept(user):
    user.open("racing-car-lecture", "q-learning")
    user.simulation.run(episodes=300)
    steps = user.simulation.steps
    user.press("u")
    user.waits_to_see("Policy changes at 14.5")  # by then the cards have their last places
    slider = user.control(FINE).rect
    for share in (0.7, 0.9, 0.99):
        user.drag((slider.x + share * slider.width, slider.centery))
        followed(user)
    assert (user.simulation.steps, np.argmax(user.simulation.q[1])) == (steps, 1)
    assert len(user.workspace.recent.runs) == 1


def test_a_rerun_that_has_played_on_is_kept_at_the_next_change(user):
    user.open("racing-car-lecture", "q-learning")
    user.press("u")
    user.waits_to_see("Policy changes at 14.5")
    user.type(f"{FINE} value", "-5")
    played = followed(user)
    played.run(episodes=50)
    played.playback.toggle()
    user.type(f"{FINE} value", "-6")
    assert followed(user) is not played
    assert [kept.run for kept in user.workspace.recent.runs] == [played]


def test_undo_keeps_the_run_on_screen_if_its_rerun_is_not_yet_shown(user):
    user.open("racing-car-lecture", "q-learning")
    user.simulation.run(episodes=50)
    run, page = user.simulation, user.app.navigation.screen.page
    live = page.sliders.live
    live.set(next(name for name, rule in live.rules.items() if rule.label == FINE), -5)
    live.follow(page.tasks)
    page.tasks.wait()
    live.undo()
    live.follow(page.tasks)
    assert followed(user) is run


def test_a_learner_may_keep_what_it_learned(user):
    user.open("cliff-walk")
    user.simulation.run(episodes=20)
    q = user.simulation.q
    user.click("Rules", "Keep what it learned")
    user.type("Slip value", "0.2")
    assert followed(user).world.is_random
    np.testing.assert_array_equal(user.simulation.q, q)


@pytest.mark.parametrize("agent", ["q-learning", "dyna-q"])
def test_moves_by_hand_outlast_every_change_of_a_rule(user, agent):
    user.open("cliff-walk", agent)
    user.press("up", "right", "down", "u")
    q = user.simulation.q
    slider = user.control("Cliff reward").rect
    for share in (0.2, 0.3, 0.4):
        user.drag((slider.x + share * slider.width, slider.centery))
        np.testing.assert_array_equal(followed(user).q, q)
    user.click("Undo")
    np.testing.assert_array_equal(followed(user).q, q)
    moves = [each.action for each in user.simulation.setup.changes if each.action is not None]
    assert moves == [0, 1, 2]


def test_a_drag_is_one_step_to_undo_and_the_file_changes_only_on_save(user, tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("grid: [S.G]  # mine\n")
    user.open(file)
    user.press("u")
    slider = user.control("Slip").rect
    user.drag(slider.move(30, 0).midleft, slider.move(60, 0).midleft, slider.center)
    assert (followed(user).world.level.slip, read_level(file).slip) == (0.5, 0)
    user.press("ctrl+z")
    assert not user.document.dirty
    user.type("Step reward value", "-0,5")
    user.click("Save")
    assert read_level(file).step_reward == -0.5
    assert "# mine" in file.read_text()


@pytest.mark.slow
def test_a_slider_says_where_its_marks_are_left_out(user, monkeypatch):
    monkeypatch.setattr("playground.simulation.thresholds.MOST", 3)
    user.open("four-by-three")
    user.press("u")
    assert user.waits_to_see("Changes above −0.7311 are not marked")
    user.type("Step reward value", "-1.6")
    assert user.waits_to_see("at −1.6497 and −1.5643 Changes above −0.7311 are not marked")


@pytest.mark.slow
def test_a_description_gives_way_to_the_rule_that_changed(user, home):
    claim, change = "Every bet in B loses 0.1", "B, bet 1 → done is 5 (was −1.1)"
    user.open("maximization-bias")
    user.press("u")
    for value, holds in (("5", False), ("-1.1", True), ("3", False), ("5", False)):
        user.type("B, bet 1 → done value", value)
        followed(user)
        assert (user.sees(claim), user.document.dirty) == (holds, not holds)
    for tab in ("Play", "Compare", "Learn"):
        user.do(tab)
        assert (user.sees(claim), user.sees(change)) == (False, True)
    user.press("ctrl+s")
    user.enter("mine")
    user.open("mine")
    assert (user.sees(claim), user.sees(change)) == (False, True)
    assert claim in read_level(home / "levels" / "mine.yaml").description
    user.press("e", "l")
    user.click("It still holds", "Done")
    user.press("e")
    assert user.sees(claim)


def test_so_does_that_of_a_users_own_level_after_an_edit(user, tmp_path):
    file = tmp_path / "coin.yaml"
    toss = "[{to: b, p: 0.5}, {to: a, p: 0.5}]"
    file.write_text(f"description: A fair coin.\nstart: a\nstates: {{a: {{toss: {toss}}}, b: }}")
    user.open(file)
    user.do("Edit")
    user.type("toss 1 p", "0.9")
    user.do("Learn")
    assert not user.sees("A fair coin")
    assert user.sees("the probability of a, toss → b is 0.9 (was 0.5)")
    user.press("e", "l")
    user.type("Description", "A bent coin.")
    user.click("Done")
    user.do("Learn")
    assert user.sees("A bent coin.")
