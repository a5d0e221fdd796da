"""What each colour role looks like, in the light theme and the dark one."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from playground.core.errors import PlaygroundError
from playground.presenters.roles import Role
from playground.presenters.scales import SHADES

RGB: TypeAlias = tuple[int, int, int]
Colour: TypeAlias = Role | RGB

BLACK, WHITE = (0, 0, 0), (255, 255, 255)

LOOKS = {  # light, dark
    Role.BACKGROUND: ("f6f7fb", "0f111a"),
    Role.PANEL: ("ffffff", "191c28"),
    Role.RAISED: ("ebedf5", "272b3b"),
    Role.HOVER: ("dde0ec", "343a4e"),
    Role.LINE: ("858ca3", "6f7792"),
    Role.TEXT: ("171923", "eceef6"),
    Role.MUTED: ("565d78", "a9b0c7"),
    Role.ACCENT: ("cb1a62", "ff7ab0"),
    Role.ON_ACCENT: ("ffffff", "171923"),
    Role.GOOD: ("0b7551", "5fdba7"),
    Role.BAD: ("b9251c", "ff9188"),
    Role.HIGHLIGHT: ("fff3d6", "40361c"),
    Role.OLD: ("b43f0b", "ffa463"),
    Role.FUTURE: ("0b7551", "5fdba7"),
    Role.AGENT: ("d61f69", "ff5c9f"),
    Role.PATH: ("ffd5e5", "7d2450"),
    Role.MARK: ("6a3fc4", "c9b3ff"),
    Role.UNTRIED: ("eef0f5", "20232f"),
    Role.FAR_LOWER: ("ffc9c0", "6e2a2e"),
    Role.FLOOR: ("eef0f5", "2a2e3f"),
    Role.ICE: ("d3eefb", "23506b"),
    Role.WALL: ("4a5169", "565d78"),
    Role.CLIFF: ("271c35", "08060e"),
    Role.SPIKE: ("8a6f7e", "6b5666"),
    Role.HOLE: ("12305c", "061326"),
    Role.GOAL: ("ffd166", "ffc94d"),
    Role.SPECIAL: ("e0d6fa", "4d3d80"),
    Role.SKY: ("edf2fd", "1b2440"),
    Role.HILLS: ("b3d0e6", "283c62"),
    Role.GRASS: ("7fbf8e", "245c4c"),
    Role.ROAD: ("5b6373", "323744"),
    Role.FLAME: ("ff9a1f", "ffb454"),
    Role.GLASS: ("bee4fa", "bee4fa"),
    Role.BLACK: ("171923", "171923"),
    Role.WHITE: ("ffffff", "ffffff"),
    # After Okabe and Ito's colours, which colour-blind eyes can tell apart.
    Role.SERIES_1: ("0068a5", "56b4e9"),
    Role.SERIES_2: ("b84f00", "e69f00"),
    Role.SERIES_3: ("007557", "2fc79a"),
    Role.SERIES_4: ("a3457c", "e08fbc"),
    Role.SERIES_5: ("7a6a00", "f0e442"),
    Role.SERIES_6: ("3c4556", "d0d6e2"),
}
PALETTES = {  # light, dark: from the lowest value to the highest
    "value": (
        "3fa9c4 62c2bc 96d6b5 c6e9b0 e9f7b2 ffffc9",
        "46286f 3b528b 2c728e 21918c 3fb874 a0da39",
    ),
    "count": ("eef1f6 bcd7f0 74b0e0 2f7fc4", "242b3a 2c528c 4696cd bee6fa"),
    "error": ("5aa2e6 b9d7f5 f1f2f5 f8d2a8 ec9440", "82c3ff 3068b0 282e3c aa6028 ffbe6e"),
}


@dataclass(frozen=True)
class Theme:
    name: str
    place: int  # in each pair above

    @cached_property
    def _colours(self) -> dict[Colour, RGB]:
        return {role: _from_hex(pair[self.place]) for role, pair in LOOKS.items()}

    def rgb(self, colour: Colour) -> RGB:
        return self._colours.get(colour, colour)  # type: ignore[arg-type]

    def mix(self, one: Colour, other: Colour, share: float) -> RGB:
        pairs = zip(self.rgb(one), self.rgb(other), strict=True)
        red, green, blue = (round(a + (b - a) * share) for a, b in pairs)
        return red, green, blue

    def ink_on(self, ground: Colour) -> RGB:
        return _ink_on(self.rgb(ground))

    def palette(self, name: str) -> tuple[RGB, ...]:
        """A scale's shades, then those for untried and far lower values."""
        return _palette(self, name)


LIGHT, DARK = Theme("light", 0), Theme("dark", 1)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


def theme_named(name: str) -> Theme:
    if name not in THEMES:
        raise PlaygroundError(f"theme must be light or dark, not {name!r}")
    return THEMES[name]


def contrast(one: RGB, other: RGB) -> float:
    """As WCAG defines it. Text needs 4.5."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: RGB) -> float:
    shares = (channel / 255 for channel in colour)
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@cache
def _ink_on(ground: RGB) -> RGB:
    """Black or white. The better of the two has a contrast of at least 4.58 with any ground."""
    return max((BLACK, WHITE), key=lambda ink: contrast(ink, ground))


@cache
def _palette(theme: Theme, name: str) -> tuple[RGB, ...]:
    """A cost is a value turned round, so that one colour means good on every board."""
    anchors = [
        _from_hex(code) for code in PALETTES.get(name, PALETTES["value"])[theme.place].split()
    ]
    places, known = np.linspace(0, 1, SHADES), np.linspace(0, 1, len(anchors))
    channels = [np.interp(places, known, channel).round() for channel in zip(*anchors, strict=True)]
    shades = [(int(red), int(green), int(blue)) for red, green, blue in zip(*channels, strict=True)]
    return (
        *shades[:: -1 if name == "cost" else 1],
        theme.rgb(Role.UNTRIED),
        theme.rgb(Role.FAR_LOWER),
    )


def _from_hex(code: str) -> RGB:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue
