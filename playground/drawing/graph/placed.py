"""A layout around states that the user has placed, which `dot` cannot keep where they are.

Each action, arrow and label tries many places, and takes the one that hides the least.
"""

import numpy as np
from pygame import FRect, Vector2

from playground.core.arrays import Floats, Ints, Point
from playground.core.tasks import raise_if_cancelled
from playground.drawing.graph.diagram import Arrow, Diagram, Layout, Pair, box_at

ALONG = np.linspace(0, 1, 33)[:, None]
BENDS = np.array([0, 0.12, -0.12, 0.25, -0.25, 0.45, -0.45, 0.7, -0.7])  # as shares of the length
MARGIN = 260  # round the states, for all else
SOLID, LINE = 30.0, 3.0  # the cost of covering one unit of a node's length, and of a line's


class Occupancy:
    """A grid of what it costs to draw on each spot, given what is there already."""

    def __init__(self, states: Floats) -> None:
        self._corner = states.min(axis=0) - MARGIN
        extent = np.ptp(states, axis=0) + 2 * MARGIN
        self._cell = max(4.0, extent.max() / 600)
        self._costs = np.zeros((extent / self._cell + 1).astype(int))

    def cost(self, points: Floats) -> Floats:
        """Return the cost of drawing on each of these points."""
        return np.asarray(self._costs[self._index(points)])

    def box_cost(self, centres: Floats, size: Point) -> Floats:
        """Return the mean cost under a box of this size, at each of these centres."""
        lattice = np.stack(np.meshgrid(np.linspace(-0.5, 0.5, 11), np.linspace(-0.5, 0.5, 7)), -1)
        return np.asarray(self.cost(centres[:, None] + lattice.reshape(-1, 2) * size).mean(axis=1))

    def take_box(self, box: FRect) -> None:
        """Mark a box as taken, so that covering it is costly."""
        (left, right), (top, bottom) = self._index(np.array([box.topleft, box.bottomright]))
        self._costs[left : right + 1, top : bottom + 1] = SOLID

    def take_disc(self, centre: Floats, radius: float) -> None:
        """Mark a disc as taken, by means of boxes that fit inside it."""
        for angle in np.linspace(0.1, 1.47, 8):
            self.take_box(box_at(centre, (2 * radius * np.cos(angle), 2 * radius * np.sin(angle))))

    def take_line(self, points: Floats) -> None:
        """Mark a line as taken, so that crossing it has a small cost."""
        between = points[:-1, None] + np.diff(points, axis=0)[:, None] * ALONG
        around = np.stack(np.meshgrid([-4, 0, 4], [-4, 0, 4]), -1).reshape(-1, 2)
        index = self._index(between.reshape(-1, 1, 2) + around)
        self._costs[index] = np.maximum(self._costs[index], LINE)

    def _index(self, points: Floats) -> tuple[np.ndarray, np.ndarray]:
        cells = ((points - self._corner) / self._cell).round(6).astype(int)
        cells = cells.clip(0, np.array(self._costs.shape) - 1)
        return cells[..., 0], cells[..., 1]


def layout_around(diagram: Diagram, centres: list[Vector2]) -> Layout:
    """Return a layout of the actions and arrows around states that have these centres."""
    layout, states = Layout(centres), np.array(centres, float).reshape(-1, 2)
    if not centres:
        return layout
    taken = Occupancy(states)
    for centre in states:
        taken.take_disc(centre, diagram.radius + 5)
    for pair in diagram.action_sizes:
        _place_action(diagram, layout, taken, states, pair)
    return layout


