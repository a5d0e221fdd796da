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
        if typed in SIGNS:
            return [ALIASES.get(typed, typed)]
        # Where the system does not say what was typed, Shift and a digit is most often a plus.
        return ["+" if shift and name.isdigit() and not typed else str(digit)]
    signs = [ALIASES.get(typed, typed)] if typed in SIGNS else []
    place = [shift + WASD[event.scancode]] if event.scancode in WASD else []
    return [*signs, shift + name, *place, name]


def stop_input_method() -> None:
    """Outside a text box it would swallow letter keys. Keys still say which sign they type."""
    pygame.key.stop_text_input()
    pygame.event.set_allowed((pygame.TEXTINPUT, pygame.TEXTEDITING))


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
