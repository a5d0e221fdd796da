"""A board, its card and the words around them agree with each other."""

import numpy as np
import pytest

from playground import Simulation
from playground.drawing.axes import axis_for
from playground.levels.model import GraphLevel
from playground.levels.rules import level_rules
from playground.presenters.data import Chart, Series
from playground.presenters.drawn_policy import evaluated
from playground.presenters.mask import Mask
from playground.presenters.roles import Role
from playground.simulation.comparison import Comparison

# Each state pays 1 on its way to the state before it, so `b` is backed up after its next state.
CHAIN = {
    "gamma": 1,
    "start": "b",
    "states": {
        "a": {"go": [{"to": "end", "reward": 1}]},
        "b": {"go": [{"to": "a", "reward": 1}]},
        "end": {},
    },
}


def futures(board):
    return {light.state for light in board.lights if light.colour == Role.FUTURE}


@pytest.mark.parametrize("planner", ["value-iteration", "policy-evaluation"])
def test_a_synchronous_backup_does_not_light_a_value_newer_than_the_one_it_read(planner):
    simulation = Simulation(CHAIN, planner, sweep="synchronous")
    simulation.display.show("values")
    simulation.run(steps=2)
    board = simulation.display.board()
    assert board.values[:2].tolist() == [1, 1] and not futures(board)
    assert [(mark.state, mark.label) for mark in board.marks] == [(0, "was 0")]
    assert simulation.display.card().sentence.endswith("It reads the last sweep’s values.")


def test_a_backup_in_place_lights_the_value_that_it_read():
    simulation = Simulation(CHAIN, "value-iteration", sweep="in-place")
    simulation.run(steps=2)
    board = simulation.display.board()
    assert board.values[:2].tolist() == [1, 2] and futures(board) == {0} and not board.marks
    assert "last sweep" not in simulation.display.card().sentence


def test_a_state_that_leads_to_itself_shows_the_value_that_its_backup_read():
    level = {"gamma": 0.5, "start": "a", "states": {"a": {"go": [{"to": "a", "reward": 2}]}}}
    simulation = Simulation(level, "value-iteration")
    simulation.display.show("values")
    simulation.run(steps=2)
    board = simulation.display.board()
    assert board.values.tolist() == [3] and [mark.label for mark in board.marks] == ["was 2"]


def test_evaluating_a_policy_lights_the_next_state_of_each_of_its_actions():
    simulation = Simulation({"grid": ["S..", "..G"], "step_reward": -1}, "policy-evaluation")
    simulation.run(steps=2)  # which backs up the middle of the top row
    assert futures(simulation.display.board()) == {0, 1, 2, 4}


@pytest.mark.parametrize(("values", "low"), [([0.55], 0), ([0.0], 0), ([-0.5], -1.58)])
def test_an_axis_goes_below_zero_only_for_negative_numbers(values, low):
    axis = axis_for(Chart("RMS error", [Series(np.zeros(1), np.array(values))]), 5, 0)
    assert axis.low == pytest.approx(low) and min(axis.ticks) >= low


def test_a_map_names_the_cards_sample_by_its_number_and_not_while_the_card_is_hidden():
    simulation = Simulation("cartpole", "dqn", hidden="1", batch=4, replay="off", train_every=4)
    simulation.run(steps=4)
    simulation.display.presenter.sample = 2
    board = simulation.display.board()
    assert board.map.sample_number == 3 == simulation.display.card().sample[0] + 1
    assert Mask().board(board).map.sample
    assert not Mask(frozenset({"update"})).board(board).map.sample


def test_the_rules_call_an_ending_what_the_board_calls_it():
    tiles = {"N": {"reward": 1, "then": "end"}, "X": {"reward": -1, "then": "end"}}
    simulation = Simulation({"grid": "NSMX", "tiles": tiles | {"M": {"reward": -2}}})
    on_board = simulation.picture("plain").encoded(".svg").decode()
    sliders = [rule.label for rule in level_rules(simulation.world.level).values()]
    assert ">Goal N<" in on_board and ">Trap X<" in on_board
    for name in "Goal N", "Trap X", "Tile M":
        assert name in simulation.rules and f"{name} reward" in sliders


def test_a_race_of_bandits_shows_the_true_means():
    lanes = [Simulation("bandit", agent) for agent in ("action-value", "thompson")]
    for lane, board in zip(lanes, Comparison(lanes).boards(), strict=True):
        assert board.arms.true_means.tolist() == lane.algorithm.state.world.means.tolist()


@pytest.mark.parametrize(
    ("rewards", "shown"), [((1.002, 1), ("1.001", "1.002")), ((2e-7, 0), ("1e-7", "2e-7"))]
)
def test_a_policy_that_falls_a_little_short_is_shown_to(rewards, shown):
    actions = {name: [{"to": "end", "reward": r}] for name, r in zip("xy", rewards, strict=True)}
    level = GraphLevel.model_validate(
        {"name": "A", "start": "a", "states": {"a": actions, "end": {}}}
    )
    reason = "The start is worth {}. The best policy makes that {}.".format(*shown)
    assert evaluated(level, "mine").verdict == ("Not the best yet.", reason)


def test_bairds_error_is_not_said_to_rise_before_any_weight_has_moved():
    simulation = Simulation(None, "baird", sampled="on", seed=0)
    simulation.step()
    assert "ρ is 0" in simulation.display.card().note
    assert simulation.display.verdict().headline == "No change yet."
