"""The light theme and the dark one, which give each colour role and each palette its colours."""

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
    Role.PATH: ("ffd0e2", "751f4a"),
    Role.MARK: ("6a3fc4", "c9b3ff"),
    Role.UNTRIED: ("e9ebf2", "212432"),
    Role.FLASH: ("fff06b", "695c06"),
    Role.POSITIVE: ("f5a623", "e8a03c"),
    Role.NEGATIVE: ("5b86e5", "6f9bf5"),
    Role.NUMERAL: ("2e3554", "dadeec"),
    Role.FLOOR: ("eef0f5", "2a2e3f"),
    Role.ICE: ("d3eefb", "23506b"),
    Role.FROST: ("4fb0e0", "5aa9d0"),
    Role.WIND: ("28507f", "a9d3f5"),
    Role.WALL: ("4a5169", "565d78"),
    Role.CLIFF: ("271c35", "08060e"),
    Role.ROCK: ("9a7c86", "80667a"),
    Role.TRAP: ("a8322d", "a8322d"),
    Role.HOLE: ("12305c", "061326"),
    Role.GOAL: ("ffd166", "ffc94d"),
    Role.SPECIAL: ("e0d6fa", "4d3d80"),
    Role.KEY: ("e3e8f7", "323a57"),
    Role.COIN: ("fff0cc", "463b22"),
    Role.DOOR: ("4a5169", "565d78"),
    Role.WOOD: ("b5733a", "a86a36"),
    Role.RUBY: ("f0554d", "f0554d"),
    Role.JADE: ("45c585", "45c585"),
    Role.AMETHYST: ("ab82f5", "ab82f5"),
    Role.SILVER: ("cdd3e0", "b9c0d2"),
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
# Every shade is light in the light theme and dark in the dark one, so that one ink suits them all.
_VALUES = (  # far below the scale, its low end, zero, its high end, and far above it
    "ffb9a6 d9b0ee 86a9f2 bfd1fa fffefa ffdc94 f9ae2e d9c83e 8fd06a",
    "96303a 653fa3 2a53b4 2a3f78 292c3a 5c3c22 934a03 64610a 24662e",
)
_AMOUNTS = ("f1f4f4 b4e4dc 5cc4b8", "232a31 17494b 0a6660")
PALETTES = {  # light, dark: from the lowest number to the highest
    "value": _VALUES,
    "cost": tuple(" ".join(reversed(codes.split())) for codes in _VALUES),
    "error": ("b79cf0 dbcdf6 fffefa b4e4dc 5cc4b8", "6a3fb0 483672 292c3a 17494b 0a6660"),
    "count": _AMOUNTS,
    "probability": _AMOUNTS,
}
VALUE_PLACES = np.array([0, 1, 2, 4, 6, 8, 10, 11, 12]) / 12  # of the colours of values


@dataclass(frozen=True)
class Theme:
    """A set of colours for the whole program."""

    name: str
    place: int  # the index of its colour, in each pair of `LOOKS` and `PALETTES`

    @cached_property
    def _colours(self) -> dict[Colour, RGB]:
        return {role: _from_hex(pair[self.place]) for role, pair in LOOKS.items()}

    def rgb(self, colour: Colour) -> RGB:
        """Return a role's colour, or a given colour as it is."""
        return self._colours.get(colour, colour)  # type: ignore[arg-type]

    def mix(self, one: Colour, other: Colour, share: float) -> RGB:
        """Return the colour that lies this share of the way from one colour to the other."""
        pairs = zip(self.rgb(one), self.rgb(other), strict=True)
        red, green, blue = (round(a + (b - a) * share) for a, b in pairs)
        return red, green, blue

    def ink_on(self, ground: Colour) -> RGB:
        """Return black or white, whichever is easier to read on the ground."""
        return _ink_on(self.rgb(ground))

    def palette(self, name: str) -> tuple[RGB, ...]:
        """Return a scale's shades, and after them the colour of untried values."""
        return _palette(self, name)


LIGHT, DARK = Theme("light", 0), Theme("dark", 1)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


def theme_named(name: str) -> Theme:
    """Return the theme that has this name, or raise an error that lists the names."""
    if name not in THEMES:
        raise PlaygroundError(f"theme must be light or dark, not {name!r}")
    return THEMES[name]


def contrast(one: RGB, other: RGB) -> float:
    """Return the contrast ratio of two colours, as WCAG defines it. Text needs 4.5."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: RGB) -> float:
    shares = (channel / 255 for channel in colour)
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@cache
def _ink_on(ground: RGB) -> RGB:
    """Return black or white. The better one has a contrast of at least 4.58 with any ground."""
    return max((BLACK, WHITE), key=lambda ink: contrast(ink, ground))


@cache
def _palette(theme: Theme, name: str) -> tuple[RGB, ...]:
    anchors = [_from_hex(code) for code in PALETTES[name][theme.place].split()]
    known = VALUE_PLACES if name in ("value", "cost") else np.linspace(0, 1, len(anchors))
    places = np.linspace(0, 1, SHADES)
    channels = [np.interp(places, known, channel).round() for channel in zip(*anchors, strict=True)]
    shades = [(int(red), int(green), int(blue)) for red, green, blue in zip(*channels, strict=True)]
    return *shades, theme.rgb(Role.UNTRIED)


def _from_hex(code: str) -> RGB:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue
