import csv
import itertools
import json
import shlex

import numpy as np
import pygame
import pytest
from PIL import Image

from playground.agents.registry import AGENTS, PLANNERS
from playground.cli import main
from playground.ui.app import SMALLEST

OWN_AGENT = """
import numpy as np
class Mine:
    def __init__(self, action_counts):
        self.q = [np.zeros(n) for n in action_counts]
    def act(self, state):
        return 0
    def learn(self, state, action, reward):
        self.q[state][action] = {}
"""


def figures(user):
    user.until(lambda: not user.page.activity.update())
    return {label: value for label, value, _ in user.page.activity.figures()}


def test_one_click_shows_q_learning_find_the_edge_within_a_minute(user):
    user.click("Start")
    user.app.frame([], 0)
    while user.run.steps < 60 * user.page.player.speed:
        user.send([], 0.1)
    user.press("g")
    assert user.page.ghost.path.states == [36, *range(24, 36), 47]
    user.idle(3)
    assert user.sees("It reached an ending. steps 13 return −12")
    assert figures(user)["Greedy policy earns"] == "−12"
    assert user.sees("best possible −12")


def test_the_card_shows_the_sums_of_the_last_step(user):
    user.open("cliff-walk")
    user.press("right")
    assert user.sees("From 3,0 you chose right, fell and got −100. The episode ended.")
    user.press("right")
    rows = {label: "".join(t for t, _ in spans) for label, spans in user.page.activity.card().rows}
    assert rows == {
        "target": "−100",
        "error": "−100 − (−50) = −50",
        "new value": "−50 + 0.5 × (−50) = −75",
    }
    assert figures(user)["Falls"] == "2"


def test_step_episode_back_and_reset(user):
    user.open("cliff-walk")
    user.click("Step", "Step", "Step", "Back")
    assert (user.run.steps, user.page.player.timeline.last) == (2, 3)
    user.click("Episode")
    user.until(lambda: user.run.laps == 1)
    user.idle(0.5)
    assert (user.run.laps, user.run.place.time) == (1, 0)
    user.click("Reset")
    assert user.run.steps == 0
    assert not user.run.q.any()


def test_the_slowest_speed_is_one_step_a_second(user):
    user.open("cliff-walk")
    user.press(*["page down"] * 10, "space")
    user.idle(4.5)
    assert user.run.steps == 5  # one at once, then one a second


def test_rewinding_replays_changed_settings_and_moves_and_a_change_starts_a_new_future(user):
    user.open("frozen-lake", initial_q=1, alpha=0.5)
    user.press(*"nnnn")
    user.type("Step size α value", "0.25")
    user.press("down", *"nnnn")
    q, timeline = user.run.q.copy(), user.control("Timeline").rect
    user.drag(timeline.midright - pygame.Vector2(2, 0), timeline.midleft)
    assert (user.run.steps, user.run.settings["alpha"]) == (0, 0.5)
    user.press("end")
    assert (user.run.steps, user.run.settings["alpha"]) == (9, 0.25)
    assert np.array_equal(user.run.q, q)
    user.press("b", "b")
    user.click("Exploration")
    assert (user.run.settings["epsilon"], user.page.player.timeline.last) == (0.5, 7)


def test_a_bad_value_is_explained_and_typing_fires_no_hotkey(user):
    user.open("cliff-walk")
    user.type("Seed", "x")
    assert "whole number" in user.app.notices.text
    user.press("n", "escape")
    assert user.run.steps == 0
    user.type("Seed", "7")
    assert user.run.settings["seed"] == 7


def test_tab_reaches_a_slider_and_arrows_move_it(user):
    user.open("cliff-walk")
    while user.app.gui.focus != "Step size 1":
        user.press("tab")
    user.press("right", "shift+right")
    assert (user.run.settings["alpha"], user.run.steps) == (0.61, 0)


def test_a_clicked_value_lists_its_updates_and_jumps_to_one(user):
    user.open("cliff-walk")
    user.press("right", "left", "right", "left")
    user.drag(user.cell(3, 0) + (28, 0))
    user.until(lambda: user.page.inspector.past.fresh)
    assert [c[::3] for c in user.page.inspector.past.value.changes] == [(3, -75), (1, -50)]
    user.drag(user.control("Jump", 1).rect.center)
    assert user.run.steps == 1


def test_sarsa_is_judged_against_whoever_drives(user):
    user.open("cliff-walk-book", "sarsa")
    figures(user)
    assert user.sees("Against the best ε-greedy policy")
    user.click("Who drives", "Random walker")
    figures(user)
    assert user.sees("Against the walker's policy")


