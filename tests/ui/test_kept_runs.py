"""No key or click loses a run, and the window's state holds together."""

import threading

import numpy as np
import pygame
import pytest

from playground.presenters import learner
from tests.ui.test_learn import OWN_AGENT

KEPT = "Q-learning, Cliff walk, 3 steps"


@pytest.fixture
def trained(user):
    user.open("cliff-walk")
    user.press("right", "right", "up")
    return user


def test_escape_closes_the_greedy_card_before_it_leaves(trained):
    trained.press("g", "escape")
    assert trained.sees("This update")


@pytest.mark.parametrize(
    "lose",
    [
        lambda user: user.press("escape"),
        lambda user: user.press("r"),
        lambda user: user.click("Agent", "Sarsa"),
        lambda user: user.open("windy"),
        lambda user: user.open(None, "baird"),
        lambda user: user.press("b", "b", "left"),
        lambda user: (user.press("home"), user.click("Exploration")),
        lambda user: user.press("e", "space", "e"),
    ],
    ids=["leave", "reset", "agent", "level", "lab", "new move", "new setting", "edit"],
)
def test_a_run_comes_back_with_its_timeline(trained, lose):
    lose(trained)
    trained.click("Recent", KEPT)
    if trained.dialog:
        trained.click("Discard")
    trained.do("Latest")
    assert (trained.simulation.steps, trained.simulation.q[36, 1]) == (3, -75)
    trained.do("Back", "Back")
    assert trained.simulation.q[36, 1] == -50


def test_a_race_comes_back_too(user):
    user.open("cliff-walk")
    user.do("Compare", "Step", "Step", "Levels")
    user.click("Recent", "Q-learning against Sarsa, Cliff walk, 2 steps")
    assert [lane.steps for lane in user.simulation.simulations] == [2, 2]


def test_the_curve_from_before_a_changed_setting_stays_on_the_chart(trained):
    trained.do("All settings…")
    trained.type("Initial Q", "5")
    trained.click("Done")
    assert trained.text.count("Initial Q 0") == 1  # in the chart's key
    trained.click("More", "Earlier run on the chart: Initial Q 0")
    assert trained.text.count("Initial Q 0") == 0


@pytest.mark.slow
def test_a_broken_agent_gives_compare_a_message(user, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(OWN_AGENT.format("reward"))
    user.open("cliff-walk", f"{file}:Mine")
    file.write_text("class Mine(:")
    user.click("Compare")
    assert "mine.py:1" in user.app.host.notices.text
    assert user.workspace.screen == "learn"


def test_a_setting_carries_over_from_learn_to_compare(user):
    user.open("cliff-walk")
    for epsilon in (0.3, 0.4):
        user.do("Learn")
        user.type("Exploration ε value", str(epsilon))
        user.do("Compare")
        assert {lane.settings["epsilon"] for lane in user.simulation.simulations} == {epsilon}


@pytest.mark.slow
def test_dragging_a_slider_under_a_slow_fit_starts_one_task_at_a_time(user):
    user.open("mountain-car", "fitted-q", model="network", max_steps=50)
    user.simulation.playback.seek(200)
    before, most = threading.active_count(), 0
    for k in range(60):
        user.simulation.playback.seek(200)
        user.app.frame([], 1 / 60)
        user.workspace.tune({"epsilon": k / 100})
        most = max(most, threading.active_count())
    assert most <= before + 2


@pytest.mark.slow
def test_a_mistyped_path_leaves_the_dialog_open(user):
    user.do("Open…")
    user.type("File", "clif.yaml")
    assert user.dialog == "Open a level, lesson, run or experiment"
    assert "no such file" in user.app.host.notices.text


def test_closing_the_window_waits_for_a_file_that_is_being_written(trained, tmp_path, monkeypatch):
    go, write = threading.Event(), learner.write_q
    monkeypatch.setattr(learner, "write_q", lambda *a, **k: (go.wait(), write(*a, **k)))
    trained.do("Q-table as CSV…")
    trained.control("Save").click()
    trained.app.frame([pygame.Event(pygame.QUIT)], 0.1)
    assert trained.app.running
    go.set()
    trained.until(lambda: not trained.app.running)
    assert "-75.0" in (tmp_path / "cliff-walk-q.csv").read_text()


def test_leaving_cancels_a_screens_tasks(user):
    before = set(threading.enumerate())
    user.open("cliff-walk")
    user.do("Compare", "Many seeds")
    user.type("Seeds", "10000")
    user.do("Many seeds", "Levels")
    user.until(lambda: set(threading.enumerate()) <= before)
    assert not np.any(user.app.host.errors)


def test_an_error_in_a_task_reaches_the_user(user):
    user.app.host.wait_for("Dividing", lambda: 1 / 0, print)
    user.app.host.tasks.wait()
    assert user.app.host.faults.pop()
    assert user.sees("ZeroDivisionError")


def test_an_edited_level_comes_back_as_not_saved(trained):
    trained.press("e", "space", "e", "n", "escape")
    trained.click("Discard", "Recent", "Q-learning, Cliff walk, edited, 4 steps")
    assert trained.sees("Not saved")
    assert trained.waits_to_see("since the edit, best possible −12")


def test_after_an_edit_no_finished_episode_is_said_to_have_earned_0(trained):
    trained.press("f", "e", "space", "e")
    assert not trained.sees("Return of episode")


def test_a_typed_name_and_enter_save_an_export(trained, tmp_path):
    trained.do("Chart as PNG, SVG or PDF…")
    trained.write("mychart.svg")
    trained.press("return")
    assert b"<svg" in (tmp_path / "mychart.svg").read_bytes()
