"""Experiments with panels, boards, sweeps of their own, and a number in the book."""

import csv

import numpy as np
import pytest

from playground import PlaygroundError, Simulation
from playground.experiments.charts import parts_of
from playground.experiments.figure import ExperimentFigure
from playground.experiments.reader import find_experiment, read_experiment
from playground.experiments.report import summary, write_results
from playground.experiments.runner import Results, run_experiment
from playground.files.paths import user_folder
from playground.runs.run import Run

# One step that pays 8, so that n episodes leave a value of 8 (1 - (1 - alpha)^n).
STEP = "level: {start: a, states: {a: {go: [{to: b, reward: 8}]}, b: {}}}\n"
BASE = STEP + "agents: [q-learning]\nepisodes: 3\n"
CORRIDOR = "level: {grid: S..G, gamma: 1, step_reward: -1, tiles: {G: {reward: -1}}}\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "e.yaml").write_text(text, "utf-8")
        return read_experiment(tmp_path / "e.yaml")

    return read


@pytest.fixture
def run(read):
    return lambda text: run_experiment(read(text))


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_panel_inherits_the_files_keys_and_adds_to_its_settings(run):
    results = run(
        BASE + "measure: error\nsettings: {alpha: 0.25, initial_q: 4}\n"
        "panels: [{}, {settings: {alpha: 0.5}, episodes: 2}, {measure: [return, steps], steps: 1}]"
    )
    assert [each.values[0].tolist() for each in results.measured] == [
        [3, 2.25, 1.6875], [2, 1], [8], [1]
    ]  # fmt: skip


def test_panels_that_measure_the_same_runs_share_them(read):
    results = Results(read(BASE + "runs: 5\npanels: [{}, {measure: cumulative reward}]"))
    results.run()
    assert results.count == 5
    assert [each.values[4].tolist() for each in results.measured] == [[8, 8, 8], [8, 16, 24]]


def test_each_line_of_a_parameter_study_has_its_own_setting(run):
    results = run(
        STEP + "episodes: 1\nmeasure: error\nplot: sweep\nx_scale: log\nagents:\n"
        "- {agent: q-learning, sweep: {alpha: [1/2, 1/4]}}\n"
        "- {agent: sarsa, settings: {alpha: 0}, sweep: {initial_q: [1, 4]}}"
    )
    (chart,) = ExperimentFigure(results).charts
    assert [(s.x.tolist(), s.y.tolist()) for s in chart.series] == [
        ([0.25, 0.5], [6, 4]), ([1, 4], [7, 4])
    ]  # fmt: skip


def test_a_log_axis_measures_at_the_episodes_that_it_shows(run):
    text = BASE.replace("episodes: 3", "episodes: 5000\nruns: 1\nx_scale: log")
    results = run(text + "measure: [cumulative reward, return]")
    total, single = ExperimentFigure(results).charts[0].series
    assert (total.x[0], total.x[-1]) == (1, 5000) and len(total.x) <= 400
    assert (total.y == 8 * total.x).all() and (single.y == 8).all()


def test_swept_levels_stand_at_their_sizes_and_until_ends_a_run(run):
    levels = "[{grid: S...G, name: Long}, {grid: SG, name: Short}]"
    text = f"agents: random\nsweep: {{level: {levels}}}\nplot: sweep\nruns: 2\n"
    results = run(text + "measure: episodes\nuntil: episodes")
    (line,) = ExperimentFigure(results).charts[0].series
    assert (line.x.tolist(), line.y.tolist()) == ([1, 4], [1, 1])
    assert [each.trial.title.split(", ")[1] for each in results.measured] == ["Long", "Short"]


def test_values_are_taken_at_each_time_in_any_order(run):
    results = run(BASE + "plot: values\nview: values\nat: [2, 0, step 1, end]\nshow: exact")
    lines = ExperimentFigure(results).charts[0].series
    assert [line.y.tolist() for line in lines] == [[8], [6], [0], [4], [7]]
    assert lines[1].label == "after 2 episodes"


@pytest.mark.slow
def test_a_planner_s_board_is_shown_at_its_sweeps_and_at_the_end(run, tmp_path):
    text = "agents: value-iteration\nsettings: {sweep: synchronous}\nplot: board\nat: [1, 2, end]"
    results = run(CORRIDOR + text)
    shown = [still.board.values[:3].tolist() for still in results.stills]
    assert shown == [[-1, -1, -1], [-2, -2, -1], [-3, -2, -1]]
    assert Simulation.open(results.stills[1].setup).values[:3].tolist() == [-2, -2, -1]
    for _ in range(2):  # its own files can be replaced
        values, figure = write_results(results, tmp_path / "out" / "e.svg")
    assert (rows_of(values)[-3]["at"], rows_of(values)[-3]["value"]) == ("at convergence", "-3.0")
    assert b"after 2 sweeps" in figure.read_bytes()


def test_policy_iteration_is_shown_after_each_improvement(run):
    text = "agents: policy-iteration\nsettings: {gamma: 0.5}\nplot: board\n"
    level = "level: {grid: S..G, step_reward: 0, tiles: {G: {reward: 1}}}\n"
    results = run(level + text + "at: [improvement 0, improvement 1, improvement 2]")
    rightward = [still.board.arrows.q[:3, 1].tolist() for still in results.stills]
    assert rightward == [[0, 0, 0], [0, 0, 1], [0, 1, 1]]


