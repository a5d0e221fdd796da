"""A graph with zoom and pan. In the window, its layout is worked out beside the frames."""

from functools import partial

import numpy as np
from pygame import Rect, Vector2
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.tasks import Task
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.flashes import Flashes
from playground.drawing.graph.camera import GraphCamera
from playground.drawing.graph.diagram import NAME_SIZE, Diagram, Edge, Layout, Pair
from playground.drawing.graph.layout import lay_out
from playground.drawing.graph.painter import GraphPainter
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role

LEAST_TEXT = 8  # pixels
STATE = 54  # about as much of a layout as one cell is of a grid
THUMBNAIL = 140  # the height below which a bare graph is only sketched


class GraphView(View):
    """A view of a graph. If no layout can be made, the view `otherwise` is drawn instead."""

    def __init__(
        self, diagram: Diagram, otherwise: View | None = None, layout: Layout | None = None
    ) -> None:
        self.diagram = diagram
        self.layout = layout
        self.camera = GraphCamera()
        self._otherwise = otherwise
        self._task: Task[Layout | None] | None = None
        self._settled = layout is not None
        self._followed = NONE
        self._flashes = Flashes()
        self._spots: dict[Pair, Vector2] = {}

    @property
    def pending(self) -> bool:
        return self._task is not None and not self._settled

    @property
    def extent(self) -> tuple[float, float] | None:
        bounds = self.layout.bounds(self.diagram.radius) if self.layout else None
        return (bounds.height / STATE, bounds.width / STATE) if bounds else None

    def copy_camera_from(self, before: View) -> None:
        """Take over the camera, and for now the layout, of the same graph with other numbers."""
        if isinstance(before, GraphView) and before.diagram.same_shape(self.diagram):
            self.camera, self.layout = before.camera, self.layout or before.layout

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        if board.bare and board.unlabelled and rect.height < THUMBNAIL:
            self._sketch(canvas, rect)
            return
        self._settle()
        if not self.layout:
            if self._settled and self._otherwise:
                self._otherwise.live = self.live
                self._otherwise.draw(canvas, rect, board)
            else:
                canvas.text("Laying the graph out…", rect.center, sizes.LABEL, Role.MUTED, "center")
            return
        camera, bounds = self.camera, self.layout.bounds(self.diagram.radius)
        least = max(0.4, LEAST_TEXT / NAME_SIZE / canvas.scale) if self.live else 0
        camera.frame(rect, bounds, least)
        here = board.agent[0] if board.agent else NONE
        focus = board.lights[0].state if board.lights else here
        if focus not in (NONE, self._followed) and camera.fitting:
            camera.reveal(self.layout.states[focus])
            camera.frame(rect, bounds, least)
        self._followed = focus
        self.hint = f"▸ marks {board.arrows.meaning}" if board.arrows else ""
        self.overflows = not camera.shows_all
        if self.overflows:
            self.hint = "Drag to see the rest"
        flashes = self._flashing(board)
        self.animating = bool(flashes)
        painter = GraphPainter(canvas, camera, self.diagram, self.layout, board, flashes)
        with canvas.clipped(rect, scrolls=self.overflows):
            painter.paint()
        self._spots = painter.spots

    def height_at(self, width: int) -> int:
        self._settle()
        if not self.layout:
            return (self._otherwise or View()).height_at(width)
        bounds = self.layout.bounds(self.diagram.radius)
        return round(min(1200, max(THUMBNAIL, bounds.height * min(1.4, width / bounds.width))))

    def pick(self, position: Point) -> tuple[int, int] | None:
        if not self.layout:
            return self._otherwise.pick(position) if self._otherwise else None
        point, radius = self.camera.point_at(position), self.diagram.radius
        actions = (pair for pair, box in self.layout.actions.items() if box.collidepoint(point))
        near = (s for s, at in enumerate(self.layout.states) if at.distance_to(point) <= radius)
        return next(((state, NONE) for state in near), None) or next(actions, None)

    def position_of(self, state: int, action: int) -> Vector2 | None:
        if not self.layout:
            return self._otherwise.position_of(state, action) if self._otherwise else None
        spot = self._spots.get((state, action))
        return spot if spot is not None and self.camera.rect.collidepoint(spot) else None

    def edge_at(self, position: Point) -> Edge | None:
        """Return the edge whose label or arrowhead is at this position."""
        point = self.camera.point_at(position)
        for edge, (points, label) in self.layout.arrows.items() if self.layout else ():
            if label.collidepoint(point) or point.distance_to(points[-1].tolist()) < 12:
                return edge
        return None

    def wheel(self, turns: int, position: Point | None = None) -> None:
        if self.layout:
            self.camera.zoom_by(turns, position)
        elif self._otherwise:
            self._otherwise.wheel(turns)

    def pan(self, by: Point) -> None:
        if self.layout:
            self.camera.pan(by)
        elif self._otherwise:
            self._otherwise.pan(by)

    def _flashing(self, board: Board) -> dict[Pair, float]:
        """Return how brightly each value that has just changed flashes."""
        if board.values is None:
            return {}
        shown = {(state, NONE): value for state, value in enumerate(board.values)}
        if board.q is not None:
            shown |= {pair: board.q[pair] for pair in self.diagram.action_sizes}
        values = np.array(list(shown.values()))
        pairs = zip(shown, self._flashes.strengths(board, values).tolist(), strict=True)
        return {pair: each for pair, each in pairs if each}

    def _settle(self) -> None:
        """Take the layout, waiting for it unless the view is live."""
        if self._settled:
            return
        if not self._task:
            self._task = Task(partial(lay_out, self.diagram))
            self._task.start()
        if self._task.done or not self.live:
            self.layout, self._settled = self._task.result(), True

    def _sketch(self, canvas: Canvas, rect: Rect) -> None:
        """Draw the states in a ring, or as the user placed them, with no wait for a layout."""
        count, placed = len(self.diagram.states), self.diagram.placed
        spots = [Vector2(-1, 0).rotate(360 * state / count) for state in range(count)]
        if len(placed) == count:
            spots = [Vector2(placed[state]) for state in range(count)]
        inner = rect.inflate(-44, -30)
        for axis in (0, 1):
            low, high = min(spot[axis] for spot in spots), max(spot[axis] for spot in spots)
            for spot in spots:
                share = (spot[axis] - low) / (high - low) if high - low > 1e-9 else 0.5
                spot[axis] = inner.topleft[axis] + share * inner.size[axis]
        for source, _, target in self.diagram.labels:
            canvas.line([spots[source], spots[target]], Role.HOVER, 2)
        for state, spot in enumerate(spots):
            colour = Role.ACCENT if state in self.diagram.starts else Role.LINE
            canvas.disc(spot, 11 if count < 9 else 5, colour)
