"""The update card: a sentence, the rule, and its sums with the real numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pygame import Rect, Surface

from playground.drawing import theme
from playground.drawing.shapes import panel
from playground.drawing.text import (
    Spans,
    line_height,
    paragraph,
    width_of,
    wrapped,
    write,
    write_spans,
)
from playground.wording import number


@dataclass
class Card:
    sentence: str
    rule: str = ""  # {braces} mark the value that changes, and <angles> the future
    rows: Sequence[tuple[str, Spans]] = ()
    note: str = ""
    title: str = "This update"


def draw_card(surface: Surface, rect: Rect, card: Card) -> None:
    inner = panel(surface, rect, card.title)
    small = theme.SMALL + (inner.height > 190) * ((inner.width > 380) + (inner.width > 600))
    step = line_height(small)
    y = paragraph(surface, card.sentence, Rect(inner.topleft, (inner.width, 2 * step)), small)
    lines = [("", _coloured(card.rule))] * bool(card.rule) + list(card.rows)
    room = inner.bottom + 6 - y
    note_lines = min(
        3, len(wrapped(card.note, small, inner.width)), (room - 19 * len(lines)) // step
    )
    height = min(
        max(36, inner.width // 16), (room - step * max(0, note_lines)) // max(1, len(lines))
    )
    size = max(10, min(max(theme.LARGE, inner.width // 34), 22, height - 5))
    column = 14 + max((width_of(label[:14], min(small, size)) for label, _ in lines), default=0)
    for place, (label, spans) in enumerate(lines):
        indent, middle = 0 if card.rule and not place else column, y + place * height + height // 2
        write(surface, label, (inner.x, middle), min(small, size), theme.MUTED, width=column)
        write_spans(surface, spans, (inner.x + indent, middle), size, inner.width - indent)
    y += height * len(lines) + 2
    if note_lines > 0:
        paragraph(surface, card.note, Rect(inner.x, y, inner.width, inner.bottom + 10 - y), small)


def _coloured(rule: str) -> Spans:
    colours = {"{": theme.OLD, "<": theme.FUTURE}
    parts = filter(None, re.split(r"({.*?}|<.*?>)", rule))
    return [(p[1:-1], colours[p[0]]) if p[0] in colours else (p, theme.TEXT) for p in parts]


def as_shown(value: float, decimals: int = 2) -> float:
    """The number that a reader sees, and would put in a calculator."""
    return float(number(value, decimals).replace("−", "-"))


def bracketed(value: float, decimals: int = 2) -> str:
    text = number(value, decimals)
    return f"({text})" if text.startswith("−") else text


def equals(by_hand: float, result: float, decimals: int = 2) -> str:
    """= where the shown operands round to the shown result, and ≈ where they would look wrong."""
    return " = " if as_shown(by_hand, decimals) == as_shown(result, decimals) else " ≈ "
