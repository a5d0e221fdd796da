"""The pictures of the agent and of a policy's arrows, which all views share."""

from typing import Literal, TypeAlias

from pygame import FRect, Vector2
from pygame.typing import Point

from playground.drawing.canvas import Canvas
from playground.drawing.theme import RGB, Colour
from playground.presenters.roles import Role

WAYS = (Vector2(0, -1), Vector2(1, 0), Vector2(0, 1), Vector2(-1, 0))
Face: TypeAlias = Literal["calm", "happy", "startled", "hurt"]


def nearest_way(offset: Vector2) -> int:
    """Return which of up, right, down and left is closest to an offset's direction."""
    return max(range(4), key=lambda way: offset.dot(WAYS[way]))


def arrows(canvas: Canvas, rect: FRect, key: tuple[int, int, RGB]) -> None:
    """Paint the greedy arrows, with a ring if any is wrong.

    The key has the greedy and the wrong directions as bits, and the ink.
    """
    best, wrong, ink = key
    centre, reach = Vector2(rect.center), rect.width / 2
    if wrong:
        canvas.disc(centre, reach, Role.PANEL)
        canvas.disc(centre, reach, Role.BAD, max(1.2, reach / 7))
        reach *= 0.72
    ways = {action: way for action, way in enumerate(WAYS) if best >> action & 1}
    # Two arrows at a right angle start from a corner, so that they can be as long as others.
    corner = centre - sum(ways.values(), Vector2()) * reach * (0.55 if len(ways) == 2 else 0)
    for action, way in ways.items():
        colour = Role.BAD if wrong >> action & 1 else Role.TEXT if wrong else ink
        if len(ways) == 1:
            half = way * reach * 0.86
            draw_arrow(canvas, centre - half, centre + half, reach * 0.62, reach / 4.2, colour)
        else:
            tip = corner + way * (reach + way.dot(centre - corner))
            head = 0.5 * corner.distance_to(tip)
            canvas.line([corner, tip - way * head], colour, reach / 5.5)
            canvas.arrowhead(tip, way, head, colour)


def weighed_arrows(canvas: Canvas, rect: FRect, key: tuple[tuple[float, ...], RGB]) -> None:
    """Paint a policy's arrows. The key has their lengths, in tenths of the longest, and the ink."""
    (tenths, ink), centre = key, Vector2(rect.center)
    if sum(tenths) == 10:  # a sure action
        arrows(canvas, rect.scale_by(0.75), (1 << tenths.index(10), 0, ink))
        return
    for way, length in zip(WAYS, tenths, strict=True):
        if reach := length / 10 * rect.width * 0.45:
            draw_arrow(canvas, centre, centre + way * reach, reach * 0.3, rect.width / 18, ink)


def draw_arrow(
    canvas: Canvas, tail: Vector2, tip: Vector2, head: float, width: float, colour: Colour
) -> None:
    """Draw an arrow with an open head, whose barbs reach `head` back and to each side."""
    back = (tail - tip).normalize() * head
    barbs = [tip + back + back.rotate(90), tip, tip + back - back.rotate(90)]
    canvas.lines([[tail, tip], barbs], colour, width)


def draw_agent(
    canvas: Canvas, centre: Point, radius: float, facing: int = 2, face: Face = "calm"
) -> None:
    """Draw the agent, looking up, right, down or left."""
    side = 2 * max(2, round(radius))
    corner = centre[0] - side / 2, centre[1] - side / 2
    canvas.sprites(_agent, (side, side), [((facing, face), corner)])


def _agent(canvas: Canvas, rect: FRect, key: tuple[int, Face]) -> None:
    (facing, face), centre, radius = key, Vector2(rect.center), rect.width / 2
    canvas.disc(centre, radius, Role.WHITE)
    canvas.disc(centre, radius * 0.86, Role.AGENT)

    def stroke(start: Vector2, *points: Point) -> None:
        canvas.line([start + Vector2(point) * radius for point in points], Role.WHITE, radius / 8)

    look = WAYS[facing] * radius * 0.16 * (face == "calm")
    for side in (-1, 1):
        eye = centre + look + Vector2(side * 0.3, -0.14) * radius
        if face == "happy":
            stroke(eye, (-0.15, 0.05), (0, -0.12), (0.15, 0.05))
        elif face == "hurt":
            stroke(eye, (-0.14, -0.14), (0.14, 0.14))
            stroke(eye, (-0.14, 0.14), (0.14, -0.14))
        else:
            canvas.disc(eye, radius * 0.27, Role.WHITE)
            canvas.disc(eye + look * 0.6, radius * (0.14 if face == "calm" else 0.09), Role.BLACK)
    if face == "happy":
        stroke(centre, (-0.32, 0.24), (-0.14, 0.42), (0.14, 0.42), (0.32, 0.24))
    elif face != "calm":
        canvas.disc(centre + (0, 0.42 * radius), radius * 0.17, Role.BLACK)
