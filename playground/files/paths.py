"""Where files live, and how they are written."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import platformdirs

from playground.core.errors import PlaygroundError


def bundled(folder: str) -> Path:
    """Return the shipped `assets` or `levels` folder, in a wheel or in a checkout."""
    package = Path(__file__).parents[1]
    return (package / "bundled" if (package / "bundled").is_dir() else package.parent) / folder


def user_folder(name: str) -> Path:
    """Return a folder of the user's own data, which may not exist yet."""
    home = os.environ.get("PLAYGROUND_HOME") or platformdirs.user_data_dir("rl-playground", False)
    return Path(home) / name


def typed_path(text: str | Path) -> Path:
    """Return the path, with `~` for the home folder. Path's own method raises on `~unknown`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def is_file(path: Path) -> bool:
    """Return whether a file exists. Path's own method raises on a name that none could have."""
    return os.path.isfile(path)  # noqa: PTH113


def write_atomically(path: Path, data: bytes) -> None:
    """Leave either the old file or the whole new one, whatever goes wrong."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write every file whole, or raise an error and leave them all as they were."""
    targets = {path: Path(os.path.realpath(path)) for path in files}
    with ExitStack() as drafts, ExitStack() as undo:
        new, old = {}, {}
        try:
            for path, target in targets.items():
                if target.exists() and not os.access(target, os.W_OK):
                    raise PlaygroundError(f"{path}: cannot be written: the file is read-only")
                new[path] = drafts.enter_context(_draft(target, files[path]))
                if target.exists() and len(files) > 1:
                    old[path] = drafts.enter_context(_draft(target, target.read_bytes()))
            for path, target in targets.items():
                new[path].replace(target)
                undo.callback(partial(old[path].replace, target) if path in old else target.unlink)
        except OSError as error:
            raise cannot_write(path, error) from error
        undo.pop_all()


@contextmanager
def _draft(target: Path, data: bytes) -> Iterator[Path]:
    """Yield a temporary file beside `target` that holds the data, ready to take its place."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def cannot_write(path: Path, error: OSError) -> PlaygroundError:
    message = f"{path}: cannot be written: {error.strerror}"
    if os.name == "nt" and isinstance(error, PermissionError) and is_file(path):
        message += ". If another program, such as a spreadsheet, has it open, close it there"
    return PlaygroundError(message)
