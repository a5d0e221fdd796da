import csv
import itertools
import json
import shlex

import numpy as np
import pygame
import pytest
from PIL import Image

from playground.agents.registry import AGENTS
from playground.cli import main
from playground.ui.display import SMALLEST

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
    user.settle()
    return {label: value for label, value, _ in user.simulation.display.figures()}


@pytest.mark.slow
def test_one_click_starts_slowly_and_shows_q_learning_find_the_edge_within_90_seconds(user):
    user.click("Free play")
    user.idle(4)
    assert user.simulation.steps in (4, 5)
    user.idle(86)
    user.do("Greedy run", "Details")
    user.idle(3)
    user.settle()
    assert user.sees("It reached an ending. steps 13 return −12")
    assert user.sees("Greedy policy earns −12")
    assert user.sees("best possible −12")
    assert user.sees("Found the best route.")


def test_the_card_shows_the_sums_of_the_last_step(user):
    user.open("cliff-walk")
    user.press("right")
    assert user.sees("In row 3, column 0 you chose right, fell and got −100. The episode ended.")
    user.press("right", "f")
    assert user.sees("target −100 target error −100 − −50 = −50 new value −50 + 0.5 × (−50) = −75")
    assert user.sees("Falls 2")


def test_step_episode_back_and_reset(user):
    user.open("cliff-walk")
    user.click("Step", "Step", "Step", "Back")
    assert (user.simulation.steps, user.simulation.timeline.last) == (2, 3)
    user.click("Episode")
    user.until(lambda: user.simulation.rounds == 1)
    user.idle(0.5)
    assert user.sees("The episode ended.")
    assert user.sees("Episode 2")
    user.click("Reset")
    assert user.simulation.steps == 0
    assert not np.nansum(user.simulation.q)


def test_the_slowest_speed_is_one_step_a_second(user):
    user.open("cliff-walk")
    user.press(*["page down"] * 10, "space")
    user.idle(4.5)
    assert user.simulation.steps == 5  # one at once, then one a second


def test_rewinding_replays_changed_settings_and_moves_and_a_change_starts_a_new_future(user):
    user.open("frozen-lake", initial_q=1, alpha=0.5)
    user.press(*"nnnn")
    user.type("Step size α value", "0.25")
    user.press("down", *"nnnn")
    q, timeline = user.simulation.q.copy(), user.control("Timeline").rect
    user.drag(timeline.midright - pygame.Vector2(2, 0), timeline.midleft)
    assert (user.simulation.steps, user.simulation.settings["alpha"]) == (0, 0.5)
    user.press("end")
    assert (user.simulation.steps, user.simulation.settings["alpha"]) == (9, 0.25)
    assert np.array_equal(user.simulation.q, q, equal_nan=True)
    user.press("b", "b")
    user.click("Exploration")
    assert (user.simulation.settings["epsilon"], user.simulation.timeline.last) == (0.5, 7)


def test_a_bad_value_is_explained_and_typing_fires_no_hotkey(user):
    user.open("cliff-walk")
    user.do("All settings…")
    user.type("Seed", "x")
    assert "whole number" in user.app.host.notices.text
    user.press("n", "escape")
    assert user.simulation.steps == 0
    user.type("Seed", "7")
    assert user.simulation.settings["seed"] == 7


def test_tab_reaches_a_slider_and_arrows_move_it(user):
    user.open("cliff-walk")
    while user.app.gui.focus != "Step size 1":
        user.press("tab")
    user.press("right", "shift+right")
    assert (user.simulation.settings["alpha"], user.simulation.steps) == (0.61, 0)


def test_a_clicked_value_lists_its_updates_and_jumps_to_one(user):
    user.open("cliff-walk")
    user.press("right", "left", "right", "left")
    user.drag(user.cell(3, 0) + (28, 0))
    user.waits_to_see("3 −50 → −75 1 0 → −50")
    user.drag(user.control("Jump", 1).rect.center)
    assert user.simulation.steps == 1


