"""A graph: states as discs, actions as pills, and outcomes as arrows with their odds and pay."""

from typing import NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from playground.agents.memory import NONE
from playground.drawing import theme
from playground.drawing.board import Board, View
from playground.drawing.graph_layout import PILL, arrangement, fitted, place_actions, targets
from playground.drawing.shapes import arrowhead, box, clipped, disc, stroke, tag
from playground.drawing.text import width_of, write
from playground.drawing.theme import Colour
from playground.drawing.tiles import draw_agent
from playground.wording import number, signed
from playground.worlds.graph import GraphWorld

MOST_STATES, MOST_ACTIONS = 30, 12  # past either, a graph is shown as a table


class Edge(NamedTuple):
    pair: tuple[int, int]
    rows: list[int]
    points: list[Vector2]
    label: str


class GraphView(View):
    """Where there is no room for every action, it shows those of the state in play."""

    def __init__(self, world: GraphWorld) -> None:
        self.world, self._spots = world, arrangement(world)
        self._laid_out: object = None

    def draw(self, surface: Surface, rect: Rect, board: Board) -> None:
        standing = board.agent[0] if board.agent else int(self.world.table.starts[0])
        moved = board.move.step.state if board.move else standing
        self._lay_out(rect, board.lights[0].state if board.lights else moved)
        with clipped(surface, rect):
            for start, end in self._links:
                stroke(surface, [start, end], theme.HOVER)
                arrowhead(surface, end, end - start, 7, theme.HOVER)
            if rect.height < 140:  # a thumbnail
                for node in self._nodes:
                    disc(
                        surface,
                        node,
                        self._radius,
                        theme.ACCENT if node == self._nodes[standing] else theme.LINE,
                    )
                return
            path = self._edges_and_path(surface, board)
            self._actions(surface, board)
            for state in range(len(self._nodes)):
                self._state(surface, board, state)
            if board.move and path and board.move.progress < 1:
                place = board.move.progress * (len(path) - 1)
                draw_agent(surface, path[int(place)].lerp(path[int(place) + 1], place % 1), 12)
            elif board.agent:
                node = self._nodes[board.move.step.next_state if board.move else standing]
                draw_agent(surface, node + Vector2(-0.95, 0.45) * (self._radius + 4), 12)

    def pick(self, position: tuple[int, int]) -> tuple[int, int] | None:
        for pair, pill in self._pills.items():
            if pill.collidepoint(position):
                return pair
        near = (
            s for s, node in enumerate(self._nodes) if node.distance_to(position) <= self._radius
        )
        return next(((state, NONE) for state in near), None)

    def _lay_out(self, rect: Rect, focus: int) -> None:
        if self._laid_out in ((rect, NONE), (rect, focus)):
            return
        world, everyone = self.world, list(range(len(self._spots)))
        inner = rect.inflate(-min(110, rect.width // 5), -min(150, rect.height // 2.5))
        self._nodes, nearest = fitted(self._spots, inner)
        self._radius = max(8, min(44, nearest * 0.28, rect.height / 6))
        crowded = nearest < 90 or world.action_counts.sum() > 16 or rect.height < 140
        centres = place_actions(
            world, [focus] if crowded else everyone, self._nodes, self._radius, rect
        )
        self._pills = {pair: self._pill(pair, centres) for pair in centres}
        self._edges = [
            self._edge(pair, centre, target, rows)
            for pair, centre in centres.items()
            for target, rows in targets(world, *pair).items()
        ]
        table = world.table
        links = set(
            zip((table.pairs // table.width).tolist(), table.next_state.tolist(), strict=True)
        )
        ends = [(self._nodes[a], self._nodes[b]) for a, b in sorted(links) if crowded and a != b]
        self._links = [(a, b.move_towards(a, self._radius + 2)) for a, b in ends]
        self._laid_out = rect.copy(), focus if crowded else NONE

    def _pill(self, pair: tuple[int, int], centres: dict[tuple[int, int], Vector2]) -> Rect:
        """Two lines high, or one where its neighbours stand close."""
        gaps = (centres[pair].distance_to(other) for key, other in centres.items() if key != pair)
        gap, name = min(gaps, default=99), self.world.actions[pair[0]][pair[1]]
        width = min(96, max(PILL.x, width_of(name, 11) + 12))
        pill = Rect((0, 0), (width, PILL.y) if gap > PILL.y + 1 else (96, min(22, gap - 2)))
        pill.center = round(centres[pair].x), round(centres[pair].y)
        return pill

    def _edge(self, pair: tuple[int, int], start: Vector2, target: int, rows: list[int]) -> Edge:
        home, end, table = self._nodes[pair[0]], self._nodes[target], self.world.table
        bend = start.lerp(end, 0.5)
        if target == pair[0]:  # bow out, clear of the line that came from this state
            side = (end - start).rotate(90) * 0.62
            others = [node for node in self._nodes if node is not end] or [bend]
            bend = max(bend + side, bend - side, key=lambda p: min(map(p.distance_to, others)))
        elif (start - home).length() and abs((end - home).x) > abs((end - home).y):
            bend = Vector2(bend.lerp(end, 0.6).x, start.y)
        curve = [start.lerp(bend, t).lerp(bend.lerp(end, t), t) for t in np.linspace(0, 1, 25)]
        points = [point for point in curve if point.distance_to(end) > self._radius + 3] or [start]
        points.append(end.move_towards(points[-1], self._radius + 2))
        odds = [
            f"{number(table.probability[r] * 100, 1)}% " * bool(table.probability[r] < 1)
            for r in rows
        ]
        parts = [chance + signed(table.reward[row]) for chance, row in zip(odds, rows, strict=True)]
        return Edge(pair, rows, points, ", ".join(parts[:2]) + ", …" * (len(parts) > 2))

    def _edges_and_path(self, surface: Surface, board: Board) -> list[Vector2]:
        """Returns the way of the move just made, which is lit."""
        taken = next((e for e in self._edges if board.move and board.move.row in e.rows), None)
        for edge in sorted(self._edges, key=lambda edge: edge is taken):
            lit = (
                theme.AGENT if edge is taken else board.lit(*edge.pair) if not board.move else None
            )
            colour, width = lit or theme.LINE, 3 if lit else 1
            stroke(surface, [self._nodes[edge.pair[0]], *edge.points], colour, width)
            arrowhead(
                surface, edge.points[-1], edge.points[-1] - edge.points[-3:][0], 8 + width, colour
            )
        for edge in self._edges:
            clear = self._pills[edge.pair].inflate(width_of(edge.label, 11) + 16, 26)
            spot = next((p for p in edge.points if not clear.collidepoint(p)), edge.points[-1])
            tag(surface, edge.label, spot, theme.AGENT if edge is taken else theme.PANEL, 11, False)
        return [self._nodes[taken.pair[0]]] * 6 + taken.points if taken else []

    def _actions(self, surface: Surface, board: Board) -> None:
        best, wrong = board.arrows.at(np.arange(len(self._nodes))) if board.arrows else (None, None)
        marks = {(mark.state, mark.action): mark.label for mark in board.marks}
        for pair, pill in self._pills.items():
            ground = theme.RAISED if board.q is None else board.scale.colour(board.q[pair])
            if ring := board.lit(*pair) or (theme.MARK if pair in marks else None):
                box(surface, pill.inflate(6, 6), ring, 11)
            box(surface, pill, ground, 8)
            name, ink = self.world.actions[pair[0]][pair[1]], theme.ink_on(ground)
            greedy = best is not None and bool(best[pair])
            value = "" if board.q is None else number(board.q[pair])
            if pill.height < PILL.y or not value:
                write(
                    surface,
                    f"{name}  {value}".strip(),
                    pill.center,
                    11,
                    ink,
                    "center",
                    greedy,
                    pill.width - 4,
                )
            else:
                write(
                    surface, name, (pill.centerx, pill.y + 9), 11, ink, "center", width=pill.width
                )
                write(
                    surface,
                    value,
                    (pill.centerx, pill.y + 24),
                    12,
                    ink,
                    "center",
                    greedy,
                    pill.width,
                )
            if greedy:
                bad = wrong is not None and wrong[pair]
                disc(surface, pill.midleft, 7, theme.BAD if bad else theme.WHITE)
                write(surface, "✕" if bad else "▸", pill.midleft, 11, theme.INK, "center")
            if marks.get(pair):
                tag(surface, marks[pair], (pill.right, pill.top - 2), theme.MARK, 9)

    def _state(self, surface: Surface, board: Board, state: int) -> None:
        node, radius, name = self._nodes[state], self._radius, self.world.states[state]
        acting = bool(self.world.action_counts[state])
        value = board.values[state] if board.values is not None and acting else None
        ground: Colour = theme.RAISED if value is None else board.scale.colour(value)
        rings = [light.colour for light in board.lights if light[:2] == (state, NONE)]
        for place, ring in reversed(list(enumerate(rings[:2], 1))):
            disc(surface, node, radius + 3 * place, ring)
        disc(surface, node, radius, ground)
        if not acting:
            pygame.draw.aacircle(surface, theme.MUTED, node, radius - 3, 1)
        ink, below = theme.ink_on(ground), "" if value is None else number(value)
        size = 13 if width_of(name, 13, True) < 2 * radius - 6 else 11
        if width_of(name, size, True) > 2 * radius or radius < 20:
            write(surface, name, node + (0, radius + 9), 11, anchor="center", width=110)
            write(surface, below, node, min(13, int(radius * 0.7)), ink, "center")
        else:
            write(surface, name, node - (0, 8 * bool(below)), size, ink, "center", True)
            write(surface, below, node + (0, 10), 13, ink, "center")
