"""Dyna-Q+ and prioritized sweeping, against sums that are done by hand."""

import numpy as np
import pytest

import playground
from playground import Simulation
from playground.levels import edits
from playground.worlds.load import compile_level
from tests.runs.helpers import go, run_of, world_of

CORRIDOR = world_of("grid: S....G\ngamma: 0.5\nstep_reward: 0\ntiles: {G: {reward: 16}}")
UP, RIGHT = 0, 1


def walked(agent, moves, **settings):
    simulation = Simulation(CORRIDOR, agent, **settings)
    for move in moves:
        simulation.step(move)
    return simulation


def shown(simulation, view):
    return simulation.display.still(view).q


def test_the_bonus_grows_with_the_root_of_the_time_since_an_action_was_tried():
    simulation = walked("dyna-q-plus", [RIGHT, UP, UP, UP, UP], kappa=0.5)
    untried = 0.5 * np.sqrt(5)
    expected = [[untried, 0.5 * np.sqrt(4), untried, untried], [0, *[untried] * 3], [0] * 4]
    assert shown(simulation, "Bonus")[:3] == pytest.approx(np.array(expected))


def test_dyna_q_plus_plans_untried_actions_as_staying_with_a_bonus():
    simulation = walked("dyna-q-plus", [RIGHT], kappa=1, alpha=1, planning_steps=100)
    assert simulation.q[0] == pytest.approx([2, 0, 2, 2])  # Q = 1 x sqrt(1) + 0.5 Q


def test_a_real_outcome_replaces_the_assumed_one():
    simulation = walked("dyna-q-plus", [UP, *[RIGHT] * 5], kappa=0, alpha=1, planning_steps=100)
    for _ in range(5):
        simulation.step(UP)
    assert simulation.q[:5, RIGHT] == pytest.approx([1, 2, 4, 8, 16])
    assert simulation.algorithm.state.agent.extra.model.others[0] == 0


def test_prioritized_sweeping_works_back_from_the_goal_and_shows_what_waits():
    simulation = walked("prioritized-sweeping", [RIGHT] * 5, planning_steps=3)
    assert simulation.q[:5, RIGHT].tolist() == [0, 0, 4, 8, 16]
    assert np.argwhere(shown(simulation, "Queue")).tolist() == [[1, RIGHT]]
    assert shown(simulation, "Queue")[1, RIGHT] == 2
    assert [(*mark[:2], mark.label) for mark in simulation.display.board().marks] == [
        (1, RIGHT, "#1")
    ]
    assert "After 3 updates, the queue holds 1." in simulation.display.card().note
    simulation.seek(4)
    assert not shown(simulation, "Queue").any()


def test_theta_keeps_small_changes_out_of_the_queue():
    simulation = walked("prioritized-sweeping", [RIGHT] * 5, theta=3)
    assert simulation.q[:5, RIGHT].tolist() == [0, 0, 4, 8, 16]
    assert not shown(simulation, "Queue").any()


def test_prioritized_sweeping_nears_the_true_values_where_outcomes_are_random():
    run = go(run_of("racing-car", "prioritized-sweeping", epsilon=1), 2000)
    assert run.q[:2] == pytest.approx(playground.solve("racing-car").q[:2], abs=0.5)


@pytest.mark.parametrize(
    ("agent", "count"), [("dyna-q", 20), ("dyna-q-plus", 20), ("prioritized-sweeping", 3)]
)
def test_updates_are_counted(agent, count):
    simulation = walked(agent, [RIGHT] * 5, planning_steps=3)
    assert list(simulation.algorithm.measures.values()) == [count]


@pytest.mark.parametrize("agent", ["dyna-q", "dyna-q-plus", "prioritized-sweeping"])
def test_a_planner_believes_its_model_until_it_bumps_into_a_new_wall(agent):
    settings = {"kappa": 0} if agent == "dyna-q-plus" else {}
    simulation = walked(agent, [RIGHT] * 10, alpha=1, planning_steps=100, **settings)
    simulation = simulation.in_level(compile_level(edits.paint(CORRIDOR.level, [(0, 1)], "#")))
    simulation.step(UP)
    assert simulation.q[0, RIGHT] == 1
    assert simulation.step(RIGHT).next_state == 0
    for _ in range(20):
        simulation.step(RIGHT)
    assert simulation.q[0, RIGHT] < 1


def test_a_poor_verdict_on_dyna_q_plus_names_the_bonus():
    simulation = walked("dyna-q-plus", [UP] * 5, kappa=1)
    assert simulation.verdict.headline == "Still lost."
    assert "Its values include the bonus" in simulation.verdict.reason


@pytest.mark.parametrize(("gamma", "blown_up"), [(1, True), (0.9, False)])
def test_dyna_q_plus_says_when_its_bonus_makes_circling_pay(gamma, blown_up):
    level = {"gamma": gamma, "step_reward": 0, "tiles": {"G": {"reward": 1}}, "grid": "S...G"}
    simulation = Simulation(level, "dyna-q-plus", kappa=0.05)
    simulation.run(steps=300)
    assert ("circling pay more than ending" in simulation.verdict.reason) == blown_up


def test_dyna_q_plus_does_not_speak_of_circling_where_every_episode_ends():
    simulation = Simulation("maximization-bias", "dyna-q-plus", kappa=10)
    simulation.run(steps=300)
    assert np.nanmax(simulation.q) > 10 and "circling" not in simulation.verdict.reason
