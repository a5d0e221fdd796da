import itertools
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.runs import timeline as module
from playground.runs.timeline import Timeline
from tests.runs.helpers import assert_same, go, run_of


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """Checkpoints are spaced by time, so a made-up clock makes them frequent and repeatable."""
    ticks = itertools.count()
    monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda: next(ticks) / 2000))


def fresh(agent="sarsa-lambda"):
    return run_of("four-by-three", agent, max_steps=12)


def straight_through(agent, script, until):
    """The same run with no timeline. `script` maps steps to (settings, a move by hand or None)."""
    run = fresh(agent)
    for step in range(until + 1):
        changes, action = script.get(step, ({}, None))
        run.tune(changes)
        if step < until:
            run.advance(1, **({} if action is None else {"action": action}))
    return run.state


DEEDS = st.one_of(
    st.tuples(st.just("seek"), st.integers(0, 150)),
    st.tuples(st.just("steer"), st.integers(0, 3)),
    st.tuples(st.sampled_from(["alpha", "epsilon"]), st.sampled_from([0.0, 0.3, 1.0])),
)


@pytest.mark.slow
@settings(max_examples=60)
@given(st.sampled_from(["q-learning", "n-step-sarsa", "dyna-q"]), st.lists(DEEDS, max_size=14))
def test_any_travel_equals_the_run_that_went_straight_there(agent, deeds):
    timeline, script = Timeline(fresh(agent)), {}
    timeline._spacing = 0.001
    for deed, value in deeds:
        now = timeline.run.steps
        if deed == "seek":
            timeline.seek(value)
        else:
            script = {step: entry for step, entry in script.items() if step <= now}
            changes = script.get(now, ({}, None))[0]
            if deed == "steer":
                script[now] = changes, value
                timeline.steer(value)
                timeline.advance(1)
            else:
                script[now] = changes | {deed: value}, None
                timeline.tune({deed: value})
        assert_same(timeline.run.state, straight_through(agent, script, timeline.run.steps))


def test_a_change_in_the_past_drops_the_old_future():
    timeline = Timeline(fresh())
    timeline.seek(50)
    timeline.tune({"alpha": 0.1})
    timeline.seek(90)
    timeline.seek(20)
    assert (timeline.last, timeline.run.settings["alpha"]) == (90, 0.05)
    timeline.tune({"epsilon": 0.9})
    assert timeline.last == 20
    timeline.seek(90)
    assert timeline.run.settings["alpha"] == 0.05


def test_checkpoints_stay_within_their_budget(monkeypatch):
    timeline = Timeline(fresh())
    monkeypatch.setattr(module, "BUDGET", 5 * timeline.checkpoints[0].size)
    for _ in range(1500):
        timeline.advance(1)
    assert 2 <= len(timeline.checkpoints) <= 5
    timeline.seek(700)
    assert_same(timeline.run.state, go(fresh(), 700).state)


def test_a_fork_travels_alone():
    timeline = Timeline(fresh())
    timeline.seek(40)
    fork = timeline.fork()
    fork.seek(10)
    fork.tune({"alpha": 1.0})
    fork.seek(99)
    assert (timeline.last, timeline.events) == (40, [])
    assert_same(timeline.run.state, go(fresh(), 40).state)


def test_a_resumed_run_goes_back_only_to_where_it_was_opened():
    timeline = Timeline(go(fresh(), 30))
    timeline.seek(60)
    timeline.seek(0)
    assert_same(timeline.run.state, go(fresh(), 30).state)


def test_one_episode_stops_at_its_end():
    timeline = Timeline(fresh())
    timeline.advance(10**9, rounds=3)
    assert (timeline.run.counts.episodes, timeline.run.episode.time) == (3, 0)


def test_a_step_back_is_short_however_far_apart_the_checkpoints_are(monkeypatch):
    monkeypatch.setattr(module, "RECENT_SPACING", 0.002)  # a few strides of the made-up clock
    timeline = Timeline(fresh("q-learning"))
    timeline._spacing, timeline.run.stride_seconds = 1000, lambda in_frame: 0
    timeline.advance(300)
    timeline.rewind_toward(299)
    assert len(timeline.checkpoints) == 1 and 250 < timeline.run.steps <= 299
    timeline.seek(200)
    timeline.rewind_toward(199)
    assert 150 < timeline.run.steps <= 199
    timeline.seek(300)
    timeline.run.restore(timeline.checkpoints[0].state)
    timeline.tune({"alpha": 1.0})  # The recent checkpoints are of a future that is now gone.
    timeline.seek(299)
    assert_same(
        timeline.run.state, straight_through("q-learning", {0: ({"alpha": 1.0}, None)}, 299)
    )
