"""The view of a grid, drawn from below: the cells, the path, the numbers, and the agent on top."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.drawing import sizes, terrain
from playground.drawing.camera import Camera
from playground.drawing.canvas import Canvas
from playground.drawing.grid_cells import ARROWS, ONE_NUMBER, CellPainter
from playground.drawing.items import draw_items
from playground.drawing.layout import cut, wedge
from playground.drawing.theme import Colour
from playground.drawing.tiles import WAYS, Face, draw_agent, draw_arrow, nearest_way
from playground.drawing.view import View, eased, sources
from playground.levels.model import START, GridLevel
from playground.presenters.data import Board, Light, Move
from playground.presenters.roles import SERIES, Role
from playground.worlds.grid_map import DIRECTIONS, GridMap
from playground.worlds.world import FiniteWorld

STRIP = 15  # the height of the columns' numbers, and of the wind's
LABELLED = 110  # the least height at which there is room for those
WALKING = 0.6  # the share of a move's time before any fall, arrival, restart or jump
KEPT_STEPS = 4  # the latest steps are on the path even if they went in a circle
MOST_LANDMARKS = 12  # starts and goals that are enlarged, where cells are tiny

Leg = tuple[int, int]  # the state that a step began in, and the state where it landed


class GridView(View):
    """A view of a grid. Without a `world`, as for a level that cannot run yet, it has no agent."""

    def __init__(
        self, level: GridLevel, world: FiniteWorld | None = None, camera: Camera | None = None
    ) -> None:
        self.level, self.world, self.shape = level, world, level.shape
        self.directions = self.map.directions if self.map else (0, 1, 2, 3)
        self.camera = camera or Camera()  # says which cells are in sight
        self.whole_path = True  # with its steps in other layers, unless those have boards too
        self.show_layer(0)

    def show_layer(self, layer: int) -> None:
        """Show the states in which the agent carries the things of this layer."""
        counts = self.world.action_counts if self.world else None
        self.layer = layer
        self.cells = CellPainter(self.level, self.camera, self.directions, layer, counts)
        marked = [
            char == START or look == Role.GOAL
            for char, look in zip(self.cells.chars, self.cells.looks, strict=True)
        ]
        self._landmarks = np.flatnonzero(np.array(marked)[self.cells.kinds])

    @property
    def map(self) -> GridMap | None:
        """How the world's moves lie on the grid, if there is a world."""
        return self.world.grid_map if self.world else None

    def copy_camera_from(self, before: View) -> None:
        if isinstance(before, GridView):
            self.camera = self.cells.camera = before.camera

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        camera, cells, area = self.camera, self.cells, rect.copy()
        labelled = rect.height >= LABELLED and not board.unlabelled
        numbered = labelled and bool(self.map and self.map.numbered)
        if labelled and not numbered:
            cut(area, "top", STRIP)
            cut(area, "left", canvas.width_of(str(self.level.shape[0] - 1), sizes.TINY) + 6)
            cut(area, "bottom", STRIP if any(self.level.wind) else 0)
        camera.frame(area, self.level.shape, canvas.scale)
        board = self._in_layer(board) if cells.things else board
        cells.show(board)
        self.hint, self.left_out = self._hint(board, numbered), self._left_out(board)
        if labelled and not numbered:
            self._draw_axes(canvas)
        with canvas.clipped(area.inflate(4, 4), scrolls=camera.zoom > 1):
            cells.draw_ground(canvas)
            self.animating = cells.flashing
            self._draw_paths(canvas, board)
            for low, high in board.boxes:
                corner = camera.position(low)
                canvas.outline(FRect(corner, camera.position(high) - corner), Role.MARK)
            self._draw_outlines(canvas, board)
            here = board.move.step.next_state if board.move else (board.agent or [NONE])[0]
            if board.move and self.map:
                self._draw_outcome(canvas, board.move)
            cells.draw_labels(canvas, here, numbered)
            self._draw_mark_labels(canvas, board)
            self._draw_landmarks(canvas)
            if board.move and self.map:
                self._draw_move(canvas, board.move)
            elif board.agent:
                self._draw_agent(canvas, self._standing_place(here), self._radius)
            for (state, action), colours in cells.pills().items():
                cells.draw_pill(canvas, state, action, colours)

    def height_at(self, width: int) -> int:
        rows, columns = self.level.shape
        return max(LABELLED, min(640, min(120, (width - 24) // columns or 1) * rows + 2 * STRIP))

    def pick(self, position: Point) -> tuple[int, int] | None:
        (row, column), (rows, columns) = self.camera.cell_at(position), self.level.shape
        if not (0 <= row < rows and 0 <= column < columns):
            return None
        action = self.directions.index(
            nearest_way(Vector2(position) - self.camera.position((column, row)))
        )
        state = self.cells.first + row * columns + column
        return state, action if self.cells.numbers == 4 else NONE

    def position_of(self, state: int, action: int) -> Vector2 | None:
        spot = self.cells.number_position(state, action)
        return spot if self.cells.holds(state) and self.camera.rect.collidepoint(spot) else None

    def wheel(self, turns: int, position: Point | None = None) -> None:
        self.camera.zoom_by(turns, position)

    def pan(self, by: Point) -> None:
        self.camera.pan(by)

    def _in_layer(self, board: Board) -> Board:
        """Return the board without what happens in other layers."""
        holds, move = self.cells.holds, board.move
        state = move and (move.step.state if move.progress < WALKING else move.step.next_state)
        updated = next((light.state for light in board.lights), self.cells.first)
        return replace(
            board,
            lights=[light for light in board.lights if holds(light.state)],
            marks=[mark for mark in board.marks if holds(mark.state)],
            boxes=board.boxes if holds(updated) else (),
            agent=board.agent if board.agent and not move and holds(board.agent[0]) else None,
            move=move if state is not None and holds(state) else None,
        )

    def _draw_agent(
        self, canvas: Canvas, spot: Vector2, radius: float, facing: int = 2, face: Face = "calm"
    ) -> None:
        """Draw the agent, with the keys that it carries at its side."""
        draw_agent(canvas, spot, radius, facing, face)
        keys = [item for item in self.cells.inventory if item.kind == "key" and not item.used]
        for k, key in enumerate(keys):
            corner = spot + Vector2(0.25 - 0.5 * k, 0.1) * radius
            draw_items(canvas, key, 1.4 * radius, [corner])

    def _hint(self, board: Board, numbered: bool) -> str:
        if board.values is not None and board.q is not None and self.cells.numbers != 4:
            return "Zoom in to see all four values"
        names = (f"{action} {DIRECTIONS[way]}" for action, way in enumerate(self.directions))
        return f"Actions: {', '.join(names)}" if numbered else ""

    def _left_out(self, board: Board) -> str:
        if board.values is not None and not self.cells.numbers:
            return "The cells are too small for numbers, so colours alone show their values"
        if board.q is not None and self.cells.numbers == 1:
            return "The cells are too small for four Q-values, so each shows its state's value"
        return ""

    def _standing_place(self, state: int) -> Vector2:
        """Return where the agent stands: on the arrow, or in an ending above the caption."""
        square, spot = self.cells.square(state), self.cells.arrow_spot
        if not self.cells.acts_in(state):
            spot = Vector2(0.5, 0.36 if square.width >= terrain.CAPTIONED else 0.5)
        return spot * square.width + square.topleft

    @property
    def _radius(self) -> float:
        """The radius of the agent."""
        return max(5, self.camera.side * {4: 0.115, 1: 0.165, 0: 0.28}[self.cells.numbers])

    def _draw_axes(self, canvas: Canvas) -> None:
        """Number the rows and columns, or every so many if they would crowd, and give the wind."""
        camera, (rows, columns) = self.camera, self.camera.visible()
        first, last = camera.square(rows[0], columns[0]), camera.square(rows[-1], columns[-1])
        top = max(camera.rect.top, first.top) - STRIP / 2 - 1
        left = max(camera.rect.left, first.left) - 5
        bottom = min(camera.rect.bottom, last.bottom) + STRIP / 2 + 2
        needed = canvas.width_of(str(max(rows[-1], columns[-1])), sizes.TINY) + 8
        every = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200, 10**9) if n * camera.cell >= needed)
        for row in rows[-rows.start % every :: every]:
            y = camera.position((0, row)).y
            if camera.rect.top <= y <= camera.rect.bottom:
                canvas.text(str(row), (left, y), sizes.TINY, Role.MUTED, "midright")
        for column in columns[-columns.start % every :: every]:
            x = camera.position((column, 0)).x
            wind = self.level.wind[column] if self.level.wind else 0
            if camera.rect.left <= x <= camera.rect.right - needed / 3:
                canvas.text(str(column), (x, top), sizes.TINY, Role.MUTED, "center")
                if wind and camera.cell >= 24:
                    text = f"{'↑' if wind > 0 else '↓'}{abs(wind)}"
                    text = f"wind {text}" if camera.cell >= 56 else text
                    canvas.text(text, (x, bottom), sizes.TINY, Role.WIND, "center", True)

    def _draw_landmarks(self, canvas: Canvas) -> None:
        """Draw flags on the goals and rings on the starts, where the cells are tiny."""
        if self.cells.pictured or len(self._landmarks) > MOST_LANDMARKS:
            return
        side = min(ARROWS, max(self.camera.side, canvas.clip.height / 20))
        for state in self._landmarks.tolist():
            square = self.cells.square(state)
            if not canvas.clip.colliderect(square):
                continue
            place = square.inflate(side - square.w, side - square.h).clamp(
                canvas.clip.inflate(-2, -2)
            )
            if self.cells.look(state) == Role.GOAL:
                canvas.box(place.inflate(2, 2), Role.BLACK, side * terrain.ROUNDING + 1)
                canvas.sprites(
                    terrain.paint_tile, place.size, [((Role.GOAL, False), place.topleft)]
                )
            else:
                canvas.disc(place.center, side * 0.4, Role.TEXT, max(1.5, side / 7))

    def _draw_paths(self, canvas: Canvas, board: Board) -> None:
        """Draw the latest episode's path as a band, over any other paths as thin lines."""
        if not self.map:
            return
        theme, side, steps = canvas.theme, self.camera.side, board.episodes()[1]
        others = {leg for trail in board.other_trails for leg in self._legs(trail)}
        faint = theme.mix(board.trail_colour, Role.PANEL, 0.6)
        self._draw_band(canvas, self._lines(others), faint, max(1, side / 16))
        lines = self._lines(self._legs(steps))
        if lines and board.move and board.move.progress < WALKING:  # it grows behind the agent
            start, end = lines[-1]
            lines[-1] = start, start.lerp(end, eased(board.move.progress / WALKING))
        colour: Colour = board.trail_colour
        width = max(2, side / 6)
        if colour == Role.AGENT and self.camera.cell >= ARROWS:
            colour, width = Role.PATH, side * 0.24
            self._draw_band(canvas, lines, theme.mix(Role.PATH, Role.AGENT, 0.3), width + 2)
        self._draw_band(canvas, lines, colour, width)

    def _legs(self, trail: Floats) -> tuple[Leg, ...]:
        """Return the steps of a trail that are drawn as its path."""
        assert self.map and self.world
        starts, ends = sources(self.world, trail), self.map.landed[trail[:, 1].astype(np.int64)]
        legs = without_loops(tuple(zip(starts.tolist(), ends.tolist(), strict=True)))
        return legs if self.whole_path else tuple(leg for leg in legs if self.cells.holds(leg[0]))

    def _lines(self, legs: Iterable[Leg]) -> list[tuple[Vector2, Vector2]]:
        """Return the ends of each step's line. A step into an ending stops short of its cell."""
        camera, cells, columns, lines = self.camera, self.cells, self.level.shape[1], []
        origin = cells.arrow_spot * camera.side + camera.square(0, 0).topleft
        for start, end in legs:
            tail = origin + Vector2(start % columns, start % cells.size // columns) * camera.cell
            tip = origin + Vector2(end % columns, end % cells.size // columns) * camera.cell
            if camera.cell >= ARROWS and not cells.acts_in(end):
                inside = cells.square(end).scale_by(1.2).clipline(tail, tip)
                tip = Vector2(inside[0]) if inside else tip
            lines.append((tail, tip))
        return lines

    def _draw_band(
        self, canvas: Canvas, lines: list[tuple[Vector2, Vector2]], colour: Colour, width: float
    ) -> None:
        """Draw lines with round ends. Most are level or upright, and are quicker as boxes."""
        for start, end in sorted(lines, key=_middle):  # so that a part that stays is not repainted
            if start.x == end.x or start.y == end.y:
                box = FRect(start, end - start)
                box.normalize()
                canvas.box(box.inflate(width, width), colour, width / 2)
            else:
                canvas.line([start, end], colour, width)

    def _draw_outlines(self, canvas: Canvas, board: Board) -> None:
        """Outline the marked values, and the lit ones that have no pill to show it."""
        for mark in board.marks:
            colour = canvas.theme.mix(Role.LINE, Role.MARK, 0.3 + 0.7 * mark.strength)
            self._draw_outline(canvas, Light(mark.state, mark.action, Role.MARK), colour, 1.5)
        pills = self.cells.pills()
        for light in reversed(board.lights):
            if light.action == NONE or light.colour not in pills.get(light[:2], ()):
                self._draw_outline(canvas, light, light.colour, max(2.5, self.camera.side / 40))

    def _draw_outline(self, canvas: Canvas, light: Light, colour: Colour, width: float) -> None:
        square = self.cells.square(light.state)
        if self.cells.numbers == 4 and light.action != NONE:
            corners = wedge(square.inflate(-2, -2), self.directions[light.action])
            canvas.dashed([*corners, corners[0]], colour, width, light.colour == Role.FUTURE)
        elif square.width < ARROWS:
            canvas.outline(square, colour)
        elif light.colour == Role.FUTURE:
            canvas.ring(square, Role.FUTURE, max(2, square.width * terrain.ROUNDING))
        else:
            canvas.outline(square, colour, width, square.width * terrain.ROUNDING)

    def _draw_mark_labels(self, canvas: Canvas, board: Board) -> None:
        """Label the latest few marks, in the top right corners of their cells."""
        if self.camera.cell < ONE_NUMBER or (self.map and self.map.numbered):
            return
        size = min(12, max(8, self.camera.side / 7.3))
        latest = {mark.state: mark.label for mark in board.marks[-12:] if mark.label}
        for state, label in latest.items():
            square = self.cells.square(state)
            if (width := canvas.width_of(label, size)) < 0.55 * square.width:
                x = square.right - max(3, width / 2)  # or it might be taken for the next cell's
                canvas.tag(label, (x, square.top + 2), Role.MARK, size, bold=False)

    def _face_after(self, move: Move) -> Face:
        """Return the agent's face after a move, which tells a fall, an arrival and a slip."""
        assert self.map
        landed, step = int(self.map.landed[move.row]), move.step
        if step.terminated or landed != step.next_state:
            if self.cells.look(landed) in (Role.CLIFF, Role.HOLE, Role.TRAP):
                return "hurt"
            if self.cells.look(landed) == Role.GOAL:
                return "happy"
        return "startled" if self._slipped(move) else "calm"

    def _slipped(self, move: Move) -> bool:
        assert self.map
        return self.map.heading[move.row] not in (NONE, self.directions[move.step.action])

    def _draw_outcome(self, canvas: Canvas, move: Move) -> None:
        """Draw the traces of a slip, a fall, an arrival or a jump. They stay while it is paused."""
        assert self.map
        side, landed = self.camera.side, int(self.map.landed[move.row])
        if self._slipped(move) and side >= ARROWS:  # an arrow swerves from the intended way
            meant, went = WAYS[self.directions[move.step.action]], WAYS[self.map.heading[move.row]]
            turn = 1 if meant.cross(went) > 0 else -1
            centre = Vector2(self.cells.square(move.step.state).center)
            arc = [centre + meant.rotate(turn * angle) * 0.42 * side for angle in range(22, 68, 5)]
            for colour, width in ((Role.PANEL, side / 28 + 3), (Role.AGENT, side / 28)):
                canvas.line(arc, colour, width)
                draw_arrow(canvas, arc[-3], arc[-1], side / 15, width, colour)
        if move.progress <= WALKING:
            return
        after, face = (move.progress - WALKING) / (1 - WALKING), self._face_after(move)
        centre = self._standing_place(landed)
        if landed != move.step.next_state:
            canvas.dashed([centre, self._standing_place(move.step.next_state)], Role.AGENT, 2)
        if face in ("happy", "hurt"):  # rays burst out, and for an arrival in many colours
            reach = max(self._radius * 1.25, side * 0.2)
            for k, colour in enumerate(SERIES[:5] * 2):
                ray = Vector2(reach, 0).rotate(36 * k) * (0.5 + 0.5 * after)
                ends = [centre + ray * 1.15, centre + ray * (1.45 + k % 2 * 0.15)]
                canvas.line(ends, colour if face == "happy" else Role.FLAME, max(1.5, side / 30))

    def _draw_move(self, canvas: Canvas, move: Move) -> None:
        """Draw the agent as it walks, and then as it falls, arrives, restarts or jumps."""
        assert self.map
        step, side, face = move.step, self.camera.side, self._face_after(move)
        heading, landed = int(self.map.heading[move.row]), int(self.map.landed[move.row])
        start, end = self._standing_place(step.state), self._standing_place(landed)
        walked = min(1, move.progress / WALKING)
        after, swing = max(0, move.progress - WALKING) / (1 - WALKING), math.sin(math.pi * walked)
        spot, radius = start.lerp(end, eased(walked)), self._radius
        if landed == step.state and heading != NONE:  # it bumps into something
            spot += WAYS[heading] * swing * side * 0.25
        if self._slipped(move):  # it sets off the way that it meant to go
            spot += WAYS[self.directions[step.action]] * swing * (1 - walked) * side * 0.5
        if not self.cells.acts_in(landed):  # an ending has room for it to be seen well
            radius = max(radius, side * 0.2 * walked)
        if face == "hurt":
            radius *= 1 - 0.5 * math.sin(math.pi * after)
        elif face == "happy":
            spot.y -= math.sin(math.pi * after) * side * 0.18
        if landed != step.next_state and after:
            spot = end.lerp(self._standing_place(step.next_state), eased(after))
            radius = self._radius
        if not after and face != "calm":
            face = "startled" if self._slipped(move) else "calm"
        self._draw_agent(canvas, spot, radius, self.directions[step.action], face)


def _middle(line: tuple[Vector2, Vector2]) -> tuple[float, ...]:
    return tuple(line[0].lerp(line[1], 0.5))


@lru_cache(64)
def without_loops(legs: tuple[Leg, ...]) -> tuple[Leg, ...]:
    """Return the steps of a walk, less those that only led back to where it had already been."""
    kept: dict[int, int] = {}
    for start, end in legs:
        while start in kept:
            kept.popitem()
        kept[start] = end
    return (*legs[-KEPT_STEPS:-1], *kept.items())
