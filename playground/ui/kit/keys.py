"""Keys are declared once, by name. The help screen is made from the same list."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pygame

KEY_REPEAT = 350, 70  # milliseconds: before a held key repeats, and between repeats
ARROWS = ("Up", "Right", "Down", "Left")
BY_POSITION = {
    pygame.KSCAN_W: "Up",
    pygame.KSCAN_D: "Right",
    pygame.KSCAN_S: "Down",
    pygame.KSCAN_A: "Left",
}
ALIASES = {"Return": "Enter", "Escape": "Esc", "=": "+"}


class Key(NamedTuple):
    name: str
    help: str  # empty where another key's line covers it
    action: Callable[[], object]
    shown: str = ""  # in the help, in place of the name


def family(
    names: Sequence[str], shown: str, help: str, action: Callable[[int], object]
) -> list[Key]:
    """Keys that share one line of help. The action is told which of them was pressed."""
    return [Key(name, "" if k else help, partial(action, k), shown) for k, name in enumerate(names)]


def arrow_keys(help: str, action: Callable[[int], object], modifier: str = "") -> list[Key]:
    names = [modifier + name for name in ARROWS]
    return family(names, modifier + "Arrows" if modifier else "Arrows or WASD", help, action)


def names_of(event: pygame.Event) -> list[str]:
    """What a key press may stand for, most fitting first."""
    name = pygame.key.name(event.key).strip("[]").title()
    if not name.isascii() or not name:  # a layout with no Latin letters goes by position
        letter = event.scancode - pygame.KSCAN_A
        name = chr(ord("A") + letter) if 0 <= letter < 26 else name
    if pygame.KSCAN_1 <= event.scancode <= pygame.KSCAN_9:
        name = str(event.scancode - pygame.KSCAN_1 + 1)
    name = ALIASES.get(name, name)
    shift = "Shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return [f"Ctrl+{shift}{name}"]
    place = [shift + BY_POSITION[event.scancode]] if event.scancode in BY_POSITION else []
    return [*place, shift + name, name]
