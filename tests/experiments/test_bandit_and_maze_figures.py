"""The claims in the captions of chapters 2 and 8.

The testbed's figures are those of a separate implementation, over 4,000 runs.
"""

import numpy as np
import pytest

import playground
from playground.experiments import runner
from playground.experiments.reader import Entry
from tests.experiments.test_shipped import curves, run

pytestmark = pytest.mark.slow
AGENTS = (Entry(agent="q-learning"),)


def late(means):
    return means[:, -100:].mean(axis=1)


def assert_rewards(means, overall, in_the_end):
    assert means.mean(axis=1) == pytest.approx(overall, abs=0.04)
    assert late(means) == pytest.approx(in_the_end, abs=0.04)


def test_a_little_exploring_pays_on_the_testbed():
    rewards, best = curves("figure-2.2").reshape(2, 3, -1)
    assert_rewards(rewards, [1.024, 1.192, 1.305], [1.035, 1.312, 1.368])
    assert late(best) == pytest.approx([0.35, 0.60, 0.80], abs=0.03)


def test_optimism_does_worse_at_first_and_better_in_the_end():
    rewards, best = (
        curves("figure-2.3", measure=("return", "best arm")).reshape(2, 2, -1).swapaxes(0, 1)
    )
    assert_rewards(rewards[:1], [1.297], [1.500])
    assert late(best) == pytest.approx([0.86, 0.75], abs=0.03)
    assert best[0, :100].mean() < best[1, :100].mean()
    assert best[0, :50].argmax() + 1 == 11


def test_ucb_tries_each_arm_once_and_then_earns_more():
    rewards, best = (
        curves("figure-2.4", measure=("return", "best arm")).reshape(2, 2, -1).swapaxes(0, 1)
    )
    assert_rewards(rewards, [1.391, 1.305], [1.487, 1.368])
    assert late(best)[0] == pytest.approx(0.86, abs=0.03)
    assert best[0, :10].sum() == pytest.approx(1)
    assert rewards[0, :20].argmax() + 1 == 11


def test_the_gradient_bandit_needs_its_baseline():
    small, large, small_without, large_without = late(curves("figure-2.5"))
    assert (small, small_without) == pytest.approx((0.85, 0.49), abs=0.03)
    assert large - large_without > small - small_without - 0.03


def test_each_bandit_method_is_best_between_the_ends_of_its_range():
    lines = np.split(curves("figure-2.6", runs=600).mean(axis=1), [6, 14, 21])
    assert all(0 < line.argmax() < len(line) - 1 for line in lines)
    greedy, gradient, ucb, optimistic = (line.max() for line in lines)
    assert ucb > max(greedy, gradient, optimistic)
    assert (ucb, greedy) == pytest.approx((1.47, 1.3), abs=0.05)


@pytest.mark.parametrize("level", ["bandit", "frozen-lake", "windy"])
def test_short_runs_are_the_runs_of_train(level, monkeypatch):
    """On the windy grid, the runs turn out too long to be taken as short ones."""
    monkeypatch.setattr(runner, "MANY_RUNS", 3)
    monkeypatch.setattr("playground.runs.short_runs.BLOCK", 3)
    monkeypatch.setattr("playground.runs.short_runs.MOST_STEPS", 700)
    settings = {"alpha": 0.3, "epsilon": 0.2, "epsilon_decay": 0.99, "seed": 7}
    design = {"level": level, "agents": AGENTS, "settings": settings, "runs": 8, "episodes": 31}
    measure = ("return", "cumulative reward")
    returns, totals = run("figure-2.3", measure=measure, **design)
    trained = playground.train(level, "q-learning", runs=8, episodes=31, initial_q=0, **settings)
    assert np.array_equal(returns.values, trained.returns)
    assert totals.values == pytest.approx(trained.returns.cumsum(axis=1))
    assert returns.cut.tolist() == [[cut, 31] for cut in trained.cut.sum(axis=1)]


def test_five_planning_steps_shorten_the_maze_in_about_six_episodes():
    steps = curves("figure-8.2")
    known_after = [np.flatnonzero(each >= 20)[-1] + 2 for each in steps]
    assert known_after == [pytest.approx(30, abs=5), pytest.approx(6, abs=1), 3]


def test_after_the_block_dyna_q_plus_always_finds_the_new_way():
    plus, plain = (each.values for each in run("figure-8.4"))
    for earned in plus, plain:
        before, after = np.diff(earned[:, [799, 999, 1199]].mean(axis=0))
        assert after < before / 10
    assert (plus[:, -1] > plus[:, 999]).all() and plus[:, -1].mean() > plain[:, -1].mean()
    assert (plain[:, -1] > plain[:, 999]).mean() == pytest.approx(0.5, abs=0.1)


def test_only_dyna_q_plus_takes_the_shortcut():
    plus, plain = (each.values for each in run("figure-8.5", runs=40))
    before, _, after = np.diff(plus[:, [1999, 2999, 4999, 5999]].mean(axis=0))
    assert after / before == pytest.approx(1.5, abs=0.15)
    by_the_long_way = 1000 / 16 + 1
    assert (plus[:, -1] - plus[:, 4999] > by_the_long_way).all()
    assert (plain[:, -1] - plain[:, 4999] > by_the_long_way).mean() < 0.2


def test_prioritized_sweeping_needs_a_third_of_the_updates():
    values = np.array([each.values for each in run("example-8.4", runs=2)])
    assert (values[..., -1] == values[..., -2]).all()  # every run ended early
    dyna, sweeping = values[..., -1].mean(axis=1).reshape(2, -1)
    assert dyna / sweeping == pytest.approx(3, abs=0.6)
