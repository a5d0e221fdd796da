"""The book's figures, and other experiments, in the window."""

import threading

import numpy as np
import pygame
import pytest

from playground.experiments import runner
from playground.experiments.reader import read_experiment
from playground.files.paths import user_folder

TINY = """name: Tiny  # a comment
level: cliff-walk
episodes: 20
runs: 1
settings: {epsilon: 0.2}
agents: [q-learning, {agent: sarsa, label: Slow, settings: {alpha: 0.1}}]
"""


def finished(user):
    screen = user.app.navigation.screen
    user.send([])
    user.until(lambda: screen.results and screen.picture.fresh)
    user.send([])
    return screen.results


@pytest.fixture
def opened(user, tmp_path):
    def opened(text):
        (tmp_path / "tiny.yaml").write_text(text, "utf-8")
        user.drop(tmp_path / "tiny.yaml")
        return finished(user)

    return opened


def place_of(user, part, line, k):
    placed = user.app.navigation.screen.picture._work.value.places[part]
    origin = pygame.Vector2(user.control(placed.part.title).rect.topleft) - placed.rect.topleft
    return origin + placed.points[line][k].tolist()


def test_a_click_on_a_curve_opens_that_run_there_and_escape_leads_back(user, opened):
    results = opened(TINY)
    user.hover(point := place_of(user, 0, 1, 11))
    assert "Slow, episode 12:" in user.text
    user.drag(point)
    run = user.simulation.algorithm
    assert (run.agent.name, run.settings["alpha"], run.rounds) == ("sarsa", 0.1, 12)
    assert user.workspace.name == "cliff-walk" and not user.document.dirty
    user.simulation.run(episodes=8)
    assert run.curve.means[:, 0].tolist() == results.measured[1].values[0].tolist()
    user.press("escape")
    assert finished(user) is results


@pytest.mark.slow
def test_a_click_on_a_board_opens_its_run_and_view(user, opened):
    opened("level: jumps\nagents: value-iteration\nplot: board\nat: [2]\nview: values")
    user.do("All settings…")
    user.type("Shown at values", "step 3, 2")
    user.press("escape")
    results = finished(user)
    user.click("Values after 2 sweeps")
    assert (user.simulation.rounds, user.simulation.display.view) == (2, "Values")
    assert np.array_equal(user.simulation.values, results.stills[1].values)


@pytest.mark.slow
def test_the_figure_follows_its_settings_and_a_copy_keeps_them(user, opened, tmp_path):
    opened(TINY + "sweep:\n  gamma: [0.5, 0.6, 0.7, 1]\n")
    user.type("Episodes", "7")
    finished(user)
    user.do("All settings…")
    user.type("Step size α value", "0.3")
    user.type("Discount γ values", "0.9, 1/4")
    user.press("escape")
    settings = [each.trial.setup.agents[0].settings for each in finished(user).measured]
    assert [(each["alpha"], each["gamma"]) for each in settings[2:]] == [(0.3, 0.9), (0.3, 0.25)]
    user.do("Save a copy to edit", "Save a copy to edit")
    expected = TINY.replace("20", "7").replace("0.1", "0.3") + "sweep:\n  gamma: [0.9, 0.25]\n"
    expected = expected.replace("Slow", "Slow (changed to alpha 0.3)")
    assert (tmp_path / "tiny-copy-2.yaml").read_text("utf-8") == expected
    user.do("Reset")
    assert finished(user).measured[0].values.shape == (1, 20)


@pytest.mark.slow
def test_a_change_that_cannot_run_is_taken_back(user, opened):
    results = opened(TINY)
    user.app.navigation.screen.settings.changed = {("runs",): 100_000, ("episodes",): 10**7}
    user.until(lambda: "over the limit" in user.app.host.notices.text)
    assert "tiny.yaml" not in user.app.host.notices.text and finished(user) is results


@pytest.mark.slow
def test_curves_are_drawn_from_the_runs_that_have_finished(user, tmp_path, monkeypatch):
    go_on, start = threading.Event(), runner._Batch.start

    def held(batch, index):
        assert index < 2 or go_on.wait(60)
        return start(batch, index)

    monkeypatch.setattr(runner._Batch, "start", held)
    (tmp_path / "tiny.yaml").write_text(TINY.replace("runs: 1", "runs: 5"))
    user.drop(tmp_path / "tiny.yaml")
    user.waits_to_see("Mean of 2 of 5 runs")
    assert "Figure and CSV…" not in user.app.gui.commands
    go_on.set()
    assert user.waits_to_see("Mean of 5 runs")


@pytest.mark.slow
def test_a_card_of_the_book_opens_its_figure_which_can_be_copied_and_exported(user, tmp_path):
    user.click("The book")
    user.waits_to_see("Dynamic programming")
    user.click("Figure 3.5")
    finished(user)
    user.do("Save a copy to edit")
    copy = read_experiment(user_folder("experiments") / "figure-3.5-copy.yaml")
    assert copy.design.book == "figure 3.5"
    for ending, start in ("svg", b"<?xml"), ("pdf", b"%PDF"):
        user.do("Figure as PNG, SVG or PDF…")
        user.click(ending.upper(), "Save")
        assert (tmp_path / f"figure-3.5.{ending}").read_bytes().startswith(start)
    user.press("escape")
    assert user.waits_to_see("Dynamic programming")


def test_a_figure_is_presented_and_so_is_a_run_that_is_opened_from_it(user, opened):
    opened(TINY)
    figure = user.app.navigation.screen
    user.press("f11")
    assert figure.presenting and "Export" not in user.text
    user.click("Watch a run", "Slow")
    assert user.simulation.title == "Sarsa" and user.app.navigation.screen.presenting
    user.press("escape")
    assert user.app.navigation.screen is figure and figure.presenting
    user.press("escape")
    assert user.app.navigation.screen is figure and not figure.presenting


def test_the_figure_stays_in_sight_of_its_settings_and_a_label_names_a_change(user, opened):
    opened(TINY)
    user.press("s")
    user.type("Step size α value", "0.3")
    labels = [each.trial.label for each in finished(user).measured]
    assert labels == ["Q-learning", "Slow (changed to alpha 0.3)"]
    assert user.dialog is None and user.sees("Return per episode")
