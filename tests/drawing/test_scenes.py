import numpy as np
import pygame
import pytest

from playground.agents.records import NONE
from playground.drawing.chart import draw_chart
from playground.drawing.flashes import Flashes
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import LIGHT
from playground.drawing.views import view_for
from playground.presenters.data import Board, Chart, Guide, Series
from playground.presenters.roles import Role
from playground.simulation.simulation import Simulation


def drawn(simulation, view=None, **changes):
    board = simulation.display.still(simulation.display.view)
    vars(board).update(changes)
    view = view or view_for(simulation.world, board)
    canvas = PixelCanvas(pygame.Surface((1000, 420)), 1, LIGHT)
    view.draw(canvas, canvas.rect.copy(), board)
    return view, canvas


def text_at(canvas, position):
    [text] = [each.text for each in canvas.written if each.rect.collidepoint(position)]
    return float(text.replace("−", "-"))


@pytest.mark.parametrize("level", ["racing-car", "recycling-robot"])
def test_a_graph_says_where_each_value_is_written(level):
    simulation = Simulation(level, "q-learning", epsilon=1, alpha=0.5)
    simulation.run(steps=200)
    view, canvas = drawn(simulation)
    for state, count in enumerate(simulation.world.action_counts):
        q = simulation.q[state, :count]
        for action, value in [*enumerate(q), (NONE, q.max())]:
            shown = text_at(canvas, view.position_of(state, action))
            assert shown == pytest.approx(value, abs=0.005)


def test_bairds_example_says_where_each_value_is_written():
    view, canvas = drawn(Simulation(None, "baird"))
    assert [text_at(canvas, view.position_of(state, NONE)) for state in range(7)] == [3] * 6 + [12]


def test_mountain_cars_map_finds_a_state_where_it_says_that_it_is():
    view, _ = drawn(Simulation("mountain-car", "q-learning"))
    for state in (0, 57, 311):
        assert view.pick(view.position_of(state, 1)) == (state, NONE)


@pytest.mark.parametrize(
    ("level", "agent", "words"),
    [
        ("racing-car-lecture", "random", "Overheated: −10"),
        ("mountain-car", "semi-gradient-sarsa", "At the flag!"),
    ],
)
def test_an_ending_is_seen_to_happen(level, agent, words):
    simulation = Simulation(level, agent, max_steps=5000)
    simulation.run(episodes=1)
    assert words in [each.text for each in drawn(simulation)[1].written]
    simulation.run(steps=1)
    assert words not in [each.text for each in drawn(simulation)[1].written]


@pytest.mark.parametrize("motion", [True, False])
def test_the_track_moves_only_if_motion_is_on(motion):
    simulation = Simulation("racing-car", "random")
    simulation.run(steps=1)
    view, before = drawn(simulation, motion=motion, clock=1.0)
    _, after = drawn(simulation, view, motion=motion, clock=1.1)
    first, second = (pygame.image.tobytes(each.surface, "RGB") for each in (before, after))
    assert (first != second) == motion == view.animating


@pytest.mark.parametrize("motion", [True, False])
def test_a_graphs_changed_value_flashes_for_a_moment_if_motion_is_on(motion):
    simulation = Simulation("recycling-robot", "value-iteration")
    view, _ = drawn(simulation, clock=0.0)
    simulation.run(steps=1)
    for clock, flashes in (1.0, motion), (3.0, False):
        _, canvas = drawn(simulation, view, motion=motion, clock=clock)
        spot = view.position_of(0, NONE) - (0, 40)
        assert (canvas.surface.get_at(spot)[:3] == LIGHT.rgb(Role.FLASH)) == flashes


@pytest.mark.slow
@pytest.mark.parametrize("motion", [True, False])
@pytest.mark.parametrize("level", ["gym:Taxi-v4", "mountain-car"])
def test_so_does_one_in_a_table_or_on_a_map(level, motion):
    simulation = Simulation(level, "q-learning" if "Taxi" in level else "semi-gradient-sarsa")
    view = view_for(simulation.world)
    view.live = True
    simulation.run(steps=1)
    still = {"agent": None, "move": None, "lights": []}  # or the table would scroll to them
    drawn(simulation, view, clock=0.0)
    simulation.run(steps=40)
    for clock, flashes in (1.0, motion), (3.0, False):
        _, canvas = drawn(simulation, view, motion=motion, clock=clock, **still)
        pixels = pygame.surfarray.array3d(canvas.surface)
        assert (pixels == LIGHT.rgb(Role.FLASH)).all(axis=2).any() == flashes == view.animating


@pytest.mark.parametrize(("changed", "flashing"), [(1, 1), (20, 20), (21, 0), (100, 0)])
def test_no_more_than_a_fifth_of_a_boards_values_flash(changed, flashing):
    flashes, values = Flashes(), np.zeros(100)
    flashes.strengths(Board(flashes=True), values)
    values = values + (np.arange(100) < changed)
    assert np.count_nonzero(flashes.strengths(Board(flashes=True, clock=1), values)) == flashing


@pytest.mark.parametrize(("notch", "flashes"), [(0, True), (9, False)])
def test_nothing_flashes_in_a_fast_run(notch, flashes):
    simulation = Simulation("frozen-lake", "monte-carlo")
    simulation.playback.set_speed(notch)
    simulation.playback.toggle()
    assert simulation.display.board().flashes == flashes


@pytest.mark.parametrize(("noise", "beside_its_line"), [(0.0, True), (1.0, False)])
def test_no_curve_crosses_the_label_of_a_guide(noise, beside_its_line):
    y = noise * np.sin(np.arange(300.0)) - 0.2
    chart = Chart("", [Series(np.arange(300.0), y)], [Guide(0, "best mean")])
    canvas = PixelCanvas(pygame.Surface((300, 200)), 1, LIGHT)
    [curve] = draw_chart(canvas, canvas.rect, chart)
    label, zero = (
        next(w.rect for w in canvas.written if w.text == t) for t in ("best mean 0", "0")
    )
    assert not any(map(label.collidepoint, curve.tolist()))
    assert (abs(label.bottom - zero.centery) < 5) == beside_its_line
