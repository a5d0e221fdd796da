"""Paints a graph: states as discs, actions as boxes, and outcomes as labelled arrows."""

from dataclasses import dataclass

import numpy as np
from pygame import FRect, Vector2

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.core.wording import compact, number
from playground.drawing.canvas import Canvas
from playground.drawing.graph.camera import GraphCamera
from playground.drawing.graph.diagram import LABEL_SIZE, NAME_SIZE, Diagram, Layout, box_at
from playground.drawing.table_view import shade_of
from playground.drawing.theme import Colour
from playground.drawing.tiles import arrows, draw_agent
from playground.presenters.data import Board
from playground.presenters.roles import Role

WORDLESS = 0.3  # the zoom below which text would be specks


@dataclass
class GraphPainter:
    canvas: Canvas
    camera: GraphCamera
    diagram: Diagram
    layout: Layout
    board: Board

    def paint(self) -> None:
        board, layout = self.board, self.layout
        way = self._edges()
        self._actions()
        for state in range(len(layout.states)):
            self._state(state)
        size = 11 * min(1.2, self.camera.zoom)
        if board.move and len(way) and board.move.progress < 1:
            along = np.append(0, np.linalg.norm(np.diff(way, axis=0), axis=1).cumsum())
            x, y = (np.interp(board.move.progress * along[-1], along, axis) for axis in way.T)
            draw_agent(self.canvas, (x, y), size)
        elif board.agent:
            state = board.move.step.next_state if board.move else board.agent[0]
            corner = layout.states[state] - Vector2(0.75 * (self.diagram.radius + 3))
            draw_agent(self.canvas, self.camera.position(corner), size)

    def _on_screen(self, points: Floats) -> Floats:
        return np.asarray(points * self.camera.zoom + self.camera.position((0, 0)))

    def _text(
        self, text: str, centre: Vector2, size: float, ink: Colour, room: float, bold: bool = False
    ) -> None:
        """`size` and `room` are those at zoom 1."""
        zoom = self.camera.zoom
        if zoom >= WORDLESS:
            size = self.canvas.fitting_size(text, size * zoom, room * zoom, 0.7 * size * zoom, bold)
            self.canvas.text(text, centre, size, ink, "center", bold, room * zoom)

    def _edges(self) -> Floats:
        """Returns the way of the move just made, which is lit."""
        canvas, board, zoom = self.canvas, self.board, self.camera.zoom
        step = board.move.step if board.move else None
        taken = (step.state, step.action, step.next_state) if step else None

        def colour(*key: int) -> Role | None:
            if not taken:
                return board.lit(*key[:2])
            return Role.AGENT if taken[: len(key)] == key else None

        for pair, points in self.layout.stems.items():
            lit = colour(*pair)
            canvas.line(self._on_screen(points), lit or Role.LINE, 2.5 if lit else 1)
        for edge in sorted(self.layout.arrows, key=lambda edge: edge == taken):
            line, lit = self._on_screen(self.layout.arrows[edge].points), colour(*edge)
            canvas.line(line, lit or Role.LINE, 2.5 if lit else 1)
            way = Vector2(*(line[-1] - line[-2]))
            canvas.arrowhead(line[-1].tolist(), way, (12 if lit else 10) * zoom, lit or Role.MUTED)
        for edge, arrow in self.layout.arrows.items():
            box, lit = self.camera.box(arrow.label), colour(*edge)
            canvas.fill(box.inflate(-6 * zoom, -4 * zoom), Role.PANEL)
            room = self.diagram.label_sizes[edge][0]
            self._text(
                self.diagram.labels[edge], Vector2(box.center), LABEL_SIZE, lit or Role.TEXT, room
            )
        if not taken or taken not in self.layout.arrows:
            return np.zeros((0, 2))
        parts = self.layout.stems[taken[:2]], self.layout.arrows[taken].points
        return self._on_screen(np.vstack(parts))

    def _actions(self) -> None:
        canvas, board, zoom = self.canvas, self.board, self.camera.zoom
        states = np.arange(len(self.layout.states))
        best, wrong = board.arrows.at(states) if board.arrows else (None, None)
        marks = {(mark.state, mark.action): mark.label for mark in board.marks}
        for pair, place in self.layout.actions.items():
            box, room = self.camera.box(place), place.width - 12
            ground = Role.RAISED if board.q is None else shade_of(canvas, board, *pair)
            if ring := board.lit(*pair) or (Role.MARK if pair in marks else None):
                canvas.ring(box.inflate(8, 8), ring, 8 * zoom + 3)
            canvas.box(box, ground, 8 * zoom)
            name, ink = self.diagram.actions[pair[0]][pair[1]], canvas.theme.ink_on(ground)
            greedy, centre = best is not None and bool(best[pair]), Vector2(box.center)
            if board.q is None:
                self._text(name, centre, NAME_SIZE, ink, room)
            else:
                self._text(name, centre - (0, 8 * zoom), NAME_SIZE, ink, room)
                value = _value(board.q[pair], 7)
                self._text(value, centre + (0, 8 * zoom), NAME_SIZE, ink, room, greedy)
            if board.arrows and board.arrows.proportional and not greedy:
                share = board.arrows.q[pair] / board.arrows.q[pair[0]].max()
                if share > 0.05:
                    canvas.disc(box.midleft, 6 * zoom * share, Role.TEXT)
            elif greedy:
                self._greedy_mark(box, wrong is not None and wrong[pair])
            if marks.get(pair):
                canvas.tag(marks[pair], (box.right, box.top - 5), Role.MARK, 9)

    def _greedy_mark(self, box: FRect, wrong: bool) -> None:
        canvas, zoom = self.canvas, self.camera.zoom
        centre, size = Vector2(box.midleft) - (2 * zoom, 0), (15 if wrong else 9) * zoom
        canvas.disc(centre, 7 * zoom, Role.TEXT)
        key = 2, 2 if wrong else 0, canvas.theme.rgb(Role.PANEL)
        canvas.sprites(arrows, (size, size), [(key, centre - Vector2(size / 2))])

    def _state(self, state: int) -> None:
        canvas, board, zoom = self.canvas, self.board, self.camera.zoom
        centre, radius = self.camera.position(self.layout.states[state]), self.diagram.radius * zoom
        acting = bool(self.diagram.actions[state])
        value = board.values[state] if board.values is not None and acting else None
        ground = Role.RAISED if value is None else shade_of(canvas, board, state, NONE)
        rings = [light.colour for light in board.lights if light[:2] == (state, NONE)]
        for place, ring in reversed(list(enumerate(rings[:2], 1))):
            reach = radius + 3.5 * place
            canvas.ring(box_at(centre, (2 * reach, 2 * reach)), ring, reach)
        canvas.disc(centre, radius, ground)
        canvas.disc(centre, radius, Role.LINE, 1)
        if not acting:
            canvas.disc(centre, radius - 4 * zoom, Role.LINE, 1)
        ink, room = canvas.theme.ink_on(ground), 2 * self.diagram.radius - 8
        name = self.diagram.states[state]
        names = (
            canvas.wrapped(name, NAME_SIZE * zoom, room * zoom * 0.9) if " " in name else (name,)
        )
        if canvas.width_of(name, NAME_SIZE * zoom, True) <= room * zoom or len(names) < 2:
            names = (name,)
        lines = [(text, True) for text in (names[0], " ".join(names[1:])) if text]
        if value is not None:
            lines.append((_value(value, 7), False))
        for place, (text, bold) in enumerate(lines):
            drop = (place - (len(lines) - 1) / 2) * 17 * zoom
            self._text(text, centre + (0, drop), NAME_SIZE, ink, room, bold)
        if state in self.diagram.starts and len(self.diagram.starts) < len(self.diagram.states):
            spot = centre + Vector2(-0.8, 0.8) * radius
            canvas.box(box_at(spot, (15 * zoom, 15 * zoom)), Role.TEXT, 5 * zoom)
            self._text("S", spot, 12, Role.PANEL, 15, True)


def _value(value: float, length: int) -> str:
    """In full, if it fits in so many characters."""
    text = number(value, 3 if abs(value) < 1 else 2)
    return text if len(text) <= length else compact(value, 5)
