"""A map of two variables, with the values and the policy that an agent has learned over them."""

from itertools import product
from math import dist

import numpy as np
from contourpy import contour_generator
from pygame import FRect, Rect
from pygame.typing import Point

from playground.core.arrays import Floats, Ints, Observation
from playground.core.wording import brief, number, percent
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.scenery import scene
from playground.drawing.theme import Colour
from playground.drawing.tiles import draw_agent
from playground.presenters.data import Board
from playground.presenters.diagrams import LearnedMap
from playground.presenters.roles import SERIES, Role

LINE = 15  # the height of a line of small text
MARGIN = 50  # the most room for the name of the upright axis
STRENGTHS, STRONGEST = 32, 0.45  # how many shades an action's colour has, and its strongest
TIE = -1
# Where a region's name may stand, as shares of the map. The corners come first.
SPOTS = np.array(
    sorted(product(np.linspace(0, 1, 7), repeat=2), key=lambda at: -dist(at, (0.5, 0.5)))
)


def draw_map(canvas: Canvas, rect: Rect, board: Board) -> Rect:
    """Draw a board's map with its axes and its key, and return the area inside the axes."""
    shown, area = board.map, rect.copy()
    assert shown
    if rect.height > 150:
        lines = len(canvas.wrapped(shown.note, sizes.TINY, rect.width)) if shown.note else 0
        note = cut(area, "bottom", LINE * lines)
        canvas.paragraph(shown.note, note, sizes.TINY)
        if shown.dots or board.values is None:
            _draw_key(canvas, cut(area, "bottom", LINE + 2), shown, board.values is None)
    _draw_axes(canvas, area, shown)
    greedy = _greedy(shown)
    with scene(canvas, area, Role.UNTRIED):
        _draw_colours(canvas, area, board, greedy)
        for dots in shown.dots:
            size = dots.size * min(1, 0.35 + min(area.size) / 360)
            canvas.dots(_places(area, shown, dots.observations), size, dots.colour)
        _draw_boundaries(canvas, area, shown, greedy)
        inside = area.inflate(-16, -16)
        here, *sample = (
            _places(area, shown, [shown.agent, *filter(None, [shown.sample])])
            .clip(inside.topleft, inside.bottomright)
            .tolist()
        )
        _name_regions(canvas, area, shown, greedy)
        for spot in sample:
            canvas.disc(spot, 8.5, Role.PANEL, 5)
            canvas.disc(spot, 7.5, Role.OLD, 2.5)
        draw_agent(canvas, here, 9)
    canvas.outline(area, Role.HOVER, 1, sizes.RADIUS)
    return area


def described_point(area: Rect, board: Board, position: Point) -> str:
    """Return a sentence that gives the numbers at a point of a map."""
    shown = board.map
    assert shown
    shares = (position[0] - area.x) / area.width, (area.bottom - position[1]) / area.height
    column, row = (min(shown.side - 1, int(share * shown.side)) for share in shares)
    (low, high), sample = shown.bounds, row * shown.side + column
    axes = dict(zip(shown.choice[1::-1], shares[::-1], strict=True))
    at = (f"{shown.names[k]} {number(low[k] + axes[k] * (high[k] - low[k]))}" for k in sorted(axes))
    parts = [] if board.values is None else [number(float(board.values[sample]), 3)]
    if shown.preferences is not None and (action := int(_greedy(shown).flat[sample])) != TIE:
        share = f" {percent(shown.preferences[sample, action])}" if shown.stochastic else ""
        parts.append(f"it prefers {shown.actions[action]}{share}")
    return f"Near {', '.join(at)}: {'; '.join(parts)}" if parts else ""


def _greedy(shown: LearnedMap) -> Ints:
    """Return the greedy action of each sample, or TIE, with the lowest row first."""
    if shown.preferences is None:
        return np.full((shown.side, shown.side), TIE)
    each = np.ascontiguousarray(shown.preferences.T)
    best = each == each.max(axis=0)
    actions = np.where(best.sum(axis=0) == 1, best.argmax(axis=0), TIE)
    return actions.reshape(shown.side, shown.side)


def _places(area: Rect, shown: LearnedMap, observations: Floats | list[Observation]) -> Floats:
    """Return where these observations lie on the canvas."""
    low, high = np.array(shown.bounds)
    across, up, _ = shown.choice
    shares = ((np.asarray(observations) - low) / (high - low))[:, [across, up]].clip(-1, 2)
    shares[:, 1] = 0.5 if across == up else 1 - shares[:, 1]
    return np.asarray(np.nan_to_num(shares) * area.size + area.topleft)


