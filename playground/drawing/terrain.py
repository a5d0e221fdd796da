"""The pictures of a grid's tiles: floor, ice, walls, cliffs, holes, goals and wind."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from pygame import FRect, Vector2
from pygame.typing import Point

from playground.core.wording import signed
from playground.drawing.canvas import Canvas
from playground.drawing.layout import points_in
from playground.drawing.theme import Colour
from playground.levels.layers import is_coin
from playground.levels.model import CLIFF, FLOOR, GOAL, HOLE, START, WALL, Tile
from playground.presenters.roles import Role

CAPTIONED = 40  # the smallest cell that has room for words
ROUNDING = 1 / 12  # the radius of a cell's corners, as a share of its side
NAMES = {Role.CLIFF: "Cliff", Role.HOLE: "Hole", Role.GOAL: "Goal", Role.TRAP: "Trap"}
BLOCKS = (Role.CLIFF, Role.WALL)  # neighbouring tiles of these kinds are drawn as one
ITEMS = (Role.KEY, Role.COIN, Role.DOOR)  # on these lies a picture from `items`
ALONE = (False, False, False, False)


class TerrainCell(NamedTuple):
    """A description of one cell of a cliff or a wall. Sides go up, right, down and left."""

    look: Role
    joined: tuple[bool, ...] = ALONE  # the sides at which the same tile goes on
    ledges: tuple[bool, bool] = (True, False)  # whether there is ground above it, and below it
    variant: int = 0  # so that neighbours differ
    gap: float = 0  # between cells, which it bridges to the right and downward


def look_of(char: str, tile: Tile, keys: Collection[str] = ()) -> Role:
    """Return what a tile looks like to an agent with these keys, as the role of its colour.

    Any ending is a goal or a trap.
    """
    if tile.needs and tile.needs not in keys:
        return Role.DOOR
    if char in (WALL, CLIFF, HOLE, GOAL):
        return {WALL: Role.WALL, CLIFF: Role.CLIFF, HOLE: Role.HOLE, GOAL: Role.GOAL}[char]
    if tile.then == "end":
        return Role.TRAP if (tile.reward or 0) < 0 else Role.GOAL
    if tile.gives or is_coin(char, tile):
        return Role.KEY if tile.gives else Role.COIN
    if tile.slip or char == "F":
        return Role.ICE
    return Role.FLOOR if char in (FLOOR, START) or tile.needs else Role.SPECIAL


def sign_of(char: str, tile: Tile) -> str:
    """Return the letter that a tile needs beside its picture, and where it sends the agent."""
    item = char != START and (tile.gives or tile.needs or is_coin(char, tile))
    pictured = item or char in (FLOOR, "F", WALL, CLIFF, HOLE, GOAL)
    plain_ice = tile.slip and char != START and tile.then == "stay" and tile.reward is None
    letter = "" if pictured or plain_ice else char
    return letter + {"jump": f"→{tile.to or '?'}", "restart": "↺"}.get(tile.then, "")


def draw_tiles(
    canvas: Canvas,
    char: str,
    tile: Tile,
    side: float,
    corners: Sequence[Point],
    look: Role | None = None,
) -> None:
    """Draw a tile's picture at each corner."""
    look = look or look_of(char, tile)
    if look in BLOCKS:
        canvas.sprites(
            paint_block, (side, side), ((TerrainCell(look), corner) for corner in corners)
        )
        return
    key = look, side >= CAPTIONED
    canvas.sprites(paint_tile, (side, side), ((key, corner) for corner in corners))


def draw_signs(
    canvas: Canvas, char: str, tile: Tile, side: float, corners: Sequence[Point]
) -> None:
    """Write a tile's letter in its middle, at each corner, if its picture does not name it."""
    look = look_of(char, tile)
    if look not in (*NAMES, *BLOCKS, *ITEMS) and side >= 12 and (sign := sign_of(char, tile)):
        sign = sign if side >= CAPTIONED else sign[0]
        size, ink = side * (0.4 if len(sign) == 1 else 0.26), canvas.theme.rgb(Role.TEXT)
        canvas.numerals(
            ((sign, at[0] + side / 2, at[1] + side * 0.45, size, ink) for at in corners), True
        )