def test_a_trial_s_setup_opens_its_first_run_whatever_the_levels_suggest(run):
    results = run(
        "level: cliff-walk\nagents: dyna-q\nsettings: {gamma: 0.5, seed: 3}\nsteps: 900\nruns: 1\n"
        "measure: cumulative reward\nchanges: {step: 50, level: cliff-walk-book}"
    )
    (measured,) = results.measured
    simulation = Simulation.open(measured.trial.setup.until(900))
    assert isinstance(simulation.algorithm, Run) and simulation.settings["gamma"] == 0.5
    assert simulation.algorithm.counts.reward == measured.values[0, -1] < -800
    assert np.array_equal(Simulation.open(simulation.setup).values, simulation.values)


def test_a_figure_can_be_drawn_before_any_run_has_finished(read):
    panels = "panels: [{}, {plot: board}, {plot: values}, {plot: sweep, sweep: {alpha: [0, 1]}}]"
    figure = ExperimentFigure(Results(read(BASE + panels)))
    assert "No run has finished" in figure.parts[0].note and figure.picture().image()


def test_a_figure_says_truly_how_many_runs_its_lines_have_so_far(read):
    results = Results(read(BASE + "runs: 5\nsweep: {alpha: [0.5, 1]}"))
    first, second = results.measured
    first.done[:3] = True
    assert "Some lines have no finished run yet." in ExperimentFigure(results).parts[0].note
    second.done[:2] = True
    assert "Mean of at least 2 of 5 runs" in ExperimentFigure(results).parts[0].note
    second.done[2] = True
    assert "Mean of 3 of 5 runs" in ExperimentFigure(results).parts[0].note


def test_runs_that_finish_while_a_figure_is_made_are_left_for_the_next(read, monkeypatch):
    """To pick runs by a mask that another thread is filling in would corrupt the heap."""
    results = Results(read(BASE + "runs: 5"))
    (measured,) = results.measured
    measured.values[:2], measured.done[:2] = 8, True

    def finish_the_rest_first(seen):
        measured.values[2:], measured.done[2:] = 100, True
        return parts_of(seen)

    monkeypatch.setattr("playground.experiments.figure.parts_of", finish_the_rest_first)
    (part,) = ExperimentFigure(results).parts
    assert part.shown.series[0].y.tolist() == [8, 8, 8] and "Mean of 2 of 5 runs" in part.note


def test_a_number_in_the_book_is_a_name_and_a_users_file_keeps_its_own():
    assert find_experiment("Example-6.6").stem == "cliff-curves"
    mine = user_folder("experiments") / "example-6.6.yaml"
    mine.parent.mkdir(parents=True)
    mine.write_text(BASE)
    assert find_experiment("example-6.6") == mine


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("book: chapter 2", "4: book must be such as `figure 2.2`"),
        ("at: 3", "4: at goes with `plot: board` or `plot: values`"),
        ("plot: board\nat: soon", "5: at > entry 1 must be a number"),
        ("plot: board\nat: sweep 3", "5: .* only in steps or episodes, not in sweeps"),
        ("plot: board\nview: valeus", "5: .*did you mean 'values'"),
        ("plot: board\nview: chart", "5: chart is a view for pictures only"),
        ("panels:\n- {}\n- {measure: nothing}", "6: .*no measure 'nothing'"),
        ("measure: nothing\npanels:\n- {}", "4: .*no measure 'nothing'"),
        ("panels:\n- {}\n- {settings: {n: 2}}", "6: n applies to none"),
        ("sweep: {alpha: [0, 1]}\npanels:\n- {settings: {alpha: 1}}", "6: alpha is also swept"),
        ("early: 2\npanels:\n- {}", "4: no panel has a use for early"),
        ("runs: 1e4\npanels: [{steps: 6e3}, {steps: 6e3}]", "5: a figure holds 100,000,000"),
        ("panels:\n- {name: x}", "5: .*name is an unknown key"),
        ("plot: sweep\nsweep: {alpha: [0, 1]}\nx_scale: log", "6: a log scale needs"),
        (f"plot: board\nat: {list(range(13))}", "1: a figure holds 12"),
    ],
)
def test_a_fault_is_reported_with_its_line(read, more, message):
    with pytest.raises(PlaygroundError, match=f"e.yaml:{message}"):
        Results(read(BASE + more))


def test_means_on_a_log_axis_count_each_episode_alike(read):
    """With α 0.5 the error is 8 / 2^n. Episodes 1, 10 and 100 stand for 1, 9 and 90 episodes."""
    text = STEP + "agents: [td]\nsettings: {alpha: 0.5}\nmeasure: error\nruns: 1\nepisodes: 100\n"
    (row,) = summary(run_experiment(read(text + "x_scale: log\npoints: 3\n")))
    assert row["mean"] == pytest.approx((4 + 9 * 8 / 2**10) / 100)
    assert row["final"] == pytest.approx(0)
