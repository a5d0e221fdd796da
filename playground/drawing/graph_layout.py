"""Where a graph's states, actions and outcomes go."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from pygame import Rect, Vector2

from playground.drawing import fonts
from playground.wording import number, signed
from playground.worlds.graph import GraphWorld
from playground.worlds.table import Table

Pair = tuple[int, int]  # a state and an action
PILL_WIDTH, PILL_HEIGHT = 62, 34


class Edge(NamedTuple):
    pair: Pair
    rows: list[int]
    points: list[Vector2]
    label: str
    label_box: Rect


def targets(table: Table, state: int, action: int) -> dict[int, list[int]]:
    """The table's rows for one action, grouped by the state that they lead to."""
    found: dict[int, list[int]] = {}
    for row in table.outcomes(state, action):
        found.setdefault(int(table.next_state[row]), []).append(row)
    return found


def odds_and_pay(table: Table, row: int) -> str:
    probability, reward = table.probability[row], signed(table.reward[row])
    return f"{number(probability * 100, 1)}% {reward}" if probability < 1 else reward


def arrangement(world: GraphWorld) -> list[Vector2]:
    """The level's own layout, or else columns by distance from the start, or else two rows."""
    if world.layout:
        xs, ys = zip(*world.layout.values(), strict=True)
        rest = [name for name in world.states if name not in world.layout]
        below = {name: (min(xs) + place, max(ys) + 1) for place, name in enumerate(rest)}
        return [Vector2((world.layout | below)[name]) for name in world.states]
    depths, count = {int(state): 0 for state in world.table.starts}, len(world.states)
    for state in (queue := list(depths)):
        for action in range(world.action_counts[state]):
            for target in sorted(targets(world.table, state, action).keys() - depths.keys()):
                depths[target] = depths[state] + 1
                queue.append(target)
    columns = [depths.get(state, max(depths.values()) + 1) for state in range(count)]
    sizes = Counter(columns)
    if max(sizes.values()) > 3 or len(sizes) > 7:  # there and back, so that neighbours stay close
        return [Vector2(min(s, count - 1 - s), 2 * s >= count) for s in range(count)]
    return [Vector2(c, columns[:s].count(c) - (sizes[c] - 1) / 2) for s, c in enumerate(columns)]


