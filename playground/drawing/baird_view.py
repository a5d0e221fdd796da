"""Baird's seven states with their values, beside the weights that make them."""

from pygame import Rect, Surface, Vector2

from playground.arrays import Floats
from playground.drawing import theme
from playground.drawing.heat import error_scale
from playground.drawing.shapes import arrowhead, box, dashes, disc, fill, stroke
from playground.drawing.text import write
from playground.wording import compact

SUBSCRIPTS = "₁₂₃₄₅₆₇₈"


def weight_name(index: int) -> str:
    return "w" + SUBSCRIPTS[index]


def draw_states(
    surface: Surface, rect: Rect, features: Floats, values: Floats, off_policy: bool
) -> None:
    """The arrows are those of the policy that is being evaluated."""
    radius, scale = min(30, rect.width / 14), error_scale(values, 1.0, 10)
    nodes = [Vector2(rect.x + rect.width * (k + 0.5) / 6, rect.y + radius + 24) for k in range(6)]
    last = Vector2(rect.centerx, rect.bottom - radius - 44)
    for node, after in zip(nodes, [*nodes[1:], nodes[-1]], strict=True):
        tip = last.move_towards(node, radius + 3)
        if off_policy:
            stroke(surface, [node, tip], theme.MUTED)
            arrowhead(surface, tip, last - node, 9, theme.MUTED)
        else:
            dashes(surface, node, tip, theme.LINE)
            dashes(surface, node, after, theme.LINE)
    for node, row, value in zip([*nodes, last], features.tolist(), values.tolist(), strict=True):
        disc(surface, node, radius, scale.colour(value))
        write(surface, compact(value, 3), node, 12, theme.ink_on(scale.colour(value)), "center")
        terms = "+".join(
            f"{x:.0f}".replace("1", "") + weight_name(k) for k, x in enumerate(row) if x
        )
        write(
            surface,
            terms,
            node + (0, (radius + 10) * (1 if node is last else -1)),
            12,
            theme.TEXT,
            "center",
        )
    policy = "always to the bottom state" if off_policy else "to any state, as the agent behaves"
    write(
        surface,
        f"Evaluated: {policy}",
        rect.midbottom,
        theme.SMALL,
        theme.MUTED,
        "midbottom",
        width=rect.width,
    )


def draw_weights(surface: Surface, rect: Rect, weights: Floats) -> None:
    high, low = max(12.0, weights.max()), min(0.0, weights.min())
    unit, width = (rect.height - 54) / (high - low), rect.width / len(weights)
    zero = rect.y + 16 + high * unit
    fill(surface, theme.HOVER, Rect(rect.x, zero, rect.width, 1))
    for k, weight in enumerate(weights.tolist()):
        bar = Rect(
            rect.x + (k + 0.15) * width,
            zero - max(0, weight) * unit,
            width * 0.7,
            abs(weight) * unit + 1,
        )
        box(surface, bar, theme.BAD if abs(weight) > 50 else theme.ACCENT, 3)
        write(surface, compact(weight, 3), (bar.centerx, bar.top - 9), 11, anchor="center")
        write(surface, weight_name(k), (bar.centerx, rect.bottom), 13, theme.MUTED, "midbottom")
