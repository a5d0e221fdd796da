"""Finding levels by path or by name."""

import os
from pathlib import Path

from playground.files import bundled, user_folder
from playground.levels.fields import suggestion
from playground.levels.reader import LevelError

SUFFIXES = (".yaml", ".yml")
BUILT_IN_WORLDS = ("mountain-car",)  # names of worlds that have no file


def shipped_levels() -> list[Path]:
    return yaml_files(bundled("levels"))


def saved_levels() -> list[Path]:
    return yaml_files(user_folder("levels"))


def yaml_files(folder: Path) -> list[Path]:
    """Those directly in the folder, by name, without the hidden ones that editors leave."""
    paths = (path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES)
    return sorted(filter(os.path.isfile, paths), key=lambda path: (path.stem.casefold(), path.name))


def find_level(name_or_path: str | Path) -> Path:
    """A file's path, else a shipped level's name, else a saved level's."""
    name, path = str(name_or_path), Path(os.path.expanduser(name_or_path))  # noqa: PTH111
    if os.path.isfile(path):  # noqa: PTH113 (Path's own methods raise on odd names)
        return path
    levels = shipped_levels() + saved_levels()
    for spell in (str, str.casefold):
        for level in levels:
            if spell(name) == spell(level.stem):
                return level
    if name and os.path.lexists(path):
        return path  # reading it says what it is instead of a file
    advice = suggestion(path.stem, [*(level.stem for level in levels), *BUILT_IN_WORLDS])
    raise LevelError(f"there is no file or level {name!r}; {advice}")
