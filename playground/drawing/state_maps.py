"""The view of a world whose states have parts: maps of its policy and of its values."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from pygame import FRect, Rect
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.arrays import Floats, Ints
from playground.core.wording import compact
from playground.drawing import layout, sizes, tiles
from playground.drawing.axes import round_numbers, tick_labels
from playground.drawing.canvas import Canvas
from playground.drawing.flashes import value_palette
from playground.drawing.layout import cut
from playground.drawing.states_view import LEAST_TEXT, TITLES, Map, StatesView, updated_state
from playground.drawing.theme import RGB, Theme
from playground.drawing.view import sources
from playground.presenters.data import Board
from playground.presenters.roles import SERIES, Role
from playground.presenters.scales import UNTRIED
from playground.worlds.with_parts import StatePart, WorldWithParts
from playground.worlds.world import FiniteWorld

SCENE_ROOM = 760  # the least width at which the world's own scene stands beside the maps


class MapsView(StatesView):
    """Maps with two parts of the state on their axes. The other parts number their layers.

    Two layers stand side by side. Of more, one is drawn large, beside a small map of each.
    """

    up, across = 0, 1  # the parts on the axes
    rises = True  # the part that goes `up` has its lowest value at the bottom
    has_scene = False  # `draw_world` draws a picture that also stands beside the maps
    fills_a_square = False  # `draw_maps` has no use for more width than height

    def __init__(self, world: FiniteWorld, rules: WorldWithParts | None = None) -> None:
        super().__init__(world)
        self.rules: Any = rules or world  # which names the parts of this world's states
        self.parts: Sequence[StatePart] = cast(WorldWithParts, self.rules).parts
        self.others = [k for k in range(len(self.parts)) if k not in (self.up, self.across)]

    @cached_property
    def layers(self) -> list[Ints]:
        """The states of each layer in which the agent acts, as rows and columns."""
        shape = [len(part.values) for part in self.parts]
        states = np.arange(math.prod(shape)).reshape(shape)
        states = states.transpose(*self.others, self.up, self.across)
        layers = states.reshape(-1, *states.shape[-2:])[:, :: -1 if self.rises else 1]
        acting = (self.rules.action_counts[layers] > 0).any(axis=2)
        return [layer[rows] for layer, rows in zip(layers, acting, strict=True) if rows.any()]

    def layer_name(self, layer: Ints) -> str:
        """Return the values of the parts that a layer's states share."""
        state = self.rules.parts_of(layer.flat[0])
        return ", ".join(self.parts[k].label(state[k]) for k in self.others)

    def action_look(self, theme: Theme, action: int) -> tuple[RGB, str]:
        """Return the colour and the short sign of an action on a map of the policy."""
        colour = theme.mix(Role.PANEL, SERIES[action % len(SERIES)], 0.3)
        return colour, self.rules.actions[action][0].upper()

    def wheel(self, turns: int, position: Point | None = None) -> None:
        """Go to another layer, and past the last one back to following the agent."""
        if len(self.layers) > 2:
            place = (self._layer_of(self.chosen, NONE) + 1 - turns) % (len(self.layers) + 1)
            self.chosen = int(self.layers[place - 1].flat[0]) if place else NONE

    def scene_width(self, width: int) -> float:
        """Return how much of this width the world's own scene takes, beside the maps."""
        return width / 4

    def draw_world(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        self.draw_learned(canvas, rect, board)

    def draw_learned(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        shades, layers = self.shades(board), self.layers
        if self.has_scene and board.agent and rect.width >= SCENE_ROOM:
            self.draw_world(canvas, cut(rect, "left", self.scene_width(rect.width), 14), board)
        if len(layers) > 2:
            layers = [self.shown_layer(board)]
            if rect.width > max(520, 1.25 * rect.height) and board.values is not None:
                self._draw_layers(canvas, rect, board, shades, layers[0])
        elif len(layers) == 1 and board.earlier_policies and rect.width >= SCENE_ROOM:
            self._draw_earlier(canvas, rect, board)
        self.draw_maps(canvas, rect, board, shades, layers)

    def shown_layer(self, board: Board) -> Ints:
        """Return the layer of the chosen state, the agent, a planner's backup or a route."""
        route = sources(self.world, board.trail[:1]).tolist()
        states = self.chosen, self.present_state(board), updated_state(board), *route
        state = next((each for each in states if each != NONE), NONE)
        return self.layers[self._layer_of(state, 0)]

    def draw_maps(
        self,
        canvas: Canvas,
        rect: Rect,
        board: Board,
        shades: NDArray[np.uint8],
        layers: list[Ints],
    ) -> None:
        """Draw the policy and the values of these layers, in one row or in a row for each."""
        kinds = ["policy"] * bool(board.arrows) + ["values"] * (board.values is not None)
        kinds = kinds or ["values"]
        panels = [(kind, layer) for kind in kinds for layer in layers]
        if len(layers) > 1 < len(kinds) and rect.width < 1.9 * rect.height:
            rows = [panels[k :: len(layers)] for k in range(len(layers))]
        else:
            rows = [panels]
        square = len(layers[0]) == len(layers[0].T) and len(layers) == 1
        for row, line in zip(rows, layout.rows(rect, len(rows), 6), strict=True):
            shares = [1 if square or kind == "policy" else 1.85 for kind, _ in row]
            unit = (line.width - 10 * (len(row) - 1)) / sum(shares)
            for (kind, layer), share in zip(row, shares, strict=True):
                place = cut(line, "left", unit * share, 10)
                title = TITLES.get(board.scale.palette, "Values") if kind == "values" else "Policy"
                if kind == "policy" and len(layers) == 1:
                    title += f" π{board.policy_number}" * bool(board.earlier_policies)
                elif kind == "values" and square:
                    title += _span(board, shades, layer)
                title = ": ".join(filter(None, (title, self.layer_name(layer).lower())))
                on = self._framed(canvas, place, layer, title, square)
                if kind == "policy" and board.arrows:
                    self._draw_policy(canvas, on, *board.arrows.at(layer.ravel()))
                else:
                    colour_values(canvas, on, board, shades)
                    self.write_values(canvas, on, board, shades)
                    self.draw_lights(canvas, on, board)
                self._draw_agent(canvas, on, board)
                self.maps.append(on)

    def write_values(
        self, canvas: Canvas, on: Map, board: Board, shades: NDArray[np.uint8], drop: float = 0
    ) -> None:
        """Write a map's values if they fit, each this share of a cell below its middle.

        Where they do not fit, a world's only map gets contours.
        """
        size = min(sizes.BODY, on.cell.x / 2.75, on.cell.y * 0.85)
        if board.values is None:
            return
        if size < LEAST_TEXT:
            if len(self.layers) == 1 and (shades != UNTRIED)[on.states].all():
                _draw_contours(canvas, on, board.values[on.states])
            return
        size, ink, states = round(size), canvas.theme.rgb(Role.NUMERAL), on.states.ravel()
        known = (shades[states] != UNTRIED) | board.terrain
        cells = zip(board.values[states].tolist(), on.centres(), known.tolist(), strict=True)
        drop *= on.cell.y
        canvas.numerals((_short(v), x, y + drop, size, ink) for v, (x, y), shown in cells if shown)

    def _layer_of(self, state: int, otherwise: int) -> int:
        return next((k for k, layer in enumerate(self.layers) if state in layer), otherwise)

    def _framed(self, canvas: Canvas, rect: Rect, layer: Ints, title: str, square: bool) -> Map:
        """Draw a title and two axes, and return the map that they frame."""
        roomy = rect.height > 190 and rect.width > 140
        left, bottom = (22, 30) if roomy else (20, 14)
        area = FRect(rect.x + left, rect.y + 20, rect.width - left, rect.height - 20 - bottom)
        if square:
            area = FRect(0, 0, 1, 1).fit(area)
        size = canvas.fitting_size(title, sizes.LABEL, area.width + 16, LEAST_TEXT + 1, True)
        canvas.text(title, (area.centerx, area.y - 11), size, anchor="center", bold=True)
        on, up, across = Map(area, layer), self.parts[self.up], self.parts[self.across]
        for k in _every(len(layer), on.cell.y, 11, self.rises):
            label = up.label(self.rules.parts_of(layer[k, 0])[self.up])
            place = area.x - 4, area.y + (k + 0.5) * on.cell.y
            canvas.text(label, place, 10, Role.MUTED, "midright")
        for k in _every(len(layer.T), on.cell.x, 12 + 5 * (len(layer.T) > 10)):
            place = area.x + (k + 0.5) * on.cell.x, area.bottom + 8
            canvas.text(across.label(across.values[k]), place, 10, Role.MUTED, "center")
        if roomy:
            names = f"→ {across.name}   ↑ {up.name}"
            size = canvas.fitting_size(names, sizes.TINY, area.width + left, LEAST_TEXT)
            place = area.centerx - left / 4, area.bottom + 23
            canvas.text(names, place, size, Role.MUTED, "center")
        return on

    def _draw_policy(
        self, canvas: Canvas, on: Map, best: NDArray[Any], wrong: NDArray[Any]
    ) -> None:
        """Colour each state by its one best action, and part the regions by lines."""
        states, count = on.states.ravel(), len(self.rules.actions)
        actions = self.rules.action_numbers[states, best.argmax(axis=1)]
        actions = np.where(best.sum(axis=1) == 1, actions, count)  # one more stands for a tie
        looks = [self.action_look(canvas.theme, action) for action in range(count)]
        palette = [*(colour for colour, _ in looks), canvas.theme.rgb(Role.UNTRIED)]
        chart = actions.reshape(on.states.shape)
        canvas.image(chart.astype(np.uint8), palette, on.rect)
        _draw_borders(canvas, on, chart)
        canvas.outline(on.rect, Role.HOVER)
        centres, side, (width, height) = on.centres(), min(on.cell), on.cell
        size = round(min(sizes.SMALL, height * 0.8, width / (0.3 + 0.62 * len(looks[-1][1]))))
        if size >= LEAST_TEXT:
            ink, cells = canvas.theme.rgb(Role.NUMERAL), zip(actions.tolist(), centres, strict=True)
            canvas.numerals((looks[a][1], x, y, size, ink) for a, (x, y) in cells if a < count)
        elif side > 4:
            _label_regions(canvas, on, actions, [sign for _, sign in looks])
        canvas.dots(np.array(centres)[wrong.any(axis=1)], side, Role.BAD, 1.5)

    def _draw_agent(self, canvas: Canvas, on: Map, board: Board) -> None:
        for state, colour in ((self.present_state(board), Role.AGENT), (self.chosen, Role.TEXT)):
            if state != NONE and (cell := on.cell_of(state)):
                canvas.outline(cell.inflate(3, 3), colour, 2.5, 4)
        if not self.has_scene and (cell := on.cell_of(self.present_state(board))):
            tiles.draw_agent(canvas, cell.center, min(cell.size) / 3)

    def _draw_earlier(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Cut room off the rectangle for maps of policy iteration's policies before this one."""
        [layer], earlier = self.layers, board.earlier_policies
        if rect.width < 2.3 * rect.height:  # two rows of three, as in the book
            places = layout.columns(cut(rect, "top", rect.height / 2 - 3, 6), 3, 10)
            places.append(cut(rect, "left", places[0].width, 10))
        else:
            lines = layout.rows(cut(rect, "left", min(0.34 * rect.width, 1.1 * rect.height), 14), 2)
            places = [each for line in lines for each in layout.columns(line, 2, 6)]
        first = board.policy_number - len(earlier)
        for k, (policy, place) in enumerate(zip(earlier, places, strict=False), first):
            on = self._framed(canvas, place, layer, f"π{k}", square=True)
            best = np.arange(self.world.table.width) == policy[layer.ravel(), None]
            self._draw_policy(canvas, on, best, np.zeros_like(best))

    def _draw_layers(
        self, canvas: Canvas, rect: Rect, board: Board, shades: NDArray[np.uint8], shown: Ints
    ) -> None:
        """Cut room off the rectangle for a small map of every layer, to choose one by."""
        across, *rest = (len(self.parts[k].values) for k in self.others)
        down = math.prod(rest)
        pitch = min(
            rect.height / down, max(0.42 * rect.width, rect.width - rect.height - 20) / across
        )
        spare = max(0, rect.width - rect.height - across * pitch - 40)
        rect.inflate_ip(-spare if self.fills_a_square else 0, 0)
        room, palette = cut(rect, "right", across * pitch, 20), value_palette(canvas.theme, board)
        for layer in self.layers:
            state = self.rules.parts_of(layer.flat[0])
            places = [state[k] - self.parts[k].values.start for k in self.others]
            column, row = divmod(np.ravel_multi_index(places, (across, *rest)).item(), down)
            corner = room.x + column * pitch, room.centery + (row - down / 2) * pitch
            on = Map(FRect(corner[0] + 9, corner[1] + 15, pitch - 18, pitch - 18), layer)
            name = self.layer_name(layer)
            size = canvas.fitting_size(name, sizes.TINY, pitch - 2, LEAST_TEXT, True)
            ink = Role.ACCENT if layer is shown else Role.MUTED
            canvas.text(name, (on.rect.centerx, on.rect.y - 8), size, ink, "center", layer is shown)
            canvas.image(shades[layer], palette, on.rect)
            if layer is shown:
                canvas.outline(on.rect.inflate(4, 4), Role.ACCENT, 2, 3)
            self.small_maps.append(on)
        self.maps += self.small_maps


@lru_cache(4096)
def _short(value: float) -> str:
    """Format a value in four characters, with no 0 before the point."""
    return compact(value, 5).replace("0.", ".")[:4] if 0.005 < -value < 0.995 else compact(value)


def _span(board: Board, shades: NDArray[np.uint8], states: Ints) -> str:
    """Return the lowest and the highest of these states' values, as they read after a title."""
    if board.values is None or not len(known := board.values[states[shades[states] != UNTRIED]]):
        return ""
    low, high = compact(known.min().item()), compact(known.max().item())
    return f", {low} to {high}" if low != high else ""


def _every(count: int, pitch: float, needed: float, from_end: bool = False) -> range:
    """Return the places along an axis that get a label, if each label needs so much room."""
    stride = next(k for k in (1, 2, 5, 10, count) if k * pitch >= needed or k == count)
    return range(count - 1, -1, -stride) if from_end else range(0, count, stride)


def colour_values(canvas: Canvas, on: Map, board: Board, shades: NDArray[np.uint8]) -> None:
    """Fill a map with the colours of its values, and part its cells if they are large enough."""
    canvas.image(shades[on.states], value_palette(canvas.theme, board), on.rect)
    (rows, columns), area = on.states.shape, on.rect
    if min(on.cell) > 9:
        for k in range(1, columns):
            canvas.fill(FRect(area.x + k * on.cell.x - 0.4, area.y, 0.8, area.height), Role.PANEL)
        for k in range(1, rows):
            canvas.fill(FRect(area.x, area.y + k * on.cell.y - 0.4, area.width, 0.8), Role.PANEL)
    canvas.outline(area, Role.HOVER)


def _draw_borders(canvas: Canvas, on: Map, regions: Ints) -> None:
    """Draw a line between each two neighbouring cells of different regions."""
    for axis, edge in enumerate(((on.cell.x + 0.5, 1), (1, on.cell.y + 0.5))):
        after = np.argwhere(np.diff(regions, axis=axis))[:, ::-1] + (axis, 1 - axis)
        corners = after * tuple(on.cell) + (on.rect.x - 0.5, on.rect.y - 0.5)
        canvas.sprites(_edge, edge, ((None, each) for each in corners.tolist()), opaque=True)


def _draw_contours(canvas: Canvas, on: Map, values: Floats) -> None:
    """Part a map's values at round numbers, and name each band by its lowest."""
    if np.isfinite(values).all() and np.ptp(values) > 0.01:
        levels = round_numbers(values.min(), values.max(), 6)
        bands = np.searchsorted(levels, values, "right") - 1
        _draw_borders(canvas, on, bands)
        _label_regions(canvas, on, bands.ravel(), [f"{level}+" for level in tick_labels(levels)])


def _label_regions(canvas: Canvas, on: Map, regions: Ints, signs: list[str]) -> None:
    """Write each region's sign once, in the cell that is most in the middle of it."""
    centres, taken = np.array(on.centres()), list[FRect]()
    for region, sign in enumerate(signs):
        if len(cells := centres[regions == region]) > 3:
            place = FRect(0, 0, canvas.width_of(sign, 9, True), 8)
            place.center = cells[np.abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
            if place.inflate(5, 0).collidelist(taken) < 0 and on.rect.contains(place):
                taken.append(canvas.text(sign, place.center, 9, Role.TEXT, "center", True))


def _edge(canvas: Canvas, rect: FRect, key: None) -> None:
    canvas.fill(rect, Role.MUTED)