def draw_caption(
    canvas: Canvas, char: str, tile: Tile, look: Role, rect: FRect, among_values: bool
) -> None:
    """Write a tile's name and reward in the rectangle of one or more of its cells.

    A bare number would pass for a value `among_values`, so there a reward is always called one.
    """
    side, name = rect.height, NAMES.get(look) or (look == Role.KEY and tile.gives) or ""
    name = f"{name} {sign_of(char, tile)}".strip() if name else ""
    size, room = min(18, max(9, side / 7)), rect.width - 4
    pay = signed(tile.reward) if tile.reward else ""
    wordings = [f"reward {pay}", f"r = {pay}", "" if among_values else pay] if pay else []
    pay = next((each for each in wordings if canvas.width_of(each, size) <= room), "")
    if canvas.width_of(name, size, True) > room or (pay and side < 64 and look != Role.CLIFF):
        name = ""
    ink = canvas.theme.ink_on(Role.ICE if look == Role.HOLE else look)
    if name and pay and rect.width > 2 * side:
        name, pay = f"{name}  ·  {pay}", ""
    lines = [(text, bold) for text, bold in ((name, True), (pay, False)) if text]
    for up, (text, bold) in enumerate(reversed(lines)):
        y = rect.bottom - side * (0.14 if look == Role.CLIFF else 0.05) - size * (0.65 + 1.15 * up)
        canvas.numerals([(text, rect.centerx, y, size, ink)], bold)


def paint_tile(canvas: Canvas, rect: FRect, key: tuple[Role, bool]) -> None:
    """Paint a whole cell. The key has its look, and whether to leave room for a caption."""
    look, captioned = key
    canvas.box(rect, Role.ICE if look == Role.HOLE else look, rect.width * ROUNDING)
    art = _part(rect, 0.25, 0.09, 0.5) if captioned else rect.scale_by(0.72)
    if look == Role.ICE:
        _paint_glints(canvas, rect)
        if rect.width >= 44:
            paint_emblem(canvas, _part(rect, 0.72, 0.72, 0.2), look)
        elif rect.width >= 24:
            paint_emblem(canvas, _part(rect, 0.48, 0.48, 0.44), look)
    elif look == Role.HOLE:
        _paint_hole(canvas, art.scale_by(1.65 if captioned else 1.3, 1.1))
    else:
        paint_emblem(canvas, art, look)


def paint_block(canvas: Canvas, rect: FRect, block: TerrainCell) -> None:
    """Paint one cell of a cliff or a wall, in a rectangle that includes the gap after it."""
    up, right, down, left = block.joined
    body = FRect(rect.topleft, (rect.w - block.gap * (not right), rect.h - block.gap * (not down)))
    # An overlap keeps viewers of SVG and PDF from showing a seam between two cells.
    wide = FRect(body.x - 0.4 * left, body.y - 0.4 * up, body.w + 0.4 * left, body.h + 0.4 * up)
    canvas.fill(wide, block.look)
    if block.look == Role.WALL:
        _paint_bricks(canvas, body, rect.width)
    else:
        _paint_ledges(canvas, FRect(wide.x - left, body.y, wide.w + left, body.h), block)
    outer = [not (up or left), not (up or right), not (down or right), not (down or left)]
    round_cell(canvas, body, outer)


