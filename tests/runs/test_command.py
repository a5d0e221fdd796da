import shlex

import pytest

from playground.errors import PlaygroundError
from playground.runs.command import command_for, windows_quoted
from playground.runs.run import FOREVER
from playground.runs.timeline import Timeline
from tests.runs.helpers import go, run_of


def after(episodes, timeline):
    timeline.advance(FOREVER, episodes=episodes)
    return timeline


@pytest.fixture(autouse=True)
def posix_quotes(monkeypatch):
    monkeypatch.setattr("playground.runs.command.windows_quoted", shlex.quote)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [(r"C:\a\b.yaml", r"C:\a\b.yaml"), ("R&D.yaml", '"R&D.yaml"'), ("it's $5", "'it''s $5'")],
)
def test_on_windows_whatever_a_shell_would_read_is_quoted(word, quoted):
    assert windows_quoted(word) == quoted


def test_a_flag_is_needed_wherever_the_level_suggests_otherwise():
    timeline = after(1, Timeline(run_of("jumps", alpha=0.2, epsilon=0.3, epsilon_decay=0.995)))
    assert command_for("jumps", timeline).endswith("1 --epsilon 0.3 --epsilon-decay 0.995")


def test_defaults_need_no_flag():
    timeline = after(500, Timeline(run_of("cliff-walk", alpha=0.5, gamma=0.99)))
    assert command_for("cliff-walk", timeline) == "playground train cliff-walk"


def test_other_settings_become_flags_and_a_path_is_quoted():
    timeline = Timeline(run_of("mountain-car", "sarsa", cells=5, max_steps=4, initial_q=-1e-5))
    timeline.tune({"alpha": 1.0})
    assert shlex.split(command_for("it's $mine.yaml", after(2, timeline))) == [
        *("playground", "train", "it's $mine.yaml", "--agent", "sarsa", "--episodes", "2"),
        *("--alpha", "1", "--initial-q", "-1e-05", "--max-steps", "4", "--cells", "5"),
    ]


def test_what_follows_the_last_finished_episode_does_not_count():
    timeline = after(2, Timeline(run_of("cliff-walk")))
    timeline.tune({"alpha": 0.1})
    timeline.steer(0)
    timeline.advance(1)
    assert command_for("cliff-walk", timeline) == "playground train cliff-walk --episodes 2"


@pytest.mark.parametrize(
    ("meddle", "reason"),
    [
        (lambda timeline: timeline.tune({"alpha": 0.1}), "settings were changed at step 1"),
        (lambda timeline: timeline.steer(0), "by hand"),
    ],
)
def test_no_command_repeats_what_a_person_did(meddle, reason):
    timeline = Timeline(run_of("cliff-walk"))
    timeline.advance(1)
    meddle(timeline)
    with pytest.raises(PlaygroundError, match=reason):
        command_for("cliff-walk", after(3, timeline))


def test_a_run_needs_its_beginning_and_one_episode():
    taught = run_of("cliff-walk")
    taught.q[0, 0] = 1
    for timeline, reason in [
        (Timeline(run_of("cliff-walk")), "no episode has finished"),
        (after(3, Timeline(go(run_of("cliff-walk"), 1))), "from step 0"),
        (after(3, Timeline(taught)), "learned before"),
    ]:
        with pytest.raises(PlaygroundError, match=reason):
            command_for("cliff-walk", timeline)
