"""The meaning of a key press on any layout, whether it types, and when a held key repeats."""

import pygame

DELAY, INTERVAL = 0.35, 0.07  # seconds: before a held key repeats, and between repeats
WASD = {
    pygame.KSCAN_W: "Up",
    pygame.KSCAN_D: "Right",
    pygame.KSCAN_S: "Down",
    pygame.KSCAN_A: "Left",
}
ALIASES = {"Return": "Enter", "Escape": "Esc", "=": "+"}
COMPOSED = ("ja", "ko", "vi", "zh")  # languages that are typed through an input method
SIGNS = ("+", "-", "=", ",", ".")
CTRL = pygame.KMOD_CTRL | pygame.KMOD_GUI  # a Mac has Cmd for it


def latin_key(event: pygame.Event) -> int:
    """Return the key's code, or for a letter that is not Latin, that of the US key in its place."""
    name, letter = pygame.key.name(event.key), event.scancode - pygame.KSCAN_A
    foreign = not (name and name.isascii()) and 0 <= letter < 26
    return int(pygame.K_a + letter if foreign else event.key)


def names_of(event: pygame.Event) -> list[str]:
    """Return the names that a key press may stand for: what it types, and then where it lies."""
    name, typed = pygame.key.name(latin_key(event)).strip("[]").title(), event.unicode
    digit = event.scancode - pygame.KSCAN_1 + 1
    shift = "Shift+" if event.mod & pygame.KMOD_SHIFT else ""
    name = ALIASES.get(name, name)
    if event.mod & CTRL:
        return [f"Ctrl+{shift}{digit if 1 <= digit <= 9 else name}"]
    if event.mod & pygame.KMOD_ALT and name in WASD.values():
        return [f"Alt+{name}"]
    if 1 <= digit <= 9:
        return [ALIASES.get(typed, typed) if typed in SIGNS else str(digit)]
    signs = [ALIASES.get(typed, typed)] if typed in SIGNS else []
    place = [shift + WASD[event.scancode]] if event.scancode in WASD else []
    return [*signs, shift + name, *place, name]


class CommandText:
    """A filter that picks out the text events of keys that were pressed as commands.

    SDL follows a key press with its text, again and again while the key is held, and for some
    keys even with Ctrl. That text must not reach a text box, such as one that the key has opened.
    """

    def __init__(self) -> None:
        self._command_key: int | None = None  # its scancode, until it is released

    def matches(self, event: pygame.Event, typing: bool) -> bool:
        """Return whether the event is such text. Every event must come here before it is used."""
        if event.type == pygame.KEYDOWN:
            shortcut = event.mod & CTRL and not event.mod & pygame.KMOD_ALT  # Ctrl+Alt is AltGr
            self._command_key = event.scancode if shortcut or not typing else None
        elif event.type == pygame.KEYUP and event.scancode == self._command_key:
            self._command_key = None
        return event.type == pygame.TEXTINPUT and self._command_key is not None


class InputMethod:
    """A switch that stops an input method outside text boxes, where it would swallow letters.

    Without one it stays on, since only then does a key say which sign it types.
    """

    def __init__(self) -> None:
        self._in_use = any(
            locale["language"] in COMPOSED for locale in pygame.system.get_pref_locales()
        )
        self._on = True

    def notice(self, event: pygame.Event) -> None:
        """Learn from an event whether an input method is in use."""
        self._in_use |= event.type == pygame.TEXTEDITING and bool(event.text)

    def follow(self, typing: bool) -> None:
        """Start or stop text input, to suit whether a text box is open."""
        if (wanted := typing or not self._in_use) != self._on:
            self._on = wanted
            if wanted:
                pygame.key.start_text_input()
            else:
                pygame.key.stop_text_input()


class KeyRepeat:
    """A timer that repeats a held key at most once a frame.

    pygame's own timer piles up repeats during a slow frame.
    """

    def __init__(self) -> None:
        self.held: pygame.Event | None = None
        self._wait = 0.0
        self._fresh = False

    def notice(self, event: pygame.Event) -> None:
        """Learn from an event which key is held."""
        if event.type == pygame.KEYDOWN:
            self.held, self._wait, self._fresh = event, DELAY, True
        elif event.type == pygame.WINDOWFOCUSLOST or (
            event.type == pygame.KEYUP and self.held and event.scancode == self.held.scancode
        ):
            self.held = None

    def due(self, seconds: float) -> pygame.Event | None:
        """Return the held key's event if it is time to repeat it. Call this once a frame."""
        self._wait -= 0 if self._fresh else seconds
        self._fresh = False
        if self._wait > 0:
            return None
        self._wait = INTERVAL
        return self.held