def paint_markings(canvas: Canvas, rect: FRect, look: Role, wind: int, four: bool) -> None:
    """Paint the signs of a tile and its wind over a cell, clear of its `four` numbers or one."""
    if look == Role.ICE and four:
        _paint_glints(canvas, rect)
    if look != Role.FLOOR:
        rim = {Role.ICE: Role.FROST, Role.SPECIAL: Role.MARK, Role.CLIFF: Role.TRAP}.get(look, look)
        rim = {Role.COIN: Role.WALL, Role.KEY: Role.RAISED}.get(look, rim)
        width = rect.width / (60 if look in (Role.ICE, Role.SPECIAL) else 26)
        canvas.outline(rect, rim, max(1, width), rect.width * ROUNDING)
    if rect.width >= 44 and look == Role.ICE:
        paint_emblem(canvas, _part(rect, 0.77, 0.77, 0.16), look)
    elif rect.width >= 30 and look in NAMES:
        corner = _part(rect, 0, 0, 0.27)
        canvas.box(corner, Role.GOAL if look == Role.GOAL else Role.TRAP, rect.width * ROUNDING)
        paint_emblem(canvas, corner.scale_by(0.75), look if look == Role.GOAL else Role.TRAP)
    spots = (
        [(0.86, 0.8), (0.14, 0.2), (0.14, 0.8), (0.86, 0.2)]
        if four
        else [(0.85, 0.72), (0.15, 0.72)]
    )
    for spot in spots[: abs(wind) * len(spots) // 2]:
        _paint_gust(canvas, rect, spot, 0.27 if four else 0.38, wind)


def paint_wind(canvas: Canvas, rect: FRect, wind: int) -> None:
    """Paint the wind in a cell that shows no values, with more gusts for a stronger wind."""
    count = min(3, abs(wind))
    for k in range(count):
        _paint_gust(canvas, rect, ((k + 1) / (count + 1), 0.5), 0.55, wind)


def paint_emblem(canvas: Canvas, rect: FRect, look: Role) -> None:
    """Paint a goal's flag, a trap's cross or the snowflake of ice."""
    if look == Role.GOAL:
        pole = points_in(rect, (0.28, 0.08), (0.28, 0.94))
        canvas.line(pole, Role.BLACK, rect.width / 15)
        canvas.polygon(points_in(rect, (0.28, 0.06), (0.92, 0.3), (0.28, 0.55)), Role.BLACK)
    elif look == Role.TRAP:
        strokes = points_in(rect, (0.2, 0.2), (0.8, 0.8)), points_in(rect, (0.8, 0.2), (0.2, 0.8))
        canvas.lines(strokes, canvas.theme.ink_on(look), rect.width / 7)
    elif look == Role.ICE:
        centre, lines = Vector2(rect.center), []
        for turn in range(30, 390, 60):
            arm = Vector2(rect.width / 2, 0).rotate(turn)
            fork = centre + arm * 0.55
            twigs = [fork + arm.rotate(50) * 0.38, fork, fork + arm.rotate(-50) * 0.38]
            lines += [[centre, centre + arm], twigs]
        canvas.lines(lines, canvas.theme.mix(Role.FROST, Role.WIND, 0.5), rect.width / 16)


def round_cell(canvas: Canvas, rect: FRect, corners: Sequence[bool] = (True,) * 4) -> None:
    """Round a painted cell's corners, which are listed clockwise from the top left."""
    radius = rect.height * ROUNDING
    tips = rect.topleft, rect.topright, rect.bottomright, rect.bottomleft
    for quarter, tip in enumerate(tips):
        if corners[quarter]:
            inward = Vector2(1, 1).rotate(90 * quarter)
            turns = range(180 + 90 * quarter, 271 + 90 * quarter, 15)
            arc = [tip + inward * radius + Vector2(radius, 0).rotate(turn) for turn in turns]
            canvas.polygon([tip - inward * 0.5, *arc], Role.PANEL)


def _paint_ledges(canvas: Canvas, rect: FRect, block: TerrainCell) -> None:
    """Paint layers of broken rock that fade into the depth, below the ground's edge."""
    for flipped, present in enumerate(block.ledges):
        layers = ((0.4, 0.88), (0.27, 0.66), (0.13, 0)) if present else ()
        for layer, (depth, fading) in enumerate(layers):
            # Both ends are level, so that the edge meets that of the next cell.
            jags = [0, *((block.variant * 5 + layer * 3 + k * k * 4) % 7 - 3 for k in (1, 2, 3)), 0]
            edge = [(k / 4, depth + jag / 55) for k, jag in enumerate(jags)]
            squeeze = 0.45 if flipped else 1  # the caption is at the bottom
            shape = [(x, abs(flipped - y * squeeze)) for x, y in [(1, 0), (0, 0), *edge]]
            canvas.polygon(points_in(rect, *shape), canvas.theme.mix(Role.ROCK, Role.CLIFF, fading))


def _paint_bricks(canvas: Canvas, rect: FRect, cell: float) -> None:
    mortar, width = canvas.theme.mix(Role.WALL, Role.PANEL, 0.25), max(1, cell / 50)
    for course in range(4 if cell >= 20 else 0):
        y = rect.y + course * cell / 4
        canvas.fill(FRect(rect.x, y + cell / 4 - width, rect.width, width).clip(rect), mortar)
        for across in (0.125, 0.625):
            x = rect.x + (across + course % 2 / 4) * cell
            canvas.fill(FRect(x, y, width, cell / 4).clip(rect), mortar)


def _paint_hole(canvas: Canvas, rect: FRect) -> None:
    """Paint dark water inside a jagged rim of broken ice."""
    reaches = (50, 40, 48, 41, 50, 39, 47, 42, 50, 40, 49, 39, 47, 41)
    rim = [Vector2(reach / 100, 0).rotate(360 * k / 14) for k, reach in enumerate(reaches)]
    layers: list[tuple[Colour, float, float]] = [
        (Role.WHITE, 1.08, 0.52),
        (Role.FROST, 0.95, 0.52),
        (Role.HOLE, 0.88, 0.56),
    ]
    for colour, size, y in layers:
        canvas.polygon(points_in(rect, *(spot * size + (0.5, y) for spot in rim)), colour)
    ripples = [((0.3, 0.53), (0.5, 0.53)), ((0.48, 0.67), (0.68, 0.67))]
    colour = canvas.theme.mix(Role.HOLE, Role.FROST, 0.55)
    canvas.lines([points_in(rect, *ripple) for ripple in ripples], colour, rect.width / 36)


def _paint_glints(canvas: Canvas, rect: FRect) -> None:
    glints = [((0.08, 0.24), (0.24, 0.08)), ((0.09, 0.33), (0.16, 0.26))]
    colour = canvas.theme.mix(Role.FROST, Role.PANEL, 0.62)
    canvas.lines([points_in(rect, *glint) for glint in glints], colour, rect.width / 32)


def _paint_gust(
    canvas: Canvas, rect: FRect, centre: tuple[float, float], length: float, wind: int
) -> None:
    """Paint a wavy arrow. Its centre and length are shares of the cell's side."""
    ahead, (x, y) = length * (-1 if wind > 0 else 1), centre
    sways = (0, 0.06, 0.09, 0.06, 0, -0.06, -0.08, -0.05, 0, 0, 0)
    wave = [(x + sway * length, y + (k / 10 - 0.5) * ahead) for k, sway in enumerate(sways)]
    head = [(x - 0.17 * length, y + 0.3 * ahead), wave[-1], (x + 0.17 * length, y + 0.3 * ahead)]
    colour = canvas.theme.mix(Role.WIND, Role.FLOOR, 0.3)
    canvas.lines([points_in(rect, *wave), points_in(rect, *head)], colour, rect.width * length / 14)


def _part(rect: FRect, x: float, y: float, side: float) -> FRect:
    """Return a square inside a cell. Its corner and side are shares of the cell's side."""
    return FRect(points_in(rect, (x, y))[0], (side * rect.width, side * rect.width))
