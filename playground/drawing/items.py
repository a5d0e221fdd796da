"""The pictures of keys, doors and coins."""

from collections.abc import Iterable
from itertools import cycle
from typing import Literal, NamedTuple

from pygame import FRect, Vector2
from pygame.typing import Point

from playground.drawing.canvas import Canvas
from playground.drawing.layout import points_in
from playground.drawing.theme import Colour
from playground.levels.layers import Thing, is_coin
from playground.levels.model import GridLevel, Tile
from playground.presenters.roles import Role

KEY_COLOURS = {
    "gold": Role.GOAL,
    "blue": Role.FROST,
    "red": Role.RUBY,
    "green": Role.JADE,
    "purple": Role.AMETHYST,
    "orange": Role.FLAME,
    "yellow": Role.GOAL,
    "silver": Role.SILVER,
}


class GridItem(NamedTuple):
    """A picture of a key, a door or a coin. A tile of another kind that fires once is a star."""

    kind: Literal["key", "door", "coin", "star"]
    colour: Role = Role.GOAL
    used: bool = False  # a door is then open, and of anything else only a trace is left


def key_colour(level: GridLevel, name: str) -> Role:
    """Return the colour in a key's name, or else one that no other key of the level has."""
    names = {key for tile in level.tiles.values() for key in (tile.gives, tile.needs) if key}
    named = {
        key: colour
        for key in (*names, name)
        for word, colour in KEY_COLOURS.items()
        if word in key.lower().replace("-", " ").replace("_", " ").split()
    }
    spare = [each for each in dict.fromkeys(KEY_COLOURS.values()) if each not in named.values()]
    others = sorted({*names, name} - named.keys())
    return (named | dict(zip(others, cycle(spare or [Role.GOAL]), strict=False)))[name]


def item_of(level: GridLevel, char: str, tile: Tile, keys: Iterable[str] = ()) -> GridItem | None:
    """Return what lies on a tile, for an agent that carries these keys."""
    if tile.needs and (tile.needs not in keys or (tile.then == "stay" and not tile.gives)):
        return GridItem("door", key_colour(level, tile.needs), tile.needs in keys)
    if tile.gives and tile.then != "end":
        return GridItem("key", key_colour(level, tile.gives), tile.gives in keys)
    return GridItem("coin") if is_coin(char, tile) else None


def item_for(level: GridLevel, thing: Thing, used: bool = False) -> GridItem:
    """Return the picture of a thing that the agent can carry."""
    if thing.is_key:
        return GridItem("key", key_colour(level, thing.name), used)
    coin = is_coin(thing.char, level.tile(thing.char))
    return GridItem("coin", used=used) if coin else GridItem("star", Role.AMETHYST, used)


def draw_items(
    canvas: Canvas, item: GridItem, side: float, corners: Iterable[Point], tab: bool = False
) -> None:
    """Draw an item in a square at each of these top left corners.

    On a `tab`, it stands out from the colours of values, unless only its trace is left.
    """
    painter = _on_tab if tab and (item.kind == "door" or not item.used) else _item
    canvas.sprites(painter, (side, side), ((item, corner) for corner in corners))


def _on_tab(canvas: Canvas, rect: FRect, item: GridItem) -> None:
    canvas.box(rect, Role.WALL, rect.width / 4)
    _item(canvas, rect.scale_by(0.84), item)


def _item(canvas: Canvas, rect: FRect, item: GridItem) -> None:
    if item.kind == "door":
        _door(canvas, rect, item)
        return
    mix, paint = canvas.theme.mix, {"key": _key, "coin": _coin, "star": _star}[item.kind]
    if item.used:
        faint = mix(Role.LINE, Role.FLOOR, 0.8)
        paint(canvas, rect, faint, mix(Role.LINE, Role.FLOOR, 0.25), faint)
    else:
        edge, shine = mix(item.colour, Role.BLACK, 0.55), mix(item.colour, Role.WHITE, 0.65)
        paint(canvas, rect, item.colour, edge, shine)


