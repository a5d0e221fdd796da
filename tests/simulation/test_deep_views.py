"""What the screen says of DQN and PPO, held against arithmetic on networks that are set by hand."""

import math
import re

import numpy as np
import pytest

from playground import Simulation
from playground.approximation.network import layer
from playground.core.tasks import TaskGroup
from playground.presenters.diagrams import MapChoice
from playground.presenters.maps import with_axis
from playground.presenters.sums import clipped_rows


def rows_of(rows):
    return {label: "".join(text for text, _ in spans) for label, spans in rows}


def numbers_in(text):
    return [float(each) for each in re.findall(r"-?[\d.]+(?:e-?\d+)?", text.replace("−", "-"))]


def set_weights(network, *layers):
    for k, given in enumerate(layers):
        for part, values in zip(layer(network.sizes, network.weights, k), given, strict=True):
            part[:] = values


def lit_lines(simulation):
    code = simulation.display.presenter.pseudocode()
    return [line.text.split()[0] for line, lit in zip(code.lines, code.lit(), strict=True) if lit]


@pytest.fixture
def corridor():
    """Q is (1, 2, 3, 4) in every state, and ten times that in the target network."""
    level = {"grid": "S.G", "gamma": 0.5, "step_reward": -1}
    simulation = Simulation(level, "dqn", hidden="1", batch=4, replay="off", train_every=2)
    agent = simulation.algorithm.state.agent
    for network, size in (agent.network, 1), (agent.target, 10):
        set_weights(network, (0, 1), (0, np.array([1, 2, 3, 4]) * size / network.scale))
    return simulation


def test_the_card_of_dqn_works_out_each_sample(corridor):
    corridor.step(0)
    assert corridor.display.card().sample is None and lit_lines(corridor) == ["store"]
    corridor.step(1)
    card = corridor.display.card()
    assert (card.title, card.sample) == ("This update’s batch", (0, 2))
    assert card.sentence == "In row 0, column 0, right got −1."
    assert rows_of(card.rows)["target"] == "−1 + 0.5 × 40 = 19"
    assert rows_of(card.rows)["TD error"] == "19 − 2 = 17"
    new = pytest.approx(corridor.q[0, 1], abs=0.005)
    assert numbers_in(rows_of(card.rows)["new value"]) == [2, new]
    assert "target network, a copy 2 steps old" in card.note and lit_lines(corridor) == ["move"]
    corridor.display.presenter.sample = 1
    assert rows_of(corridor.display.card().rows)["TD error"] == "19 − 1 = 18"


def test_between_updates_the_card_keeps_the_settings_that_its_update_had(corridor):
    corridor.step(0)
    corridor.step(0)
    corridor.set(gamma=0.9, target_network="off", train_every=5)
    corridor.step(0)
    card = corridor.display.card()
    assert card.title == "The last update’s batch"
    assert rows_of(card.rows)["target"] == "−1 + 0.5 × 40 = 19"
    assert "target network" in card.note and card.note.endswith("update is 2 steps away.")
    corridor.run(steps=2)
    assert "the very network that is learning" in corridor.display.card().note


def test_the_line_that_copies_the_network_is_lit_when_it_does(corridor):
    corridor.set(target_every=3)
    corridor.run(steps=3)
    assert lit_lines(corridor) == ["store", "every"]


def test_the_spread_is_the_change_of_every_value_and_marks_the_batch(corridor):
    corridor.step(0)
    corridor.step(0)
    board = corridor.display.still("Spread")
    assert board.values[:2] == pytest.approx(corridor.values[:2] - 4, abs=1e-6)
    assert [mark.state for mark in board.marks] == [0] and "moved 1 other by" in board.caption
    assert corridor.display.still("Replay buffer").q[0].tolist() == [2, 0, 0, 0]


@pytest.mark.parametrize(
    ("new", "advantage", "clip", "objective"),
    [
        (0.75, 2, 0.2, "min(1.5 × 2, 1.2 × 2) = 2.4"),
        (0.75, -2, 0.2, "min(1.5 × (−2), 1.2 × (−2)) = −3"),
        (0.25, -2, 0.2, "min(0.5 × (−2), 0.8 × (−2)) = −1.6"),
        (0.75, 2, math.inf, "1.5 × 2 = 3"),
    ],
)
def test_the_rows_of_ppo(new, advantage, clip, objective):
    rows = clipped_rows((7, 4), (3 - advantage / 2, 0.5, advantage), (new, 0.5, 2 * new), clip)
    assert list(rows_of(rows).values()) == [
        "7 − 4 = 3",
        f"(3 − {3 - advantage // 2}) / 0.5 = {advantage}".replace("-", "−"),
        f"{new} / 0.5 = {2 * new}",
        objective,
    ]


