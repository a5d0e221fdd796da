"""The update card, the algorithm's card, and the verdict above the board."""

import math
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.pseudocode import Phase
from playground.core.wording import number
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.formula import draw_formula, formula_size
from playground.drawing.layout import cut
from playground.drawing.view import eased
from playground.presenters.data import (
    Card,
    Light,
    NumberLine,
    Pseudocode,
    Rows,
    Spans,
    StepStage,
    Verdict,
)
from playground.presenters.roles import Role

PILLS = Role.OLD, Role.FUTURE
LOW_ROW, HIGH_ROW = 18, 34  # the least and the most height of a row of sums
LOW_LINE, HIGH_LINE = 17, 27  # and of a line of pseudocode
ARRIVAL = 0.75  # the share of the reading phase after which the operands are in the formula
DEPARTURE = 0.45  # the share of the update phase after which the new value sets out
LOW_CARD = 160  # a wide card below this height has its sums beside its words
HEADLINE = 15  # the size of a verdict's headline


def verdict_height(canvas: Canvas, verdict: Verdict, width: int) -> int:
    """Return a height with room for the usual verdicts, so that the board below holds still."""
    indent = canvas.width_of(verdict.headline, HEADLINE, True) + 8
    needed = len(canvas.wrapped(verdict.reason, sizes.SMALL, width, indent))
    return sizes.line_height(sizes.LABEL) * min(6, max(2, needed, math.ceil(1150 / width)))


def draw_verdict(canvas: Canvas, rect: Rect, verdict: Verdict) -> None:
    """Draw a verdict's headline, and after it the reason, in smaller type if that is long."""
    size, step = sizes.LABEL, sizes.line_height(sizes.LABEL)
    used = canvas.text(verdict.headline, (rect.x, rect.y + step / 2), HEADLINE, bold=True).width
    indent = used + 8 if used else 0
    if len(canvas.wrapped(verdict.reason, size, rect.width, indent)) * step > rect.height:
        size = sizes.SMALL
    canvas.paragraph(verdict.reason, rect.move(0, 1), size, indent=indent)


class Pill(NamedTuple):
    """A number on the card that is also lit on the board, and where it was drawn."""

    text: str
    colour: Role
    is_result: bool
    centre: Point
    size: float

    def lights(self, stage: StepStage) -> list[Light]:
        """Return the places on the board that this number travels from or to, in this phase."""
        if self.is_result != (stage.phase == Phase.UPDATE):
            return []
        return [
            at for at, texts in stage.numbers if at.colour == self.colour and self.text in texts
        ]


def draw_card(canvas: Canvas, rect: Rect, card: Card, stage: StepStage | None = None) -> list[Pill]:
    """Draw the update card, and return its pills. What matters least is left out first."""
    inner = canvas.panel(rect)
    if card.sample:
        counter = f"{card.sample[0] + 1} of {card.sample[1]:,}"
        canvas.text(counter, counter_place(rect).center, sizes.SMALL, Role.MUTED, "center")
    if _is_wide(rect):
        return _draw_wide(canvas, inner, card, stage)
    small = sizes.LABEL if inner.height > 170 and inner.width > 420 else sizes.SMALL
    step, title = sizes.line_height(small), f"{card.title}."
    if card.sample:  # the title has its line to itself
        canvas.text(
            card.title, cut(inner, "top", 18, 1).midleft, sizes.SMALL, Role.MUTED, bold=True
        )
        indent, least = 0.0, 1
    else:
        spot = inner.x, inner.y + step / 2
        indent = canvas.text(title, spot, small, Role.MUTED, bold=True).width + 6
        least = 1 + (inner.width < 640)
    said = len(canvas.wrapped(card.sentence, small, inner.width, indent))
    words = cut(inner, "top", step * min(3, max(said, least)), 2)
    canvas.paragraph(card.sentence, words, small, indent=indent)
    inner.height += 4
    spare = inner.height - LOW_ROW * len(card.rows)

    def taken(side: str, height: int, wanted: object, comfort: int = 0) -> Rect | None:
        nonlocal spare
        if not wanted or height + comfort * len(card.rows) > spare:
            return None
        spare -= height
        return cut(inner, side, height)

    def height_of(text: str) -> int:
        return step * len(canvas.wrapped(text, small, inner.width))

    rule = taken("top", 40, card.rule and not card.rows)
    note = taken("bottom" if card.rows else "top", height_of(card.note), card.note)
    line = taken("bottom", 30, card.number_line, comfort=4)
    rule = rule or taken("top", 30, card.rule, comfort=4)
    if not (card.note or line):
        note = taken("bottom", height_of(card.prompt), card.prompt, comfort=10)
    if rule:
        draw_formula(canvas, card.rule, rule.midleft, sizes.LARGE, rule.width, Role.TEXT)
    inner.height = min(inner.height, HIGH_ROW * len(card.rows))
    pills = draw_rows(canvas, inner, card.rows, sizes.LARGE, small, stage)
    if line and card.number_line:
        _draw_number_line(canvas, line, card.number_line, stage)
    if note:
        canvas.paragraph(card.note or card.prompt, note, small)
    return pills


