import itertools
import threading

import pygame
import pytest

from playground.drawing.graph import dot
from playground.drawing.graph import view as graph_view
from playground.drawing.graph.diagram import Diagram, box_at
from playground.drawing.graph.layout import UNIT, lay_out
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.table_view import TableView
from playground.drawing.theme import LIGHT
from playground.drawing.views import view_for
from playground.levels.reader import parse_level
from playground.presenters.boards import value_board
from playground.presenters.data import Board
from playground.presenters.value_scales import value_scale
from playground.solvers.solve import solve
from playground.worlds.load import compile_level, load_world

SMALLEST_BOARD = pygame.Rect(0, 0, 704, 244)


def pickable(world):
    """The states and actions that a click can find, in the smallest window."""
    view, board = (
        view_for(world),
        value_board(solve(world.table, 0.9).q, world.action_counts, value_scale(world, 0.9)),
    )
    view.live = isinstance(view, TableView)  # which then scrolls, where a picture would summarise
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


STUDENT = """
gamma: 1
start: class 1
states:
  phone: {scroll: [{to: phone, reward: -1}], quit: [{to: class 1}]}
  class 1: {scroll: [{to: phone, reward: -1}], study: [{to: class 2, reward: -2}]}
  class 2: {sleep: [{to: asleep}], study: [{to: class 3, reward: -2}]}
  class 3:
    study: [{to: asleep, reward: 10}]
    pub:
      - {to: class 1, p: 0.2, reward: 1}
      - {to: class 2, p: 0.4, reward: 1}
      - {to: class 3, p: 0.4, reward: 1}
  asleep: {}
"""
PLACES = "{phone: [0, 0], class 1: [0, 1.5], class 2: [2, 1.5], class 3: [4, 1.5], asleep: [4, 0]}"


@pytest.mark.parametrize("layout", ["", PLACES, "{phone: [0, 0], asleep: [6, 0]}"])
def test_nothing_hides_anything_and_placed_states_stay_put(layout):
    diagram = Diagram.of_level(parse_level(f"{STUDENT}layout: {layout}".encode(), "student.yaml"))
    found = lay_out(diagram)
    boxes = [box_at(centre, (1.4 * diagram.radius,) * 2) for centre in found.states]
    boxes += [*found.actions.values(), *(arrow.label for arrow in found.arrows.values())]
    assert len(boxes) == 5 + 8 + 10
    assert not [pair for pair in itertools.combinations(boxes, 2) if pair[0].colliderect(pair[1])]
    for state, point in diagram.placed.items():
        assert found.states[state] == pygame.Vector2(point) * UNIT
    for (_, _, target), arrow in found.arrows.items():
        assert found.states[target].distance_to(arrow.points[-1]) < diagram.radius + 6


def test_a_large_graph_is_a_table_at_once_and_so_is_one_that_graphviz_fails_on(monkeypatch):
    assert isinstance(view_for(ring(31)), TableView)
    monkeypatch.setattr(dot, "PROGRAM", "raise SystemExit(1)")
    assert {(0, -1), (0, 0), (0, 1), (6, 1)} <= pickable(ring(7))


def test_in_the_window_a_layout_never_holds_up_a_frame(monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(graph_view, "lay_out", lambda diagram: release.wait(60) and None)
    view, canvas = view_for(ring(3)), PixelCanvas(pygame.Surface(SMALLEST_BOARD.size), 1, LIGHT)
    view.live = True
    view.draw(canvas, SMALLEST_BOARD, Board())
    assert (view.pending, canvas.written[0].text) == (True, "Laying the graph out…")
    release.set()


@pytest.mark.slow
def test_all_six_actions_of_the_taxi_are_shown():
    assert {action for _, action in pickable(load_world("gym:Taxi-v4"))} == set(range(-1, 6))
