"""The registry that says which view draws which world."""

from collections.abc import Callable
from typing import Any

from pygame import Rect
from pygame.typing import Point

from playground.drawing import sizes
from playground.drawing.baird_view import BairdView
from playground.drawing.bandit_view import BanditView
from playground.drawing.blackjack_view import BlackjackView
from playground.drawing.canvas import Canvas
from playground.drawing.car_rental_view import CarRentalView
from playground.drawing.cartpole_view import CartPoleView
from playground.drawing.chart import draw_chart, draw_key, key_height
from playground.drawing.graph.diagram import Diagram, too_large
from playground.drawing.graph.view import GraphView
from playground.drawing.grid_view import GridView
from playground.drawing.gym_view import GymView
from playground.drawing.layers_view import LayersView
from playground.drawing.layout import columns, cut
from playground.drawing.legend import draw_legend
from playground.drawing.mountain_view import MountainView
from playground.drawing.observation_view import ObservationView
from playground.drawing.panels import draw_board
from playground.drawing.racing_view import HEAT, RacingView
from playground.drawing.state_curves import CurvesView
from playground.drawing.state_maps import MapsView
from playground.drawing.states_view import StatesView
from playground.drawing.table_view import TableView
from playground.drawing.taxi_view import TaxiView
from playground.drawing.view import View
from playground.presenters.data import Board, Chart
from playground.worlds.bandit import Bandit
from playground.worlds.blackjack import Blackjack
from playground.worlds.car_rental import CarRental
from playground.worlds.cartpole import CartPole
from playground.worlds.graph import GraphWorld
from playground.worlds.gym_world import GymWorld
from playground.worlds.mountain_car import MountainCar
from playground.worlds.taxi import Taxi
from playground.worlds.with_parts import WorldWithParts
from playground.worlds.world import World


class PartsView(View):
    """A view that puts several boards of one world, or charts, side by side."""

    def __init__(self, each: View) -> None:
        self._each, self.has_layers = each, each.has_layers

    def next_layer(self) -> None:
        self._each.next_layer()

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        for part in board.parts:  # so that they all show the same layer
            if isinstance(part, Board):
                self._each.follow(part)
        for part, place in zip(board.parts, columns(rect, len(board.parts), 16), strict=True):
            title = part.title if isinstance(part, Chart) else part.caption
            canvas.text(
                title, cut(place, "top", 18, 2).midleft, sizes.LABEL, bold=True, width=place.width
            )
            if isinstance(part, Chart):
                named = [series for series in part.series if series.label]
                draw_key(
                    canvas,
                    cut(place, "top", max(17, key_height(canvas, named, place.width))),
                    named,
                )
                draw_chart(canvas, place, part)
            else:
                draw_legend(canvas, cut(place, "bottom", 16, 4), part)
                draw_board(canvas, place, part, self._each)
                self.left_out = self._each.left_out

    def wheel(self, turns: int, position: Point | None = None) -> None:
        self._each.wheel(turns)

    def pan(self, by: Point) -> None:
        self._each.pan(by)


def graph_view(world: GraphWorld) -> View:
    """Return the view of a graph world, which is curves or a table if the graph is too large."""
    if too_large(len(world.states), int(world.action_counts.sum()), world.outcome_count):
        if Taxi().has_the_moves_of(world):
            return TaxiView(world, Taxi())
        return CurvesView.if_numbered(world) or TableView(world)
    kind = RacingView if set(world.states) == set(HEAT) else GraphView
    return kind(Diagram.of_world(world), TableView(world))


# A world that is not listed here is drawn as a table, or else by its observations.
VIEWS: dict[type, Callable[[Any], View]] = {
    GraphWorld: graph_view,
    MountainCar: MountainView,
    CartPole: CartPoleView,
    GymWorld: GymView,
    Bandit: BanditView,
    WorldWithParts: MapsView,
    Blackjack: BlackjackView,
    CarRental: CarRentalView,
    Taxi: TaxiView,
}


def view_for(world: World, board: Board | None = None) -> View:
    """Return the view that draws a world. A lab's `board` calls for a view of its own."""
    if board and board.parts:
        return PartsView(view_for(world))
    if board and board.weights is not None:
        return BairdView()
    if world.grid_map:
        kind = LayersView if world.grid_map.things else GridView
        return kind(world.grid_map.level, world.finite)
    if own := next((VIEWS[kind] for kind in type(world).__mro__ if kind in VIEWS), None):
        return own(world)
    return TableView(world) if world.finite else ObservationView(world)


def editable_view(world: World, board: Board | None = None) -> View:
    """Return a view in which every state and action can be clicked, as an editor needs."""
    view = view_for(world, board)
    return TableView(world) if isinstance(view, StatesView) else view
