"""A grid's cells. Detail follows their size: four numbers, one, arrows, then colour alone."""

from collections.abc import Container, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Vector2

from playground.core.arrays import Ints
from playground.core.wording import compact
from playground.drawing import tiles
from playground.drawing.camera import Camera
from playground.drawing.canvas import Canvas, Numeral
from playground.drawing.theme import RGB
from playground.levels.model import START, GridLevel
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.scales import FAR_LOWER, UNTRIED

FOUR_NUMBERS, ONE_NUMBER, ARROWS = 54, 34, 16  # the smallest cell for each
TILE_COLOURS = [*tiles.TINY_COLOURS.values(), Role.SPECIAL]
BITS = np.array([1, 2, 4, 8])

_compact = lru_cache(4096, typed=True)(compact)


def shows_four(camera: Camera, board: Board) -> bool:
    return board.q is not None and camera.cell >= FOUR_NUMBERS


def numeral_size(camera: Camera) -> float:
    """Of each of the four numbers in a cell."""
    return min(18, max(8.5, round(camera.side / 6.7 * 2) / 2))


class CellPainter:
    def __init__(self, level: GridLevel) -> None:
        self.level = level
        self.chars = sorted(level.characters)
        codes = np.frombuffer("".join(level.grid).encode("utf-32-le"), np.uint32)
        self.kinds = np.searchsorted([ord(char) for char in self.chars], codes).reshape(level.shape)
        self.acting = np.array([level.acts_on(char) for char in self.chars])
        own = [
            TILE_COLOURS.index(tiles.colour_of(char, level.tile(char), tiny=True))
            for char in self.chars
        ]
        self._tile_shades = (FAR_LOWER + 1 + np.array(own, np.uint8))[self.kinds]
        self._heated = (self.acting & (np.array(self.chars) != START))[self.kinds]

    def draw(self, canvas: Canvas, camera: Camera, board: Board) -> None:
        """Everything that lies under the agent's trail."""
        valued = board.values is not None and not board.terrain
        numbered = board.values is not None and camera.cell >= ARROWS
        smallest = ARROWS if self.kinds.size > 400 or valued else 8  # for pictures of tiles
        if camera.cell < smallest or (
            camera.cell < ONE_NUMBER and (valued or self.kinds.size > 400)
        ):
            self._colours(canvas, camera, board)
        if camera.cell < smallest:
            return
        states = self._visible_states(camera)
        kinds = self.kinds.ravel()[states]
        for kind in np.unique(kinds[~self.acting[kinds]] if valued else kinds).tolist():
            char = self.chars[kind]
            draw = tiles.draw_grounds if numbered and self.acting[kind] else tiles.draw_tiles
            draw(
                canvas,
                char,
                self.level.tile(char),
                camera.side,
                _corners(camera, states[kinds == kind]),
            )
        if valued and camera.cell >= ONE_NUMBER:
            states = states[self.acting[kinds]]
            keys = (
                (board.scale.palette, *shades) for shades in _shades(camera, board, states).tolist()
            )
            places = zip(keys, _corners(camera, states), strict=True)
            canvas.sprites(_cell, (camera.side, camera.side), places, smooth=False)

    def label(self, canvas: Canvas, camera: Camera, board: Board, crossed: Container[int]) -> None:
        """Numbers and arrows. In `crossed` cells a backing keeps the numbers clear of the trail."""
        if camera.cell < ARROWS or board.values is None:
            return
        states = self._visible_states(camera)
        states = states[self.acting[self.kinds.ravel()[states]]]
        shades = _shades(camera, board, states)
        if camera.cell >= ONE_NUMBER:
            canvas.numerals(list(_numerals(canvas, camera, board, states, shades, crossed)))
        if board.arrows:
            _draw_arrows(canvas, camera, board, states, shades)
        self._badges(canvas, camera, states)

    def _visible_states(self, camera: Camera) -> Ints:
        rows, columns = camera.visible()
        return np.ravel(np.array(rows, int)[:, None] * self.level.shape[1] + np.array(columns, int))

    def _colours(self, canvas: Canvas, camera: Camera, board: Board) -> None:
        """All cells at once, as the pixels of a small picture that is then scaled up."""
        rows, columns = camera.visible()
        window = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        shades = self._tile_shades[window].copy()
        if board.values is not None and not board.terrain:
            heat = board.scale.shades(board.values.reshape(self.level.shape)[window])
            if board.tries is not None:
                tries = board.tries.reshape(*self.level.shape, 4)[window]
                heat[(tries[..., 0] | tries[..., 1] | tries[..., 2] | tries[..., 3]) == 0] = UNTRIED
            if board.pending is not None:
                heat[board.pending.reshape(self.level.shape)[window]] = UNTRIED
            heated = (
                self._heated[window] if camera.cell < ARROWS else self.acting[self.kinds[window]]
            )
            np.copyto(shades, heat, where=heated)
        palette = [*canvas.theme.palette(board.scale.palette), *map(canvas.theme.rgb, TILE_COLOURS)]
        area = camera.square(rows.start, columns.start)
        area.size = len(columns) * camera.cell, len(rows) * camera.cell
        canvas.image(shades, palette, area)
        if not camera.gap:
            return
        for k in range(len(columns)):
            canvas.fill(
                FRect(area.x + k * camera.cell + camera.side, area.y, camera.gap, area.height),
                Role.PANEL,
            )
        for k in range(len(rows)):
            canvas.fill(
                FRect(area.x, area.y + k * camera.cell + camera.side, area.width, camera.gap),
                Role.PANEL,
            )

    def _badges(self, canvas: Canvas, camera: Camera, states: Ints) -> None:
        """At the bottom left, which the numbers and the agent leave free."""
        texts = [tiles.badge_text(char, self.level.tile(char)) for char in self.chars]
        kinds, size = self.kinds.ravel()[states], min(12, numeral_size(camera))
        for index in np.flatnonzero(np.array([bool(text) for text in texts])[kinds]):
            char, text = self.chars[kinds[index]], texts[kinds[index]]
            if canvas.width_of(text, size, True) + 0.7 * size > camera.side * 0.32:
                text = tiles.symbol(char, self.level.tile(char))
            square = camera.square(*divmod(states[index], camera.shape[1]))
            centre = (
                square.left + (canvas.width_of(text, size, True) + 0.7 * size) / 2,
                square.bottom - 0.68 * size,
            )
            if camera.rect.collidepoint(centre):
                canvas.tag(text, centre, tiles.colour_of(char, self.level.tile(char), True), size)


