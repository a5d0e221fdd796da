"""Files that the program writes. One replaces only a file of its own kind."""

import os
import re
import stat
import unicodedata
import uuid
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from playground.errors import PlaygroundError
from playground.files import cannot_write


class Kind(NamedTuple):
    name: str
    holds: Callable[[Path], bool]  # whether a file is of this kind


def beginning(pattern: bytes) -> Callable[[Path], bool]:
    def holds(path: Path) -> bool:
        with path.open("rb") as file:
            return re.match(pattern, file.read(2000), re.DOTALL) is not None

    return holds


def csv_with(header: bytes) -> Callable[[Path], bool]:
    """A file with more columns than we write is one that someone has worked on."""
    return beginning(rb"(\xef\xbb\xbf)?(" + header + rb")(\r|\n|$)")


def _is_saved_run(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "run.json" in archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


SAVED_RUN = Kind("a saved run", _is_saved_run)
PNG = Kind("a PNG picture", beginning(rb"\x89PNG"))
GIF = Kind("a GIF", beginning(rb"GIF8"))
SVG = Kind("an SVG picture", beginning(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?(<![^>]*>\s*)*<svg"))
PDF = Kind("a PDF file", beginning(rb"%PDF"))
PICTURES = {".png": PNG, ".svg": SVG, ".pdf": PDF, ".gif": GIF}
CURVES = Kind(
    "a file of learning curves",
    csv_with(rb"run,episode,return,steps|first_episode,last_episode,mean_return,mean_steps"),
)
Q_TABLE = Kind("a Q-table", csv_with(rb"state,action,q"))
RESULT_TABLE = Kind(
    "an experiment's table",
    csv_with(rb"label,(\w+,)*mean,mean_margin,final,final_margin,cut(,diverged)?"),
)
RESULT_CURVES = Kind("an experiment's curves", csv_with(rb"label,(\w+,)*episode,mean,low,high"))


def identity(path: Path) -> str:
    """The same for two names of one file, even where a disk ignores letter case."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()


def check_output(path: Path, kind: Kind) -> None:
    """Raises unless the file can be written, and nothing of another kind would be lost by it."""
    try:
        target = Path(os.path.realpath(path))
        if _exists(target):
            _check_replaceable(path, target, kind)
        folder = next(filter(_exists, target.parents), None)
        if folder is None:
            raise PlaygroundError(f"{path}: cannot be written: there is no drive {target.anchor}")
        # Not `tempfile`, which on Windows tries for ever in a folder that it is denied.
        probe = folder / f".{uuid.uuid4().hex}".ljust(len(target.name), "x")  # as long a name
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise cannot_write(path, error) from error


def _check_replaceable(path: Path, target: Path, kind: Kind) -> None:
    status = target.stat()
    if not stat.S_ISREG(status.st_mode):
        raise PlaygroundError(f"{path}: is a folder, pipe or device; name a file")
    if not os.access(target, os.W_OK):
        raise PlaygroundError(f"{path}: cannot be written: the file is read-only")
    target.open("r+b").close()  # fails while a spreadsheet on Windows has it open
    if status.st_size and not kind.holds(target):
        raise PlaygroundError(
            f"{path}: is not {kind.name}, so it is not replaced; name another file"
        )


def _exists(file: Path) -> bool:
    """Raises if the name is one that no file could have."""
    try:
        file.lstat()
    except FileNotFoundError:
        return False
    return True
