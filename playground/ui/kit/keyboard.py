"""What a key press stands for, on any layout, and when a held key repeats."""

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


def names_of(event: pygame.Event) -> list[str]:
    """The most fitting first: what the key types comes before where it lies."""
    name, typed = pygame.key.name(event.key).strip("[]").title(), event.unicode
    letter, digit = event.scancode - pygame.KSCAN_A, event.scancode - pygame.KSCAN_1 + 1
    shift = "Shift+" if event.mod & pygame.KMOD_SHIFT else ""
    if not (name and name.isascii()) and 0 <= letter < 26:  # a layout with no Latin letters
        name = chr(ord("A") + letter)
    name = ALIASES.get(name, name)
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return [f"Ctrl+{shift}{digit if 1 <= digit <= 9 else name}"]
    if event.mod & pygame.KMOD_ALT and name in WASD.values():
        return [f"Alt+{name}"]
    if 1 <= digit <= 9:
        return [ALIASES.get(typed, typed) if typed in SIGNS else str(digit)]
    signs = [ALIASES.get(typed, typed)] if typed in SIGNS else []
    place = [shift + WASD[event.scancode]] if event.scancode in WASD else []
    return [*signs, shift + name, *place, name]


class InputMethod:
    """Outside a text box, an input method would swallow letter keys, so text input is stopped.

    Without one it stays on, since only then does a key say which sign it types.
    """

    def __init__(self) -> None:
        self._in_use = any(
            locale["language"] in COMPOSED for locale in pygame.system.get_pref_locales()
        )
        self._on = True

    def notice(self, event: pygame.Event) -> None:
        self._in_use |= event.type == pygame.TEXTEDITING and bool(event.text)

    def follow(self, typing: bool) -> None:
        if (wanted := typing or not self._in_use) != self._on:
            self._on = wanted
            if wanted:
                pygame.key.start_text_input()
            else:
                pygame.key.stop_text_input()


class KeyRepeat:
    """At most once a frame. pygame's own timer piles up repeats during a slow frame."""

    def __init__(self) -> None:
        self.held: pygame.Event | None = None
        self._wait = 0.0
        self._fresh = False

    def notice(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self.held, self._wait, self._fresh = event, DELAY, True
        elif event.type == pygame.WINDOWFOCUSLOST or (
            event.type == pygame.KEYUP and self.held and event.scancode == self.held.scancode
        ):
            self.held = None

    def due(self, seconds: float) -> pygame.Event | None:
        """Call it once a frame, after the frame's events."""
        self._wait -= 0 if self._fresh else seconds
        self._fresh = False
        if self._wait > 0:
            return None
        self._wait = INTERVAL
        return self.held
