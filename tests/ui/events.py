"""The events that SDL sends for keys, typing and the mouse."""

import pygame
from pygame.typing import Point

from playground.ui.app import App

Event = pygame.Event
MODIFIER_KEYS = {
    pygame.KMOD_LCTRL: (pygame.K_LCTRL, pygame.KSCAN_LCTRL),
    pygame.KMOD_LSHIFT: (pygame.K_LSHIFT, pygame.KSCAN_LSHIFT),
    pygame.KMOD_LALT: (pygame.K_LALT, pygame.KSCAN_LALT),
}
SIGN_KEYS = {"-": "minus", "=": "equals", ",": "comma", ".": "period", "/": "slash", " ": "space"}
SHIFTED = dict(zip("1234567890-=,./", "!@#$%^&*()_+<>?", strict=True))
CONTROL_CHARACTERS = {
    "return": "\r",
    "tab": "\t",
    "escape": "\x1b",
    "backspace": "\b",
    "delete": "\x7f",
}


def key_events(name: str, mod: int = 0, letter: str = "") -> list[Event]:
    """Return what SDL sends under X11 for a key of a US keyboard: its press, text and release.

    Each modifier is a key press of its own. `letter` is what another layout has on that key.
    """
    key = ord(letter) if letter else pygame.key.key_code(name)
    scancode = getattr(pygame, "KSCAN_" + SIGN_KEYS.get(name, name).upper().replace(" ", ""))
    typed = chr(key) if len(name) == 1 or name == "space" else CONTROL_CHARACTERS.get(name, "")
    if mod & pygame.KMOD_SHIFT:
        typed = SHIFTED.get(typed, typed.upper())
    if mod & pygame.KMOD_CTRL and typed.isascii() and typed.isalpha():
        typed = chr(ord(typed) % 32)
    before, after, held = [], [], 0
    for flag, (code, place) in MODIFIER_KEYS.items():
        if mod & flag:
            after.append(Event(pygame.KEYUP, key=code, scancode=place, mod=held, unicode=""))
            held |= flag
            before.append(Event(pygame.KEYDOWN, key=code, scancode=place, mod=held, unicode=""))
    fields = {"key": key, "scancode": scancode, "mod": held, "unicode": typed}
    text = [Event(pygame.TEXTINPUT, text=typed)] if typed and typed.isprintable() else []
    return [
        *before,
        Event(pygame.KEYDOWN, fields),
        *text,
        Event(pygame.KEYUP, fields),
        *after[::-1],
    ]


def typing_events(text: str) -> list[Event]:
    """Return the events of typing this text. What has no key here comes as from an input method."""
    unshifted = {shifted: plain for plain, shifted in SHIFTED.items()}
    events = []
    for char in text:
        plain = unshifted.get(char, char.lower())
        if char.isascii() and (plain.isalnum() or plain in SIGN_KEYS):
            events += key_events(plain.replace(" ", "space"), pygame.KMOD_SHIFT * (plain != char))
        else:
            events.append(Event(pygame.TEXTINPUT, text=char))
    return events


def drag_events(points: list[tuple[int, int]], button: int = 1) -> list[Event]:
    """A click, if there is one point."""
    moves = [Event(pygame.MOUSEMOTION, pos=p, rel=(0, 0), buttons=(0, 0, 0)) for p in points]
    down = Event(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button)
    return [moves[0], down, *moves[1:], Event(pygame.MOUSEBUTTONUP, pos=points[-1], button=button)]


def mouse_at(app: App, point: Point) -> tuple[int, int]:
    """Where the mouse must be, to be at this point of the canvas."""
    scale = app.gui.canvas.scale / app.gui.density
    return round(point[0] * scale), round(point[1] * scale)