def test_sarsa_is_judged_against_whoever_drives(user):
    user.open("cliff-walk-book", "sarsa")
    user.do("Details")
    user.settle()
    assert "against the best ε-greedy policy" in user.hover(user.control("Error in Q").rect.center)
    user.click("All settings…", "Who drives", "Random walker", "Done")
    user.settle()
    assert "against the walker's policy" in user.hover(user.control("Error in Q").rect.center)


def test_value_iteration_shows_the_lectures_sweeps(user):
    user.open("racing-car-lecture", "value-iteration", gamma=1, sweep="synchronous")
    for sweeps, values in enumerate(([2, 1], [3.5, 2.5]), 1):
        user.click("Sweep")
        user.until(lambda sweeps=sweeps: user.simulation.rounds == sweeps)
        assert user.simulation.values[:2].tolist() == values
    user.click("Exact answer")
    figures(user)
    assert user.sees("unbounded")


@pytest.mark.slow
@pytest.mark.parametrize("planner", ["value-iteration", "policy-iteration"])
def test_a_planner_runs_until_it_converges(user, planner):
    user.open("racing-car", planner)
    user.press(*["page up"] * 10, "space")
    user.until(lambda: not user.simulation.playback.playing)
    assert user.simulation.values == pytest.approx([15.5, 14.5, -10], abs=1e-6)
    assert figures(user)["Correct arrows"] == "3 of 3"


@pytest.mark.slow
@pytest.mark.parametrize("level", ["cliff-walk", "racing-car", "mountain-car", "gym:Taxi-v4"])
def test_every_agent_on_offer_steps_in_every_view_and_no_controls_overlap(user, level):
    user.app.window.size = SMALLEST
    user.open(level)
    offered = user.workspace.agent_titles()
    assert set(offered) >= {name for name, agent in AGENTS.items() if agent.needs_numbered_states}
    for title in offered.values():
        user.click("Agent", title)
        user.do("Step", "Step", *["Next view"] * 6)
        user.until(lambda: user.simulation.steps == 2)
        assert user.simulation.title == title
        rects = [control.rect for control in user.app.gui.controls if control.click]
        assert all(user.app.gui.canvas.rect.contains(rect) for rect in rects)
        assert not any(a.colliderect(b) for a, b in itertools.combinations(rects, 2))


@pytest.mark.slow
def test_a_step_size_that_diverges_stops_with_an_explanation(user):
    user.open("cliff-walk", "semi-gradient-q", alpha=3)
    user.press(*["page up"] * 11, "space")
    user.until(lambda: user.simulation.playback.error)
    assert user.sees("diverged")
    assert np.isfinite(user.simulation.q[:37]).all()


@pytest.mark.slow
def test_an_error_in_your_agent_pauses_at_its_line_and_r_reloads_it(user, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(OWN_AGENT.format("1 / 0"))
    user.open("cliff-walk", f"{file}:Mine")
    user.press("space")
    assert user.waits_to_see("mine.py:9")
    assert not user.simulation.playback.playing
    file.write_text(OWN_AGENT.format("reward"))
    user.press("r", "n")
    assert user.simulation.q[36, 0] == -1
    user.click("Compare")
    assert user.sees("Mine episode 1")


def export(user, what):
    user.click("Export", what, "Save")


@pytest.mark.slow
def test_exports_and_a_saved_run(user, tmp_path):
    user.open("cliff-walk")
    user.press("right", "right", "up")
    for what in (
        "Board as PNG, SVG or PDF…",
        "Learning as GIF…",
        "Curve as CSV…",
        "Q-table as CSV…",
    ):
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
    user.drop(tmp_path / "cliff-walk.run")
    assert (user.simulation.steps, user.simulation.q[36, 1]) == (3, -75)


def test_the_copied_command_repeats_the_run(user, capsys):
    user.open("cliff-walk", "sarsa")
    user.type("Step size α value", "0.3")
    user.press("shift+n")
    user.until(lambda: user.simulation.rounds == 1)
    user.click("Export", "Copy the command for this run")
    main([*shlex.split(pygame.scrap.get_text())[1:], "--json"])
    assert (
        list(json.loads(capsys.readouterr().out)["q"]["3,0"].values())
        == user.simulation.q[36].tolist()
    )


def test_help_lists_the_keys(user):
    user.open("cliff-walk")
    user.press("f1")
    assert user.sees("Space Run or pause")


def test_when_your_keys_drive_run_only_replays_and_sarsa_waits_for_your_next_move(user):
    user.open("cliff-walk", "sarsa", driver="keys")
    user.press("up")
    assert not np.nansum(user.simulation.q)
    user.press("up", "n", "home", "space")
    user.idle(3)
    assert (user.simulation.steps, user.simulation.q[36, 0], user.simulation.playback.playing) == (
        2,
        -0.5,
        False,
    )


@pytest.mark.slow
@pytest.mark.parametrize("what", ["Board", "Chart", "Update"])
def test_pictures_are_exported_as_svg_and_pdf(user, tmp_path, what):
    user.open("cliff-walk")
    user.press("right", "right")
    for kind in ("SVG", "PDF"):
        user.do(f"{what} as PNG, SVG or PDF…")
        user.click(kind, "Save")
    [svg], [pdf] = tmp_path.glob("*.svg"), tmp_path.glob("*.pdf")
    assert {"Chart": ">Return per episode<"}.get(what, "−75<") in svg.read_text("utf-8")
    assert pdf.read_bytes().startswith(b"%PDF")


def test_an_export_never_replaces_a_file_of_another_kind(user, tmp_path):
    (tmp_path / "cliff-walk-q.csv").write_text("name,mark")
    user.open("cliff-walk")
    export(user, "Q-table as CSV…")
    assert user.sees("is not a Q-table")
    assert (tmp_path / "cliff-walk-q.csv").read_text() == "name,mark"


def test_a_level_opens_with_the_agent_that_it_suggests(user, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "grid: [S.G]\nsuggest: {agent: sarsa, settings: {initial_q: 3}}"
    )
    user.drop(tmp_path / "a.yaml")
    assert user.sees("Sarsa")
    assert user.sees("Initial Q 3")


def test_the_window_says_why_off_policy_monte_carlo_stalls(user):
    user.open("windy", "off-policy-monte-carlo", max_steps=20)
    user.simulation.run(episodes=60)
    assert user.waits_to_see("Slow to learn.")


@pytest.mark.slow
def test_terms_explain_themselves_on_hover_and_on_focus(user):
    user.open("cliff-walk")
    user.press("right", "up")
    term = next(each.rect for each in user.app.gui.written if each.text.endswith("γ max"))
    assert "highest of the Q-values" in user.hover((term.right - 8, term.centery))
    assert user.hover(user.cell(3, 0) + (28, 0)) == "In row 3, column 0, right: −50, tried 1 time"
    algorithm = "Step size:", "Discount:", "Reward:", "Q-value:"
    for card, names in (("Algorithm 1", algorithm), ("Update 1", ("TD error:", "Target:"))):
        while user.app.gui.focus != card:
            user.press("tab")
        user.idle(0.8)
        assert all(name in user.app.host.notices.tip for name in names)


def test_the_header_states_the_rules_and_the_board_numbers_its_rows_and_columns(user):
    user.open("cliff-walk")
    assert user.sees("Each step −1. A fall −100, and the episode ends.")
    assert user.sees("0 1 2 3 0 1 2 3 4 5 6 7 8 9 10 11")


def test_a_clicker_steps_in_present_and_sets_the_speed_outside_it(user):
    user.open("cliff-walk")
    user.press("f11", "page down", "page down", "page up")
    assert user.simulation.steps == 1
    assert not user.sees("Export")
    user.press("escape", "page up")
    assert (user.simulation.steps, user.sees("2 / s")) == (1, True)
