"""A graph: states as discs, actions as pills, and outcomes as arrows with their odds and pay."""

import numpy as np
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.memory import NONE
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.graph_layout import (
    PILL_HEIGHT,
    Edge,
    Pair,
    arrangement,
    odds_and_pay,
    place_actions,
    place_states,
)
from playground.drawing.table_view import TableView, shade_of
from playground.drawing.theme import Colour
from playground.drawing.tiles import arrows, draw_agent
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.wording import compact, number
from playground.worlds.graph import GraphWorld

MOST_STATES, MOST_ACTIONS = 30, 12  # past either, a graph is always shown as a table
LIST_WIDTH, CLOSEST = 230, 46


class GraphView(View):
    """Detail follows the room: every action, those of the state in play, or a table."""

    def __init__(self, world: GraphWorld) -> None:
        self.world, self._spots, self._table = world, arrangement(world), TableView(world)
        self._rect, self._tabular = Rect(0, 0, 0, 0), False
        sources, ends = world.table.pairs // world.table.width, world.table.next_state
        self._links = sorted(set(zip(sources.tolist(), ends.tolist(), strict=True)))

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        if rect != self._rect:
            self._lay_out(rect)
        standing = board.agent[0] if board.agent else int(self.world.table.starts[0])
        self._tabular = self._nearest < CLOSEST and not board.bare
        self.hint = f"▸ marks {board.arrows.meaning}" if board.arrows else ""
        if self._tabular:
            self._table.draw(canvas, rect, board)
            self.hint = self._table.hint
            return
        with canvas.clipped(rect):
            if board.bare and rect.height < 140:
                self._thumbnail(canvas, standing)
                return
            if self._edges:
                path = self._draw_edges(canvas, board)
            else:
                path = self._draw_links(canvas, board)
                moved = board.move.step.state if board.move else standing
                self._list_actions(canvas, board.lights[0].state if board.lights else moved)
            self._actions(canvas, board)
            for state in range(len(self._nodes)):
                self._state(canvas, board, state)
            if board.move and path and board.move.progress < 1:
                place = board.move.progress * (len(path) - 1)
                draw_agent(canvas, path[int(place)].lerp(path[int(place) + 1], place % 1), 11)
            elif board.agent:
                node = self._nodes[board.move.step.next_state if board.move else standing]
                draw_agent(canvas, node + Vector2(-0.75, -0.75) * (self._radius + 3), 11)

    def pick(self, position: Point) -> tuple[int, int] | None:
        if self._tabular:
            return self._table.pick(position)
        pills = (pair for pair, pill in self._pills.items() if pill.collidepoint(position))
        near = (
            s for s, node in enumerate(self._nodes) if node.distance_to(position) <= self._radius
        )
        return next(pills, None) or next(((state, NONE) for state in near), None)

    def wheel(self, turns: int, position: Point | None = None) -> None:
        self._table.wheel(turns)

    def pan(self, by: Point) -> None:
        self._table.pan(by)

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

    def _thumbnail(self, canvas: Canvas, start: int) -> None:
        for source, end in self._links:
            canvas.line([self._nodes[source], self._nodes[end]], Role.LINE)
        for state, node in enumerate(self._nodes):
            canvas.disc(node, self._radius, Role.ACCENT if state == start else Role.LINE)

    def _arrow(self, canvas: Canvas, points: list[Vector2], lit: Colour | None) -> None:
        colour, width = lit or Role.LINE, 3 if lit else 1
        canvas.line(points, colour, width)
        canvas.arrowhead(points[-1], points[-1] - points[-3:][0], 8 + width, colour)

    def _draw_edges(self, canvas: Canvas, board: Board) -> list[Vector2]:
        """Returns the way of the move just made, which is lit."""
        taken = next((e for e in self._edges if board.move and board.move.row in e.rows), None)
        for edge in sorted(self._edges, key=lambda edge: edge is taken):
            lit = Role.AGENT if edge is taken else None if board.move else board.lit(*edge.pair)
            self._arrow(canvas, [self._nodes[edge.pair[0]], *edge.points], lit)
        names = [
            FRect(node + (0, self._radius + 9), (0, 0)).inflate(canvas.width_of(name, 11), 13)
            for node, name in zip(self._nodes, self.world.states, strict=True)
            if not self._name_size(canvas, name)
        ]
        for edge in self._edges:
            ground, place = Role.AGENT if edge is taken else Role.PANEL, FRect(edge.label_box)
            if (name := place.collidelist(names)) >= 0:
                place.top = names[name].bottom
            canvas.tag(edge.label, place.center, ground, 11, False)
        return [self._nodes[taken.pair[0]]] * 8 + taken.points if taken else []

    def _draw_links(self, canvas: Canvas, board: Board) -> list[Vector2]:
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
                self._arrow(canvas, path, Role.AGENT if link == taken else None)
        return path if taken and taken[0] != taken[1] else []

    def _list_actions(self, canvas: Canvas, state: int) -> None:
        area, world, self._pills = self._list, self.world, {}
        if not area or not world.action_counts[state]:
            return
        title = f"Actions of {world.states[state]}"
        canvas.text(
            title, (area.x + 10, area.y + 12), sizes.SMALL, Role.MUTED, width=area.width - 10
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
            canvas.paragraph(
                "\n".join(lines), Rect(pill.right + 7, y, area.right - pill.right - 7, height), 11
            )

    def _actions(self, canvas: Canvas, board: Board) -> None:
        best, wrong = board.arrows.at(np.arange(len(self._nodes))) if board.arrows else (None, None)
        marks = {(mark.state, mark.action): mark.label for mark in board.marks}
        for pair, pill in self._pills.items():
            ground = Role.RAISED if board.q is None else shade_of(canvas, board, *pair)
            if ring := board.lit(*pair) or (Role.MARK if pair in marks else None):
                canvas.ring(pill.inflate(8, 8), ring, 11)
            canvas.box(pill, ground, 8)
            name, ink = self.world.actions[pair[0]][pair[1]], canvas.theme.ink_on(ground)
            greedy, room = best is not None and bool(best[pair]), pill.width - 8
            if board.q is None:
                canvas.text(name, pill.center, 11, ink, "center", greedy, room)
            elif pill.height < PILL_HEIGHT:
                value = canvas.text(
                    number(board.q[pair]), pill.move(-5, 0).midright, 11, ink, "midright", greedy
                )
                canvas.text(name, pill.move(9, 0).midleft, 11, ink, width=room - value.width - 6)
            else:
                canvas.text(name, (pill.centerx, pill.y + 9), 11, ink, "center", width=room)
                canvas.text(
                    number(board.q[pair]), (pill.centerx, pill.y + 24), 12, ink, "center", greedy
                )
            if board.arrows and board.arrows.proportional and not greedy:
                share = board.arrows.q[pair] / board.arrows.q[pair[0]].max()
                if share > 0.05:
                    canvas.disc(pill.midleft, 7 * share, Role.TEXT)
            elif greedy:
                bad = wrong is not None and wrong[pair]
                canvas.disc(pill.midleft, 7, Role.TEXT)
                key = 2, 2 if bad else 0, canvas.theme.rgb(Role.PANEL)
                size = 15 if bad else 9
                canvas.sprites(
                    arrows, (size, size), [(key, Vector2(pill.midleft) - Vector2(size / 2))]
                )
            if marks.get(pair):
                canvas.tag(marks[pair], (pill.right, pill.top - 5), Role.MARK, 9)

    def _name_size(self, canvas: Canvas, name: str) -> int:
        """Of a state's name inside its node; 0 if it has to stand below it."""
        size = 13 if canvas.width_of(name, 13, True) < 2 * self._radius - 6 else 11
        fits = canvas.width_of(name, size, True) <= 2 * self._radius and self._radius >= 22
        return size if fits else 0

    def _state(self, canvas: Canvas, board: Board, state: int) -> None:
        node, radius, name = self._nodes[state], self._radius, self.world.states[state]
        acting = bool(self.world.action_counts[state])
        value = board.values[state] if board.values is not None and acting else None
        ground = Role.RAISED if value is None else shade_of(canvas, board, state, NONE)
        rings = [light.colour for light in board.lights if light[:2] == (state, NONE)]
        for place, ring in reversed(list(enumerate(rings[:2], 1))):
            reach = radius + 3.5 * place
            canvas.ring(FRect(node - (reach, reach), (2 * reach, 2 * reach)), ring, reach)
        canvas.disc(node, radius, ground)
        if not acting:
            canvas.disc(node, radius - 3, Role.MUTED, 1)
        ink = canvas.theme.ink_on(ground)
        shown = "" if value is None else number(value) if radius > 24 else compact(value)
        if size := self._name_size(canvas, name):
            canvas.text(name, node - (0, 8 if shown else 0), size, ink, "center", True)
            canvas.text(shown, node + (0, 10), 13, ink, "center")
            return
        canvas.text(shown, node, 13 if radius > 24 else 11, ink, "center")
        room = int(
            min(self._nearest - 4, 2 * (node.x - self._rect.x), 2 * (self._rect.right - node.x))
        )
        for place, line in enumerate(canvas.wrapped(name, 11, room)[:3]):
            canvas.text(line, node + (0, radius + 9 + 13 * place), 11, anchor="center")
