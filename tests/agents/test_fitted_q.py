import subprocess
import sys

import numpy as np
import pytest

from playground.agents.approximate.fitted_q import MODELS, explain, fit, learn
from playground.agents.records import Transition
from playground.core.errors import PlaygroundError
from playground.core.tasks import TaskGroup
from playground.runs.replay import greedy_replay
from playground.worlds.mountain_car import MountainCar
from tests.runs.helpers import assert_same, go, run_of, world_of

RIGHT = 1


def fitted(model, *steps, **chosen):
    run = run_of(world_of("grid: S..G"), "fitted-q", model=model, gamma=0.5, **chosen)
    for step in steps:
        learn(run.state.agent, step, run.state.rng)
    fit(run.state.agent)
    return run


@pytest.mark.parametrize("model", ["linear", "tree", "neighbours"])
def test_each_sweep_carries_the_reward_one_step_back(model):
    last = Transition(2, RIGHT, 8, 3, terminated=True)
    run = fitted(
        model, Transition(0, RIGHT, 0, 1, truncated=True), Transition(1, RIGHT, 0, 2), last
    )
    assert run.q[:, RIGHT] == pytest.approx([2, 4, 8, 0])
    note = explain(run.state.agent, last, run.latest.update).note
    assert "3 sweeps over 12 rows" in note and "from 2.31 to 0" in note  # 8 / sqrt(12)


def test_a_pair_is_fitted_to_its_mean_target_and_an_untried_one_keeps_its_start():
    steps = [Transition(2, RIGHT, reward, 3, terminated=True) for reward in (1, 1, 7)]
    assert fitted("tree", *steps, initial_q=5).q[2].tolist() == [5, 3, 5, 5]


def test_a_pair_whose_steps_have_left_the_buffer_keeps_its_last_target():
    run = fitted("tree", Transition(2, RIGHT, 8, 3, terminated=True), buffer=1)
    learn(run.state.agent, Transition(1, RIGHT, 0, 2), run.state.rng)
    fit(run.state.agent)
    assert run.q[1:3, RIGHT].tolist() == [4, 8]


@pytest.mark.parametrize(("model", "unseen"), [("linear", 5), ("tree", 8), ("neighbours", 8)])
def test_what_each_model_says_of_a_state_that_it_never_saw(model, unseen):
    run = fitted(model, Transition(2, RIGHT, 8, 3, terminated=True), initial_q=5)
    assert run.q[0, RIGHT] == unseen


@pytest.mark.parametrize("model", ["linear", "tree", "neighbours"])
def test_it_finds_the_edge_of_the_cliff(model):
    run = run_of("cliff-walk", "fitted-q", model=model)
    run.train(150)
    route = greedy_replay(run)
    assert (route.outcome, len(route.actions), route.total_reward) == ("end", 13, -12)


def test_the_network_reduces_its_error():
    run, reports = run_of("cliff-walk", "fitted-q", model="network", max_steps=100), []
    for episode in range(2, 30):
        run.train(episode)
        reports.append(run.state.agent.extra.report.copy())
    _, _, before, after = np.transpose(reports)
    assert after.mean() < before.mean() and after.min() < before.max() / 2


@pytest.mark.parametrize("model", MODELS)
def test_fitting_on_a_thread_changes_nothing(model):
    plain, threaded = (run_of(MountainCar(), "fitted-q", model=model, max_steps=50) for _ in "ab")
    with TaskGroup() as tasks:
        while threaded.steps < 120:
            threaded.advance(120 - threaded.steps, tasks=tasks)
            tasks.wait()
    assert_same(go(plain, 120).state, threaded.state)


def test_a_graph_suits_the_linear_model_only():
    run = run_of("racing-car", "fitted-q", model="linear", max_steps=50)
    run.train(60)
    assert run.q[0].max() == pytest.approx(15.5, abs=1)
    with pytest.raises(PlaygroundError, match="here use model linear"):
        run_of("racing-car", "fitted-q", model="tree")


@pytest.mark.slow
def test_scikit_learn_is_not_imported_before_the_first_fit():
    code = "from tests.runs.helpers import *; import sys; run_of('cliff-walk', 'fitted-q').train(1)"
    subprocess.run(
        [sys.executable, "-c", code + "; assert 'sklearn' not in sys.modules"], check=True
    )