def test_value_iteration_shows_the_lectures_sweeps(user):
    user.open("racing-car-lecture", "value-iteration", gamma=1, sweep="synchronous")
    for sweeps, values in enumerate(([2, 1], [3.5, 2.5]), 1):
        user.click("Sweep")
        user.until(lambda sweeps=sweeps: user.run.laps == sweeps)
        assert user.run.planner.values[:2].tolist() == values
    user.click("Exact answer")
    figures(user)
    assert user.sees("unbounded")


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_planner_runs_until_it_converges(user, planner):
    user.open("racing-car", planner)
    user.press(*["page up"] * 8, "space")
    user.until(lambda: not user.page.player.playing)
    assert user.run.planner.values == pytest.approx([15.5, 14.5, -10], abs=1e-6)
    assert figures(user)["Correct arrows"] == "3 of 3"


@pytest.mark.parametrize("level", ["cliff-walk", "racing-car", "mountain-car", "gym:Taxi-v4"])
def test_every_agent_on_offer_steps_in_every_view_and_no_controls_overlap(user, level):
    user.app.window.size = SMALLEST
    user.open(level)
    offered = user.app.scene.agent_titles(planners=True)
    assert set(offered) >= {name for name, agent in AGENTS.items() if agent.tabular}
    for title in offered.values():
        user.click("Agent", title)
        user.press("n", "n", *"v" * len(user.page.activity.views))
        user.until(lambda: user.run.steps == 2)
        assert user.page.activity.title == title
        rects = [control.rect for control in user.app.gui.controls if control.click]
        assert all(user.app.gui.surface.get_rect().contains(rect) for rect in rects)
        assert not any(a.colliderect(b) for a, b in itertools.combinations(rects, 2))


def test_a_step_size_that_diverges_stops_with_an_explanation(user):
    user.open("cliff-walk", "semi-gradient-q", alpha=3)
    user.press(*["page up"] * 4, "space")
    user.until(lambda: user.page.player.error)
    assert user.sees("diverged")
    assert np.isfinite(user.run.q).all()


def test_an_error_in_your_agent_pauses_at_its_line_and_r_reloads_it(user, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(OWN_AGENT.format("1 / 0"))
    user.open("cliff-walk", f"{file}:Mine")
    user.press("space")
    assert not user.page.player.playing
    assert "mine.py:9" in user.page.player.error
    file.write_text(OWN_AGENT.format("reward"))
    user.press("r", "n")
    assert user.run.q[36, 0] == -1
    user.click("Compare")
    assert user.page.runs[0].agent.title == "Mine"


def export(user, what):
    user.click("Export", what, "Save")


def test_exports_and_a_saved_run(user, tmp_path):
    user.open("cliff-walk")
    user.press("right", "right", "up")
    for what in ("Board as PNG…", "Learning as GIF…", "Curve as CSV…", "Q-table as CSV…"):
        export(user, what)
    assert Image.open(tmp_path / "cliff-walk.png").format == "PNG"
    assert Image.open(tmp_path / "cliff-walk.gif").n_frames == 4
    with (tmp_path / "cliff-walk-q.csv").open() as file:
        assert ["3,0", "right", "-75.0"] in list(csv.reader(file))
    assert (tmp_path / "cliff-walk-curve.csv").read_text().count("-100.0") == 2

    export(user, "Save this run…")
    export(user, "Save this run…")
    assert user.dialog == "Replace it?"
    user.press("escape", "escape", "r")
    user.send([pygame.Event(pygame.DROPFILE, file=str(tmp_path / "cliff-walk.run"))])
    assert (user.run.steps, user.run.place.state, user.run.q[36, 1]) == (3, 24, -75)


def test_the_copied_command_repeats_the_run(user, capsys):
    user.open("cliff-walk", "sarsa")
    user.type("Step size α value", "0.3")
    user.press("shift+n")
    user.until(lambda: user.run.laps == 1)
    user.click("Export", "Copy the command for this run")
    main([*shlex.split(pygame.scrap.get_text())[1:], "--json"])
    assert list(json.loads(capsys.readouterr().out)["q"]["3,0"].values()) == user.run.q[36].tolist()


def test_help_lists_the_keys(user):
    user.open("cliff-walk")
    user.press("f1")
    assert user.sees("Space Run or pause")


def test_when_your_keys_drive_run_only_replays_and_sarsa_waits_for_your_next_move(user):
    user.open("cliff-walk", "sarsa", driver="keys")
    user.press("up")
    assert not user.run.q.any()
    user.press("up", "n", "home", "space")
    user.idle(1)
    assert (user.run.steps, user.run.q[36, 0], user.page.player.playing) == (2, -0.5, False)