def wedge(square: FRect, action: int) -> list[tuple[float, float]]:
    """The triangle of a cell that belongs to one action."""
    corners = square.topleft, square.topright, square.bottomright, square.bottomleft, square.topleft
    return [corners[action], corners[action + 1], square.center]


def _shades(camera: Camera, board: Board, states: Ints) -> NDArray[np.uint8]:
    """One for each number that a cell shows."""
    assert board.values is not None
    if board.terrain:  # the shade nearest to the floor's, for the choice of ink
        return np.full((len(states), 1), UNTRIED, np.uint8)
    if board.q is not None and shows_four(camera, board):
        return board.scale.shades(board.q[states], board.untried(states, per_action=True))
    shades = board.scale.shades(board.values[states], board.untried(states, per_action=False))
    return shades[:, None]


def _corners(
    camera: Camera, states: Ints, inset: tuple[float, float] = (0, 0)
) -> list[list[float]]:
    rows, columns = np.divmod(states, camera.shape[1])
    corners = (
        np.column_stack([columns, rows]) * camera.cell + camera.square(0, 0).move(inset).topleft
    )
    return corners.tolist()  # type: ignore[no-any-return]


def _cell(canvas: Canvas, rect: FRect, key: tuple[str, int, *tuple[int, ...]]) -> None:
    """One shade for the whole cell, or one for each action's triangle."""
    name, *shades = key
    palette = canvas.theme.palette(name)
    canvas.fill(rect, palette[shades[0]])
    for action, shade in enumerate(shades):
        if shade != shades[0]:
            canvas.polygon(wedge(rect, action), palette[shade])
    canvas.sprites(_frame, rect.size, [(len(shades) > 1, rect.topleft)])