def _place_action(
    diagram: Diagram, layout: Layout, taken: Occupancy, states: Floats, pair: Pair
) -> None:
    """Add an action to the layout at its cheapest place, with its arrows and their labels."""
    raise_if_cancelled()
    home, size, radius = states[pair[0]], diagram.action_sizes[pair], diagram.radius
    edges = [edge for edge in diagram.labels if edge[:2] == pair]
    spots = _spots(home, [states[edge[2]] for edge in edges], radius)
    stems = _curves(spots, home, np.zeros(1))[:, 0]
    costs = 200 * taken.box_cost(spots, (size[0] + 24, size[1] + 20))
    costs += 1.3 * _line_cost(taken, stems, size, radius)
    options = {}
    for edge in edges:
        raise_if_cancelled()
        bends = BENDS[5:] if edge[2] == pair[0] else BENDS  # a way back must clear the stem
        curves = _curves(spots, states[edge[2]], bends)
        needed = diagram.label_sizes[edge][0] + (44 if edge[2] == pair[0] else 30)
        each = _line_cost(taken, curves, size, radius, needed)
        options[edge] = curves[np.arange(len(spots)), _cheapest(each)]
        costs += each.min(axis=1) / len(edges) ** 0.5
    best = int(_cheapest(costs))
    layout.actions[pair], layout.stems[pair] = box_at(spots[best], size), stems[best, [-1, 0]]
    taken.take_box(layout.actions[pair].inflate(8, 8))
    taken.take_line(layout.stems[pair])
    lines = {edge: _to_rim(curves[best], radius + 2) for edge, curves in options.items()}
    for edge, points in lines.items():
        raise_if_cancelled()
        label = _place_label(taken, points, diagram.label_sizes[edge])
        layout.arrows[edge] = Arrow(points, label)
        taken.take_line(points)
        taken.take_box(label)


def _cheapest(costs: Floats) -> Ints:
    """Return the index of the least cost on the last axis. A near tie goes to the first."""
    return np.asarray(costs.round(6).argmin(axis=-1))


def _spots(home: Floats, targets: list[Floats], radius: float) -> Floats:
    """Return places to try for an action: round its state, and on the way to where it leads."""
    turns = np.radians(np.arange(-90, 270, 15))
    ways = np.column_stack([np.cos(turns), np.sin(turns)])
    rings = [home + ways * (radius + reach) for reach in (50, 75, 105, 150)]
    way = np.mean(targets or [home], axis=0) - home
    side = way[::-1] * (1, -1) / max(1.0, float(np.hypot(*way)))
    beside = [home + way * t + side * off for t in (0.3, 0.4, 0.5) for off in (0, 30, -30, 55, -55)]
    return np.vstack([*beside, *rings])


def _curves(starts: Floats, end: Floats, bends: Floats) -> Floats:
    """Return quadratic Bézier curves, as starts x bends x points x 2."""
    way = end - starts
    middles = (starts + way / 2)[:, None] + (way[:, ::-1] * (1, -1))[:, None] * bends[:, None]
    first, control = starts[:, None, None], middles[:, :, None]
    return np.asarray((1 - ALONG) ** 2 * first + 2 * ALONG * (1 - ALONG) * control + ALONG**2 * end)


def _line_cost(
    taken: Occupancy, curves: Floats, size: Point, radius: float, needed: float = 14
) -> Floats:
    """Return the cost of each curve, from its length, what it crosses and any lack of room."""
    points, steps = curves[..., 1:, :], np.linalg.norm(np.diff(curves, axis=-2), axis=-1)
    past_action = (np.abs(points - curves[..., :1, :]) > np.divide(size, 2)).any(axis=-1)
    to_state = np.linalg.norm(points - curves[..., -1:, :], axis=-1)
    shown = (steps * (past_action & (to_state > radius))).sum(axis=-1)
    crossed = (steps * taken.cost(points) * (past_action & (to_state > radius + 12))).sum(axis=-1)
    return np.asarray(steps.sum(axis=-1) + crossed + 8 * np.maximum(0, needed - shown))


def _to_rim(points: Floats, radius: float) -> Floats:
    """Return a line that ended at a state's centre, shortened to end at its rim."""
    centre = points[-1]
    outside = points[np.linalg.norm(points - centre, axis=1) > radius + 6]
    if not len(outside):  # the action lies on the state
        return points[[0, -1]]
    way = outside[-1] - centre
    return np.vstack([outside, centre + way * radius / np.hypot(*way)])


def _place_label(taken: Occupancy, points: Floats, size: Point) -> FRect:
    """Return a label's place, which is on its own arrow and clear of the arrow's head."""
    off_middle = np.abs(np.linspace(-0.6, 0.4, len(points)))
    on_head = (np.abs(points - points[-1]) < np.divide(size, 2) + 10).all(axis=1)
    costs = taken.box_cost(points, (size[0] + 8, size[1] + 4)) + 0.6 * off_middle + 3 * on_head
    return box_at(points[_cheapest(costs)], size)
