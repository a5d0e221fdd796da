"""The picture of a graph: states are discs, actions are boxes, and outcomes are arrows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from pygame import FRect, Vector2

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.core.wording import compact, number
from playground.drawing.canvas import Canvas
from playground.drawing.graph.camera import GraphCamera
from playground.drawing.graph.diagram import LABEL_SIZE, NAME_SIZE, Diagram, Layout, Pair, box_at
from playground.drawing.scenery import draw_burst
from playground.drawing.table_view import shade_of
from playground.drawing.theme import Colour
from playground.drawing.tiles import draw_agent
from playground.presenters.data import Board
from playground.presenters.roles import Role

WORDLESS = 0.3  # the zoom below which text would be specks
ARRIVAL = 0.6  # the share of a move after which an ending is seen to happen


@dataclass
class GraphPainter:
    """A painter of one frame of a graph, which notes in `spots` where each value went."""

    canvas: Canvas
    camera: GraphCamera
    diagram: Diagram
    layout: Layout
    board: Board
    flashes: Mapping[Pair, float] = field(default_factory=dict)  # how brightly, from 0 to 1
    spots: dict[Pair, Vector2] = field(default_factory=dict)

    def paint(self) -> None:
        """Paint the path, the arrows, the actions, the states and last the agent."""
        board, states = self.board, np.arange(len(self.layout.states))
        best, wrong = board.arrows.at(states) if board.arrows else (None, None)
        greedy = {pair for pair in self.layout.actions if best is not None and best[pair]}
        path = self._move_path()
        self.canvas.line(path, Role.PATH, 13 * self.camera.zoom)
        self._edges(greedy)
        for pair in self.layout.actions:
            self._action(pair, pair in greedy, wrong is not None and wrong[pair])
        for state in states.tolist():
            self._state(state)
        self._agent(path)

    @property
    def _taken(self) -> tuple[int, int, int] | None:
        step = self.board.move.step if self.board.move else None
        return (step.state, step.action, step.next_state) if step else None

    def _move_path(self) -> Floats:
        """Return the points on screen of the move just made, if there is one."""
        if not (taken := self._taken) or taken not in self.layout.arrows:
            return np.zeros((0, 2))
        parts = self.layout.stems[taken[:2]], self.layout.arrows[taken].points
        return self._on_screen(np.vstack(parts))

    def _on_screen(self, points: Floats) -> Floats:
        return np.asarray(points * self.camera.zoom + self.camera.position((0, 0)))

    def _text(
        self, text: str, centre: Vector2, size: float, ink: Colour, room: float, bold: bool = False
    ) -> None:
        """Write text that shrinks to fit its `room`. That and `size` are given at zoom 1."""
        zoom = self.camera.zoom
        if zoom >= WORDLESS:
            size = self.canvas.fitting_size(text, size * zoom, room * zoom, 0.7 * size * zoom, bold)
            self.canvas.text(text, centre, size, ink, "center", bold, room * zoom)

    def _number(
        self, value: float, centre: Vector2, ink: Colour, room: float, bold: bool, pill: Role | None
    ) -> None:
        """Write a value, on a `pill` if it is the one being updated or the future value."""
        canvas, zoom, text = self.canvas, self.camera.zoom, _in_full(value)
        if pill:
            width = min(room * zoom, canvas.width_of(text, NAME_SIZE * zoom, True)) + 9 * zoom
            canvas.box(box_at(centre, (max(width, 22 * zoom), 17 * zoom)), pill, 6 * zoom)
            ink, bold = canvas.theme.ink_on(pill), True
        self._text(text, centre, NAME_SIZE, ink, room, bold)

    def _ground(self, pair: Pair) -> Colour:
        """Return the colour of a value, with its flash mixed in if it has just changed."""
        shade = shade_of(self.canvas, self.board, *pair)
        return self.canvas.theme.mix(shade, Role.FLASH, self.flashes.get(pair, 0))

    def _pill_and_rings(self, pair: Pair, numbered: bool) -> tuple[Role | None, list[Role]]:
        """Return how a value is lit: by a pill behind its number, and by rings around its node."""
        lights = [light.colour for light in self.board.lights if light[:2] == pair]
        pill = next((each for each in lights if numbered and each in (Role.OLD, Role.FUTURE)), None)
        return pill, [each for each in dict.fromkeys(lights) if each != pill][:2]

    def _edges(self, greedy: set[Pair]) -> None:
        """Paint the lines and their labels. Those of greedy and lit actions stand out."""
        canvas, zoom, taken = self.canvas, self.camera.zoom, self._taken
        faint = canvas.theme.mix(Role.LINE, Role.PANEL, 0.3 if greedy else 0)

        def lit(*key: int) -> Role | None:
            if not taken:
                return self.board.lit(*key[:2])
            return Role.AGENT if taken[: len(key)] == key else None

        def pen(*key: int) -> tuple[Colour, float]:
            strong = lit(*key) or (Role.MUTED if key[:2] in greedy else None)
            return strong or faint, max(1, (1.9 if strong else 1.2) * zoom)

        for pair, points in self.layout.stems.items():
            canvas.line(self._on_screen(points), *pen(*pair))
        for edge in sorted(self.layout.arrows, key=lambda e: (bool(lit(*e)), e[:2] in greedy)):
            line, (colour, width) = self._on_screen(self.layout.arrows[edge].points), pen(*edge)
            tip, before = Vector2(*line[-1]), Vector2(*line[-2])
            line[-1] = tip.move_towards(before, 5 * zoom)[:]  # so that it ends under the head
            canvas.line(line, colour, width)
            canvas.arrowhead(tip, tip - before, 6 * zoom + 2 * width, colour)
        for edge, arrow in self.layout.arrows.items():
            box, room = self.camera.box(arrow.label), self.diagram.label_sizes[edge][0]
            canvas.box(box.inflate(-2 * zoom, 0), Role.PATH if edge == taken else Role.PANEL)
            ink = Role.TEXT if edge == taken else lit(*edge) or Role.MUTED
            self._text(self.diagram.labels[edge], Vector2(box.center), LABEL_SIZE, ink, room)

    def _action(self, pair: Pair, greedy: bool, wrong: bool) -> None:
        canvas, board, zoom = self.canvas, self.board, self.camera.zoom
        box, room = self.camera.box(self.layout.actions[pair]), self.layout.actions[pair].width - 12
        ground = Role.RAISED if board.q is None else self._ground(pair)
        marks = [mark.label for mark in board.marks if mark[:2] == pair]
        pill, rings = self._pill_and_rings(pair, board.q is not None)
        if rings or marks:
            canvas.ring(box.inflate(12, 12), [*rings, Role.MARK][0], 9 * zoom + 4)
        rim = Role.TEXT if greedy else canvas.theme.mix(ground, Role.TEXT, 0.15)
        canvas.box(box.inflate(3, 3), ground, 9 * zoom + 1)
        canvas.outline(box.inflate(3, 3), rim, 1.6 * zoom if greedy else 1, 9 * zoom)
        name, ink = self.diagram.actions[pair[0]][pair[1]], canvas.theme.ink_on(ground)
        centre, drop = Vector2(box.center), Vector2(0, 0 if board.q is None else 8 * zoom)
        self._text(name, centre - 1.1 * drop, NAME_SIZE, ink, room, greedy)
        self.spots[pair] = centre + drop
        if board.q is not None:
            self._number(board.q[pair], centre + drop, ink, room, greedy, pill)
        if greedy:
            self._greedy_mark(box, wrong)
        elif board.arrows and board.arrows.proportional:
            share = board.arrows.q[pair] / board.arrows.q[pair[0]].max()
            if share > 0.05:
                canvas.disc(box.midleft, 6 * zoom * share, Role.TEXT)
        if marks and marks[-1]:
            canvas.tag(marks[-1], (box.right, box.top - 5), Role.MARK, 9)

    def _greedy_mark(self, box: FRect, wrong: bool) -> None:
        canvas, zoom = self.canvas, self.camera.zoom
        centre = Vector2(box.midleft) - (3 * zoom, 0)
        if wrong:
            canvas.disc(centre, 10 * zoom, Role.BAD, 1.5 * zoom)
        canvas.disc(centre, 7 * zoom, Role.BAD if wrong else Role.TEXT)
        canvas.arrowhead(centre + (4 * zoom, 0), Vector2(1, 0), 6.5 * zoom, Role.PANEL)

    def _state(self, state: int) -> None:
        canvas, board, zoom = self.canvas, self.board, self.camera.zoom
        centre, radius = self.camera.position(self.layout.states[state]), self.diagram.radius * zoom
        acting = bool(self.diagram.actions[state])
        value = board.values[state] if board.values is not None and acting else None
        ground = Role.RAISED if value is None else self._ground((state, NONE))
        pill, rings = self._pill_and_rings((state, NONE), value is not None)
        for place, ring in enumerate(rings, 1):
            reach = radius + 1 + 4 * place
            canvas.ring(box_at(centre, (2 * reach, 2 * reach)), ring, reach)
        rim = canvas.theme.mix(ground, Role.TEXT, 0.25)
        canvas.disc(centre, radius + 1, rim)
        canvas.disc(centre, radius - 0.5, ground)
        if not acting:
            canvas.disc(centre, radius - 3 * zoom, rim, 1.5)
        ink, room = canvas.theme.ink_on(ground), 2 * self.diagram.radius - 8
        names = self._name_lines(self.diagram.states[state], room * zoom)
        spot = centre - (0, (len(names) - (value is None)) * 8.5 * zoom)
        for name in names:
            self._text(name, spot, NAME_SIZE, ink, room, bold=True)
            spot = spot + (0, 17 * zoom)
        self.spots[state, NONE] = centre if value is None else spot
        if value is not None:
            self._number(value, spot, ink, room, False, pill)
        if state in self.diagram.starts and len(self.diagram.starts) < len(self.diagram.states):
            corner = centre + Vector2(-0.8, 0.8) * radius
            canvas.disc(corner, 8 * zoom, Role.TEXT)
            self._text("S", corner, 12, Role.PANEL, 15, True)

    def _name_lines(self, name: str, width: float) -> list[str]:
        """Return a state's name as one line, or as two if it is wide and has several words."""
        size = NAME_SIZE * self.camera.zoom
        if " " not in name or self.canvas.width_of(name, size, True) <= width:
            return [name]
        lines = self.canvas.wrapped(name, size, 0.9 * width)
        return [lines[0], " ".join(lines[1:])] if lines[1:] else [name]

    def _agent(self, path: Floats) -> None:
        """Paint the agent on its way, or at the rim of its state. An ending sends out rays."""
        board, move, zoom = self.board, self.board.move, self.camera.zoom
        state = move.step.next_state if move else board.agent[0] if board.agent else NONE
        if state == NONE:
            return
        home = self.layout.states[state]
        spot = self.camera.position(home - Vector2(0.75 * (self.diagram.radius + 3)))
        if move and move.progress < 1 and len(path):
            path = np.vstack([path, spot[:]])
            along = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
            x, y = (float(np.interp(move.progress * along[-1], along, axis)) for axis in path.T)
            spot = Vector2(x, y)
            if move.step.terminated:
                age, reach = (move.progress - ARRIVAL) / (1 - ARRIVAL), 1.9 * self.diagram.radius
                colour = Role.BAD if move.step.reward < 0 else Role.GOAL
                draw_burst(self.canvas, self.camera.position(home), reach * zoom, age, colour)
        draw_agent(self.canvas, spot, 11 * min(1.3, zoom))


def _in_full(value: float) -> str:
    """Return a value with its decimals, or in a short form if that would not fit in a node."""
    text = number(value, 3 if abs(value) < 1 else 2)
    return text if len(text) <= 7 else compact(value, 5)
