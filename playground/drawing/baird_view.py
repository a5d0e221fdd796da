"""Baird's seven states with their values, beside the weights that make them."""

from pygame import FRect, Rect, Vector2

from playground.core.arrays import Floats
from playground.core.wording import compact
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.scenery import scene
from playground.drawing.view import View
from playground.labs.baird import weight_name
from playground.presenters.data import Board
from playground.presenters.roles import Role

TOP_STATES = 6


class BairdView(View):
    """Six states above the seventh, each with its sum of weights, and a bar for each weight."""

    def __init__(self) -> None:
        self._nodes: list[Vector2] = []

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        assert board.weights is not None
        rest = rect.copy()
        self._draw_states(canvas, cut(rest, "left", rect.width * 0.56, 24), board)
        _draw_weights(canvas, rest, board.weights)

    def position_of(self, state: int, action: int) -> Vector2 | None:
        return self._nodes[state] if 0 <= state < len(self._nodes) else None

    def _draw_states(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Draw the states, and the moves of the policy that is being evaluated.

        If a state is marked, that policy always goes there. Otherwise it goes anywhere.
        """
        assert board.features is not None and board.values is not None
        radius = min(42, rect.width / 14.5, rect.height / 6)
        size = min(sizes.LARGE, max(sizes.TINY, radius / 2.4))
        area = Rect(0, 0, rect.width, min(rect.height, 0.6 * rect.width))
        area.center = rect.center
        lefts = (area.x + area.width * (k + 0.5) / TOP_STATES for k in range(TOP_STATES))
        top = [Vector2(x, area.y + radius + 2 * size) for x in lefts]
        last = Vector2(area.centerx, area.bottom - radius - 2 * size)
        self._nodes, faint = [*top, last], canvas.theme.mix(Role.LINE, Role.PANEL, 0.2)
        for node, after in zip(top, [*top[1:], top[-1]], strict=True):
            tip = last.move_towards(node, radius + 4)
            if board.marks:
                canvas.line([node, tip.move_towards(node, 6)], faint, 1.5)
                canvas.arrowhead(tip, last - node, 10, faint)
            else:
                canvas.dashed([after, node, tip], faint, 1.5)
        rows = zip(self._nodes, board.features.tolist(), board.values.tolist(), strict=True)
        for node, features, value in rows:
            ground = canvas.theme.palette(board.scale.palette)[board.scale.shade(value)]
            canvas.disc(node, radius + 1, canvas.theme.mix(ground, Role.TEXT, 0.25))
            canvas.disc(node, radius - 0.5, ground)
            canvas.text(compact(value, 5), node, size, canvas.theme.ink_on(ground), "center", True)
            terms = "+".join(
                ("" if x == 1 else f"{x:.0f}") + weight_name(k) for k, x in enumerate(features) if x
            )
            spot = node + (0, (radius + size) * (1 if node is last else -1))
            canvas.text(terms, spot, size, Role.MUTED, "center")


def _draw_weights(canvas: Canvas, rect: Rect, weights: Floats) -> None:
    with scene(canvas, rect):
        area = rect.inflate(-16, -16)
        names = cut(area, "bottom", 16, 4)
        cut(area, "top", 16)
        high, low = max(12.0, weights.max()), min(0.0, weights.min())
        unit, width = area.height / (high - low), area.width / len(weights)
        zero, size = area.y + high * unit, sizes.LABEL if width > 50 else sizes.TINY
        canvas.fill(FRect(area.x, zero, area.width, 1), Role.LINE)
        for k, weight in enumerate(weights.tolist()):
            left, top = area.x + (k + 0.18) * width, zero - max(0, weight) * unit
            bar = FRect(left, top, width * 0.64, abs(weight) * unit + 1)
            canvas.box(bar, Role.BAD if abs(weight) > 50 else Role.SERIES_1, 4)
            canvas.text(compact(weight), (bar.centerx, bar.top - 10), size, anchor="center")
            spot = bar.centerx, names.centery
            canvas.text(weight_name(k), spot, sizes.LABEL, Role.MUTED, "center")