def _draw_axes(canvas: Canvas, area: Rect, shown: LearnedMap) -> None:
    """Name both axes and their ends, and cut their room off the area."""
    (low, high), (across, up, _) = shown.bounds, shown.choice
    below = cut(area, "bottom", LINE + 3)
    if up != across:
        words = canvas.wrapped(shown.names[up], sizes.TINY, MARGIN)[: max(1, area.height // 50)]
        ends = number(high[up]), number(low[up])
        width = max(canvas.width_of(text, sizes.TINY) for text in (*words, *ends))
        x = cut(area, "left", width + 1, 5).right
        heights = (area.centery + 13 * (k - (len(words) - 1) / 2) for k in range(len(words)))
        for text, y in zip((*ends, *words), (area.y + 6, area.bottom - 6, *heights), strict=True):
            canvas.text(text, (x, y), sizes.TINY, Role.MUTED, "midright")
    y = below.centery + 1
    used = canvas.text(number(low[across]), (area.x, y), sizes.TINY, Role.MUTED).width
    canvas.text(number(high[across]), (area.right, y), sizes.TINY, Role.MUTED, "midright")
    name, room = shown.names[across], area.width - 2 * used - 8
    canvas.text(name, (area.centerx, y), sizes.TINY, Role.MUTED, "center", width=room)


def _draw_key(canvas: Canvas, line: Rect, shown: LearnedMap, by_action: bool) -> None:
    """Say what the dots are, and which action each colour stands for, as far as there is room."""
    entries: list[tuple[str, Colour, float, float]] = [
        (name, canvas.theme.mix(Role.PANEL, role, STRONGEST), 5, 0)
        for name, role in zip(shown.actions if by_action else (), SERIES, strict=False)
    ]
    entries += [(dots.label, dots.colour, dots.size / 2, 0) for dots in shown.dots]
    entries += [(f"sample {shown.sample_number}", Role.OLD, 5, 2)] * bool(shown.sample)
    x = float(line.x)
    for label, colour, radius, width in entries:
        if x + 13 + canvas.width_of(label, sizes.TINY) <= line.right:
            canvas.disc((x + 5, line.centery), radius, colour, width)
            x = canvas.text(label, (x + 13, line.centery), sizes.TINY, Role.MUTED).right + 9


def _draw_colours(canvas: Canvas, area: Rect, board: Board, greedy: Ints) -> None:
    """Colour the map by the board's values, or if it has none, by the greedy action."""
    shown, theme = board.map, canvas.theme
    assert shown
    if board.values is not None:
        shades, palette = board.scale.shades(board.values), theme.palette(board.scale.palette)
    else:
        strengths = np.full(greedy.size, 0.7)
        if shown.stochastic and shown.preferences is not None:
            even = 1 / len(shown.actions)
            strengths = np.nan_to_num(shown.preferences.max(axis=1) - even) / max(1 - even, 0.5)
        places = greedy.ravel() % len(SERIES) * STRENGTHS + strengths * (STRENGTHS - 1)
        shades = np.where(greedy.ravel() == TIE, 0, places).astype(np.uint8)
        shares = np.linspace(0, STRONGEST, STRENGTHS).tolist()
        palette = tuple(theme.mix(Role.PANEL, role, share) for role in SERIES for share in shares)
    canvas.image(shades.reshape(greedy.shape)[::-1], palette, area, shown.smooth)


def _draw_boundaries(canvas: Canvas, area: Rect, shown: LearnedMap, greedy: Ints) -> None:
    """Draw the lines along which the greedy action changes."""
    present = [action for action in np.unique(greedy).tolist() if action != TIE]
    if shown.preferences is None:
        return
    if shown.smooth:  # the last region's edge is made of those of the others
        each = shown.preferences.T[present].reshape(-1, *greedy.shape)
        each = np.log(each.clip(1e-300)) if shown.stochastic else each  # which is nearly linear
        leads = [each[k] - np.delete(each, k, 0).max(axis=0) for k in range(len(present) - 1)]
        shares = np.linspace(0, 1, shown.side)
    else:
        leads = [(greedy == action) - 0.5 for action in present]
        shares = (np.arange(shown.side) + 0.5) / shown.side
    xs, ys = area.x + shares * area.width, area.bottom - shares * area.height
    lines = (line for lead in leads for line in contour_generator(xs, ys, lead).lines(0))
    canvas.lines(map(np.asarray, lines), Role.TEXT, 1.75 if shown.smooth else 1)


def _name_regions(canvas: Canvas, area: Rect, shown: LearnedMap, greedy: Ints) -> None:
    """Write each action's name in up to two regions where it is greedy, the largest ones first."""
    from matplotlib.path import Path  # which the first screen must not wait for

    taken: list[FRect] = []
    inside, last = area.inflate(-12, -12), shown.side - 1
    for action in np.unique(greedy[greedy != TIE]).tolist()[: len(SERIES)]:
        name, own = brief(shown.actions[action]), greedy == action
        width, height = canvas.width_of(name, sizes.SMALL, True) + 10, 17
        # Each outline is a region's own, followed by those of its holes.
        outlines = contour_generator(z=own * 1.0, fill_type="OuterCode").filled(0.5, 2)
        regions = sorted(map(Path, *outlines), key=len, reverse=True)[:2]
        corners = SPOTS * (inside.width - width, inside.height - height) + inside.topleft
        across = (corners[:, :1] + np.linspace(0, width, 4) - area.x) / area.width * last
        up = (area.bottom - corners[:, 1:] - height / 2) / area.height * last
        fits = own[up.round().astype(int), across.round().astype(int).clip(0, last)].all(axis=1)
        for region in regions if width < inside.width else ():
            within = region.contains_points(np.column_stack([across.mean(axis=1), up]))
            places = (FRect(at, (width, height)) for at in corners[fits & within].tolist())
            if place := next((each for each in places if each.collidelist(taken) < 0), None):
                taken.append(canvas.tag(name, place.center, Role.PANEL, sizes.SMALL))
