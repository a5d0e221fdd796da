"""What a planner shows: before its first backup, and after counted sweeps."""

import json

import numpy as np
import pytest

import playground
from playground import Simulation
from playground.cli import main
from playground.drawing import pictures
from playground.presenters.boards import described


def arrows_of(world, board):
    best, _ = board.arrows.at(np.arange(len(world.action_counts)))
    return {
        world.state_name(s): [world.action_names(s)[a] for a in np.flatnonzero(best[s])]
        for s in np.flatnonzero(world.action_counts).tolist()
    }


@pytest.mark.parametrize("level", ["two-exits", "racing-car", "small-gridworld", "frozen-lake"])
@pytest.mark.parametrize("sweeps", [0, 1, 2, 5, 40])
@pytest.mark.parametrize("flags", ["", "--sweep in-place", "--gamma 1", "--policy uniform"])
def test_solve_and_render_show_the_same(level, sweeps, flags, capsys, monkeypatch, tmp_path):
    drawn = []

    def keep(world, board, *rest):
        drawn.append((world, board))
        return pictures.Picture((1, 1), lambda canvas, rect: None, pictures.DARK)

    monkeypatch.setattr(pictures, "picture_of", keep)
    asked = [level, "--sweeps", str(sweeps), *flags.split()]
    main(["solve", *asked, "--json"])
    solved = json.loads(capsys.readouterr().out)
    main(["render", *asked, "--out", str(tmp_path / "board.png")])
    ((world, board),) = drawn
    assert arrows_of(world, board) == solved["policy"]
    assert board.values[world.action_counts > 0].tolist() == list(solved["values"].values())


def test_a_solved_picture_has_the_arrows_that_are_greedy_for_its_values():
    """After one sweep of the book's 4 x 4 grid, only the corners' neighbours know the way."""
    solved = playground.solve("small-gridworld", sweeps=1)
    board = solved._planned().display.still("Values")
    arrows = arrows_of(solved.world, board)
    assert (arrows["0,1"], arrows["1,0"], len(arrows["1,1"])) == (["left"], ["up"], 4)
    np.testing.assert_array_equal(board.arrows.at(np.arange(16))[0], solved.optimal)


@pytest.mark.parametrize("agent", ["value-iteration", "policy-iteration", "policy-evaluation"])
def test_a_state_is_not_worked_out_before_its_first_backup(agent):
    simulation = Simulation("racing-car-lecture", agent)
    simulation.step()
    world, board = simulation.world, simulation.display.still("Q-values")
    assert board.q[0].tolist() == [1, 2]
    assert np.isnan(board.q[1]).all() and np.isnan(simulation.q[1]).all()
    assert described(world, board, 1, 1) == "In warm: not worked out yet"
    assert simulation.display.derivation(1)().sentence.startswith("Not worked out yet")
    if agent == "value-iteration":
        assert arrows_of(world, board) == {"cool": ["fast"], "warm": []}
    simulation.step()
    assert described(world, simulation.display.still("Q-values"), 1, 1) == "In warm, fast: −10"
