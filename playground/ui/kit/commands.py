"""The named commands, which keys, buttons, menus, the help and tests all go through."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

Action = Callable[[], object]
ARROWS = ("Up", "Right", "Down", "Left")


class Command(NamedTuple):
    """A named action, with the keys that do it and its line in the help."""

    name: str  # which its button or menu entry shows, unless that has a label of its own
    action: Action | None  # None while it cannot be used
    keys: tuple[str, ...] = ()
    help: str = ""  # without it, the help screen leaves the command out
    shown: str = ""  # in the help, in place of the keys
    repeats: bool = False  # while its key is held

    @property
    def key_text(self) -> str:
        """The command's keys, as the help writes them."""
        text = self.shown or " or ".join(self.keys)
        return text.replace("Ctrl", "Cmd") if sys.platform == "darwin" else text


def command_group(
    name: str, keys: Sequence[str], shown: str, help: str, action: Callable[[int], object]
) -> list[Command]:
    """Return commands that share one line of help. The action is told which key was pressed."""
    return [
        Command(f"{name} {key}", partial(action, k), (key,), "" if k else help, shown, True)
        for k, key in enumerate(keys)
    ]


def arrow_commands(
    name: str, help: str, action: Callable[[int], object], modifier: str = ""
) -> list[Command]:
    """Return a command for each arrow key. The action is given 0 to 3, clockwise from up."""
    shown = f"{modifier}Arrows" if modifier else "Arrows or WASD"
    return command_group(name, [modifier + arrow for arrow in ARROWS], shown, help, action)


def digit_commands(
    name: str, count: int, help: str, action: Callable[[int], object]
) -> list[Command]:
    """Return a command for each of the first digits. The action is given 0 for the key 1."""
    digits = "123456789"[:count]
    return command_group(name, digits, f"1 to {len(digits)}", help, action)
