"""The look of a grid's tiles, arrows and agent. Each picture is painted once per size."""

from functools import lru_cache

import pygame
from pygame import Rect, Surface, Vector2

from playground.drawing import theme
from playground.drawing.shapes import SUPERSAMPLE, box, canvas, shrunk
from playground.drawing.text import write
from playground.drawing.theme import Colour
from playground.levels.model import CLIFF, GOAL, HOLE, START, WALL, Tile
from playground.wording import signed

WAYS = (Vector2(0, -1), Vector2(1, 0), Vector2(0, 1), Vector2(-1, 0))
COLOURS = {
    WALL: theme.WALL,
    CLIFF: theme.CLIFF,
    HOLE: theme.HOLE,
    GOAL: theme.GOAL,
    "F": theme.ICE,
    ".": theme.FLOOR,
    START: theme.FLOOR,
}
# What stands out when a cell is only a few pixels wide.
TINY_COLOURS = COLOURS | {CLIFF: theme.SPIKE, START: theme.WHITE}


@lru_cache(256)
def tile_picture(char: str, tile: Tile, size: int) -> Surface:
    """The whole cell, for tiles that show no values."""
    picture, colour = Surface((size, size)), COLOURS.get(char, theme.SPECIAL)
    picture.fill(theme.PANEL)
    box(picture, picture.get_rect(), colour, size // 10)
    caption = "" if tile.reward is None or size < 40 else signed(tile.reward)
    caption = "Goal" if char == GOAL and tile.reward == 0 and caption else caption
    caption = "" if char == HOLE and tile.reward == 0 else caption
    art = Rect(0, 0, size * 0.62, size * 0.62)
    art.center = size // 2, int(size * (0.41 if caption else 0.5))
    if char in (GOAL, CLIFF, HOLE):
        picture.blit(_art(char, art.width), art)
    elif char not in (WALL, ".", "F") and size >= 12:
        label = char + _effect(tile) if size >= 40 else char
        write(
            picture,
            label,
            art.center,
            size * 3 // (10 if label != char else 6),
            anchor="center",
            bold=True,
        )
    if caption:
        ink = theme.mix(theme.SPIKE, theme.WHITE, 0.5) if char == CLIFF else theme.ink_on(colour)
        write(
            picture,
            caption,
            (size / 2, size * 0.8),
            max(10, size // 6),
            ink,
            "center",
            char == GOAL,
            size,
        )
    return picture


def badge_text(char: str, tile: Tile) -> str:
    """What marks out a tile that an agent stands on, in a corner of its cell."""
    reward = "" if tile.reward is None else " " + signed(tile.reward)
    return ("" if char in ".F" else char + _effect(tile)) + reward


def _effect(tile: Tile) -> str:
    return {"jump": f"→{tile.to or '?'}", "restart": "↺"}.get(tile.then, "")


def _art(char: str, size: int) -> Surface:
    large = canvas(size, size, COLOURS[char])

    def shape(colour: Colour, *points: tuple[float, float]) -> None:
        pygame.draw.polygon(large, colour, [Vector2(point) * large.width for point in points])

    if char == GOAL:
        shape(theme.INK, (0.24, 0.08), (0.31, 0.08), (0.31, 0.92), (0.24, 0.92))
        shape(theme.INK, (0.31, 0.08), (0.86, 0.29), (0.31, 0.52))
    elif char == CLIFF:
        for left in (0, 1 / 3, 2 / 3):
            shape(theme.SPIKE, (left, 0.8), (left + 1 / 6, 0.22), (left + 1 / 3, 0.8))
    else:
        rim = large.get_rect().scale_by(1, 0.78)
        pygame.draw.ellipse(large, (120, 165, 205), rim)
        pygame.draw.ellipse(large, (5, 10, 22), rim.scale_by(0.9, 0.84).move(0, rim.height // 25))
    return shrunk(large)


@lru_cache(1024)
def arrow_picture(best: int, wrong: int, size: int) -> Surface:
    """`best` and `wrong` hold one bit per direction. A wrong arrow is red, in a ring."""
    large, lone = canvas(size, size), best.bit_count() == 1
    centre, reach = Vector2(large.get_rect().center), large.width / 2
    if wrong:
        pygame.draw.circle(large, theme.INK, centre, reach)
        pygame.draw.circle(large, theme.BAD, centre, reach, SUPERSAMPLE + 1)
    for action, way in enumerate(WAYS):
        if best >> action & 1:
            base, tip, half = (-0.38, 0.56, 0.47) if lone else (0.3, 0.9, 0.3)
            side = way.rotate(90) * half
            points = [centre + p * reach for p in (way * tip, way * base + side, way * base - side)]
            pygame.draw.polygon(large, (*theme.INK, 255 if wrong else 130), points, SUPERSAMPLE * 2)
            pygame.draw.polygon(large, theme.BAD if wrong >> action & 1 else theme.WHITE, points)
    return shrunk(large)


@lru_cache(128)
def agent_picture(radius: int, facing: int) -> Surface:
    large, big = canvas(2 * radius, 2 * radius), radius * SUPERSAMPLE
    centre = Vector2(big, big)
    pygame.draw.circle(large, theme.INK, centre, big)
    pygame.draw.circle(large, theme.AGENT, centre, big * 0.86)
    look = WAYS[facing] * big * 0.16
    for side in (-1, 1):
        eye = centre + look + Vector2(side * 0.3, -0.1) * big
        pygame.draw.circle(large, theme.WHITE, eye, big * 0.24)
        pygame.draw.circle(large, theme.INK, eye + look * 0.5, big * 0.13)
    return shrunk(large)


def draw_agent(surface: Surface, centre: Vector2, radius: float, facing: int = 2) -> None:
    picture = agent_picture(max(2, round(radius)), facing)
    surface.blit(picture, picture.get_rect(center=centre))
