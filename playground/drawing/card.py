"""The update card, and the verdict above the board."""

import math
import re
from dataclasses import replace

from pygame import Rect
from pygame.typing import Point

from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.presenters.data import Card, Rows, Spans, Verdict
from playground.presenters.roles import Role

HEADLINE = 15  # its size


def verdict_height(canvas: Canvas, verdict: Verdict, width: int) -> int:
    """It has room for the usual sentences, so that the board below it holds still."""
    indent = canvas.width_of(verdict.headline, HEADLINE, True) + 8
    needed = len(canvas.wrapped(verdict.reason, sizes.SMALL, width, indent))
    return sizes.line_height(sizes.LABEL) * min(6, max(2, needed, math.ceil(1150 / width)))


def draw_verdict(canvas: Canvas, rect: Rect, verdict: Verdict) -> None:
    size, step = sizes.LABEL, sizes.line_height(sizes.LABEL)
    used = canvas.text(verdict.headline, (rect.x, rect.y + step / 2), HEADLINE, bold=True).width
    indent = used + 8 if used else 0
    if len(canvas.wrapped(verdict.reason, size, rect.width, indent)) * step > rect.height:
        size = sizes.SMALL
    canvas.paragraph(verdict.reason, rect.move(0, 1), size, indent=indent)


def draw_card(canvas: Canvas, rect: Rect, card: Card) -> None:
    """One that is wide and low has its words at the left, and its sums at the right."""
    card = replace(card, note=card.note or card.prompt)
    if rect.width > 5 * rect.height:
        _draw_wide(canvas, canvas.panel(rect), card)
        return
    inner = canvas.panel(rect, card.title)
    small = sizes.LABEL if inner.height > 170 and inner.width > 420 else sizes.SMALL
    step = sizes.line_height(small)
    said = min(3, len(canvas.wrapped(card.sentence, small, inner.width)))
    canvas.paragraph(card.sentence, cut(inner, "top", said * step), small)
    lines = len(card.rows) + bool(card.rule)
    noted = len(canvas.wrapped(card.note, small, inner.width))
    if noted * step + 17 * lines > inner.height + 4:  # the sums matter more
        noted = 0
    height = min(34, (inner.height + 4 - noted * step) // max(1, lines))
    size = max(sizes.SMALL, min(sizes.LARGE, height - 5))
    if card.rule:
        _draw_spans(
            canvas, _coloured(card.rule), cut(inner, "top", height).midleft, size, inner.width
        )
    draw_rows(canvas, cut(inner, "top", height * len(card.rows), 1), card.rows, size, small)
    if noted:
        canvas.paragraph(card.note, Rect(inner.topleft, (inner.width, noted * step)), small)


def _draw_wide(canvas: Canvas, inner: Rect, card: Card) -> None:
    words = cut(inner, "left", inner.width // 2, 20)
    if card.rule:
        _draw_spans(
            canvas, _coloured(card.rule), cut(words, "bottom", 26).midleft, sizes.TITLE, words.width
        )
    canvas.paragraph(card.sentence, words, sizes.BODY, Role.TEXT)
    if card.rows:
        size = min(sizes.TITLE, inner.height // len(card.rows) - 4)
        draw_rows(canvas, inner.inflate(0, 6), card.rows, size, sizes.LABEL)
    else:
        canvas.paragraph(card.note, inner, sizes.BODY)


def draw_rows(canvas: Canvas, rect: Rect, rows: Rows, size: float, small: float) -> None:
    column = 12 + max((canvas.width_of(label[:14], small) for label, _ in rows), default=0)
    size = min([size, *(_fitting(canvas, spans, size, rect.width - column) for _, spans in rows)])
    for place, (label, spans) in enumerate(rows):
        y = rect.y + (place + 0.5) * rect.height / len(rows)
        canvas.text(label, (rect.x, y), small, Role.MUTED, width=column - 4)
        _draw_spans(canvas, spans, (rect.x + column, y), size, rect.width - column)


def _draw_spans(canvas: Canvas, spans: Spans, position: Point, size: float, width: float) -> None:
    """In a smaller size if that is what fits. Its underlines match the outlines on the board."""
    size = _fitting(canvas, spans, size, width)
    x, right = position[0], position[0] + width
    for text, colour in spans:
        if text and x < right:
            rect = canvas.text(text, (x, position[1]), size, colour, width=right - x)
            x, under = rect.right, [rect.move(0, 2).bottomleft, rect.move(0, 2).bottomright]
            if colour in (Role.OLD, Role.FUTURE):
                canvas.dashed(under, colour, 1, 5 if colour == Role.FUTURE else 0)


def _fitting(canvas: Canvas, spans: Spans, size: float, width: float) -> float:
    while size > 9 and sum(canvas.width_of(text, size) for text, _ in spans) > width:
        size -= 0.5
    return size


def _coloured(rule: str) -> Spans:
    colours = {"{": Role.OLD, "<": Role.FUTURE}
    parts = filter(None, re.split(r"({.*?}|<.*?>)", rule))
    return [(p[1:-1], colours[p[0]]) if p[0] in colours else (p, Role.TEXT) for p in parts]
