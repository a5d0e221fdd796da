"""Finding levels by path or by name."""

import itertools
import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from playground.core.wording import suggestion
from playground.files.paths import bundled, is_file, typed_path, user_folder
from playground.files.source import LevelError

SUFFIXES = (".yaml", ".yml")
SHIPPED = "shipped:"  # before a name, for the shipped level even if the user has one of that name
WINDOWS_DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[0-9¹²³]")


def shipped_levels() -> list[Path]:
    return yaml_files(bundled("levels"))


def saved_levels() -> list[Path]:
    return yaml_files(user_folder("levels"))


def yaml_files(folder: Path) -> list[Path]:
    """Return the YAML files directly in a folder, by name, but for editors' hidden ones."""
    paths = (path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES)
    return sorted(filter(is_file, paths), key=lambda path: (path.stem.casefold(), path.name))


def find_level(name_or_path: str | Path, others: Iterable[str] = ()) -> Path:
    """Find a file by its path, else a saved level by its name, else a shipped one.

    `others` are further names to suggest, if this one is misspelt.
    """
    name, path = str(name_or_path), typed_path(name_or_path)
    if found := own_level(name) or _named(bare_name(name), shipped_levels()):
        return found
    if name and os.path.lexists(path):
        return path  # reading it says what it is instead of a file
    levels = shipped_levels() + (saved_levels() if name == bare_name(name) else [])
    advice = suggestion(bare_name(path.stem), [*(level.stem for level in levels), *others])
    raise LevelError(f"there is no file or level {name!r}; {advice}")


def own_level(name: str) -> Path | None:
    """Return the user's file that has this path or this name. It comes before a shipped level."""
    path = typed_path(name)
    return path if is_file(path) else _named(name, saved_levels())


def bare_name(name: str) -> str:
    """Return a level's name without `shipped:` before it."""
    return name[len(SHIPPED) :] if name.lower().startswith(SHIPPED) else name


def shipped_name(name: str) -> str:
    """Return the shortest name that opens this shipped level or built-in world."""
    return SHIPPED + name if own_level(name) else name


def name_in(folder: Path, name: str) -> str:
    """Return the level that a lesson or an experiment in this folder means by a name.

    A shipped one keeps to the shipped level, whatever the user has saved.
    """
    shipped = folder.resolve().is_relative_to(bundled("levels").resolve())
    return shipped_name(name) if shipped and not Path(name).suffix else name


def _named(name: str, levels: list[Path]) -> Path | None:
    """Return the level of this name, or else one whose name differs only in its letter case."""
    same = [path for path in levels if path.stem.casefold() == name.casefold()]
    return min(same, key=lambda path: path.stem != name, default=None)


def is_shipped(path: Path) -> bool:
    return Path(os.path.realpath(path)).parent == bundled("levels").resolve()


def saved_path(file_name: str, reserved: Iterable[str] = ()) -> Path:
    """Return where a level of that file name is, or would be, in the user's folder.

    Any text will do, but a new file may not take a shipped level's name.
    """
    stem = safe_stem(file_name)
    if saved := _named(stem, saved_levels()):
        return saved
    if stem.casefold() in _shipped_names(reserved):
        raise LevelError(f"{stem!r} is the name of a shipped level; choose another file name")
    return user_folder("levels") / f"{stem}.yaml"


def free_file_name(level_name: str, reserved: Iterable[str] = ()) -> str:
    """Return a file name that recalls the level's name, and that no other level has."""
    stem = safe_stem(level_name.lower(), longest=50)
    taken = _shipped_names(reserved) | {
        path.stem.casefold() for path in user_folder("levels").glob("*")
    }
    names = (stem if copy == 1 else f"{stem}-{copy}" for copy in itertools.count(1))
    return next(name for name in names if name.casefold() not in taken)


def _shipped_names(reserved: Iterable[str]) -> set[str]:
    return {*(path.stem for path in shipped_levels()), *reserved}


def safe_stem(text: str, longest: int = 60) -> str:
    """Return a file name of under 255 bytes: the text's words, in any script, joined by hyphens."""
    text = re.sub(r"(?i)\.ya?ml$", "", unicodedata.normalize("NFC", text.strip()))
    kept = (c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    stem = "-".join("".join(kept).split())[:longest].rstrip("-") or "level"
    return f"{stem}-level" if WINDOWS_DEVICES.fullmatch(stem) else stem
