import threading

import numpy as np
import pytest

from playground.agents.registry import AGENTS
from playground.core.errors import PlaygroundError
from playground.core.tasks import Cancelled, Task, raise_if_cancelled
from playground.runs import many
from playground.runs.many import band, in_parallel
from playground.runs.measures import MEASURES, RunMeasure
from playground.runs.replay import action_names, greedy_replay
from playground.runs.run import Run
from playground.runs.training import train_many, train_steps
from playground.worlds.load import load_world

CLIFF, Q = load_world("cliff-walk-book"), AGENTS["q-learning"]


@pytest.mark.parametrize(("runs", "cores"), [(3, 1), (3, 2), (9, 5)])
def test_a_run_does_not_depend_on_the_other_runs_or_the_threads(monkeypatch, runs, cores):
    monkeypatch.setattr(many, "CORES", cores)
    alone = Run(CLIFF, Q, {"seed": 7}, index=2)
    alone.advance(10**6, rounds=15)
    trained = train_many(CLIFF, Q, {"seed": 7}, 15, runs)
    assert trained.returns[2].tolist() == alone.curve.means[:, 0].tolist()
    assert trained.steps[2].sum() == alone.steps
    assert trained.first.index == 0


@pytest.mark.parametrize("most_steps", [40, 50_000])
@pytest.mark.parametrize(
    ("agent", "settings"),
    [("q-learning", {"epsilon_decay": 0.9}), ("monte-carlo", {"exploring_starts": "on"})],
)
def test_short_runs_that_reuse_their_arrays_are_as_if_alone(
    monkeypatch, agent, settings, most_steps
):
    """With a limit of 40 steps, some of the runs turn out not to be short."""
    monkeypatch.setattr("playground.runs.short_runs.MOST_STEPS", most_steps)
    monkeypatch.setattr("playground.runs.short_runs.BLOCK", 3)
    world, agent = load_world("four-by-three"), AGENTS[agent]
    by_episodes = train_many(world, agent, settings, 4, 6)
    by_steps = train_steps(world, agent, settings, 150, 6)
    for index in range(6):
        alone = Run(world, agent, settings, index)
        alone.advance(150)
        alone.advance(1000, rounds=4)
        returns = alone.curve.means[:, 0].tolist()
        assert by_episodes.returns[index].tolist() == returns[:4]
        assert by_steps.returns[index].tolist() == returns[: by_steps.returns.shape[1]] != []


def test_every_episode_is_kept_and_marked_if_it_was_cut():
    trained = train_many(CLIFF, Q, {"max_steps": 3}, 2501, 2)  # the goal is 13 steps away
    assert trained.steps.shape == (2, 2501)
    assert (trained.steps == 3).all() and trained.cut.all()


def test_q_learning_on_the_cliff_earns_what_another_implementation_does():
    returns = train_many(CLIFF, Q, {}, 500, 200).returns
    assert returns[:, -100:].mean() == pytest.approx(-50.2, abs=2)


def test_progress_rises_to_one():
    shares = []
    train_many(CLIFF, Q, {}, 2000, 50, shares.append)
    assert shares[-1] == 1 and all(0 <= share <= 1 for share in shares)


def test_too_many_episodes_are_refused():
    with pytest.raises(PlaygroundError, match="limit of 10,000,000"):
        train_many(CLIFF, Q, {}, 1001, 10_000)


def test_cancelling_a_task_stops_its_workers():
    began, workers = threading.Event(), []

    def endless(index):
        workers.append(threading.current_thread())
        began.set()
        while True:
            raise_if_cancelled()

    task = Task(lambda: in_parallel(endless, 100, threads=2))
    task.start()
    began.wait()
    task.cancel()
    with pytest.raises(Cancelled):
        task.result()
    for worker in workers:
        worker.join(30)
        assert not worker.is_alive()


def test_one_failure_stops_the_rest():
    def task(index):
        if index == 1:
            raise PlaygroundError("no good")
        while True:
            raise_if_cancelled()

    with pytest.raises(PlaygroundError, match="no good"):
        in_parallel(task, 2, threads=2)


def test_the_band_is_students():
    mean, low, high = band(np.array([[1.0, 5], [2, 5], [3, 5]]))
    half = 4.302653 / 3**0.5  # t for 2 degrees of freedom, and a deviation of 1
    assert mean.tolist() == [2, 5]
    assert low == pytest.approx([2 - half, 5]) and high == pytest.approx([2 + half, 5])


def test_the_greedy_replay_walks_the_edge_and_leaves_the_run_alone():
    run = train_many(CLIFF, Q, {}, 500, 1).first
    before = run.state.rng.bit_generator.state
    assert action_names(CLIFF, greedy_replay(run)) == ["up", *["right"] * 11, "down"]
    assert run.state.rng.bit_generator.state == before


def test_a_car_that_pushes_the_way_it_moves_reaches_the_flag():
    run = Run(load_world("mountain-car"), Q, {"ties": "first"})
    assert greedy_replay(run).outcome == "limit"  # always left
    run.q[run.world.points[:, 1] > 0, 2] = 1
    path = greedy_replay(run)
    assert path.outcome == "end" and path.total_reward == -len(path.actions) > -200


def test_a_table_of_cells_climbs_the_hill_as_another_implementation_does():
    trained = train_many(load_world("mountain-car"), Q, {"alpha": 0.1, "epsilon": 0}, 5000, 5)
    assert trained.steps[:, 4500:].mean() == pytest.approx(180, abs=10)


@pytest.mark.parametrize(
    ("agent", "chosen", "by_step"),
    [
        ("td", {"n": 3}, False),
        ("td", {"n": 3}, True),
        ("td-lambda", {"lambda": 1, "alpha": 0.4}, False),  # which diverges
    ],
)
def test_errors_found_afterwards_are_those_read_on_the_way(agent, chosen, by_step):
    def errors(measure):
        run = Run(load_world("random-walk-19"), AGENTS[agent], chosen)
        recording = many.Recording(run, many.Schedule.evenly(300, by_step=by_step), [measure])
        return recording.finish()[0]

    error = MEASURES["error"]
    on_the_way = errors(RunMeasure(error.label, error.read))
    assert np.isnan(on_the_way[-1]) == (agent == "td-lambda") and not np.isnan(on_the_way[0])
    np.testing.assert_array_equal(errors(error), on_the_way)
