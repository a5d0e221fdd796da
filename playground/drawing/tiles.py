"""The look of a grid's tiles, arrows and agent."""

from collections.abc import Sequence

from pygame import FRect, Vector2
from pygame.typing import Point

from playground.core.wording import signed
from playground.drawing.canvas import Canvas
from playground.drawing.theme import RGB, Colour
from playground.levels.model import CLIFF, GOAL, HOLE, START, WALL, Tile
from playground.presenters.roles import Role

WAYS = (Vector2(0, -1), Vector2(1, 0), Vector2(0, 1), Vector2(-1, 0))
COLOURS = {
    WALL: Role.WALL,
    CLIFF: Role.CLIFF,
    HOLE: Role.HOLE,
    GOAL: Role.GOAL,
    "F": Role.ICE,
    ".": Role.FLOOR,
    START: Role.FLOOR,
}
TINY_COLOURS = COLOURS | {CLIFF: Role.SPIKE, START: Role.TEXT}  # in cells of a few pixels
CAPTIONED = 40  # the smallest cell that has room for words


def nearest_way(offset: Vector2) -> int:
    return max(range(4), key=lambda way: offset.dot(WAYS[way]))


def colour_of(char: str, tile: Tile, tiny: bool = False) -> Role:
    if tile.slip and char != START:
        return Role.ICE
    return (TINY_COLOURS if tiny else COLOURS).get(char, Role.SPECIAL)


def draw_grounds(
    canvas: Canvas, char: str, tile: Tile, side: float, corners: Sequence[Point]
) -> None:
    """Only their colour, for tiles that a number will stand on."""
    key = ".", colour_of(char, tile), False
    canvas.sprites(_tile, (side, side), ((key, corner) for corner in corners))


def draw_tiles(
    canvas: Canvas, char: str, tile: Tile, side: float, corners: Sequence[Point]
) -> None:
    """Whole cells, for tiles that show no values."""
    caption = _caption(char, tile) if side >= CAPTIONED else ""
    key = char, colour_of(char, tile), bool(caption)
    canvas.sprites(_tile, (side, side), ((key, corner) for corner in corners))
    ink = canvas.theme.ink_on(key[1])
    texts = []
    if caption:
        texts.append((caption, 0.8, canvas.fitting_size(caption, max(10, side / 6), side - 2, 7)))
    if char not in (GOAL, CLIFF, HOLE, WALL, ".", "F") and side >= 12:
        label = symbol(char, tile) + (_effect(tile) if side >= CAPTIONED else "")
        texts.append((label, 0.4 if caption else 0.5, side * (0.45 if len(label) == 1 else 0.28)))
    for text, drop, size in texts:
        canvas.numerals((text, at[0] + side / 2, at[1] + side * drop, size, ink) for at in corners)


def badge_text(char: str, tile: Tile) -> str:
    """What marks out a tile that an agent stands on, in a corner of its cell."""
    reward = "" if tile.reward is None else " " + signed(tile.reward)
    plain_floor = char in ".F" and not tile.slip
    sign = "" if plain_floor else symbol(char, tile) + _effect(tile)
    return (sign + reward).strip()


def symbol(char: str, tile: Tile) -> str:
    return "❄" if tile.slip and char != START else char


def _caption(char: str, tile: Tile) -> str:
    if tile.reward == 0 and char in (GOAL, HOLE):
        return "Goal" if char == GOAL else "Hole"
    return "" if tile.reward is None else signed(tile.reward)


def _effect(tile: Tile) -> str:
    return {"jump": f"→{tile.to or '?'}", "restart": "↺"}.get(tile.then, "")


def _tile(canvas: Canvas, rect: FRect, key: tuple[str, Role, bool]) -> None:
    char, ground, captioned = key
    canvas.box(rect, ground, rect.width / 10)
    art = rect.scale_by(0.58).move(0, -0.1 * rect.height if captioned else 0)

    def shape(colour: Colour, *points: Point) -> None:
        canvas.polygon([Vector2(point) * art.width + art.topleft for point in points], colour)

    if char == GOAL:
        shape(Role.BLACK, (0.24, 0.08), (0.31, 0.08), (0.31, 0.92), (0.24, 0.92))
        shape(Role.BLACK, (0.31, 0.08), (0.86, 0.29), (0.31, 0.52))
    elif char == CLIFF:
        for left in (0, 1 / 3, 2 / 3):
            shape(Role.SPIKE, (left, 0.8), (left + 1 / 6, 0.22), (left + 1 / 3, 0.8))
    elif char == HOLE:
        for colour, size, drop in ((Role.GLASS, 0.5, 0.5), (Role.BLACK, 0.44, 0.53)):
            rim = (Vector2(size, 0).rotate(turn) for turn in range(0, 360, 12))
            shape(colour, *((0.5 + spot.x, drop + 0.75 * spot.y) for spot in rim))


def arrows(canvas: Canvas, rect: FRect, key: tuple[int, int, RGB]) -> None:
    """The key has the best and the wrong directions as bits, and the ink. Wrong ones get a ring."""
    best, wrong, ink = key
    centre, reach = Vector2(rect.center), rect.width / 2
    if wrong:
        canvas.disc(centre, reach, Role.PANEL)
        canvas.disc(centre, reach, Role.BAD, max(1.2, reach / 7))
        reach *= 0.75
        ink = canvas.theme.rgb(Role.TEXT)
    base, tip, half = (-0.6, 0.8, 0.68) if best.bit_count() == 1 else (0.35, 1.0, 0.36)
    for action, way in enumerate(WAYS):
        if best >> action & 1:
            side = way.rotate(90) * half
            points = [centre + p * reach for p in (way * tip, way * base + side, way * base - side)]
            canvas.polygon(points, Role.BAD if wrong >> action & 1 else ink)


def weighed_arrows(canvas: Canvas, rect: FRect, key: tuple[tuple[float, ...], RGB]) -> None:
    """The key has each direction's length, in tenths of the longest's, and the ink."""
    (tenths, ink), centre = key, Vector2(rect.center)
    if sum(tenths) == 10:  # a sure action
        arrows(canvas, rect.scale_by(0.75), (1 << tenths.index(10), 0, ink))
        return
    for way, length in zip(WAYS, tenths, strict=True):
        reach = length / 10 * rect.width / 2
        if length:
            canvas.line([centre, centre + way * reach * 0.7], ink, rect.width / 16)
            canvas.arrowhead(centre + way * reach, way, reach * 0.5, ink)


def draw_agent(canvas: Canvas, centre: Point, radius: float, facing: int = 2) -> None:
    side = 2 * max(2, round(radius))
    canvas.sprites(_agent, (side, side), [(facing, (centre[0] - side / 2, centre[1] - side / 2))])


def _agent(canvas: Canvas, rect: FRect, facing: int) -> None:
    centre, radius = Vector2(rect.center), rect.width / 2
    canvas.disc(centre, radius, Role.PANEL)
    canvas.disc(centre, radius * 0.88, Role.AGENT)
    look = WAYS[facing] * radius * 0.16
    for side in (-1, 1):
        eye = centre + look + Vector2(side * 0.3, -0.1) * radius
        canvas.disc(eye, radius * 0.25, Role.WHITE)
        canvas.disc(eye + look * 0.5, radius * 0.13, Role.BLACK)
