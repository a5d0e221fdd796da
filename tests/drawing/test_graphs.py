import pygame
import pytest

from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import LIGHT
from playground.drawing.views import view_for
from playground.levels.reader import parse_level
from playground.planning.solve import solve
from playground.presenters.boards import value_board
from playground.worlds.load import compile_level, load_world

SMALLEST_BOARD = pygame.Rect(0, 0, 704, 244)


def pickable(world):
    """The states and actions that a click can find, in the smallest window."""
    view, board = view_for(world), value_board(solve(world.table, 0.9).q, world.action_counts)
    view.draw(PixelCanvas(pygame.Surface(SMALLEST_BOARD.size), 1, LIGHT), SMALLEST_BOARD, board)
    spots = ((x, y) for x in range(0, 704, 8) for y in range(0, 244, 8))
    return set(map(view.pick, spots)) - {None}


def ring(size):
    states = "".join(
        f"  s{k}: {{on: [{{to: s{(k + 1) % size}}}], back: [{{to: s{(k - 1) % size}}}]}}\n"
        for k in range(size)
    )
    return compile_level(parse_level(f"start: s0\nstates:\n{states}".encode(), "ring.yaml"))


@pytest.mark.parametrize(
    ("level", "states", "actions"),
    [
        ("racing-car", 3, 6),
        ("racing-car-lecture", 3, 4),
        ("maximization-bias", 4, 10),
        ("random-walk", 7, 10),
    ],
)
def test_a_shipped_graph_shows_every_state_and_action(level, states, actions):
    assert len(pickable(load_world(level))) == states + actions


def test_a_crowded_graph_shows_every_state_and_the_actions_of_one():
    assert pickable(ring(12)) == {(0, 0), (0, 1), *((state, -1) for state in range(12))}


def test_a_table_shows_all_six_actions_of_the_taxi():
    assert {action for _, action in pickable(load_world("gym:Taxi-v4"))} == set(range(-1, 6))
