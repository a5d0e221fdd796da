"""A world that has no view of its own, drawn as one gauge for each number of its observation."""

import numpy as np
from pygame import Rect

from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.view import View
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.worlds.world import World

ROW, NAMES, VALUES = 44, 130, 70  # the height of a gauge, and the widths of its two labels


class ObservationView(View):
    """Shows where the observation lies in its range, and where it has been in this episode."""

    def __init__(self, world: World) -> None:
        self.world = world

    def height_at(self, width: int) -> int:
        return ROW * min(12, len(self.world.observation_names))

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        names, centre = self.world.observation_names, tuple(self.world.points.mean(axis=0))
        low, high = self.world.bounds or (centre, centre)
        observation = board.agent[1] if board.agent else centre
        if board.move:
            step = board.move.step
            observation = step.next_observation if board.move.progress > 0.5 else step.observation
        shown = min(len(names), max(1, rect.height // 22))
        self.overflows = shown < len(names)
        self.hint = f"The first {shown} of {len(names)} numbers" if self.overflows else ""
        height = min(ROW, rect.height // shown)
        area = Rect(0, rect.centery - shown * height // 2, min(rect.width, 760), shown * height)
        area.centerx = rect.centerx
        for k in range(shown):
            row = cut(area, "top", height)
            if not board.bare:
                canvas.text(names[k], cut(row, "left", NAMES).midleft, sizes.LABEL, width=NAMES - 8)
                place = cut(row, "right", VALUES).midright
                canvas.text(number(observation[k], 3), place, sizes.LABEL, anchor="midright")
            track = Rect(row.x + 8, row.centery - 3, row.width - 16, 6)
            canvas.box(track, Role.RAISED, 3)
            values = np.append(board.episodes()[1][-100:, 2 + k : 3 + k], observation[k])
            *past, now = np.interp(values, (low[k], high[k]), (track.left, track.right)).tolist()
            for x in past:
                canvas.disc((x, track.centery), 2, Role.MUTED)
            canvas.disc((now, track.centery), 7, Role.AGENT)
