"""What a grid shows, and where."""

from dataclasses import replace
from itertools import pairwise

import gymnasium
import numpy as np
import pytest
from pygame import Rect, Surface, image

from playground import Simulation
from playground.drawing.grid_view import GridView, without_loops
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import LIGHT
from playground.drawing.views import view_for
from playground.levels.model import GridLevel
from playground.presenters.boards import EXACT, Q_VALUES, VALUES
from playground.presenters.data import Board
from playground.presenters.preview import preview_of
from playground.presenters.roles import Role
from playground.worlds.load import load_world
from playground.worlds.packing import pack_world, unpack_world


def drawn(view, board, size=(1180, 420)):
    canvas = PixelCanvas(Surface(size), 1, LIGHT)
    canvas.lists_numerals = True
    view.draw(canvas, Rect((0, 0), size), board)
    return canvas


def written_at(canvas, spot):
    (found,) = (each for each in canvas.written if each.rect.collidepoint(spot))
    return found


def test_the_cliffs_numbers_are_large_and_the_greedy_one_is_bold():
    simulation = Simulation("cliff-walk-book")
    view = view_for(simulation.world)
    canvas = drawn(view, simulation.display.still(EXACT))
    assert view.camera.cell >= 95
    assert min(each.size for each in canvas.written) >= 11
    up, right = (written_at(canvas, view.position_of(36, action)) for action in (0, 1))
    assert (up.text, up.bold, right.text, right.bold) == ("−13", True, "−113", False)


def test_the_updated_value_is_on_a_pill():
    simulation = Simulation("cliff-walk", alpha=0.5)
    simulation.run(steps=1)
    board, view = simulation.display.still(Q_VALUES), view_for(simulation.world)
    canvas = drawn(view, board)
    number = written_at(canvas, view.position_of(36, board.move.step.action))
    assert float(number.text.replace("−", "-")) == board.move.step.reward / 2
    assert canvas.surface.get_at(number.rect.move(0, -2).midtop)[:3] == LIGHT.rgb(Role.OLD)


def test_an_ending_calls_its_reward_a_reward():
    simulation = Simulation("two-exits")
    texts = [
        e.text for e in drawn(view_for(simulation.world), simulation.display.still(VALUES)).written
    ]
    assert {"Goal", "reward +10", "Goal N", "reward +1"} <= set(texts)
    assert not {"+10", "+1"} & set(texts)


def test_the_path_leaves_out_loops_but_keeps_its_latest_steps():
    cells = [0, 1, 5, 4, 0, 0, 1, 2, 3, 7, 11, 10, 11]
    legs = without_loops(tuple(pairwise(cells)))
    assert set(legs) == {(0, 1), (1, 2), (2, 3), (3, 7), (7, 11), (11, 10), (10, 11)}


@pytest.mark.parametrize("motion", [True, False])
def test_a_changed_value_flashes_only_with_motion(motion):
    simulation = Simulation("cliff-walk")
    view = view_for(simulation.world)
    drawn(view, simulation.display.still(Q_VALUES))
    simulation.run(steps=1)
    board = replace(simulation.display.still(Q_VALUES), motion=motion)
    now, later = (drawn(view, replace(board, clock=clock)).surface for clock in (1, 5))
    assert (image.tobytes(now, "RGB") != image.tobytes(later, "RGB")) == motion


@pytest.mark.parametrize("side", [2, 9, 30, 120])
def test_every_zoom_of_a_grid_with_every_tile_can_be_drawn(side):
    rng = np.random.default_rng(0)
    cells = rng.choice(list("....F#CHGxj"), (side, side))
    cells[0, :2] = "S", "."
    tiles = {"x": {"reward": -3, "then": "end"}, "j": {"then": "jump", "to": "S", "when": "leave"}}
    wind = rng.integers(-1, 3, side).tolist()
    level = GridLevel.model_validate({"grid": [*map("".join, cells)], "tiles": tiles, "wind": wind})
    simulation = Simulation(level)
    simulation.run(steps=50)
    view = view_for(simulation.world)
    for _ in range(9):
        for board in (simulation.display.still(Q_VALUES), Board(agent=(0, (0, 0)))):
            assert all(each.whole for each in drawn(view, board, (500, 400)).written)
        view.wheel(2)
    assert view.cells.camera.cell > 100


@pytest.mark.slow
def test_gymnasiums_lake_has_its_arrows_in_its_own_order():
    """Its actions are left, down, right and up."""
    simulation = Simulation(gymnasium.make("FrozenLake-v1", is_slippery=False))
    view = view_for(simulation.world)
    canvas = drawn(view, simulation.display.still(EXACT))
    beside_goal = view.cells.square(14)
    right = written_at(canvas, beside_goal.move(-beside_goal.width / 5, 0).midright)
    assert (right.text, right.bold) == ("1.00", True)
    assert view.pick(right.rect.center) == (14, 2)
    assert simulation.world.state_name(14) == "14"
    assert simulation.world.action_names(14) == ("0", "1", "2", "3")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("FrozenLake8x8-v1", (8, 8)),
        ("CliffWalking-v1", (4, 12)),
        ("CliffWalkingSlippery-v1", (4, 12)),
    ],
)
def test_gymnasiums_grids_are_grids_after_saving_too(name, shape):
    world = load_world(f"gym:{name}")
    assert view_for(world).shape == view_for(unpack_world(pack_world(world))).shape == shape


@pytest.mark.slow
def test_a_fall_from_gymnasiums_cliff_lands_in_the_cliff():
    world = load_world("gym:CliffWalking-v1")
    (fall,), (bump,) = world.table.outcomes(36, 1), world.table.outcomes(36, 3)
    assert world.grid_map.landed[[fall, bump]].tolist() == [37, 36]


@pytest.mark.slow
def test_a_lake_that_moves_otherwise_than_its_map_says_is_no_grid():
    env = gymnasium.make("FrozenLake-v1", is_slippery=False)
    env.unwrapped.P[0][0] = [(1.0, 10, 0.0, False)]
    assert not isinstance(view_for(load_world(env)), GridView)


def test_a_view_that_is_given_its_world_later_draws_the_route():
    """The editor's is, once the level has been solved."""
    preview = preview_of(load_world("windy").level)
    view = GridView(preview.world.level)
    view.world = preview.world
    canvas = drawn(view, preview.board)
    start = view.cells.square(30)
    spot = start.right, start.top + start.height / 2
    assert canvas.surface.get_at(spot)[:3] == LIGHT.rgb(Role.PATH)