def _key(canvas: Canvas, rect: FRect, body: Colour, edge: Colour, shine: Colour) -> None:
    side, (bow,) = rect.width, points_in(rect, (0.3, 0.3))
    shaft = points_in(rect, (0.45, 0.45), (0.87, 0.87))
    teeth = points_in(rect, (0.82, 0.82), (0.71, 0.93)), points_in(rect, (0.67, 0.67), (0.57, 0.77))
    for colour, more in ((edge, max(0.8, side * 0.028)), (body, 0)):
        canvas.lines([shaft, *teeth], colour, side * 0.085 + 2 * more)
        canvas.disc(bow, side * 0.25 + more, colour, side * 0.125 + 2 * more)
    gleam = [bow + Vector2(side * 0.188, 0).rotate(turn) for turn in range(190, 271, 10)]
    canvas.line(gleam, shine, side * 0.04)


def _coin(canvas: Canvas, rect: FRect, body: Colour, edge: Colour, shine: Colour) -> None:
    side, centre = rect.width, Vector2(rect.center)
    canvas.disc(centre, side * 0.47, edge)
    canvas.disc(centre, side * 0.47 - max(0.8, side * 0.03), body)
    relief = canvas.theme.mix(body, edge, 0.5)
    canvas.disc(centre, side * 0.345, relief, max(0.7, side * 0.03))
    canvas.polygon(_star_points(centre, side * 0.24), relief)
    gleam = [centre + Vector2(side * 0.393, 0).rotate(turn) for turn in range(195, 256, 10)]
    canvas.line(gleam, shine, side * 0.04)


def _star(canvas: Canvas, rect: FRect, body: Colour, edge: Colour, shine: Colour) -> None:
    canvas.polygon(_star_points(Vector2(rect.center), rect.width * 0.5), edge)
    canvas.polygon(_star_points(Vector2(rect.center), rect.width * 0.39), body)


def _star_points(centre: Vector2, radius: float) -> list[Vector2]:
    return [centre + Vector2(0, -radius / (1 + k % 2)).rotate(36 * k) for k in range(10)]


def _door(canvas: Canvas, rect: FRect, item: GridItem) -> None:
    """Paint an arched door with a lock in its key's colour, or the door swung open."""
    side, mix = rect.width, canvas.theme.mix
    dark = mix(Role.WOOD, Role.BLACK, 0.5)

    def arch(radius: float) -> list[Vector2]:
        top = (Vector2(radius, 0).rotate(turn) + (0.5, 0.45) for turn in range(180, 361, 10))
        return points_in(rect, (0.5 - radius, 0.97), *top, (0.5 + radius, 0.97))

    canvas.polygon(arch(0.42), mix(Role.SILVER, Role.WALL, 0.25))
    if item.used:
        canvas.polygon(arch(0.34), Role.HIGHLIGHT)
        leaf = points_in(rect, (0.16, 0.97), (0.16, 0.4), (0.24, 0.3), (0.4, 0.3), (0.4, 0.88))
        canvas.polygon(leaf, Role.WOOD)
        canvas.line([*leaf, leaf[0]], dark, side / 45)
        canvas.disc(points_in(rect, (0.33, 0.62))[0], side * 0.04, item.colour)
        return
    canvas.polygon(arch(0.36), dark)
    canvas.polygon(arch(0.335), Role.WOOD)
    planks = ((0.333, 0.17), (0.5, 0.12), (0.667, 0.17))
    lines = [points_in(rect, (x, top), (x, 0.96)) for x, top in planks]
    canvas.lines(lines, mix(Role.WOOD, dark, 0.55), side / 55)
    for y in (0.36, 0.8):
        canvas.fill(FRect(points_in(rect, (0.17, y))[0], (side * 0.66, side * 0.05)), dark)
    lock, hole = points_in(rect, (0.5, 0.6), (0.5, 0.565))
    canvas.disc(lock, side * 0.165, dark)
    canvas.disc(lock, side * 0.14, item.colour)
    canvas.disc(hole, side * 0.045, Role.BLACK)
    canvas.polygon(points_in(rect, (0.5, 0.54), (0.54, 0.685), (0.46, 0.685)), Role.BLACK)
