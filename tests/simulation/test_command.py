import shlex

import pytest

from playground import Simulation
from playground.core.errors import PlaygroundError
from playground.simulation.command import command_for, windows_quoted
from tests.runs.helpers import go, run_of


def after(episodes, simulation):
    simulation.run(episodes=episodes)
    return simulation


@pytest.fixture(autouse=True)
def posix_quotes(monkeypatch):
    monkeypatch.setattr("playground.simulation.command.windows_quoted", shlex.quote)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [(r"C:\a\b.yaml", r"C:\a\b.yaml"), ("R&D.yaml", '"R&D.yaml"'), ("it's $5", "'it''s $5'")],
)
def test_on_windows_whatever_a_shell_would_read_is_quoted(word, quoted):
    assert windows_quoted(word) == quoted


def test_a_flag_is_needed_wherever_the_level_suggests_otherwise():
    simulation = after(1, Simulation("jumps", alpha=0.2, epsilon=0.3, epsilon_decay=0.995))
    assert command_for(simulation, "jumps").endswith("1 --epsilon 0.3 --epsilon-decay 0.995")


def test_defaults_need_no_flag():
    simulation = after(500, Simulation("cliff-walk", alpha=0.5, gamma=0.99))
    assert command_for(simulation, "cliff-walk") == "playground train cliff-walk"


def test_other_settings_become_flags_and_a_path_is_quoted():
    simulation = Simulation("mountain-car", "sarsa", cells=5, max_steps=4, initial_q=-1e-5)
    simulation.set(alpha=1)
    assert shlex.split(command_for(after(2, simulation), "it's $mine.yaml")) == [
        *("playground", "train", "it's $mine.yaml", "--agent", "sarsa", "--episodes", "2"),
        *("--alpha", "1", "--initial-q", "-1e-05", "--max-steps", "4", "--cells", "5"),
    ]


def test_what_follows_the_last_finished_episode_does_not_count():
    simulation = after(2, Simulation("cliff-walk"))
    simulation.set(alpha=0.1)
    simulation.step(action=0)
    assert command_for(simulation, "cliff-walk") == "playground train cliff-walk --episodes 2"


@pytest.mark.parametrize(
    ("meddle", "reason"),
    [
        (lambda simulation: simulation.set(alpha=0.1), "settings were changed at step 1"),
        (lambda simulation: simulation.step(action=0), "by hand"),
    ],
)
def test_no_command_repeats_what_a_person_did(meddle, reason):
    simulation = Simulation("cliff-walk")
    simulation.step()
    meddle(simulation)
    with pytest.raises(PlaygroundError, match=reason):
        command_for(after(3, simulation), "cliff-walk")


def test_a_run_needs_its_beginning_and_one_episode():
    taught = after(1, Simulation("cliff-walk"))
    for simulation, reason in [
        (Simulation("cliff-walk"), "no episode has finished"),
        (after(3, Simulation.from_run(go(run_of("cliff-walk"), 1))), "from step 0"),
        (after(3, taught.in_level(taught.world)), "edited at step"),
    ]:
        with pytest.raises(PlaygroundError, match=reason):
            command_for(simulation, "cliff-walk")
