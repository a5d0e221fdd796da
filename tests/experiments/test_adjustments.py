"""Changing an experiment's values, as the window does, in the text of its file."""

from pathlib import Path

import pytest

from playground.experiments.adjustments import adjusted, adjustments_of
from playground.experiments.reader import parse_experiment, read_experiment, save_copy

BASE = "level: windy\nagents: [sarsa]\n"


def after(text, values):
    return adjusted(parse_experiment(text.encode(), Path("e.yaml")), values)


@pytest.mark.parametrize(
    ("text", "keys", "value", "expected"),
    [
        ("", ("settings", "seed"), 3, "settings: {seed: 3}\n"),
        ("Settings:\n  Initial-Q: 1 # why\n", ("settings", "initial_q"), 2.5,
         "Settings:\n  Initial-Q: 2.5 # why\n"),
        ("sweep:\n  alpha:\n  - 0\n  - 1\n", ("sweep", "alpha"), [0.5],
         "sweep:\n  alpha:\n  - 0.5\n"),
        ("sweep: {alpha: 1}\n", ("sweep", "alpha"), [0.5, "1/n"], "sweep: {alpha: [0.5, 1/n]}\n"),
        ("panels: {runs: 2}\n", ("panels", 0, "runs"), 3, "panels: {runs: 3}\n"),
        ("settings: {alpha: &a 0.5, epsilon: *a}\n", ("settings", "alpha"), 1.0,
         "settings: {alpha: 1, epsilon: 0.5}\n"),
    ],
)  # fmt: skip
def test_only_the_value_changes_in_the_file(text, keys, value, expected):
    assert after(BASE + text, {keys: value}).experiment.source.text == BASE + expected


def test_a_choice_drops_the_settings_that_it_leaves_with_no_use():
    text = "lab: prediction\nsettings: {features: aggregation, groups: 5}\n"
    results = after(text, {("settings", "features"): "fourier"})
    assert results.experiment.source.text == "lab: prediction\nsettings: {features: fourier}\n"


def test_a_default_is_offered_only_if_all_agents_share_it():
    results = after("level: windy\nagents: [sarsa, n-step-sarsa]", {})
    offered = {each.parameter.name: each.value for each in adjustments_of(results)}
    assert offered["runs"] == 10 and offered["n"] == 4 and "alpha" not in offered


def test_a_saved_copy_says_which_settings_its_caption_and_labels_mean(tmp_path):
    text = f"level: windy\ncaption: >-\n  {'x' * 994}\n  wins.\ndescription: Slow wins.\n"
    text += "agents: [{agent: sarsa, label: α 0.1, settings: {alpha: 0.1}}]\n"
    experiment = parse_experiment(text.encode(), tmp_path / "e.yaml")
    changed = adjusted(experiment, {("agents", 0, "settings", "alpha"): 0.5}).experiment
    again = adjusted(read_experiment(save_copy(changed)), {("runs",): 3}).experiment
    copy = read_experiment(save_copy(again))
    assert copy.design.agents[0].label == "α 0.1 (changed to alpha 0.5)"
    assert copy.design.caption == f"With the original settings: {'x' * 994} wins."
    assert copy.description == "With the original settings: Slow wins."
