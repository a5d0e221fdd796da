"""The maps of worlds with parts, and the curves of worlds whose states are numbers."""

from dataclasses import replace

import numpy as np
import pygame
import pytest
from pygame import Rect

import playground
from playground import Simulation
from playground.agents.records import NONE
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.state_curves import CurvesView
from playground.drawing.taxi_view import TaxiView
from playground.drawing.theme import LIGHT
from playground.drawing.views import view_for
from playground.presenters.data import Board
from playground.worlds.blackjack import Blackjack
from playground.worlds.taxi import Taxi


@pytest.fixture(autouse=True)
def numerals_listed(monkeypatch):
    monkeypatch.setattr(PixelCanvas, "lists_numerals", True)


def drawn(view, board):
    canvas = PixelCanvas(pygame.Surface((1400, 520)), 1, LIGHT)
    view.draw(canvas, Rect(10, 10, 1380, 500), board)
    return canvas.written


def solved(level):
    simulation = Simulation(level, "value-iteration")
    simulation.algorithm.skip_to_end()
    return view_for(simulation.world), simulation.display.still("Values")


def test_blackjacks_maps_put_each_action_and_value_at_its_total_and_the_dealers_card():
    view, board = solved("blackjack")
    written = drawn(view, board)

    def texts_at(*state):
        cells = filter(None, (each.cell_of(Blackjack.number(*state)) for each in view.maps))
        return [w.text for cell in cells for w in written if cell.collidepoint(w.rect.center)]

    assert [texts_at(0, 12, shown)[0] for shown in range(1, 11)] == list("HHHSSSHHHH")
    assert texts_at(1, 22, 5) == ["S", "1.00"]
    ace, ten, higher = (
        view.position_of(Blackjack.number(0, *s), NONE) for s in [(12, 1), (12, 10), (20, 1)]
    )
    assert ace.x < ten.x and ace.y == ten.y and higher.y < ace.y
    assert view.pick(ten) == (Blackjack.number(0, 12, 10), NONE)


def test_the_town_follows_the_agent_until_another_trip_is_chosen():
    view, board = solved("taxi")
    board.agent = Taxi.number(2, 2, 4, 1), (0.0, 0.0)
    drawn(view, board)
    assert view.layer_name(view.shown_layer(board)) == "aboard to G"
    other = view.small_maps[0].rect.center
    assert view.click(other) and view.layer_name(view.shown_layer(board)) == "R to G"
    assert view.click(other) and view.layer_name(view.shown_layer(board)) == "aboard to G"


@pytest.mark.slow
def test_gymnasiums_taxi_is_drawn_as_the_town_too():
    assert isinstance(view_for(playground.load("gym:Taxi-v4")), TaxiView)


def test_a_large_world_of_numbers_is_drawn_as_curves_and_says_what_it_leaves_out():
    world = playground.from_table({s: {0: [(1, (s + 1) % 1200, 1, False)]} for s in range(1200)})
    view = view_for(world)
    drawn(view, Board(np.arange(1200.0)))
    assert isinstance(view, CurvesView) and "one in every 3 is drawn" in view.left_out
    assert view.pick(view.position_of(600, NONE)) == (600, NONE)


def test_blackjacks_values_are_written_in_the_smallest_window(monkeypatch):
    monkeypatch.setattr(PixelCanvas, "lists_numerals", True)
    simulation = Simulation("blackjack", "monte-carlo")
    simulation.run(steps=1)
    board = replace(simulation.display.board(), tries=None)
    board.values[:] = -0.37
    canvas = PixelCanvas(pygame.Surface((988, 262)), 1, LIGHT)
    view_for(simulation.world).draw(canvas, canvas.rect, board)
    hands = 11 + 18  # with a usable ace, from 12 to 21 or a natural; without, from 4 to 21
    assert sum(each.text == "−.37" for each in canvas.written) == 10 * hands
