"""One colour means one value."""

import itertools

import numpy as np
import pytest

from playground import Simulation
from playground.drawing.flashes import Flashes
from playground.drawing.theme import LIGHT, PALETTES, THEMES, contrast
from playground.levels.model import GridLevel
from playground.presenters.boards import COST, EXACT, Q_VALUES, VALUES
from playground.presenters.data import Board
from playground.presenters.preview import preview_of
from playground.presenters.roles import Role
from playground.presenters.scales import SHADES
from playground.presenters.value_scales import value_scale
from playground.worlds.load import load_world

GARDEN = GridLevel.model_validate(
    {"tiles": {"G": {"reward": 10}, "H": {"reward": -20}}, "grid": "...G\n.#.H\nS..."}
)


def colour(scale, value):
    return LIGHT.palette(scale.palette)[scale.shade(value)]


def test_steps_views_agents_planners_and_the_editor_share_one_scale():
    scales = {preview_of(load_world("cliff-walk").level).board.scale}
    for agent in ("q-learning", "sarsa", "td", "value-iteration"):
        simulation = Simulation("cliff-walk", agent)
        views = {Q_VALUES, VALUES, EXACT} & set(simulation.display.presenter.views)
        for _ in range(3):
            scales |= {simulation.display.still(view).scale for view in views}
            simulation.run(steps=100)
    assert len(scales) == 1


def test_the_cliffs_scale_spans_the_best_routes_and_not_the_fall():
    scale = value_scale(load_world("cliff-walk-book"), 1)
    assert (scale.low, scale.high) == (-14, 0)  # the far corner is 14 steps from the goal


@pytest.mark.parametrize(
    ("level", "values"),
    [
        ("cliff-walk", (0, -3, -6, -9, -12, -25, -100)),
        ("frozen-lake", (0, 0.2, 0.4, 0.6, 0.86)),
        ("dyna-maze", (0, 0.25, 0.95**14, 0.95**6, 1)),
        ("random-walk", (0, 0.25, 0.5, 0.75, 1)),
        ("small-gridworld", (0, -1, -2, -3, -14, -22)),
        ("mountain-car", (0, -25, -50, -100, -400)),
        (GARDEN, (-17.3, -5, 0, 3.12, 6.2, 10)),
    ],
)
def test_a_levels_values_can_be_told_apart(level, values):
    world = load_world(level)
    colours = [colour(value_scale(world, world.gamma), value) for value in values]
    assert min(np.abs(np.subtract(*pair)).sum() for pair in itertools.combinations(colours, 2)) > 15


@pytest.mark.parametrize("level", ["cliff-walk", "frozen-lake", "racing-car", "mountain-car"])
def test_zero_is_neutral_and_shades_rise_with_the_values(level):
    scale = value_scale(load_world(level), 0.9)
    assert scale.shade(0) == SHADES // 2
    shades = scale.shades(np.array([-np.inf, *np.linspace(-300, 300, 2001), np.inf]))
    assert (shades[0], shades[-1]) == (0, SHADES - 1)
    assert (np.diff(shades.astype(int)) >= 0).all()


def test_a_large_grids_scale_is_estimated_from_its_size():
    rows = ["S" + "." * 99, *["." * 100] * 98, "." * 99 + "G"]
    scale = value_scale(load_world(GridLevel.model_validate({"grid": rows})), 1)
    assert scale.low == pytest.approx(-197, rel=0.1)


def test_a_cost_has_the_colour_of_its_value():
    simulation = Simulation("mountain-car", "semi-gradient-sarsa")
    costs = simulation.display.still(COST).scale
    values = value_scale(simulation.world, simulation.world.gamma)
    assert colour(costs, 50) == colour(values, -50)


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_numbers_can_be_read_on_every_shade_on_the_path_and_in_a_flash(theme):
    grounds = [shade for name in PALETTES for shade in theme.palette(name)]
    grounds += map(theme.rgb, (Role.PATH, Role.FLASH, Role.ICE, Role.SPECIAL))
    for ink in (Role.TEXT, Role.NUMERAL):
        assert [ground for ground in grounds if contrast(theme.rgb(ink), ground) < 4.5] == []


def flash_recorder():
    flashes = Flashes()

    def strengths(values, clock, part=None):
        return flashes.strengths(Board(flashes=True, clock=clock), np.array(values, float), part)

    return strengths


def test_only_the_value_that_changed_flashes_and_the_flash_fades():
    strengths = flash_recorder()
    assert not strengths([0, 0], 0).any()
    assert strengths([0, 1], 1).tolist() == [0, 1]
    assert 0 < strengths([0, 1], 1.5)[1] < 1
    assert not strengths([0, 1], 2).any()
    assert not strengths([5, 5], 3, "another part").any()


@pytest.mark.parametrize("frames_a_change", [1, 5, 10, 20])
def test_no_value_flashes_more_than_twice_a_second(frames_a_change):
    strengths = flash_recorder()
    seen = [strengths([k // frames_a_change], k / 60)[0] for k in range(300)]
    assert (np.diff(seen) > 0).sum() <= 10
