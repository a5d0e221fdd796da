import numpy as np
import pytest
from numpy.testing import assert_allclose

from playground.agents.parts.greedy import epsilon_greedy_policy
from playground.solvers.evaluate import best_soft_policy, policy_q
from playground.worlds.load import load_world
from tests.solvers.examples import (
    END,
    chains,
    dense,
    discounted,
    every_policy,
    long_run,
    random_table,
    table_of,
)


def q_from(table, gamma, values):
    moves, rewards = dense(table)
    return rewards + gamma * moves @ values


def test_ties_share_the_greedy_part_and_missing_actions_get_nothing():
    q, counts = np.array([[1.0, 1, 0, 1], [-2, -1, 0, 0], [0, 0, 0, 0]]), np.array([4, 2, 0])
    shared = [[0.3, 0.3, 0.1, 0.3], [0.2, 0.8, 0, 0], [0, 0, 0, 0]]
    assert_allclose(epsilon_greedy_policy(q, counts, 0.4, False), shared)
    assert_allclose(epsilon_greedy_policy(q, counts, 0.4, True)[0], [0.7, 0.1, 0.1, 0.1])


def test_values_with_no_limit_leave_the_others_right():
    table = table_of(
        [[(1, to, 0)] for to in (1, 2, 3, 5)] + [[(1, 1, 0), (1, 2, 0)], [(1, END, 7)]],
        [[(1, 1, 1)]],
        [[(1, 2, -1)]],
        [[(1, 4, 1)]],
        [[(1, 3, -1)]],
        [[(1, 5, 0)]],
    )
    q = policy_q(table, 1, np.array([5, 0, 0, 0, 0, 0]))
    assert_allclose(q[0], [np.inf, -np.inf, np.nan, 0, np.nan, 7])
    assert (q[1:, 1:] == 0).all()


def test_always_left_on_the_cliff_is_finite_only_next_to_the_goal():
    q = policy_q(load_world("cliff-walk-book").table, 1, np.full(48, 3))
    assert q[35].tolist() == [-np.inf, -np.inf, -1, -np.inf]


def test_an_astronomically_long_episode_is_still_priced():
    # Sixty heads in a row take 2 ** 61 - 2 tosses on average.
    tosses = [[[(0.5, s + 1 if s < 59 else END, -1), (0.5, 0, -1)]] for s in range(60)]
    q = policy_q(table_of(*tosses), 1, np.ones((60, 1)))
    assert q[0, 0] == pytest.approx(2 - 2.0**61, rel=1e-12)


def test_random_policies_match_dense_algebra():
    for seed in range(150):
        table = random_table(seed)
        policies = every_policy(table, epsilon=0.3 * (seed % 2))[-1:]
        expected = q_from(table, 0.9, discounted(table, policies, 0.9)[0])
        assert_allclose(policy_q(table, 0.9, policies[0]), expected, atol=1e-9)

        (gain,), (bias,), (swings,), _ = long_run(table, policies)
        reach = np.linalg.matrix_power(np.eye(len(gain)) + chains(table, policies)[0][0], 6)
        finite = dense(table)[0] @ reach @ (swings | (np.abs(gain) > 1e-8)) == 0
        q = policy_q(table, 1, policies[0])
        assert (np.isfinite(q) == finite).all(), seed
        assert_allclose(q[finite], q_from(table, 1, bias)[finite], atol=1e-6)


def best_soft_q(table, gamma, epsilon):
    return policy_q(table, gamma, best_soft_policy(table, gamma, epsilon))


@pytest.mark.slow
def test_the_best_exploring_policy_matches_trying_every_one():
    for seed in range(100):
        table = random_table(seed)
        policies = every_policy(table, epsilon=0.4)
        expected = q_from(table, 0.9, discounted(table, policies, 0.9).max(axis=0))
        assert_allclose(best_soft_q(table, 0.9, 0.4), expected, atol=1e-6)

        gain, bias, swings, _ = long_run(table, policies)
        steady = (np.abs(gain) < 1e-8) & ~swings
        finite = dense(table)[0] @ ((gain.max(axis=0) > 1e-8) | ~steady.any(axis=0)) == 0
        expected = q_from(table, 1, np.where(steady, bias, -1e9).max(axis=0))
        assert_allclose(best_soft_q(table, 1, 0.4)[finite], expected[finite], atol=1e-6)


def test_an_explorer_keeps_away_from_the_edge():
    q = best_soft_q(load_world("cliff-walk-book").table, 1, 0.1)
    assert q[24].argmax() == 0  # up from 2,0, where the optimum turns right
