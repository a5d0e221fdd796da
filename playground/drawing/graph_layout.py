"""Where a graph's states and actions go."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
from pygame import Rect, Vector2

from playground.worlds.graph import GraphWorld

PILL = Vector2(62, 34)


def targets(world: GraphWorld, state: int, action: int) -> dict[int, list[int]]:
    """The table's rows for one action, grouped by the state that they lead to."""
    found: dict[int, list[int]] = {}
    for row in world.table.outcomes(state, action):
        found.setdefault(int(world.table.next_state[row]), []).append(row)
    return found


def arrangement(world: GraphWorld) -> list[Vector2]:
    """The level's own layout, or else columns by distance from the start, or else a ring."""
    depths = {int(state): 0 for state in world.table.starts}
    queue = list(depths)
    for state in queue:
        for action in range(world.action_counts[state]):
            for target in targets(world, state, action).keys() - depths.keys():
                depths[target] = depths[state] + 1
                queue.append(target)
    count = len(world.states)
    columns = [depths.get(state, max(depths.values()) + 1) for state in range(count)]
    sizes = Counter(columns)
    if max(sizes.values()) > 4 or len(sizes) > 8:
        turns = (2 * math.pi * state / count for state in range(count))
        spots = [Vector2(-math.cos(turn), -math.sin(turn)) for turn in turns]
    else:
        spots = [
            Vector2(c, columns[:s].count(c) - (sizes[c] - 1) / 2) for s, c in enumerate(columns)
        ]
    if not world.layout:
        return spots
    left, bottom = (
        min(x for x, _ in world.layout.values()),
        max(y for _, y in world.layout.values()),
    )
    rest = [name for name in world.states if name not in world.layout]
    below = {name: (left + place, bottom + 1) for place, name in enumerate(rest)}
    return [Vector2((world.layout | below)[name]) for name in world.states]


def fitted(spots: list[Vector2], rect: Rect) -> tuple[list[Vector2], float]:
    """The spots stretched over the rectangle, and the distance between the nearest two."""
    points = np.array(spots)
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    shares = np.where(span > 1e-9, (points - low) / np.maximum(span, 1e-9), 0.5)
    placed = [Vector2(x, y) for x, y in shares * rect.size + rect.topleft]
    return placed, min((a.distance_to(b) for a, b in combinations(placed, 2)), default=300.0)


def place_actions(
    world: GraphWorld, states: list[int], nodes: list[Vector2], radius: float, rect: Rect
) -> dict[tuple[int, int], Vector2]:
    """An action sits to the left of the way to its likeliest other state, or else in free space."""
    groups: dict[tuple[int, int], list[int]] = {}
    for state in states:
        for action in range(world.action_counts[state]):
            rows = targets(world, state, action)
            chances = {t: world.table.probability[r].sum() for t, r in rows.items() if t != state}
            target = max(chances, key=lambda t: chances[t], default=state)
            groups.setdefault((state, target), []).append(action)

    placed: dict[tuple[int, int], Vector2] = {}
    for (state, target), actions in sorted(groups.items(), key=lambda item: len(set(item[0])) == 1):
        here, way = nodes[state], nodes[target] - nodes[state]
        for place, action in enumerate(actions):
            if way.length() < 1:
                placed[state, action] = _free_spot(here, [*nodes, *placed.values()], radius, rect)
                continue
            side = way.normalize().rotate(-90)
            step = abs(side.x) * PILL.x + abs(side.y) * PILL.y + 4
            if len(actions) > 1 and (target, state) not in groups:
                step = min(step, (rect.height - PILL.y * 0.6) / (len(actions) - 1))
                along, offset = 0.3, (place - (len(actions) - 1) / 2) * step * side.y
                offset = offset or (place - (len(actions) - 1) / 2) * step
            else:
                along, offset = 0.5, min(rect.height * 0.3, way.length() * 0.48) + place * step
            placed[state, action] = _inside(here + way * along + side * offset, rect)
    return placed


def _free_spot(centre: Vector2, taken: list[Vector2], radius: float, rect: Rect) -> Vector2:
    reach = min(radius + 85, rect.height * 0.4)
    spots = [_inside(centre + Vector2(0, -reach).rotate(turn), rect) for turn in range(0, 360, 30)]
    return max(
        spots,
        key=lambda spot: (
            min(reach, *(spot.distance_to(other) for other in taken)) - abs(spot.x - centre.x) / 50
        ),
    )


def _inside(centre: Vector2, rect: Rect) -> Vector2:
    pill = Rect((0, 0), (PILL.x, PILL.y * 0.6))
    pill.center = round(centre.x), round(centre.y)
    return Vector2(pill.clamp(rect).center)
