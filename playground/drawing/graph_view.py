"""A graph: states as discs, actions as pills, and outcomes as arrows with their odds and pay."""

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from playground.agents.memory import NONE
from playground.drawing import theme
from playground.drawing.board import Board, View
from playground.drawing.graph_layout import (
    PILL_HEIGHT,
    Edge,
    Pair,
    arrangement,
    odds_and_pay,
    place_actions,
    place_states,
)
from playground.drawing.shapes import arrowhead, box, clipped, disc, stroke, tag
from playground.drawing.table_view import TableView
from playground.drawing.text import paragraph, width_of, wrapped, write
from playground.drawing.theme import Colour
from playground.drawing.tiles import draw_agent
from playground.wording import compact, number
from playground.worlds.graph import GraphWorld

MOST_STATES, MOST_ACTIONS = 30, 12  # past either, a graph is always shown as a table
LIST_WIDTH, CLOSEST = 230, 46  # pixels


class GraphView(View):
    """Detail follows the room: every action, those of the state in play, or a table."""

    def __init__(self, world: GraphWorld) -> None:
        self.world, self._spots, self._table = world, arrangement(world), TableView(world)
        self._rect, self._tabular = Rect(0, 0, 0, 0), False
        sources, ends = world.table.pairs // world.table.width, world.table.next_state
        self._links = sorted(set(zip(sources.tolist(), ends.tolist(), strict=True)))

    def draw(self, surface: Surface, rect: Rect, board: Board) -> None:
        if rect != self._rect:
            self._lay_out(rect)
        standing = board.agent[0] if board.agent else int(self.world.table.starts[0])
        self._tabular = self._nearest < CLOSEST and not board.bare
        self.hint = "▸ marks the greedy action" if board.arrows else ""
        if self._tabular:
            self._table.draw(surface, rect, board)
            self.hint = self._table.hint
            return
        with clipped(surface, rect):
            if board.bare and rect.height < 140:
                self._thumbnail(surface, standing)
                return
            if self._edges:
                path = self._draw_edges(surface, board)
            else:
                path = self._draw_links(surface, board)
                moved = board.move.step.state if board.move else standing
                self._list_actions(surface, board.lights[0].state if board.lights else moved)
            self._actions(surface, board)
            for state in range(len(self._nodes)):
                self._state(surface, board, state)
            if board.move and path and board.move.progress < 1:
                place = board.move.progress * (len(path) - 1)
                draw_agent(surface, path[int(place)].lerp(path[int(place) + 1], place % 1), 11)
            elif board.agent:
                node = self._nodes[board.move.step.next_state if board.move else standing]
                draw_agent(surface, node + Vector2(-0.75, -0.75) * (self._radius + 3), 11)

    def pick(self, position: tuple[int, int]) -> tuple[int, int] | None:
        if self._tabular:
            return self._table.pick(position)
        pills = (pair for pair, pill in self._pills.items() if pill.collidepoint(position))
        near = (
            s for s, node in enumerate(self._nodes) if node.distance_to(position) <= self._radius
        )
        return next(pills, None) or next(((state, NONE) for state in near), None)

    def wheel(self, turns: int, position: tuple[int, int] | None = None) -> None:
        self._table.wheel(turns)

    def pan(self, pixels: tuple[float, float]) -> None:
        self._table.pan(pixels)

    def _lay_out(self, rect: Rect) -> None:
        self._rect, self._list = rect.copy(), Rect(0, 0, 0, 0)
        self._nodes, self._radius, self._nearest = place_states(self._spots, rect)
        placed = place_actions(self.world, self._nodes, self._radius, rect)
        self._pills: dict[Pair, Rect] = placed[0] if placed else {}
        self._edges: list[Edge] = placed[1] if placed else []
        if not placed and rect.width > 2 * LIST_WIDTH:
            self._list = Rect(rect.right - LIST_WIDTH, rect.y, LIST_WIDTH, rect.height)
            rest = Rect(rect.x, rect.y, rect.width - LIST_WIDTH, rect.height)
            self._nodes, self._radius, self._nearest = place_states(self._spots, rest)

    def _thumbnail(self, surface: Surface, start: int) -> None:
        for source, end in self._links:
            stroke(surface, [self._nodes[source], self._nodes[end]], theme.LINE)
        for state, node in enumerate(self._nodes):
            disc(surface, node, self._radius, theme.ACCENT if state == start else theme.LINE)

    def _arrow(self, surface: Surface, points: list[Vector2], lit: Colour | None) -> None:
        colour, width = lit or theme.LINE, 3 if lit else 1
        stroke(surface, points, colour, width)
        arrowhead(surface, points[-1], points[-1] - points[-3:][0], 8 + width, colour)

    def _draw_edges(self, surface: Surface, board: Board) -> list[Vector2]:
        """Returns the way of the move just made, which is lit."""
        taken = next((e for e in self._edges if board.move and board.move.row in e.rows), None)
        for edge in sorted(self._edges, key=lambda edge: edge is taken):
            lit = theme.AGENT if edge is taken else None if board.move else board.lit(*edge.pair)
            self._arrow(surface, [self._nodes[edge.pair[0]], *edge.points], lit)
        for edge in self._edges:
            ground = theme.AGENT if edge is taken else theme.PANEL
            tag(surface, edge.label, edge.label_box.center, ground, 11, False)
        return [self._nodes[taken.pair[0]]] * 8 + taken.points if taken else []

    def _draw_links(self, surface: Surface, board: Board) -> list[Vector2]:
        """The same with one arrow from state to state, bowed so that it passes those between."""
        taken = (board.move.step.state, board.move.step.next_state) if board.move else None
        path: list[Vector2] = []
        for link in sorted(self._links[:200], key=lambda link: link == taken):
            start, end = self._nodes[link[0]], self._nodes[link[1]]
            bend = start.lerp(end, 0.5) + (end - start).rotate(-90) * 0.28
            curve = [
                start.lerp(bend, t / 12).lerp(bend.lerp(end, t / 12), t / 12) for t in range(12)
            ]
            if points := [point for point in curve if point.distance_to(end) > self._radius + 3]:
                path = [*points, end.move_towards(points[-1], self._radius + 2)]
                self._arrow(surface, path, theme.AGENT if link == taken else None)
        return path if taken and taken[0] != taken[1] else []

    def _list_actions(self, surface: Surface, state: int) -> None:
        area, world, self._pills = self._list, self.world, {}
        if not area or not world.action_counts[state]:
            return
        title = f"Actions of {world.states[state]}"
        write(
            surface,
            title,
            (area.x + 10, area.y + 12),
            theme.SMALL,
            theme.MUTED,
            width=area.width - 10,
        )
        height = min(56, (area.height - 24) // int(world.action_counts[state]))
        for action in range(world.action_counts[state]):
            y = area.y + 24 + action * height
            pill = self._pills[state, action] = Rect(
                area.x + 10, y, 92, min(PILL_HEIGHT, height - 3)
            )
            rows = world.table.outcomes(state, action)[:4]
            names = (world.states[world.table.next_state[row]] for row in rows)
            lines = (
                f"{odds_and_pay(world.table, r)} → {name[:11]}"
                for r, name in zip(rows, names, strict=True)
            )
            paragraph(
                surface,
                "\n".join(lines),
                Rect(pill.right + 7, y, area.right - pill.right - 7, height),
                11,
            )

    def _actions(self, surface: Surface, board: Board) -> None:
        best, wrong = board.arrows.at(np.arange(len(self._nodes))) if board.arrows else (None, None)
        marks = {(mark.state, mark.action): mark.label for mark in board.marks}
        for pair, pill in self._pills.items():
            ground = theme.RAISED if board.q is None else board.scale.colour(board.q[pair])
            if ring := board.lit(*pair) or (theme.MARK if pair in marks else None):
                box(surface, pill.inflate(6, 6), ring, 11)
            box(surface, pill, ground, 8)
            name, ink = self.world.actions[pair[0]][pair[1]], theme.ink_on(ground)
            greedy, room = best is not None and bool(best[pair]), pill.width - 8
            if board.q is None:
                write(surface, name, pill.center, 11, ink, "center", greedy, room)
            elif pill.height < PILL_HEIGHT:
                value = write(
                    surface,
                    number(board.q[pair]),
                    pill.move(-5, 0).midright,
                    11,
                    ink,
                    "midright",
                    greedy,
                )
                write(surface, name, pill.move(9, 0).midleft, 11, ink, width=room - value.width - 6)
            else:
                write(surface, name, (pill.centerx, pill.y + 9), 11, ink, "center", width=room)
                write(
                    surface,
                    number(board.q[pair]),
                    (pill.centerx, pill.y + 24),
                    12,
                    ink,
                    "center",
                    greedy,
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
        ground = theme.RAISED if value is None else board.scale.colour(value)
        rings = [light.colour for light in board.lights if light[:2] == (state, NONE)]
        for place, ring in reversed(list(enumerate(rings[:2], 1))):
            disc(surface, node, radius + 3 * place, ring)
        disc(surface, node, radius, ground)
        if not acting:
            pygame.draw.aacircle(surface, theme.MUTED, node, radius - 3, 1)
        ink = theme.ink_on(ground)
        shown = "" if value is None else number(value) if radius > 24 else compact(value, 3)
        size = 13 if width_of(name, 13, True) < 2 * radius - 6 else 11
        if width_of(name, size, True) <= 2 * radius and radius >= 22:
            write(surface, name, node - (0, 8 * bool(shown)), size, ink, "center", True)
            write(surface, shown, node + (0, 10), 13, ink, "center")
            return
        write(surface, shown, node, 13 if radius > 24 else 11, ink, "center")
        room = int(
            min(self._nearest - 4, 2 * (node.x - self._rect.x), 2 * (self._rect.right - node.x))
        )
        for place, line in enumerate(wrapped(name, 11, room)[:3]):
            write(surface, line, node + (0, radius + 9 + 13 * place), 11, anchor="center")
