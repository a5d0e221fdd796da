"""The loop that a student reads first is the same algorithm as the real one."""

import numpy as np
import pytest

import playground
from playground.agents.a_plain_loop import q_learning
from playground.gym import LevelEnv


@pytest.mark.parametrize("level", ["cliff-walk", "frozen-lake", "four-by-three"])
def test_it_gives_the_same_run_as_the_real_loop(level):
    settings = {"alpha": 0.5, "gamma": 0.9, "epsilon": 0.3}
    real = playground.train(
        level, episodes=60, seed=7, max_steps=30, initial_q=0, ties="first", **settings
    )
    env, rng = LevelEnv(level, max_steps=30), np.random.default_rng([7, 0])
    env.np_random, q = rng, np.zeros(real.q.shape)
    q_learning(env, q, 60, rng=rng, **settings)
    assert real.steps.sum() > 200
    np.testing.assert_array_equal(q, np.nan_to_num(real.q))
