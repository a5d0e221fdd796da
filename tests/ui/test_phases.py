"""A slow step plays in phases, beside the algorithm's lines and a way to its source."""

import pytest

from playground.agents.pseudocode import Phase
from playground.presenters.mask import Mask
from playground.simulation import playback
from playground.ui.preferences import Preferences
from tests.ui.legibility import faults

PHASED_SPEED = playback.PHASED_SPEED
OWN_AGENT = """
class Stubborn:
    def __init__(self, n_states, n_actions):
        self.q = [[0.0] * n_actions for _ in range(n_states)]

    def act(self, state):
        return 0  # {always} <up_a>

    def learn(self, state, action, reward):
        self.q[state][action] = reward
"""


@pytest.fixture
def watcher(user, monkeypatch):
    """A user on the cliff, where Q starts at -4, so that going up makes it -4 + 0.5 x 1 = -3.5."""
    monkeypatch.setattr(playback, "PHASED_SPEED", PHASED_SPEED)
    user.open("cliff-walk", "q-learning", initial_q=-4, gamma=0.5, epsilon=0, ties="first")
    return user


def shown(user):
    return user.holder.page._moment


def frames(user, seconds=2.2):
    for _ in range(round(seconds * 20)):
        yield shown(user)
        user.send([], 0.05)


def test_the_phases_come_in_order_and_the_board_waits_for_the_new_value(watcher):
    watcher.do("Step")
    assert (watcher.simulation.steps, watcher.simulation.q[36, 0]) == (1, -3.5)
    seen = []
    for moment in frames(watcher):
        phase = moment.stage and moment.stage.phase
        assert moment.board.q[36, 0] == (-4 if phase else -3.5)
        assert ("= −3.5" in watcher.text) == (phase in (Phase.UPDATE, None))
        if phase:
            assert moment.verdict.headline == "Ready."
            (lit,) = (
                x
                for x, on in zip(moment.pseudocode.lines, moment.pseudocode.lit(phase), strict=True)
                if on
            )
            seen.append((phase, lit.text.split()[0]))
    assert list(dict.fromkeys(seen)) == [
        (Phase.CHOOSE, "a"),
        (Phase.MOVE, "take"),
        (Phase.READ, "target"),
        (Phase.UPDATE, "Q(s,a)"),
    ]
    assert not shown(watcher).stage


def test_two_numbers_travel_to_the_card_and_the_new_value_travels_back(watcher):
    watcher.do("Step")
    heights = {Phase.READ: [], Phase.UPDATE: []}
    for moment in frames(watcher):
        *_, before, last = watcher.app.gui.written
        if moment.stage and last.bold and last.text in ("−4", "−3.5"):
            heights[moment.stage.phase].append(last.rect.centery)
            assert moment.stage.phase == Phase.UPDATE or before.text == "−4"
    there, back = heights.values()
    cell, card = watcher.cell(3, 0).y, watcher.control("Update").rect
    assert there == sorted(there)
    assert back == sorted(back, reverse=True)
    assert max(there[0], back[-1]) < cell < card.top < min(there[-1], back[0])


@pytest.mark.slow
def test_quick_steps_a_step_back_and_a_fast_run_show_at_once(watcher):
    watcher.do("Step", "Step")
    assert not shown(watcher).stage
    watcher.idle(1)
    watcher.do("Back")
    assert (shown(watcher).stage, shown(watcher).board.q[36, 0]) == (None, -3.5)
    watcher.simulation.playback.set_speed(2)
    watcher.do("Run")
    assert not any(moment.stage for moment in frames(watcher, 1))
    assert watcher.simulation.steps >= 5


def test_a_slow_run_has_phases_and_keeps_its_speed(watcher):
    watcher.simulation.playback.set_speed(0)
    watcher.do("Run")
    phases = {moment.stage.phase for moment in frames(watcher, 2.5) if moment.stage}
    assert (len(phases), watcher.simulation.steps) == (4, 3)


def test_every_value_of_a_trace_waits_for_the_update(watcher):
    watcher.open("cliff-walk", "sarsa-lambda", initial_q=-4)
    watcher.simulation.run(steps=1)
    watcher.idle(1)
    before = watcher.simulation.q.copy()
    watcher.do("Step")
    held = [moment.board.q for moment in frames(watcher) if moment.stage]
    assert len(held) > 30
    assert all((q[:37] == before[:37]).all() for q in held)
    assert (shown(watcher).board.q[:37] != before[:37]).sum() == 2


@pytest.mark.parametrize(
    ("mask", "has_algorithm"),
    [
        (Mask(asking=True), False),
        (Mask(frozenset({"update"})), False),
        (Mask(frozenset({"values"})), True),
    ],
)
def test_a_lessons_mask_is_not_given_away(watcher, mask, has_algorithm):
    watcher.holder.page.mask = mask
    watcher.do("Step")
    assert not any(moment.stage for moment in frames(watcher))
    assert watcher.sees("The algorithm") == has_algorithm


def test_a_move_that_a_lesson_made_is_not_called_a_move_by_hand(watcher):
    watcher.do("Action 1")
    assert "by hand" in shown(watcher).pseudocode.lines[1].text
    lines = Mask(scripted=True).pseudocode(shown(watcher).pseudocode).lines
    assert lines[1].text.strip() == "a = the action that the lesson picks"


def test_motion_can_be_turned_off_and_that_is_remembered(watcher, home):
    watcher.click("Display", "Motion")
    watcher.do("Step")
    assert not shown(watcher).stage
    assert Preferences.load() == Preferences(motion=False)
    (home / "preferences.json").write_text('{"theme":"dark","text_size":"large"}')
    assert Preferences.load() == Preferences(theme="dark", text_size="large", motion=True)


def test_one_click_shows_the_source_and_it_scrolls(user):
    user.open("cliff-walk", "off-policy-monte-carlo")
    user.click("Source")
    assert user.sees("off_policy_monte_carlo.py")
    assert faults(user) == []
    assert not user.sees("AGENT = q_agent(")
    user.press("end")
    assert user.sees("AGENT = q_agent(")


@pytest.mark.slow
def test_a_users_agent_has_a_card_and_shows_the_code_that_was_loaded(user, tmp_path):
    (file := tmp_path / "stubborn.py").write_text(OWN_AGENT)
    user.open("cliff-walk", f"{file}:Stubborn")
    user.waits_to_see("learn from the step, by its own code")
    file.write_text("# edited")
    user.click("Source")
    assert user.sees("return 0 # {always} <up_a>")


def test_the_list_of_updates_says_why_it_ends_at_another_value(user):
    user.open("cliff-walk", "q-learning", alpha=0.5)
    user.press("right", "right")  # -50, then -75
    user.simulation.display.inspect(36, 1)
    user.waits_to_see("Click one to go back to it.")
    user.drag(user.control("Jump", 1).rect.center)
    assert user.sees("These go up to step 2. At step 1 it is −50.")
    user.do("Step")
    for _ in range(20):  # the 14th update is the first to add under 0.01%
        user.simulation.step(action=1)
    user.waits_to_see("Changes under 0.01% are not listed. They have made it −100")
