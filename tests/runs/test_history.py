import pytest

from playground.runs.history import NOTICEABLE, ValueChange, history
from playground.runs.timeline import Timeline
from tests.runs.helpers import run_of, world_of

RIGHT = 1


def test_each_change_has_its_step_episode_and_values():
    world = world_of("start: a\nstates: {a: {go: [{to: b, reward: 8}]}, b: {go: [{to: c}]}, c: }")
    timeline = Timeline(run_of(world))
    timeline.seek(6)
    past = history(timeline.fork(), 6, 0, 0, most=2)
    assert past.changes == [ValueChange(5, 3, 6, 7), ValueChange(3, 2, 4, 6)]
    assert (past.steps, past.values) == (list(range(7)), [0, 4, 4, 6, 6, 7, 7])


def test_a_run_that_has_not_begun_has_one_point():
    assert history(Timeline(run_of("cliff-walk")), 0, 36, 0) == ([0], [0], [])


@pytest.mark.parametrize("agent", ["sarsa", "sarsa-lambda", "dyna-q", "semi-gradient-sarsa"])
def test_it_finds_every_change_that_watching_each_step_sees(agent):
    timeline = Timeline(run := run_of(world_of("grid: S....G"), agent, epsilon=0.5))
    seen = []
    for step in range(1, 600):
        if step % 50 == 0 or run.episode.time == 0:
            timeline.steer(RIGHT)
        old = run.value(0, RIGHT)
        timeline.advance(1)
        if abs(run.value(0, RIGHT) - old) > NOTICEABLE * abs(old):
            seen.append((step, old, run.value(0, RIGHT)))
    found = history(timeline.fork(), run.steps, 0, RIGHT, most=1000).changes
    assert [(change.step, change.old, change.new) for change in found] == seen[::-1]
    assert len(seen) > 20