def test_every_sample_of_ppo_adds_up_and_says_whether_it_was_clipped():
    simulation = Simulation("cartpole", "ppo", rollout=48, batch=48, epochs=8, learning_rate=0.01)
    simulation.run(steps=48)
    simulation.set(clip=0.9)  # after the update, which had 0.2
    simulation.run(steps=5)
    gaps, clipped = [], []
    for simulation.display.presenter.sample in range(48):
        card = simulation.display.card()
        first, second, third, fourth = map(numbers_in, rows_of(card.rows).values())
        (total, value, gap), (_, mean, deviation, advantage), (new, old, ratio) = (
            first,
            second,
            third,
        )
        assert gap == pytest.approx(total - value, abs=0.011)
        assert advantage == pytest.approx((gap - mean) / deviation, abs=0.011)
        assert ratio == pytest.approx(new / old, abs=0.003)
        held = min(max(ratio, 0.8), 1.2) * advantage
        assert fourth[-1] == pytest.approx(min(ratio * advantage, held), abs=0.02)
        assert card.note.startswith("Clipped") == (held < ratio * advantage)
        assert card.note.endswith("The next update is 43 steps away.")
        gaps.append(gap)
        clipped.append(held < ratio * advantage)
    assert (mean, deviation) == pytest.approx((np.mean(gaps), np.std(gaps)), abs=0.011)
    dots = {each.label: len(each.observations) for each in simulation.display.board().map.dots}
    assert dots == {"rollout": 5, "batch": 48, "clipped": sum(clipped)} and 0 < sum(clipped) < 48


def test_the_map_and_the_tiles_show_what_the_network_computes():
    simulation = Simulation("cartpole", "dqn", hidden="2")
    network = simulation.algorithm.state.agent.network
    # One neuron is the spin, if that is positive. The other is the position + 1. The spin spans ±2.
    first = [[0, 1], [0, 0], [0, 0], [1, 0]], [0, 1]
    set_weights(network, first, (np.array([[0, 8], [2, 0]]) / network.scale, 0))
    position = simulation.algorithm.episode.observation[0]
    board = simulation.display.board()
    spins = np.linspace(-2, 2, board.map.side).clip(0)[:, None].repeat(board.map.side, 1)
    assert board.values == pytest.approx(np.maximum(8 * spins, 2 + 2 * position).ravel(), abs=1e-5)
    assert board.map.note == "The position and velocity follow the agent."
    ((_, (hidden,), outputs, _, weights),) = board.network.networks
    assert hidden.responses[0] == pytest.approx(spins[::-1], abs=1e-6)
    assert weights[0].tolist() == first[0] and [each.chosen for each in outputs] == [True, False]
    assert float(outputs[0].value) == pytest.approx(2 + 2 * position, abs=0.005)
    simulation.display.presenter.map_choice = MapChoice(2, 3, follows=False)
    board = simulation.display.board()
    assert board.values[0] == pytest.approx(2) and board.map.note.endswith("stay at 0.")


def test_the_map_of_a_table_is_a_slice_through_the_agents_cell():
    simulation = Simulation("cartpole", "q-learning", cells=3, initial_q=0)
    simulation.algorithm.q[:, 0] = np.arange(81)
    simulation.algorithm.state.statistics.visits[:-27] = 1
    board = simulation.display.board()
    corners = board.values.reshape(board.map.side, -1)[[0, 0, -1], [0, -1, 0]]
    np.testing.assert_equal(corners, [1 + 3, 1 + 3 + 2 * 9, np.nan])


@pytest.mark.parametrize("features", ["tiles", "fourier"])
def test_the_map_of_a_linear_agent_has_its_values_between_the_centres_of_cells(features):
    simulation = Simulation("cartpole", "semi-gradient-sarsa", features=features, cells=3)
    run = simulation.algorithm
    weights = run.state.agent.extra.weights
    weights[:] = np.random.default_rng(0).normal(size=weights.shape)
    board = simulation.display.board()
    angle, spin = (2 * (np.array([7, 30]) + 0.5) / 39 - 1) * (math.radians(12), 2)
    observation = *run.episode.observation[:2], angle, spin
    q = [run.agent.value(run.state.agent, 0, observation, action) for action in (0, 1)]
    assert board.map.preferences[30 * 39 + 7] == pytest.approx(q)


def test_a_variable_that_moves_to_the_other_axis_swaps_with_it():
    assert with_axis(MapChoice(2, 3), True, 2) == MapChoice(3, 2)
    assert with_axis(MapChoice(2, 3), False, 0) == MapChoice(0, 3)


def test_what_an_agent_carries_is_among_the_inputs():
    simulation = Simulation("key-and-door", "ppo", inputs="position")
    assert [unit.name for unit in simulation.display.board().network.inputs] == ["x", "y", "key"]


def test_a_large_worlds_board_comes_from_a_task_and_is_old_only_while_the_run_plays(monkeypatch):
    monkeypatch.setattr("playground.presenters.deep.MOST_STATES", 10)
    simulation = Simulation("cliff-walk", "dqn")
    display, tasks = simulation.display, TaskGroup()
    simulation.run(steps=3)
    display.update(0, tasks)
    tasks.wait()
    before = simulation.algorithm.latest.step
    simulation.run(steps=2)
    now = simulation.algorithm.latest.step
    assert display.board().move.step == now != before
    simulation.playback.toggle()
    assert display.board().move.step == before
    assert display.board().caption == "The board shows step 3"
    display.next_view()
    assert display.board().move.step == now
