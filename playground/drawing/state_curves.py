"""The view of a large world whose states are plain numbers: curves of its values and policy."""

import re
from collections.abc import Sequence

import numpy as np
from pygame import FRect, Rect

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.drawing import layout, sizes, tiles
from playground.drawing.axes import axis_for, round_numbers, tick_labels
from playground.drawing.canvas import Canvas
from playground.drawing.flashes import FLASHING, value_palette
from playground.drawing.states_view import TITLES, Map, StatesView
from playground.drawing.view import sources
from playground.presenters.data import Board, Chart, Series
from playground.presenters.roles import SERIES, Role
from playground.presenters.scales import UNTRIED
from playground.worlds.world import FiniteWorld

MOST_STATES, MOST_ACTIONS = 500, 200  # that are drawn
PLAIN_NUMBER = re.compile(r"-?\d{1,12}(\.\d+)?")


def numbers_in(names: Sequence[str]) -> Floats | None:
    """Return the numbers that these names are, or None if any is not a plain number."""
    return np.array(names, float) if all(map(PLAIN_NUMBER.fullmatch, names)) else None


class CurvesView(StatesView):
    """Two charts with the states along the bottom: their values, and their greedy actions.

    Where the board has a number for each action, those colour the ground of the second chart.
    """

    @classmethod
    def if_numbered(cls, world: FiniteWorld) -> "CurvesView | None":
        """Return a view of the world, if the states in which an agent acts are plain numbers."""
        acting = np.flatnonzero(world.action_counts)
        numbers = numbers_in([world.state_name(state) for state in acting.tolist()])
        if numbers is None or len(numbers) < 10:
            return None
        view = cls(world, numbers)
        return view if len(view.actions) <= MOST_ACTIONS else None

    def __init__(self, world: FiniteWorld, numbers: Floats) -> None:
        super().__init__(world)
        acting, stride = np.flatnonzero(world.action_counts), 1 + (len(numbers) - 1) // MOST_STATES
        order = numbers.argsort()[::stride]
        self.states, self.numbers = acting[order], numbers[order]
        if stride > 1:
            self.left_out = f"Of the {len(acting):,} states, one in every {stride:,} is drawn"
        names = [world.action_names(state) for state in self.states.tolist()]
        self.actions = list(dict.fromkeys(name for each in names for name in each))
        if numbers_in(self.actions) is not None:
            self.actions.sort(key=float)
        heights = {name: height for height, name in enumerate(self.actions)}
        listed = [(k, a, heights[n]) for k, each in enumerate(names) for a, n in enumerate(each)]
        self._columns, self._own_actions, self._heights = np.array(listed).T

    def draw_world(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Draw the line of states, and above it the latest steps of the episode, oldest first."""
        rect = rect.inflate(-0.12 * rect.width, 0)
        track = FRect(rect.x, rect.y + 0.72 * rect.height, rect.width, min(10, rect.height / 12))
        canvas.box(track, Role.HOVER, 5)
        if board.unlabelled:
            return
        self._draw_state_axis(canvas, track.move(0, 12))
        self.maps.append(Map(track, self.states[None]))
        if (state := self.present_state(board)) == NONE:
            return
        if board.move and board.move.progress >= 0.5:
            state = int(board.move.step.next_state)
        passed = sources(self.world, board.episodes()[1])[-12:].tolist() if board.move else []
        x, rise = self._x_of(track, state), (track.y - rect.y - 30) / 12
        canvas.box(FRect(track.topleft, (x - track.x, track.height)), Role.GOAL, 5)
        path = [
            (self._x_of(track, s), track.centery - k * rise) for k, s in enumerate(passed[::-1], 1)
        ]
        canvas.line([(x, track.centery), *path], Role.PATH, 4)
        for point in path:
            canvas.disc(point, 4, Role.AGENT)
        tiles.draw_agent(canvas, (x, track.centery), 15)
        canvas.tag(self.world.state_name(state), (x, track.y - 26), Role.AGENT, sizes.LARGE)

    def draw_learned(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        self.hint, self.overflows = self.hint or self.left_out, bool(self.left_out)
        drawers = [self._draw_values] * (board.values is not None)
        drawers += [self._draw_policy] * bool(board.arrows)
        split = layout.columns if rect.width > 1.6 * rect.height else layout.rows
        for draw, place in zip(drawers, split(rect, len(drawers), 12), strict=True):
            area = FRect(place.x + 44, place.y + 22, place.width - 52, place.height - 40)
            draw(canvas, area, board)
            self._draw_state_axis(canvas, area)
            self.maps.append(Map(area, self.states[None]))
            for state, colour in (self.present_state(board), Role.AGENT), (self.chosen, Role.TEXT):
                if state != NONE:
                    x = self._x_of(area, state)
                    canvas.fill(FRect(x - 0.75, area.y, 1.5, area.height), colour)
                    if colour == Role.AGENT:
                        tiles.draw_agent(canvas, (x, area.bottom - 8), 8)

    def _x_of(self, area: FRect, state: int) -> float:
        """Return where a state is along a chart. An ending that is no number is at its right."""
        number = numbers_in([self.world.state_name(state)])
        return self._xs(area, self.numbers[-1:] if number is None else number).item()

    def _xs(self, area: FRect, numbers: Floats) -> Floats:
        """Return where numbers are along a chart, on which the states are evenly spaced."""
        places = np.interp(numbers, self.numbers, np.arange(len(self.numbers)) + 0.5)
        return np.asarray(area.x + places * area.width / len(self.numbers))

    def _draw_state_axis(self, canvas: Canvas, area: FRect) -> None:
        low, high = self.numbers[0], self.numbers[-1]
        ticks = round_numbers(low, high, max(2, int(area.width / 45)), least=0.01)
        free = area.x - 20
        for label, x in zip(tick_labels(ticks), self._xs(area, np.array(ticks)), strict=True):
            if x - canvas.width_of(label, sizes.TINY) / 2 > free + 4:
                free = canvas.text(
                    label, (x, area.bottom + 10), sizes.TINY, Role.MUTED, "center"
                ).right

    def _draw_values(self, canvas: Canvas, area: FRect, board: Board) -> None:
        """Draw the curve of values, over those of a planner's earlier sweeps."""
        assert board.values is not None
        xs, shades = self._xs(area, self.numbers), self.shades(board)[self.states]
        values = board.values[self.states].astype(float)
        earlier = [(f"sweep {k}", each[self.states]) for k, each in board.earlier_values]
        chart = Chart(series=[Series(xs, y) for y in (values, 0 * xs, *(y for _, y in earlier))])
        axis = axis_for(chart, max(2, int(area.height / 45)), 0)

        def points(y: Floats) -> Floats:
            return np.column_stack([xs, area.bottom - area.height * axis.shares(y)])

        for label, share in zip(axis.labels, axis.shares(np.array(axis.ticks)), strict=True):
            y = area.bottom - area.height * share
            canvas.fill(FRect(area.x, y, area.width, 1), Role.RAISED)
            canvas.text(label, (area.x - 6, y), sizes.TINY, Role.MUTED, "midright")
        title = f"{TITLES.get(board.scale.palette, 'Value')} of each state"
        x = canvas.text(title, (area.x, area.y - 13), sizes.LABEL, bold=True).right
        for (label, y), colour in zip(earlier, SERIES, strict=False):
            canvas.line(points(y), colour, 1.25)
            if x + 12 + canvas.width_of(label, sizes.TINY) < area.right:
                x = canvas.text(label, (x + 12, area.y - 13), sizes.TINY, colour).right
        known = np.isfinite(values)
        canvas.line(points(values)[known], Role.TEXT, 2)
        for point in points(values)[known & (shades == FLASHING)].tolist():
            canvas.disc(point, 4, Role.FLASH)
        for light in board.lights:
            for point in points(values)[known & (self.states == light.state)].tolist():
                canvas.disc(point, 5, light.colour)

    def _draw_policy(self, canvas: Canvas, area: FRect, board: Board) -> None:
        """Draw a dot for each greedy action, and a line through each state's lowest one."""
        assert board.arrows
        count, columns, own = len(self.actions), self._columns, self._own_actions
        cell = area.width / len(self.states), area.height / count
        palette = *value_palette(canvas.theme, board), canvas.theme.rgb(Role.PANEL)
        ground = np.full((count, len(self.states)), len(palette) - 1, np.uint8)
        ground[self._heights, columns] = UNTRIED
        self.shades_values = board.q is not None
        if board.q is not None:
            untried = board.untried(self.states, per_action=True)
            shades = board.scale.shades(board.q[self.states], untried)
            ground[self._heights, columns] = shades[columns, own]
        canvas.image(ground[::-1], palette, area)
        canvas.outline(area, Role.HOVER)
        canvas.text(
            "Policy: the action in each state", (area.x, area.y - 13), sizes.LABEL, bold=True
        )
        stride = next(k for k in (1, 2, 5, 10, 20, 50, count) if k * cell[1] >= 22 or k == count)
        first = (stride - 1) * (self.actions[0] == "1")  # so that the labels are round
        for height in range(first, count, stride):
            place = area.x - 6, area.bottom - (height + 0.5) * cell[1]
            size = canvas.fitting_size(self.actions[height], sizes.TINY, 38, 8)
            canvas.text(self.actions[height], place, size, Role.MUTED, "midright", width=38)

        best, wrong = board.arrows.at(self.states)
        counts = self.world.action_counts[self.states]
        best &= ((best.sum(axis=1) < counts) | (counts == 1))[:, None]  # a tie of all says nothing
        marked = best[columns, own]
        lowest = np.full(len(self.states), count)
        np.minimum.at(lowest, columns[marked], self._heights[marked])
        xs, some = self._xs(area, self.numbers), lowest < count
        if cell[0] > 2.5:
            line = np.column_stack([xs, area.bottom - (lowest + 0.5) * cell[1]])
            canvas.line(line[some], Role.TEXT, 1.25)
        side = max(2.5, min(7, *(0.9 * each for each in cell)))
        centres = np.column_stack([xs[columns], area.bottom - (self._heights + 0.5) * cell[1]])
        canvas.dots(centres[marked & ~wrong[columns, own]], side, Role.TEXT)
        canvas.dots(centres[marked & wrong[columns, own]], side, Role.BAD, 1.2)