def counter_place(rect: Rect) -> Rect:
    """Return where a card says which sample it shows. There is room for a button on each side."""
    right = rect.centerx - sizes.PAD if _is_wide(rect) else rect.right - sizes.GAP
    return Rect(right - 22 - 68, rect.y + sizes.PAD - 3, 68, 18)


def _is_wide(rect: Rect) -> bool:
    return rect.width > 5 * rect.height and rect.height < LOW_CARD


def _draw_wide(canvas: Canvas, inner: Rect, card: Card, stage: StepStage | None) -> list[Pill]:
    """Draw a low card, with its words at the left and its sums at the right."""
    words = cut(inner, "left", inner.width // 2, 20)
    if card.sample:
        canvas.text(card.title, cut(words, "top", 18, 2).midleft, sizes.BODY, Role.MUTED, bold=True)
    elif card.rule:
        place = cut(words, "bottom", 26)
        draw_formula(canvas, card.rule, place.midleft, sizes.TITLE, place.width, Role.TEXT)
    sentence = f"{card.sentence} {card.note}" if card.sample else card.sentence
    size = sizes.BODY if len(canvas.wrapped(sentence, sizes.BODY, words.width)) < 4 else sizes.SMALL
    canvas.paragraph(sentence, words, size if card.sample else sizes.BODY, Role.TEXT)
    if not card.rows:
        canvas.paragraph(card.note or card.prompt, inner, sizes.BODY)
    return draw_rows(canvas, inner.inflate(0, 10), card.rows, sizes.TITLE, sizes.LABEL, stage)


def draw_rows(
    canvas: Canvas,
    rect: Rect,
    rows: Rows,
    size: float,
    small: float,
    stage: StepStage | None = None,
) -> list[Pill]:
    """Draw labelled rows of sums, in the largest size that fits, and return their pills."""
    if not rows:
        return []
    height = rect.height / len(rows)
    column = 12 + max(canvas.width_of(label[:14], small) for label, _ in rows)
    size = max(sizes.SMALL, min(size, height / 1.5))
    while size > 9 and max(_width(canvas, spans, size) for _, spans in rows) > rect.width - column:
        size -= 0.5
    pills = []
    for place, (label, spans) in enumerate(rows):
        x, y = rect.x + column, rect.y + (place + 0.5) * height
        canvas.text(label, (rect.x, y), min(small, size + 1), Role.MUTED, width=column - 4)
        for count, (text, colour) in enumerate(spans, 1):
            width = _width(canvas, [(text, colour)], size)
            if colour in PILLS and x + width <= rect.right + 1:
                is_result = colour == Role.OLD and 1 < count == len(spans)
                pill = Pill(text.strip("()"), colour, is_result, (x + width / 2, y), size)
                awaited = stage and not is_result and _flown(stage) < 1 and pill.lights(stage)
                _draw_pill(canvas, pill, empty=bool(awaited))
                pills.append(pill)
            elif x < rect.right:
                canvas.text(text, (x, y), size, colour, width=rect.right - x)
            x += width
    return pills


def _width(canvas: Canvas, spans: Spans, size: float) -> float:
    return sum(
        canvas.width_of(text.strip("()"), size, True) + 0.8 * size
        if colour in PILLS
        else canvas.width_of(text, size)
        for text, colour in spans
    )


def _draw_pill(canvas: Canvas, pill: Pill, empty: bool = False) -> None:
    """Draw a number on its colour. The old value has only an outline, as on the number line."""
    text, colour, is_result, centre, size = pill
    rect = FRect(0, 0, _width(canvas, [(text, colour)], size), 1.36 * size)
    rect.center = centre[0], centre[1]
    canvas.box(rect, colour, 0.4 * size)
    ink = canvas.theme.ink_on(colour)
    if empty or (colour == Role.OLD and not is_result):
        canvas.box(rect.inflate(-3, -3), Role.PANEL, 0.4 * size - 1.5)
        ink = canvas.theme.rgb(colour)
    if not empty:
        canvas.text(text, rect.center, size, ink, "center", bold=True)


def _draw_number_line(
    canvas: Canvas, rect: Rect, line: NumberLine, stage: StepStage | None
) -> None:
    """Draw the way from the old value to the target, with the lower of them at the left."""
    if stage and stage.phase != Phase.UPDATE:
        return
    if abs(line.target - line.old) < 1e-10:
        words = "The target equals the old value, so the value stays."
        canvas.text(words, rect.midleft, sizes.SMALL, Role.MUTED, width=rect.width)
        return
    y, way = rect.y + 9, 1 if line.target > line.old else -1
    old, target = (rect.left + 48, rect.right - 48)[::way]
    canvas.line([(old, y), (target, y)], Role.HOVER, 3)
    for name, end, side in (("old", old, -way), ("target", target, way)):
        anchor = "midleft" if side > 0 else "midright"
        canvas.text(name, (end + 11 * side, y), sizes.SMALL, Role.MUTED, anchor)
    share = line.alpha * (eased(stage.progress / DEPARTURE) if stage else 1)
    new = old + share * (target - old)
    if abs(new - old) > 22:
        canvas.line([(old, y), (new - 14 * way, y)], Role.OLD, 2.5)
        canvas.arrowhead((new - 7 * way, y), Vector2(way, 0), 9, Role.OLD)
    canvas.disc((target, y), 5.5, Role.FUTURE)
    canvas.disc((old, y), 6, Role.OLD)
    canvas.disc((old, y), 4, Role.PANEL)
    canvas.disc((new, y), 5.5, Role.OLD)
    words = f"new: {number(100 * line.alpha, 1 if line.alpha >= 0.01 else 3)}% of the way"
    half = canvas.width_of(words, sizes.SMALL) / 2
    x = min(max(old + line.alpha * (target - old), rect.left + half), rect.right - half)
    canvas.text(words, (x, y + 15), sizes.SMALL, Role.MUTED, "center")


def draw_flights(
    canvas: Canvas,
    pills: list[Pill],
    stage: StepStage,
    position_of: Callable[[int, int], Point | None],
) -> None:
    """Draw the operands on their way from the board, or the new value on its way back."""
    flown, used = _flown(stage), set[tuple[int, Role]]()
    for pill in pills if 0 < flown < 1 else ():
        light = next((at for at in pill.lights(stage) if (at.state, at.colour) not in used), None)
        if light and (on_board := position_of(light.state, light.action)) is not None:
            used.add((light.state, light.colour))
            share = 1 - eased(flown) if pill.is_result else eased(flown)
            _draw_pill(canvas, pill._replace(centre=Vector2(on_board).lerp(pill.centre, share)))


def _flown(stage: StepStage) -> float:
    """Return the share of their way that this phase's numbers have come."""
    if stage.phase == Phase.UPDATE:
        return (stage.progress - DEPARTURE) / (1 - DEPARTURE)
    return stage.progress / ARRIVAL if stage.phase == Phase.READ else 0.0


def draw_pseudocode(canvas: Canvas, rect: Rect, code: Pseudocode, stage: StepStage | None) -> None:
    """Draw an algorithm's lines with the present ones lit. If room is short, the first ones go."""
    lit = code.lit(stage.phase) if stage else code.lit()
    count = min(len(lit), max(1, rect.height // LOW_LINE))
    first = min(len(lit) - count, lit.index(True) if any(lit) else len(lit))
    lines, lit = code.lines[first : first + count], lit[first : first + count]
    height = min(HIGH_LINE, rect.height / count)
    texts = [line.text.lstrip() for line in lines]
    depths = [len(line.text) - len(line.text.lstrip()) for line in lines]
    lefts = [rect.x + 6 * (depth - min(depths)) for depth in depths]
    size = min(sizes.BODY, max(sizes.SMALL, height / 1.55))
    for text, left in zip(texts, lefts, strict=True):
        size = formula_size(canvas, text, size, rect.right - left)
    for place, is_lit in enumerate(lit):
        if is_lit and not (place and lit[place - 1]):
            run = len(list(takewhile(bool, lit[place:])))
            band = FRect(rect.x - 6, rect.y + place * height, rect.width + 12, run * height)
            canvas.box(band, Role.HIGHLIGHT, 6)
    for place, (text, left, is_lit) in enumerate(zip(texts, lefts, lit, strict=True)):
        spot, colour = (left, rect.y + (place + 0.5) * height), Role.TEXT if is_lit else Role.MUTED
        draw_formula(canvas, text, spot, size, rect.right - left, colour)