def _frame(canvas: Canvas, rect: FRect, diagonals: bool) -> None:
    """Lies over a cell, to round its corners and part its four triangles."""
    radius, centre = rect.width / 10, Vector2(rect.center)
    for turn in range(0, 360, 90):
        corner = Vector2(rect.width / 2).rotate(turn)
        middle = centre + corner * (1 - 2 * radius / rect.width)
        arc = [middle + Vector2(radius, 0).rotate(turn + step) for step in range(0, 91, 15)]
        canvas.polygon([centre + corner * 1.03, *arc], Role.PANEL)
        if diagonals:
            canvas.line([centre, centre + corner], Role.PANEL, 1.5)


def _numerals(
    canvas: Canvas,
    camera: Camera,
    board: Board,
    states: Ints,
    shades: NDArray[np.uint8],
    crossed: Container[int],
) -> Iterator[Numeral]:
    side, palette = camera.side, canvas.theme.palette(board.scale.palette)
    assert board.values is not None
    if board.q is not None and shades.shape[1] == 4:
        values, size, room = board.q[states], numeral_size(camera), side * 0.42
        spots = [(0.5, 0.15), (0.795, 0.5), (0.5, 0.85), (0.205, 0.5)]
        length = 5 if 3.1 * size < room else 4
    else:
        values, size, room = board.values[states, None], min(22, max(10, side // 4)), side - 4
        spots, length = [(0.5, 0.38 if board.arrows else 0.5)], 5
    inks = [canvas.theme.ink_on(colour) for colour in palette]
    inks[UNTRIED] = canvas.theme.rgb(Role.TEXT if board.terrain else Role.MUTED)
    fits: dict[str, tuple[float, float]] = {}  # each text's size and width
    cells = zip(
        states.tolist(), _corners(camera, states), values.tolist(), shades.tolist(), strict=True
    )
    for state, (left, top), numbers, places in cells:
        for value, shade, (across, down) in zip(numbers, places, spots, strict=True):
            x, y = left + across * side, top + down * side
            text = _compact(value, 5 if abs(value) < 0.45 and size >= 10 else length)
            if text not in fits:
                fitted = canvas.fitting_size(text, size, room, 7)
                fits[text] = fitted, canvas.width_of(text, fitted) + 1
            fitted, width = fits[text]
            if state in crossed:
                canvas.fill(
                    FRect(x - width / 2, y - fitted * 0.55, width, fitted * 1.1), palette[shade]
                )
            yield text, x, y, fitted, inks[shade]


def _draw_arrows(
    canvas: Canvas, camera: Camera, board: Board, states: Ints, shades: NDArray[np.uint8]
) -> None:
    """A state in which nothing has been tried has none."""
    assert board.arrows
    if board.tries is not None:
        seen = board.tries[states].any(axis=1)
        states, shades = states[seen], shades[seen]
    best, wrong = board.arrows.at(states)
    side, four, numbered = camera.side, shades.shape[1] == 4, camera.cell >= ONE_NUMBER
    extent = side * (0.19 if four else 0.3 if numbered else 0.6)
    if board.arrows.proportional:
        extent *= 1.2 if four else 1.5
    if board.arrows.accepted is not None:
        extent *= 1.15
    drop = side * 0.24 if numbered and not four else 0
    palette = canvas.theme.palette(board.scale.palette)
    grounds = shades[np.arange(len(states)), best.argmax(axis=1) if four else 0].tolist()
    inks: list[RGB] = [canvas.theme.ink_on(palette[shade]) for shade in grounds]
    keys = zip((best @ BITS).tolist(), (wrong @ BITS).tolist(), inks, strict=True)
    corners = _corners(camera, states, ((side - extent) / 2, (side - extent) / 2 + drop))
    if board.arrows.proportional:
        probabilities = board.arrows.q[states]
        tenths = np.round(10 * probabilities / probabilities.max(axis=1, keepdims=True)).tolist()
        lengths = zip(map(tuple, tenths), inks, strict=True)
        canvas.sprites(tiles.weighed_arrows, (extent, extent), zip(lengths, corners, strict=True))
    else:
        canvas.sprites(tiles.arrows, (extent, extent), zip(keys, corners, strict=True))
