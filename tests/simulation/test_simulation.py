import json
import subprocess
import sys

import numpy as np
import pytest

import playground
from playground import PlaygroundError, Simulation
from playground.agents.registry import AGENTS
from playground.simulation.registry import LABS, METHODS
from playground.simulation.setup import Setup
from playground.ui.state import recent
from playground.ui.state.recent import RecentRuns
from playground.ui.state.workspace import Workspace


def same(one, other):
    return np.array_equal(one, other, equal_nan=True)


@pytest.mark.parametrize("agent", AGENTS)
def test_stepping_gives_the_same_run_as_train(agent):
    simulation = Simulation("four-by-three", agent, seed=3)
    while simulation.rounds < 5:
        simulation.step()
    trained = playground.train("four-by-three", agent, episodes=5, seed=3)
    assert same(
        *((simulation.q, trained.q) if trained.v is None else (simulation.values, trained.v))
    )


def test_a_step_reports_its_update():
    simulation = Simulation("cliff-walk", alpha=0.5)
    step = simulation.step(action=1)
    assert (step.state, step.action, step.reward, step.terminated) == (36, 1, -100, True)
    assert (step.old, step.target, step.new) == (0, -100, -50)
    assert simulation.step(action=1).new == -75


def test_a_planner_sweeps_to_the_lectures_values():
    simulation = Simulation("racing-car-lecture", "value-iteration", gamma=1, sweep="synchronous")
    simulation.run(sweeps=2)
    assert simulation.values[:2].tolist() == [3.5, 2.5]


@pytest.mark.parametrize("name", METHODS | LABS)
def test_learners_planners_and_labs_meet_one_protocol(name):
    simulation = Simulation(None if name in LABS else "four-by-three", name)
    simulation.run(steps=5)
    early = simulation.values
    simulation.run(steps=7)
    late, display = simulation.values, simulation.display
    simulation.seek(5)
    assert same(simulation.values, early)
    twin = Simulation.open(simulation.setup)
    twin.seek(12)
    assert same(twin.values, late)
    assert display.card().sentence
    assert display.chart().title
    assert all(simulation.picture(view).image().width for view in display.presenter.views)


def test_a_setup_is_plain_data_that_repeats_moves_and_changes():
    simulation = Simulation("frozen-lake", "sarsa", initial_q=1, seed=5)
    simulation.run(steps=40)
    simulation.set(alpha=0.9)
    simulation.step(action=2)
    simulation.run(steps=40)
    final = simulation.q
    simulation.seek(20)
    simulation.display.show("visits")
    text = json.dumps(simulation.setup.model_dump(mode="json"))
    twin = Simulation.open(Setup.model_validate(json.loads(text)))
    assert (twin.steps, twin.display.view) == (20, "Visits")
    twin.seek(81)
    assert same(twin.q, final)


@pytest.mark.parametrize("screen", ["learn", "play", "compare", "edit", "policy"])
def test_a_setup_opens_any_screen(screen):
    assert Workspace.open(Setup(level="windy", screen=screen), RecentRuns()).screen == screen


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda sim: sim.step(action=4), "from 0 to 3"),
        (lambda sim: sim.run(), "how many episodes"),
        (lambda sim: sim.run(sweeps=1), "either steps or episodes"),
        (lambda sim: sim.seek(-1), "0 or more"),
        (lambda sim: sim.set(alfa=1), "alpha"),
        (lambda sim: sim.set(seed=1), "cannot change during a run"),
        (lambda sim: sim.picture("valus"), "values"),
    ],
)
def test_a_mistake_gets_a_message(mistake, message):
    with pytest.raises(PlaygroundError, match=message):
        mistake(Simulation("cliff-walk"))


@pytest.mark.slow
def test_it_imports_no_pygame():
    program = """
import sys, playground
simulation = playground.Simulation("cliff-walk", "sarsa")
simulation.step(), simulation.run(episodes=2), simulation.seek(1), simulation.display.card()
sys.exit("pygame" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def kept_run(runs, steps):
    simulation = Simulation("cliff-walk", seed=steps)
    simulation.run(steps=steps)
    return runs.keep(simulation, "learn", "cliff-walk"), simulation.q


def test_false_starts_do_not_push_a_long_run_out_of_the_list():
    runs = RecentRuns()
    long, _ = kept_run(runs, 500)
    for _ in range(20):
        kept_run(runs, 1)
    assert (len(runs.runs), long in runs.runs) == (12, True)


def test_past_its_memory_budget_the_list_works_a_run_out_again(monkeypatch):
    monkeypatch.setattr(recent, "BUDGET", 1)
    runs = RecentRuns()
    first, q = kept_run(runs, 300)
    kept_run(runs, 10)
    assert first.run is None
    assert same(first.reopened().q, q)
