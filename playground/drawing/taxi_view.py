"""The taxi's town, with the values and the policy of one trip on its streets."""

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Rect, Vector2

from playground.agents.records import NONE
from playground.core.arrays import Ints
from playground.drawing import tiles
from playground.drawing.canvas import Canvas
from playground.drawing.car_picture import draw_car
from playground.drawing.scenery import draw_burst, draw_flag, draw_pine, scene
from playground.drawing.state_maps import MapsView, colour_values
from playground.drawing.states_view import Map
from playground.drawing.view import sources
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.worlds.taxi import ABOARD, DROP_OFF, PICK_UP, SIDE, STAND_NAMES, STANDS, WALLS

STAND_COLOURS = ((200, 45, 45), (20, 125, 70), (250, 200, 40), (40, 95, 205))
DIRECTIONS = np.array([4, 1, 2, 8, 0, 0])  # each action's bit among the arrows of `tiles.arrows`


class TaxiView(MapsView):
    """The town for one place of the passenger and one destination, beside all the other trips."""

    rises, fills_a_square = False, True

    @property
    def extent(self) -> tuple[float, float]:
        return SIDE + 0.5, 1.8 * SIDE

    def layer_name(self, layer: Ints) -> str:
        return super().layer_name(layer).replace(", ", " to ")

    def draw_world(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        with scene(canvas, rect, canvas.theme.mix(Role.GRASS, Role.PANEL, 0.45)):
            town = FRect(0, 0, 1, 1).fit(rect)
            for k in range(10):  # trees, on either side of the town
                across = (-1) ** k * town.width * (0.64 + 0.13 * (k * 7 % 5))
                foot = town.centerx + across, town.y + town.height * (0.26 + 0.075 * k)
                draw_pine(canvas, foot, town.height / 5)
            self.draw_maps(canvas, rect, board, self.shades(board), [self.shown_layer(board)])

    def draw_maps(
        self,
        canvas: Canvas,
        rect: Rect,
        board: Board,
        shades: NDArray[np.uint8],
        layers: list[Ints],
    ) -> None:
        [layer], town = layers, FRect(0, 0, 1, 1).fit(rect)
        on = Map(town.inflate(-0.05 * town.width, -0.05 * town.width), layer)
        cell, hedge = on.cell.x, canvas.theme.mix(Role.GRASS, Role.GOOD, 0.6)
        canvas.box(town, hedge, cell / 5)
        if board.values is None and not board.arrows:
            canvas.sprites(_streets, on.rect.size, [(None, on.rect.topleft)], opaque=True)
        else:
            colour_values(canvas, on, board, shades)
        for row, column in WALLS:
            wall = FRect(_corner(on, row, column + 1) - (cell / 18, 1), (cell / 9, cell + 2))
            canvas.fill(wall, hedge)
        steps = board.episodes()[1] if board.move or not board.agent else board.trail[:0]
        states = [*sources(self.world, steps).tolist(), self.present_state(board)][-40:]
        cells = [found.center for state in states if (found := on.cell_of(state))]
        canvas.line(cells, Role.PATH, cell / 7)
        self.write_values(canvas, on, board, shades, drop=0.33)
        self._draw_stands(canvas, on, board)
        self._draw_arrows(canvas, on, board)
        self.draw_lights(canvas, on, board)
        if self.chosen != NONE and (chosen := on.cell_of(self.chosen)):
            canvas.outline(chosen, Role.TEXT, 2, 4)
        self._draw_taxi(canvas, on, board)
        self.maps.append(on)

    def _draw_stands(self, canvas: Canvas, on: Map, board: Board) -> None:
        """Draw the four stands, the flag at the destination, and the passenger who waits."""
        *_, passenger, destination = self.rules.parts_of(on.states.flat[0])
        cell, move = on.cell.x, board.move
        if move and move.step.terminated and move.progress >= 0.5 and move.step.state in on.states:
            passenger = destination
        for stand, (place, colour) in enumerate(zip(STANDS, STAND_COLOURS, strict=True)):
            corner = _corner(on, *place)
            canvas.outline(FRect(corner, on.cell).inflate(-2, -2), colour, cell / 22, cell / 10)
            sign = FRect(corner + (1, 1), on.cell * 0.3)
            canvas.box(sign, colour, cell / 12)
            if cell > 36:
                ink = canvas.theme.ink_on(colour)
                canvas.text(STAND_NAMES[stand], sign.center, cell / 4.6, ink, "center", True)
            if stand == destination:
                draw_flag(canvas, corner + Vector2(0.72, 0.42) * cell, cell * 0.34, colour)
            if stand == passenger:
                top = corner + Vector2(0.06, 0.42) * cell
                canvas.sprites(_person, (cell * 0.24, cell * 0.42), [(None, top)])

    def _draw_arrows(self, canvas: Canvas, on: Map, board: Board) -> None:
        """Draw each cell's greedy moves as arrows, and a greedy pick-up or drop-off in words."""
        if not board.arrows:
            return
        best, wrong = board.arrows.at(on.states.ravel())
        side, ink = on.cell.x * 0.36, canvas.theme.rgb(Role.TEXT)
        taxi = self.present_state(board)
        for state, centre, greedy, faults in zip(
            on.states.flat, on.centres(), best, wrong, strict=True
        ):
            if greedy.all() or state == taxi:
                continue
            if ways := int(DIRECTIONS @ greedy):
                key = ways, int(DIRECTIONS @ faults), ink
                canvas.sprites(tiles.arrows, (side, side), [(key, centre - Vector2(side / 2))])
            elif greedy.any():
                words = "either" if greedy.sum() > 1 else "pick" if greedy[PICK_UP] else "drop"
                colour = Role.BAD if faults.any() else Role.TEXT
                canvas.tag(words, centre, colour, max(8, min(13, side / 2.2)))

    def _draw_taxi(self, canvas: Canvas, on: Map, board: Board) -> None:
        state, move, cell = self.present_state(board), board.move, on.cell.x
        if state == NONE and board.bare:
            state = int(on.states[2, 2])
        if not (here := on.cell_of(state)):
            return
        centre = Vector2(here.center)
        aboard = self.rules.parts_of(state)[2] == ABOARD
        if move:
            ends = (self.rules.parts_of(s)[:2] for s in (move.step.state, move.step.next_state))
            before, after = (_corner(on, *end) + on.cell / 2 for end in ends)
            centre = before.lerp(after, move.progress)
            aboard &= not (move.step.terminated and move.progress >= 0.5)
            if move.step.action in (PICK_UP, DROP_OFF) and move.step.reward != -1:
                colour = Role.FLAME if move.step.terminated else Role.BAD
                draw_burst(canvas, centre, cell * 0.55, move.progress, colour)
        sign = FRect(centre + Vector2(-0.13, -0.2) * cell, (0.15 * cell, 0.09 * cell))
        canvas.box(sign, Role.GOAL, cell / 40)
        draw_car(canvas, centre + (0, 0.16 * cell), 0.76 * cell, Role.GOAL)
        if aboard:
            top = centre + Vector2(-0.33, -0.34) * cell
            canvas.sprites(_person, (cell * 0.17, cell * 0.3), [(None, top)])


def _corner(on: Map, row: int, column: int) -> Vector2:
    return on.cell.elementwise() * Vector2(column, row) + on.rect.topleft


def _streets(canvas: Canvas, rect: FRect, key: None) -> None:
    """Draw the asphalt, with dashes between the lanes."""
    canvas.fill(rect, Role.ROAD)
    marks = [rect.width * k / SIDE for k in range(1, SIDE)]
    lines = [[(rect.x + m, rect.y), (rect.x + m, rect.bottom)] for m in marks]
    lines += [[(rect.x, rect.y + m), (rect.right, rect.y + m)] for m in marks]
    canvas.lines(lines, canvas.theme.mix(Role.ROAD, Role.WHITE, 0.35), rect.width / 260, 1)


def _person(canvas: Canvas, rect: FRect, key: None) -> None:
    head = rect.centerx, rect.y + 0.36 * rect.width
    body = FRect(rect.x, rect.y + 0.4 * rect.height, rect.width, 0.6 * rect.height)
    for colour, inset in (Role.WHITE, 0), ((106, 63, 196), rect.width / 12):
        canvas.box(body.inflate(-2 * inset, -2 * inset), colour, rect.width / 2.6)
        canvas.disc(head, 0.36 * rect.width - inset, colour)
