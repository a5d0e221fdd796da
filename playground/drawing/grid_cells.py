"""A grid's cells. Detail follows their size: four numbers, one, arrows, then colour alone."""

from collections.abc import Container
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface

from playground.arrays import Ints
from playground.drawing import theme, tiles
from playground.drawing.board import Board
from playground.drawing.camera import Camera
from playground.drawing.heat import SHADES, Palette
from playground.drawing.shapes import box, canvas, fill, shrunk
from playground.drawing.text import rendered, width_of
from playground.drawing.theme import Colour
from playground.levels.model import START, GridLevel
from playground.wording import compact

FOUR_NUMBERS, ONE_NUMBER, ARROWS = 54, 34, 16  # the smallest cell for each, in pixels
TILE_COLOURS = [*tiles.TINY_COLOURS.values(), theme.SPECIAL]
BITS = np.array([1, 2, 4, 8])


class Cells:
    def __init__(self, level: GridLevel) -> None:
        self.level = level
        self.chars = sorted(level.characters)
        codes = np.frombuffer("".join(level.grid).encode("utf-32-le"), np.uint32)
        self.kinds = np.searchsorted([ord(char) for char in self.chars], codes)
        self.kinds = self.kinds.reshape(level.shape)
        self.acting = np.array([level.acts_on(char) for char in self.chars])
        own = [TILE_COLOURS.index(tiles.TINY_COLOURS.get(c, theme.SPECIAL)) for c in self.chars]
        self._tile_shades = (SHADES + np.array(own, np.uint8))[self.kinds]
        self._heated = (self.acting & (np.array(self.chars) != START))[self.kinds]

    def draw(self, surface: Surface, camera: Camera, board: Board) -> None:
        """Everything that lies under the agent's trail."""
        if camera.cell < ONE_NUMBER:
            self._colours(surface, camera, board)
        if camera.cell < (ARROWS if self.kinds.size > 400 or board.values is not None else 8):
            return
        size, states = camera.square(0, 0).width, self._visible_states(camera)
        kinds = self.kinds.ravel()[states]
        plain = ~self.acting[kinds] if board.values is not None else np.ones(len(states), bool)
        pictures = [tiles.tile_picture(c, self.level.tile(c), size) for c in self._shown(kinds)]
        places = _places(camera, states[plain], 0)
        surface.fblits(zip([pictures[k] for k in kinds[plain].tolist()], places, strict=True))
        if board.values is None or camera.cell < ONE_NUMBER:
            return
        states = states[~plain]
        source = board.q if board.q is not None and camera.cell >= FOUR_NUMBERS else board.values
        shades = board.scale.shades(source[states]).reshape(len(states), -1 if len(states) else 1)
        heated = [_cell_picture(size, board.scale.palette, *shade) for shade in shades.tolist()]
        surface.fblits(zip(heated, _places(camera, states, 0), strict=True))

    def label(
        self, surface: Surface, camera: Camera, board: Board, crossed: Container[int]
    ) -> None:
        """Numbers and arrows. In `crossed` cells a backing keeps them clear of the trail."""
        if camera.cell < ARROWS or board.values is None:
            return
        states, size = self._visible_states(camera), camera.square(0, 0).width
        states = states[self.acting[self.kinds.ravel()[states]]]
        four = board.q is not None and camera.cell >= FOUR_NUMBERS
        best = wrong = np.zeros((len(states), 4), np.bool_)
        if board.arrows:
            best, wrong = board.arrows.at(states)
        if camera.cell >= ONE_NUMBER:
            values = (board.q if four and board.q is not None else board.values[:, None])[states]
            shades = board.scale.shades(values).tolist()
            cells = zip(
                states.tolist(), _places(camera, states, 0), values.tolist(), shades, strict=True
            )
            for state, place, numbers, shade in cells:
                colours = [board.scale.palette.colours[s] for s in shade]
                square = Rect(place, (size, size))
                _write_numbers(
                    surface, square, numbers, colours, board.arrows is not None, state in crossed
                )
        extent = size * (0.27 if four else 0.48 if camera.cell >= ONE_NUMBER else 0.8)
        extent = 2 * round(extent / 2) + size % 2
        drop = round(size * 0.17) if not four and camera.cell >= ONE_NUMBER else 0
        kinds = zip((best @ BITS).tolist(), (wrong @ BITS).tolist(), strict=True)
        arrows = [tiles.arrow_picture(good, bad, extent) for good, bad in kinds]
        surface.fblits(
            zip(arrows, _places(camera, states, (size - extent) // 2, drop), strict=True)
        )
        self._badges(surface, camera, states, size * (0.36 if four else 0.8 * (size > 70)))

    def _shown(self, kinds: Ints) -> list[str]:
        """The characters by kind, with floor standing in for those that are off screen."""
        present = np.bincount(kinds, minlength=len(self.chars))
        return [char if count else "." for char, count in zip(self.chars, present, strict=True)]

    def _visible_states(self, camera: Camera) -> Ints:
        rows, columns = camera.visible()
        return np.ravel(np.array(rows)[:, None] * self.level.shape[1] + np.array(columns))

    def _colours(self, surface: Surface, camera: Camera, board: Board) -> None:
        """All cells at once, as the pixels of a small picture that is then scaled up."""
        rows, columns = camera.visible()
        window = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        shades = self._tile_shades[window].copy()
        if board.values is not None:
            heat = board.scale.shades(board.values.reshape(self.level.shape)[window])
            heated = (
                self._heated[window] if camera.cell < ARROWS else self.acting[self.kinds[window]]
            )
            np.copyto(shades, heat, where=heated)
        small = pygame.image.frombuffer(shades.tobytes(), (len(columns), len(rows)), "P")
        small.set_palette([*board.scale.palette.colours, *TILE_COLOURS])
        area = Rect(camera.pixel((columns.start - 0.5, rows.start - 0.5)), (0, 0))
        area.size = round(len(columns) * camera.cell), round(len(rows) * camera.cell)
        surface.blit(pygame.transform.scale(small, area.size), area)
        if camera.cell >= 8:
            square = camera.square(rows.start, columns.start)
            step, gap = int(camera.cell), int(camera.cell) - square.width
            for x in range(square.left - gap, area.right, step):
                fill(surface, theme.PANEL, Rect(x, area.y, gap, area.height))
            for y in range(square.top - gap, area.bottom, step):
                fill(surface, theme.PANEL, Rect(area.x, y, area.width, gap))

    def _badges(self, surface: Surface, camera: Camera, states: Ints, room: float) -> None:
        texts = [tiles.badge_text(char, self.level.tile(char)) for char in self.chars]
        kinds, size = self.kinds.ravel()[states], max(8, min(13, int(camera.cell / 7)))
        for index in np.flatnonzero(np.array([bool(text) for text in texts])[kinds]):
            char, text = self.chars[kinds[index]], texts[kinds[index]]
            square = camera.square(*divmod(states[index], camera.shape[1]))
            text = text if width_of(text, size, True) < room else char
            colour = theme.WHITE if char == START else tiles.TINY_COLOURS.get(char, theme.SPECIAL)
            image = rendered(text.strip(), size, theme.ink_on(colour), True)
            place = image.get_rect().inflate(4, 0)
            place.topleft = square.move(0, 0 if len(text) == 1 else -size // 2).topleft
            box(surface, place.clamp(camera.rect), colour, 4)
            surface.blit(image, image.get_rect(center=place.clamp(camera.rect).center))


def wedge(square: Rect, action: int) -> list[tuple[float, float]]:
    """The triangle of a cell that belongs to one action."""
    left, top, right, bottom = square.left, square.top, square.right - 1, square.bottom - 1
    corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
    return [corners[action], corners[action + 1], ((left + right) / 2, (top + bottom) / 2)]


def _places(camera: Camera, states: Ints, inset: int, drop: int = 0) -> list[list[int]]:
    origin = camera.square(0, 0).move(inset, inset + drop).topleft
    rows, columns = np.divmod(states, camera.shape[1])
    places: list[list[int]] = (
        np.column_stack([columns, rows]) * int(camera.cell) + origin
    ).tolist()
    return places


@lru_cache(384)
def _cell_picture(size: int, palette: Palette, *shades: int) -> Surface:
    """One shade for the whole cell, or one for each action's triangle."""
    picture = Surface((size, size))
    picture.fill(palette.colours[shades[0]])
    for action, shade in enumerate(shades):
        if shade != shades[0]:
            pygame.draw.polygon(picture, palette.colours[shade], wedge(picture.get_rect(), action))
    picture.blit(_frame(size, len(shades) > 1))
    return picture


@lru_cache(16)
def _frame(size: int, diagonals: bool) -> Surface:
    """Lies over a cell, to round its corners and part its four triangles."""
    large = canvas(size, size, theme.PANEL)
    whole = large.get_rect()
    large.fill(theme.PANEL)
    pygame.draw.rect(large, (*theme.PANEL, 0), whole, border_radius=whole.width // 10)
    lines = Surface(whole.size, pygame.SRCALPHA)
    for start, end in ((whole.topleft, whole.bottomright), (whole.topright, whole.bottomleft)):
        pygame.draw.line(lines, (*theme.PANEL, 110 * diagonals), start, end, 7)
    large.blit(lines)
    return shrunk(large)


def _write_numbers(
    surface: Surface,
    square: Rect,
    numbers: list[float],
    colours: list[Colour],
    arrow: bool,
    backed: bool,
) -> None:
    side, (x, y) = square.width, pygame.Vector2(square.center)
    if len(numbers) == 1:
        size, room, spots = (
            min(22, max(10, int(side / 3.9))),
            side - 2,
            [(x, y - side * 0.16 * arrow)],
        )
    else:
        size, room = min(18, max(9, int(side / 6.7))), int(side * 0.42)
        out, up = side * 0.29, side * 0.5 - size * 0.95
        spots = [(x, y - up), (x + out, y), (x, y + up), (x - out, y)]
    for value, colour, spot in zip(numbers, colours, spots, strict=True):
        image = _numeral(
            compact(value, 3 if len(numbers) == 1 or side > 100 else 2), size, room, colour
        )
        place = image.get_rect(center=spot)
        if backed:
            fill(surface, colour, place.inflate(0, -2))
        surface.blit(image, place)


@lru_cache(8192)
def _numeral(text: str, size: int, room: int, ground: Colour) -> Surface:
    while size > 7 and width_of(text, size) > room:
        size -= 1
    return rendered(text, size, theme.ink_on(ground))
