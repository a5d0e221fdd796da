"""A grid's cells. Detail follows their size: four numbers, one, arrows, then colour alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Vector2

from playground.agents.records import NONE
from playground.core.arrays import Bools, Floats, Ints
from playground.core.wording import compact, number, signed
from playground.drawing import sizes, terrain, tiles
from playground.drawing.camera import Camera
from playground.drawing.canvas import Canvas, Numeral
from playground.drawing.flashes import Flashes
from playground.drawing.items import draw_items, item_for, item_of
from playground.drawing.theme import RGB
from playground.levels.layers import carried_in, things_of
from playground.levels.model import FLOOR, START, GridLevel
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.presenters.scales import UNTRIED

FOUR_NUMBERS, ONE_NUMBER, ARROWS = 54, 34, 16  # the smallest cell for each
MOST_PICTURES = 4000  # visible cells, above which they are only coloured
FOUR_SPOTS = ((0.5, 0.155), (0.8, 0.5), (0.5, 0.845), (0.2, 0.5))  # up, right, down, left
FLASH_LEVELS = 6  # few, so that the pictures of flashing cells can be kept
BITS = np.array([1, 2, 4, 8])
# In a few pixels, these tiles' own colours would pass for a wall's or the floor's.
TINY_LOOKS = {
    Role.CLIFF: Role.TRAP,
    Role.DOOR: Role.WOOD,
    Role.KEY: Role.JADE,
    Role.COIN: Role.FLAME,
}

_compact = lru_cache(4096, typed=True)(compact)


class CellPainter:
    """A painter of one layer's cells, as a camera sees them. Call `show` before drawing.

    An action's number, triangle and arrow lie in its direction, which `directions` gives.
    """

    def __init__(
        self,
        level: GridLevel,
        camera: Camera,
        directions: Sequence[int],
        layer: int = 0,
        action_counts: Ints | None = None,  # of the world's states, if there is a world
    ) -> None:
        self.level, self.camera, self.directions = level, camera, directions
        self.things, self.size = things_of(level), level.shape[0] * level.shape[1]
        self.first = layer * self.size  # the state of the top left cell
        carried = carried_in(layer, self.things)
        keys = [thing.name for thing in carried if thing.is_key]
        # Each thing's picture, which is only a trace if the agent lacks it in this layer.
        self.inventory = [item_for(level, thing, thing not in carried) for thing in self.things]
        self.chars = sorted(level.characters)
        codes = np.frombuffer("".join(level.grid).encode("utf-32-le"), np.uint32)
        self.kinds = np.searchsorted([ord(char) for char in self.chars], codes).reshape(level.shape)
        self._spent = {t.cell: item_for(level, t, True) for t in carried if t.cell is not None}
        self.kinds.flat[list(self._spent)] = self.chars.index(FLOOR)
        self.looks = [terrain.look_of(char, level.tile(char), keys) for char in self.chars]
        self._items = [item_of(level, char, level.tile(char), keys) for char in self.chars]
        if any("F" in row for row in level.grid):  # a lake's start is on the ice
            self.looks[self.chars.index(START)] = Role.ICE
        self._valued = np.array([level.acts_on(char) for char in self.chars])[self.kinds]
        if self.things and action_counts is not None:
            self._valued = self._own(action_counts) > 0
        self.board = Board()
        self.numbers = 0  # how many each cell shows: 4, 1 or 0
        self.flashing = False
        self.pictured = True  # the cells were large enough for their tiles' pictures
        self._actions = np.argsort(directions)  # in the order of the directions
        self._bordered = np.pad(self.kinds, 1, constant_values=NONE)
        own = sorted(set(self.looks))
        self._tile_colours = [TINY_LOOKS.get(look, look) for look in own]
        shades = np.array([UNTRIED + 1 + own.index(look) for look in self.looks], np.uint8)
        self._tile_shades = shades[self.kinds]
        self._flashes = Flashes()
        self._sizes: dict[tuple[str, bool], float] = {}  # of each number's text, bold or not
        self._sized_for: object = None

    def show(self, board: Board) -> None:
        """Choose the level of detail for a board, at the camera's present zoom."""
        self.board, cell = board, self.camera.cell
        self.numbers = int(board.values is not None and cell >= ONE_NUMBER)
        if self.numbers and board.q is not None and cell >= FOUR_NUMBERS:
            self.numbers = 4

    def holds(self, state: int) -> bool:
        """Return whether a state is in this layer."""
        return bool(0 <= state - self.first < self.size)

    def square(self, state: int) -> FRect:
        """Return the rectangle of a state's cell."""
        return self.camera.square(*divmod(int(state) % self.size, self.level.shape[1]))

    def look(self, state: int) -> Role:
        """Return what a state's tile looks like."""
        return self.looks[int(self.kinds.flat[state % self.size])]

    def acts_in(self, state: int) -> bool:
        """Return whether an agent ever picks an action in a state's cell."""
        return bool(self._valued.flat[state % self.size])

    @property
    def arrow_spot(self) -> Vector2:
        """The place of a cell's arrow, and so of the path, in shares of its side."""
        return Vector2(0.5, 0.71 if self.numbers == 1 and self.board.arrows else 0.5)

    def number_position(self, state: int, action: int) -> Vector2:
        """Return the centre of an action's number, or of the state's if the cell shows only one."""
        spot = (0.5, 0.33 if self.numbers == 1 and self.board.arrows else 0.5)
        if self.numbers == 4 and action != NONE:
            spot = FOUR_SPOTS[self.directions[action]]
        return Vector2(spot) * self.camera.side + self.square(state).topleft

    @property
    def number_size(self) -> float:
        """The size of the numbers' type."""
        side = self.camera.side
        return min(22, max(9, side / 7.35)) if self.numbers == 4 else min(28, max(11, side / 4.4))

    @property
    def _number_room(self) -> float:
        """The width that one number may take."""
        return self.camera.side * (0.415 if self.numbers == 4 else 0.9)

    def _fitted_size(self, canvas: Canvas, text: str, bold: bool) -> float:
        """Return the size of one number. A long one shrinks to leave a margin, if it can."""
        size, room = self.number_size, self._number_room
        size = canvas.fitting_size(text, size, 0.86 * room, min(size, sizes.TINY), bold)
        return canvas.fitting_size(text, size, room, 7, bold)

    def draw_ground(self, canvas: Canvas) -> None:
        """Draw the tiles and the colours of the values, which lie under the path."""
        board, camera, (rows, columns) = self.board, self.camera, self.camera.visible()
        coloured = board.values is not None and not board.terrain
        self.flashing = False
        few = len(rows) * len(columns) <= MOST_PICTURES
        self.pictured = few and camera.cell >= (ARROWS if coloured else 8)
        if not self.pictured:
            self._draw_colours_alone(canvas, coloured)
            return
        states, size = self._visible_states(), (camera.side, camera.side)
        for kind, own in self._by_kind(states[~self._shows_values(states)]):
            char, look = self.chars[kind], self.looks[kind]
            if look in terrain.BLOCKS:
                blocks = zip(self._blocks(own, kind), self._corners(own), strict=True)
                canvas.sprites(terrain.paint_block, (camera.cell, camera.cell), blocks)
            else:
                tile = self.level.tile(char)
                terrain.draw_tiles(canvas, char, tile, camera.side, self._corners(own), look)
        states = states[self._valued.ravel()[states - self.first]]
        looks = [self.looks[kind] for kind in self.kinds.ravel()[states - self.first].tolist()]
        winds = np.array(self.level.wind or [0] * self.level.shape[1])[states % self.level.shape[1]]
        if self._plain:
            windy = zip(winds[winds != 0].tolist(), self._corners(states[winds != 0]), strict=True)
            canvas.sprites(terrain.paint_wind, size, windy)
        else:
            keys = zip(
                self._cell_colours(canvas, states, looks), looks, winds.tolist(), strict=True
            )
            canvas.sprites(_cell, size, zip(keys, self._corners(states), strict=True), opaque=True)

    def draw_labels(self, canvas: Canvas, occupied: int, numbered: bool) -> None:
        """Draw the words, numbers and arrows, which lie over the path.

        The agent stands in the `occupied` state. If the states are `numbered`, each cell says so.
        """
        if self.pictured:
            self._draw_signs(canvas)
            self._draw_items(canvas)
        if self.camera.cell < ARROWS:
            return
        states = self._visible_states()
        if self.camera.side >= terrain.CAPTIONED:
            self._draw_captions(canvas)
            if numbered:
                self._draw_state_numbers(canvas, states)
        if self._plain:
            return
        states = states[self._shows_values(states)]
        best, wrong = self._greedy(states)
        if self.numbers:
            self._draw_numbers(canvas, states, best)
        self._draw_arrows(canvas, states, best, wrong, occupied)
        self._draw_badges(canvas, states)

    def pills(self) -> dict[tuple[int, int], list[Role]]:
        """Return the numbers that are drawn on pills, as the update card has them, and why."""
        found: dict[tuple[int, int], list[Role]] = {}
        for state, action, colour in self.board.lights if self.numbers else ():
            shown = (action != NONE) == (self.numbers == 4) and self.acts_in(state)
            if shown and self.holds(state) and colour in (Role.OLD, Role.FUTURE):
                found.setdefault((state, action), []).append(colour)
        return found

    @property
    def _plain(self) -> bool:
        """Whether the board has neither values nor arrows, so that tiles have the cells."""
        return self.board.values is None and not self.board.arrows

    def _visible_states(self) -> Ints:
        rows, columns = self.camera.visible()
        cells = np.array(rows, int)[:, None] * self.level.shape[1] + np.array(columns, int)
        return np.ravel(self.first + cells)

    def _own(self, array: NDArray[Any]) -> NDArray[Any]:
        """Return this layer's part of an array that has a row for each state, as a grid."""
        return array[self.first :][: self.size].reshape(*self.level.shape, *array.shape[1:])

    def _shows_values(self, states: Ints) -> Bools:
        """Return which of these states' cells show values or arrows, and not their tiles."""
        return np.asarray(self._valued.ravel()[states - self.first] & (not self._plain))

    def _by_kind(self, states: Ints) -> Iterator[tuple[int, Ints]]:
        """Yield each kind of tile among these states, with the states that have it."""
        kinds = self.kinds.ravel()[states - self.first]
        return ((kind, states[kinds == kind]) for kind in np.unique(kinds).tolist())

    def _corners(self, states: Ints, inset: Vector2 | None = None) -> list[list[float]]:
        """Return the top left corner of each state's cell, moved by `inset`."""
        rows, columns = np.divmod(states - self.first, self.level.shape[1])
        origin = self.camera.square(0, 0).move(inset or (0, 0)).topleft
        return list((np.column_stack([columns, rows]) * self.camera.cell + origin).tolist())

    def _blocks(self, states: Ints, kind: int) -> Iterator[terrain.TerrainCell]:
        """Yield how each of these cells of a cliff or a wall meets its neighbours."""
        rows, columns = np.divmod(states - self.first, self.level.shape[1])
        beside = [self._bordered[rows + 1 + int(y), columns + 1 + int(x)] for x, y in tiles.WAYS]
        look = self.looks[kind]
        for column, kinds in zip(columns.tolist(), np.transpose(beside).tolist(), strict=True):
            joined = tuple(other == kind for other in kinds)
            below = kinds[2] not in (kind, NONE)
            ledges = kinds[0] not in (kind, NONE) or not (joined[0] or below), below
            variant = column % 5 if look == Role.CLIFF else 0
            yield terrain.TerrainCell(look, joined, ledges, variant, self.camera.gap)

    def _shown(self, states: Ints) -> tuple[Floats, NDArray[np.uint8]]:
        """Return the values that these cells show, as rows of four or of one, and their shades."""
        board = self.board
        assert board.values is not None
        if self.numbers == 4 and board.q is not None:
            shades = board.scale.shades(board.q[states], board.untried(states, per_action=True))
            return board.q[states][:, self._actions], shades[:, self._actions]
        shades = board.scale.shades(board.values[states], board.untried(states, per_action=False))
        return board.values[states, None], shades[:, None]

    def _cell_colours(
        self, canvas: Canvas, states: Ints, looks: list[Role]
    ) -> list[tuple[RGB, ...]]:
        """Return the four colours or the one colour of each cell, with any flash mixed in."""
        board, theme = self.board, canvas.theme
        if board.terrain or board.values is None:
            return [(theme.rgb(Role.FLOOR if look in terrain.NAMES else look),) for look in looks]
        values, shades = self._shown(states)
        palette = theme.palette(board.scale.palette)
        colours = [[palette[shade] for shade in cell] for cell in shades.tolist()]
        flashes = self._flashes.strengths(board, values, self.camera.visible())
        if flashes.any():
            self.flashing = True
            for cell, part in np.argwhere(flashes).tolist():
                share = np.ceil(flashes[cell, part] * FLASH_LEVELS) / FLASH_LEVELS
                colours[cell][part] = theme.mix(colours[cell][part], Role.FLASH, share)
        return list(map(tuple, colours))

    def _draw_colours_alone(self, canvas: Canvas, coloured: bool) -> None:
        """Draw all the cells at once, as the pixels of a small picture that is then scaled up."""
        board, camera, (rows, columns) = self.board, self.camera, self.camera.visible()
        window = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        shades = self._tile_shades[window].copy()
        if coloured and board.values is not None:
            heat = board.scale.shades(self._own(board.values)[window])
            if board.tries is not None:
                tries = self._own(board.tries)[window]
                heat[(tries[..., 0] | tries[..., 1] | tries[..., 2] | tries[..., 3]) == 0] = UNTRIED
            if board.pending is not None:
                heat[self._own(board.pending)[window]] = UNTRIED
            np.copyto(shades, heat, where=self._valued[window])
        palette = (
            *canvas.theme.palette(board.scale.palette),
            *map(canvas.theme.rgb, self._tile_colours),
        )
        area = camera.square(rows.start, columns.start)
        area.size = len(columns) * camera.cell, len(rows) * camera.cell
        canvas.image(shades, palette, area)
        for k in range(len(columns) if camera.gap else 0):
            x = area.x + k * camera.cell + camera.side
            canvas.fill(FRect(x, area.y, camera.gap, area.height), Role.PANEL)
        for k in range(len(rows) if camera.gap else 0):
            y = area.y + k * camera.cell + camera.side
            canvas.fill(FRect(area.x, y, area.width, camera.gap), Role.PANEL)

    def _draw_captions(self, canvas: Canvas) -> None:
        """Name the tiles that show no values. A stretch of cliff is named once."""
        (rows, columns), valued = self.camera.visible(), not self._plain
        for row in rows:
            kinds = list(zip(self.kinds[row].tolist(), self._valued[row].tolist(), strict=True))
            for (kind, acting), cells in groupby(columns, kinds.__getitem__):
                char, look = self.chars[kind], self.looks[kind]
                tile = self.level.tile(char)
                named = look in terrain.NAMES or tile.reward or tile.gives
                if not named or (valued and acting) or look == Role.DOOR:
                    continue
                squares = [self.camera.square(row, column) for column in cells]
                if look == Role.CLIFF:
                    squares = [squares[0].union(squares[-1])]
                for square in squares:
                    terrain.draw_caption(canvas, char, tile, look, square, valued)

    def _draw_state_numbers(self, canvas: Canvas, states: Ints) -> None:
        size = min(12, max(8, self.camera.side / 8.5))
        for state in states.tolist():
            look, square = self.look(state), self.square(state)
            if look != Role.CLIFF:  # which is never a state of the agent
                spot = square.right - square.width / 20, square.top + square.width / 20
                ink = Role.BLACK if look == Role.GOAL else Role.NUMERAL
                canvas.text(str(state), spot, size, ink, "topright")

    def _greedy(self, states: Ints) -> tuple[Bools, Bools]:
        """Return which directions have an arrow, and which of those are wrong.

        A state in which nothing has been tried has no arrow.
        """
        if not self.board.arrows:
            return np.zeros((len(states), 4), np.bool_), np.zeros((len(states), 4), np.bool_)
        best, wrong = self.board.arrows.at(states)
        if self.board.tries is not None:
            best &= self.board.tries[states].any(axis=1, keepdims=True)
        return best[:, self._actions], wrong[:, self._actions]

    def _draw_numbers(self, canvas: Canvas, states: Ints, best: Bools) -> None:
        """Draw the numbers, with the greedy actions' in bold. Those on pills come later."""
        values, shades = self._shown(states)
        size, pills = self.number_size, self.pills()
        cramped = canvas.pixels(size) < 11
        actions = self._actions.tolist() if self.numbers == 4 else [NONE]
        spots = [self.number_position(0, action) - self.square(0).topleft for action in actions]
        tried = (shades != UNTRIED) | self.board.terrain
        strong = tried & best if self.numbers == 4 else tried
        inks = [canvas.theme.rgb(role) for role in (Role.MUTED, Role.NUMERAL, Role.TEXT)]
        if self._sized_for != (sized_for := (self.camera.side, canvas.scale, self.numbers)):
            self._sized_for, self._sizes = sized_for, {}
        fitted = self._sizes
        numerals: tuple[list[Numeral], list[Numeral]] = [], []  # the plain and the bold
        emphases = (tried.astype(int) + strong).tolist()
        cells = zip(states.tolist(), self._corners(states), values.tolist(), emphases, strict=True)
        for state, (left, top), numbers, levels in cells:
            for action, (x, y), value, level in zip(actions, spots, numbers, levels, strict=True):
                if (state, action) in pills:
                    continue
                short = self.numbers == 4 and (
                    cramped or -9.95 < value <= -0.995 or 0.02 < value < 9.95
                )
                key = text, bold = _compact(value, 4 if short else 5), level == 2
                if key not in fitted:
                    fitted[key] = self._fitted_size(canvas, text, bold)
                numerals[bold].append((text, left + x, top + y, fitted[key], inks[level]))
        canvas.numerals(numerals[0])
        canvas.numerals(numerals[1], bold=True)

    def draw_pill(self, canvas: Canvas, state: int, action: int, colours: list[Role]) -> None:
        """Draw a value on a pill. One that is its own future has a ring of that colour too."""
        board, size, room = self.board, self.number_size, self._number_room
        assert board.values is not None
        value = board.values[state] if board.q is None or action == NONE else board.q[state, action]
        texts = number(float(value)), _compact(float(value), 5), _compact(float(value), 4)
        text = next((t for t in texts if canvas.width_of(t, size, True) <= room), texts[-1])
        size = self._fitted_size(canvas, text, True)
        pill = FRect(
            0, 0, max(2 * size, canvas.width_of(text, size, True) + 0.3 * size), 1.55 * size
        )
        pill.center = self.number_position(state, action)
        colour, radius = Role.OLD if Role.OLD in colours else Role.FUTURE, 0.45 * size
        canvas.box(pill.inflate(3, 3), Role.PANEL, radius + 1.5)
        canvas.box(pill, colour, radius)
        if colour != Role.FUTURE in colours:
            canvas.ring(pill.inflate(7, 7), Role.FUTURE, radius + 3.5)
        canvas.text(text, pill.center, size, canvas.theme.ink_on(colour), "center", True)

    def _draw_arrows(
        self, canvas: Canvas, states: Ints, best: Bools, wrong: Bools, occupied: int
    ) -> None:
        """Draw the arrows. Beside one number there is room for both an arrow and the agent."""
        arrows, side = self.board.arrows, self.camera.side
        if not arrows:
            return
        shown = best.any(axis=1)
        states, best, wrong = states[shown], best[shown], wrong[shown]
        extent = side * {4: 0.185, 1: 0.32, 0: 0.66 if side < ONE_NUMBER else 0.5}[self.numbers]
        extent *= 1.3 if arrows.proportional else 1.1 if arrows.accepted is not None else 1
        corners = self._corners(states, self.arrow_spot * side - Vector2(extent / 2))
        for index in np.flatnonzero(states == occupied) if self.numbers == 1 else ():
            corners[index][0] += 0.33 * side
        ink, size = canvas.theme.rgb(Role.TEXT), (extent, extent)
        if arrows.proportional:
            chances = arrows.q[states][:, self._actions]
            tenths = np.round(10 * chances / chances.max(axis=1, keepdims=True)).tolist()
            lengths = ((tuple(each), ink) for each in tenths)
            canvas.sprites(tiles.weighed_arrows, size, zip(lengths, corners, strict=True))
        else:
            keys = ((*bits, ink) for bits in np.transpose([best @ BITS, wrong @ BITS]).tolist())
            canvas.sprites(tiles.arrows, size, zip(keys, corners, strict=True))

    def _draw_signs(self, canvas: Canvas) -> None:
        """Write the letters of the tiles that show no values."""
        states = self._visible_states()
        for kind, own in self._by_kind(states[~self._shows_values(states)]):
            char, tile = self.chars[kind], self.level.tile(self.chars[kind])
            if terrain.sign_of(char, tile):
                terrain.draw_signs(canvas, char, tile, self.camera.side, self._corners(own))

    def _draw_items(self, canvas: Canvas) -> None:
        """Draw the keys, doors and coins. In a cell that shows values, they stand in a corner."""
        if not (self._spent or any(self._items)):
            return
        states, side = self._visible_states(), self.camera.side
        found = [(self._items[kind], own) for kind, own in self._by_kind(states)]
        found += [(item, states[states == self.first + at]) for at, item in self._spent.items()]
        for item, own in found:
            if item:
                large = (0.22, 0.08, 0.56) if side >= terrain.CAPTIONED else (0.12, 0.12, 0.76)
                large = (0.02, 0.03, 0.96) if item.kind == "door" else large
                small = (0, 0, 0.31) if self.numbers == 4 else (0.66, 0.66, 0.34)
                valued = self._shows_values(own)
                for (x, y, size), tab in ((large, False), (small, True)):
                    if len(some := own[valued == tab]):
                        corners = self._corners(some, Vector2(x, y) * side)
                        draw_items(canvas, item, size * side, corners, tab)

    def _draw_badges(self, canvas: Canvas, states: Ints) -> None:
        """Write the letters and rewards of tiles that show values, in their bottom left corners."""
        side = self.camera.side
        size = min(20, max(8, side / 7.2))
        for kind, own in self._by_kind(states):
            char, tile = self.chars[kind], self.level.tile(self.chars[kind])
            sign = terrain.sign_of(char, tile)
            texts = f"{sign} {signed(tile.reward) if tile.reward else ''}".strip(), sign, sign[:1]
            room = side * (0.3 if self.numbers == 4 else 0.33)
            text = next((t for t in texts if canvas.width_of(t, size, True) <= room), sign[:1])
            inset = Vector2(
                side / 16 + canvas.width_of(text, size, True) / 2, side * 0.95 - size / 2
            )
            corners = self._corners(own, inset) if text else []
            canvas.numerals(
                ((text, x, y, size, canvas.theme.rgb(Role.TEXT)) for x, y in corners), True
            )


def _cell(canvas: Canvas, rect: FRect, key: tuple[tuple[RGB, ...], Role, int]) -> None:
    """Paint a cell of values. The key has its one colour or four, its look and its wind."""
    colours, look, wind = key
    canvas.wedges(rect, colours)
    canvas.sprites(_frame, rect.size, [((len(colours) > 1, look, wind), rect.topleft)])


def _frame(canvas: Canvas, rect: FRect, key: tuple[bool, Role, int]) -> None:
    """Paint what lies over a cell's colours: lines between its triangles, corners and markings."""
    diagonals, look, wind = key
    if diagonals:
        lines = [rect.topleft, rect.bottomright], [rect.topright, rect.bottomleft]
        canvas.lines(lines, canvas.theme.mix(Role.PANEL, Role.HOVER, 0.3))
    terrain.round_cell(canvas, rect)
    canvas.outline(rect, Role.RAISED, 1, rect.width * terrain.ROUNDING)
    terrain.paint_markings(canvas, rect, look, wind, diagonals)
