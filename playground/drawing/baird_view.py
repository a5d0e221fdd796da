"""Baird's seven states with their values, beside the weights that make them."""

from pygame import FRect, Rect, Vector2

from playground.core.arrays import Floats
from playground.core.wording import compact
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.view import View
from playground.labs.baird import weight_name
from playground.presenters.data import Board
from playground.presenters.roles import Role


class BairdView(View):
    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        assert board.weights is not None
        rest = rect.copy()
        _draw_states(canvas, cut(rest, "left", rect.width * 0.55, 24), board)
        _draw_weights(canvas, rest, board.weights)


def _draw_states(canvas: Canvas, rect: Rect, board: Board) -> None:
    """The arrows are those of the policy that is being evaluated, which may lead to a mark."""
    assert board.features is not None and board.values is not None
    radius = min(30, rect.width / 14)
    nodes = [Vector2(rect.x + rect.width * (k + 0.5) / 6, rect.y + radius + 20) for k in range(6)]
    last = Vector2(rect.centerx, rect.bottom - radius - 20)
    for node, after in zip(nodes, [*nodes[1:], nodes[-1]], strict=True):
        tip = last.move_towards(node, radius + 3)
        if board.marks:
            canvas.line([node, tip], Role.LINE)
            canvas.arrowhead(tip, last - node, 9, Role.LINE)
        else:
            canvas.dashed([after, node, tip], Role.LINE)
    for node, row, value in zip(
        [*nodes, last], board.features.tolist(), board.values.tolist(), strict=True
    ):
        ground = canvas.theme.palette(board.scale.palette)[board.scale.shade(value)]
        canvas.disc(node, radius, ground)
        canvas.disc(node, radius, Role.LINE, 1)
        canvas.text(compact(value, 5), node, sizes.SMALL, canvas.theme.ink_on(ground), "center")
        terms = "+".join(
            f"{x:.0f}".replace("1", "") + weight_name(k) for k, x in enumerate(row) if x
        )
        canvas.text(
            terms,
            node + (0, (radius + 10) * (1 if node is last else -1)),
            sizes.SMALL,
            anchor="center",
        )


def _draw_weights(canvas: Canvas, rect: Rect, weights: Floats) -> None:
    high, low = max(12.0, weights.max()), min(0.0, weights.min())
    unit, width = (rect.height - 40) / (high - low), rect.width / len(weights)
    zero = rect.y + 18 + high * unit
    canvas.fill(FRect(rect.x, zero, rect.width, 1), Role.HOVER)
    for k, weight in enumerate(weights.tolist()):
        bar = FRect(
            rect.x + (k + 0.15) * width,
            zero - max(0, weight) * unit,
            width * 0.7,
            abs(weight) * unit + 1,
        )
        canvas.box(bar, Role.BAD if abs(weight) > 50 else Role.ACCENT, 3)
        canvas.text(compact(weight), (bar.centerx, bar.top - 9), sizes.TINY, anchor="center")
        canvas.text(
            weight_name(k), (bar.centerx, rect.bottom - 2), sizes.LABEL, Role.MUTED, "midbottom"
        )