def place_states(spots: list[Vector2], rect: Rect) -> tuple[list[Vector2], float, float]:
    """The spots stretched over the rectangle, their radius, and the gap between the nearest two."""
    points = np.array(spots)
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    shares = np.where(span > 1e-9, (points - low) / np.maximum(span, 1e-9), 0.5)
    inner = rect.inflate(-min(110, rect.width // 4), -min(150, rect.height // 2.2))
    nodes = [Vector2(x, y) for x, y in shares * inner.size + inner.topleft]
    nearest = min((a.distance_to(b) for a, b in combinations(nodes, 2)), default=300.0)
    return nodes, max(6, min(44, nearest * 0.36, rect.height / 6, rect.width / 11)), nearest


def place_actions(
    world: GraphWorld, nodes: list[Vector2], radius: float, rect: Rect
) -> tuple[dict[Pair, Rect], list[Edge]] | None:
    """Every action and outcome, unless something would hide something else."""
    if world.action_counts.sum() > 24:
        return None
    centres = _action_centres(world, nodes, radius, rect)
    pills = {pair: _pill(world, pair, centres).clamp(rect) for pair in centres}
    edges = [
        _edge(world.table, pair, pill, nodes, radius, target, rows, rect)
        for pair, pill in pills.items()
        for target, rows in targets(world.table, *pair).items()
    ]
    boxes = [*pills.values(), *(edge.label_box.inflate(-6, -2) for edge in edges)]
    nearest = ((n, Rect(n, (0, 0)).clamp(box).topleft) for n in nodes for box in boxes)
    covered = any(node.distance_to(point) < radius - 2 for node, point in nearest)
    if covered or any(a.colliderect(b) for a, b in combinations(boxes, 2)):
        return None
    return pills, edges


def _width(label: str) -> int:
    """Whatever the canvas's scale, give or take."""
    return fonts.width_of(label, 44, False) // 4 + 2


def _action_centres(
    world: GraphWorld, nodes: list[Vector2], radius: float, rect: Rect
) -> dict[Pair, Vector2]:
    """An action sits to the left of the way to its likeliest other state, or else in free space."""
    groups: dict[Pair, list[int]] = {}
    for state, action in np.argwhere(world.table.available).tolist():
        rows = targets(world.table, state, action)
        chances = {t: world.table.probability[r].sum() for t, r in rows.items() if t != state}
        target = max(chances, key=lambda t: chances[t], default=state)
        groups.setdefault((state, target), []).append(action)

    placed: dict[Pair, Vector2] = {}
    for (state, target), actions in sorted(groups.items(), key=lambda item: len(set(item[0])) == 1):
        here, way = nodes[state], nodes[target] - nodes[state]
        for place, action in enumerate(actions):
            if way.length() < 1:
                taken = [*placed.values(), *(node for node in nodes if node is not here)]
                placed[state, action] = _free_spot(here, taken, radius, rect)
                continue
            side = way.normalize().rotate(-90)
            step = abs(side.x) * PILL_WIDTH + abs(side.y) * PILL_HEIGHT + 4
            if len(actions) > 1 and (target, state) not in groups:  # a fan, from the top down
                step = min(step, (rect.height - 24) / (len(actions) - 1))
                offset = (place - (len(actions) - 1) / 2) * step * (1 if side.y > 0 else -1)
                placed[state, action] = here + way * 0.32 + side * offset
            else:
                offset = min(rect.height * 0.34, max(radius + 54, way.length() * 0.45))
                placed[state, action] = here + way * 0.5 + side * (offset + place * step)
    return placed


def _free_spot(centre: Vector2, taken: list[Vector2], radius: float, rect: Rect) -> Vector2:
    """Below, else above, else to a side."""
    reach, room = min(radius + 85, rect.height * 0.42), rect.inflate(-PILL_WIDTH, -PILL_HEIGHT)
    ways = (Vector2(0, reach).rotate(turn) for turn in (0, 180, 50, -50, 130, -130, 90, -90))
    spots = [Vector2(Rect(centre + way, (0, 0)).clamp(room).topleft) for way in ways]
    return max(spots, key=lambda spot: min([PILL_WIDTH + 4, *map(spot.distance_to, taken)]))


def _pill(world: GraphWorld, pair: Pair, centres: dict[Pair, Vector2]) -> Rect:
    """Two lines high, or one where its neighbours stand close."""
    gaps = (centres[pair].distance_to(other) for key, other in centres.items() if key != pair)
    gap, name = min(gaps, default=99), world.actions[pair[0]][pair[1]]
    width = min(120, max(PILL_WIDTH, _width(name) + 16))
    size = (
        (width, PILL_HEIGHT) if gap > PILL_HEIGHT + 1 else (width + 30, max(17, min(22, gap - 2)))
    )
    return Rect(centres[pair] - Vector2(size) / 2, size)


def _edge(
    table: Table,
    pair: Pair,
    pill: Rect,
    nodes: list[Vector2],
    radius: float,
    target: int,
    rows: list[int],
    rect: Rect,
) -> Edge:
    start, home, end = Vector2(pill.center), nodes[pair[0]], nodes[target]
    bend = start.lerp(end, 0.5)
    if target == pair[0]:  # bow out, clear of the line that came from this state
        side = (end - start).rotate(90) * 0.62
        others = [node for node in nodes if node is not end] or [bend]
        bend = max(bend + side, bend - side, key=lambda p: min(map(p.distance_to, others)))
    elif abs((end - home).x) > abs((end - home).y):
        bend = Vector2(bend.lerp(end, 0.6).x, start.y)
    curve = [start.lerp(bend, t).lerp(bend.lerp(end, t), t) for t in np.linspace(0, 1, 33)]
    points = [point for point in curve if point.distance_to(end) > radius + 3] or [start]
    points.append(end.move_towards(points[-1], radius + 2))
    label = ", ".join(odds_and_pay(table, row) for row in rows[:2])
    label += ", …" if len(rows) > 2 else ""
    size = Vector2(_width(label) + 11, 16)
    boxes = [Rect(point - size / 2, size) for point in points]
    clear = next((box for box in boxes if not box.colliderect(pill.inflate(8, 4))), boxes[-1])
    return Edge(pair, rows, points, label, clear.clamp(rect))
