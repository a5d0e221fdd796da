import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import playground
import playground.gym
from playground.levels.library import shipped_levels
from tests.runs.helpers import world_of


def make(level, **options):
    return gymnasium.make("playground/Level-v0", level=level, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "level", [*(path.stem for path in shipped_levels()), "mountain-car", "cartpole", "gym:Taxi-v4"]
)
def test_gymnasiums_checker_has_nothing_to_say(level):
    with warnings.catch_warnings(action="error"):
        if level == "cartpole":  # whose speeds have no bounds, as in Gymnasium's own
            warnings.filterwarnings("ignore", ".*Box observation space m..imum value is -?infinity")
        check_env(make(level, render_mode="rgb_array").unwrapped)


def test_the_cliff_matches_gymnasiums_step_for_step():
    ours, theirs = make("cliff-walk-book"), gymnasium.make("CliffWalking-v1")
    assert ours.reset(seed=0)[0] == theirs.reset(seed=0)[0]
    for action in [1, 3, 0, *[1] * 12, 2]:
        step = ours.step(action)
        assert step[:4] == theirs.step(action)[:4]
    assert step[2]


def test_the_step_limit_truncates():
    env = make("racing-car", max_steps=3)
    env.reset(seed=0)
    assert [env.step(0)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


def test_a_state_with_fewer_actions_masks_them_and_wraps_around():
    states = "{a: {x: [{to: b}], y: [{to: c}]}, b: {z: [{to: c, reward: 7}]}, c: }"
    env = make(world_of(f"start: a\nstates: {states}"))
    assert env.reset()[1]["action_mask"].tolist() == [1, 1]
    assert env.step(0)[4]["action_mask"].tolist() == [1, 0]
    assert env.step(1)[:3] == (2, 7.0, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("action", [4, -1, 0.5])
def test_an_action_outside_the_space_is_refused(action):
    env = make("cliff-walk").unwrapped
    env.reset()
    with pytest.raises(gymnasium.error.InvalidAction):
        env.step(action)


def test_the_picture_follows_the_agent():
    env = make("cliff-walk", render_mode="rgb_array")
    env.reset()
    before = env.render()
    env.step(0)
    assert not np.array_equal(before, env.render())


@pytest.mark.parametrize(
    ("options", "limit"),
    [({}, 1000), ({"max_episode_steps": 5000}, 5000), ({"max_episode_steps": 7}, 7)],
)
def test_a_step_limit_given_to_make_replaces_the_levels(options, limit):
    env = gymnasium.make("playground/Level-v0", **options)
    env.reset(seed=0)
    assert [env.step(3)[3] for _ in range(limit)] == [False] * (limit - 1) + [True]


@pytest.mark.slow
def test_the_table_is_gymnasium_s_own_on_the_frozen_lake():
    def merged(outcomes):
        found = {}
        for probability, *outcome in outcomes:
            found[tuple(outcome)] = found.get(tuple(outcome), 0) + probability
        return found

    ours = gymnasium.make("playground/Level-v0", level="frozen-lake")
    theirs = gymnasium.make("FrozenLake-v1").unwrapped.P
    for state, actions in ours.unwrapped.P.items():
        for action, outcomes in actions.items():  # theirs go left, down, right, up
            assert merged(outcomes) == pytest.approx(merged(theirs[state][3 - action]))
    assert playground.solve(ours).values[0] == pytest.approx(0.542026, abs=1e-6)
