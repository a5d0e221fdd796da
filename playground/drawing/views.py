"""Which view draws which world."""

from playground.drawing.board import View
from playground.drawing.graph_view import MOST_ACTIONS, MOST_STATES, GraphView
from playground.drawing.grid_view import GridView
from playground.drawing.mountain_view import MountainView
from playground.drawing.racing_view import HEAT, RacingView
from playground.drawing.table_view import TableView
from playground.worlds.graph import GraphWorld
from playground.worlds.grid import GridWorld
from playground.worlds.mountain_car import MountainCar
from playground.worlds.world import World


def view_for(world: World) -> View:
    if isinstance(world, GridWorld):
        return GridView(world.level, world)
    if isinstance(world, MountainCar):
        return MountainView(world)
    assert isinstance(world, GraphWorld)
    if len(world.states) > MOST_STATES or world.table.width > MOST_ACTIONS:
        return TableView(world)
    return RacingView(world) if set(world.states) == set(HEAT) else GraphView(world)
