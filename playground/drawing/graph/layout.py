"""The choice between Graphviz's layout and the user's, and the scale of a level's `layout`."""

import numpy as np
from pygame import Vector2

from playground.drawing.graph.diagram import Diagram, Layout
from playground.drawing.graph.dot import automatic_layout
from playground.drawing.graph.placed import layout_around

UNIT = 135  # of the picture, to one unit of a level's `layout`
SPARSE = 15  # units between neighbours, past which a `layout` is taken to be in pixels


def lay_out(diagram: Diagram, unit: float | None = None) -> Layout | None:
    """Return a layout, which may take seconds, or None if Graphviz could not make one."""
    unit = unit or unit_for(diagram)
    centres = {state: Vector2(point) * unit for state, point in diagram.placed.items()}
    if len(centres) < len(diagram.states):
        automatic = automatic_layout(diagram)
        if not (automatic and centres):
            return automatic
        shifts = (centre - automatic.states[state] for state, centre in centres.items())
        shift = sum(shifts, Vector2()) / len(centres)
        for state, centre in enumerate(automatic.states):
            if state not in centres:
                centres[state] = free_spot(centre + shift, list(centres.values()), diagram.radius)
    layout = layout_around(diagram, [centres[state] for state in range(len(centres))])
    layout.unit = unit
    return layout


def unit_for(diagram: Diagram) -> float:
    """Return UNIT, unless the user's states would then be too close to read, or very far apart."""
    points = np.array(list(set(diagram.placed.values())))
    if len(points) < 2:
        return UNIT
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    spacing = max(1e-9, float(np.median(np.sort(distances, axis=1)[:, 1])))
    if spacing > SPARSE:
        return 2 * UNIT / spacing
    return max(UNIT, (2 * diagram.radius + 70) / spacing)


def editing_unit(diagram: Diagram) -> float:
    """Return UNIT wherever that will do, so that moving one state never moves another."""
    unit = unit_for(diagram)
    return UNIT if UNIT <= unit <= 5 * UNIT else unit


def free_spot(wanted: Vector2, centres: list[Vector2], radius: float) -> Vector2:
    """Return the nearest place to `wanted` that leaves room for actions between the states."""
    room = 2 * radius + 150
    rings = range(len(centres) + 2)
    spots = (
        wanted + Vector2(room * n, 0).rotate(turn) for n in rings for turn in (0, 90, 270, 180)
    )
    return next((s for s in spots if all(s.distance_to(c) > room - 20 for c in centres)), wanted)
