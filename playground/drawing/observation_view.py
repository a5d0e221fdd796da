"""A world that has no view of its own, drawn as one gauge for each number of its observation."""

from math import ceil

import numpy as np
from pygame import FRect, Rect

from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import columns, cut
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.worlds.world import World

ROW, LOWEST_ROW = 64, 36  # the height of a gauge, with and without the ends of its range
NARROWEST, WIDEST, GUTTER = 170, 640, 28
MOST_ROWS = 60  # in a picture


class ObservationView(View):
    """Gauges that show where each number lies in its range, and where it was in this episode."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._centre = tuple(world.points.mean(axis=0))

    def height_at(self, width: int) -> int:
        """Return the height that has room for every gauge, in several columns if they are many."""
        count = len(self.world.observation_names)
        across = min(ceil(count / 8), _columns_in(width))
        return ROW * min(MOST_ROWS, ceil(count / across))

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        count = len(self.world.observation_names)
        across = min(_columns_in(rect.width), ceil(count / max(1, rect.height // ROW)))
        down = min(ceil(count / across), max(1, rect.height // LOWEST_ROW))
        shown = min(count, across * down)
        self.overflows = shown < count
        self.hint = f"The first {shown} of {count} numbers" if self.overflows else ""
        self.left_out = self.hint
        height = min(ROW, rect.height // down)
        area = Rect(0, 0, min(rect.width, across * WIDEST), down * height)
        area.center = rect.center
        blocks = columns(area, across, GUTTER)
        for k in range(shown):
            self._draw_gauge(canvas, cut(blocks[k // down], "top", height), board, k)

    def _draw_gauge(self, canvas: Canvas, row: Rect, board: Board, k: int) -> None:
        """Draw the gauge of the observation's k-th number."""
        centre = self._centre
        low, high = (ends[k] for ends in self.world.bounds or (centre, centre))
        observation = board.agent[1] if board.agent else None
        if board.move:
            step = board.move.step
            observation = step.next_observation if board.move.progress > 0.5 else step.observation
        track = FRect(row.x + 8, row.centery - 3, row.width - 16, 6)
        if not (board.bare and board.unlabelled):
            line = Rect(track.x, row.y, track.width, 20)
            track.y = line.bottom + 4
            if observation is not None:
                value = number(observation[k], 3)
                place = cut(line, "right", canvas.width_of(value, sizes.LABEL, True) + 8).midright
                canvas.text(value, place, sizes.LABEL, anchor="midright", bold=True)
            name = self.world.observation_names[k]
            canvas.text(name, line.midleft, sizes.LABEL, Role.MUTED, width=line.width)
            if row.height >= ROW - 12:
                y = track.bottom + 13
                canvas.text(number(low, 2), (track.left, y), sizes.TINY, Role.MUTED)
                canvas.text(number(high, 2), (track.right, y), sizes.TINY, Role.MUTED, "midright")
        canvas.box(track, Role.RAISED, 3)
        if low < 0 < high:
            zero = track.x - track.width * low / (high - low)
            canvas.fill(FRect(zero - 0.5, track.y - 3, 1, 12), Role.LINE)
        if observation is not None:
            values = np.append(board.episodes()[1][:, 2 + k : 3 + k], observation[k])
            xs = np.interp(values, (low, high), (track.left, track.right))
            reached = FRect(xs.min() - 3, track.y, np.ptp(xs) + 6, track.height)
            canvas.box(reached, canvas.theme.mix(Role.PANEL, Role.AGENT, 0.4), 3)
            canvas.disc((xs[-1], track.centery), 8.5, Role.PANEL)
            canvas.disc((xs[-1], track.centery), 6.5, Role.AGENT)


def _columns_in(width: int) -> int:
    return max(1, (width + GUTTER) // (NARROWEST + GUTTER))
