"""Where files live, and how they are written."""

import os
import shutil
import uuid
from pathlib import Path

import platformdirs

from playground.errors import PlaygroundError


def bundled(folder: str) -> Path:
    """The shipped `assets` or `levels`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return (package / "bundled" if (package / "bundled").is_dir() else package.parent) / folder


def user_folder(name: str) -> Path:
    """A folder of the user's own data, which may not exist yet."""
    home = os.environ.get("PLAYGROUND_HOME") or platformdirs.user_data_dir("rl-playground", False)
    return Path(home) / name


def typed_path(text: str | Path) -> Path:
    """With `~` for the home folder. Path's own method raises on an unknown `~name`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def is_file(path: Path) -> bool:
    """False too for a name that no file could have, on which Path's own method raises."""
    return os.path.isfile(path)  # noqa: PTH113


def write_atomically(path: Path, data: bytes) -> None:
    """Leave either the old file or the whole new one, whatever goes wrong."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PlaygroundError(f"{path}: cannot be written: the file is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError) -> PlaygroundError:
    message = f"{path}: cannot be written: {error.strerror}"
    if os.name == "nt" and isinstance(error, PermissionError) and is_file(path):
        message += ". If another program, such as a spreadsheet, has it open, close it there"
    return PlaygroundError(message)
