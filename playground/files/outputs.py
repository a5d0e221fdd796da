"""The files that the program writes for its users. Each replaces only what the program wrote.

Pictures, marks and feedback are files that people go on to change, so each gets a checksum, and
is replaced only while that checksum fits. Saved runs and tables are recognised by their form.
"""

import csv
import hashlib
import os
import re
import stat
import struct
import unicodedata
import uuid
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.files.paths import cannot_write, is_file, typed_path, write_together

CHECKSUM = re.compile(rb"RL Playground sha256 [0-9a-f]{64}")
FLOAT = r"-?(\d+\.\d+|\d(\.\d+)?e[+-]\d+|inf|nan)"  # as Python writes one
CHANGED = "has been changed since this program wrote it"
NO_CHECKSUM = "has no checksum to show that it is {} that this program wrote and nobody changed"


@dataclass(frozen=True)
class Kind(ABC):
    """A kind of output file, which can tell its own files from all others."""

    name: str

    @abstractmethod
    def objection(self, path: Path) -> str:
        """Return the reason why this existing file must be kept, or "" if it may be replaced."""

    def files(self, path: Path, data: bytes) -> dict[Path, bytes]:
        """Return the files that store `data` at `path` so that it is recognised later."""
        return {path: data}


@dataclass(frozen=True)
class ChecksumInside(Kind):
    """A format with room for a comment, which holds the checksum of the rest of the file."""

    comment: Callable[[bytes], bytes]  # spells a text as a comment of this format
    before: bytes  # The comment goes in front of the last occurrence of these bytes.

    def objection(self, path: Path) -> str:
        data = path.read_bytes()
        if not (found := CHECKSUM.search(data)):
            return NO_CHECKSUM.format(self.name)
        rest = data.replace(self.comment(found[0]), b"", 1)
        return "" if _checksum(rest) == found[0] else CHANGED

    def files(self, path: Path, data: bytes) -> dict[Path, bytes]:
        place = data.rindex(self.before)
        return {path: data[:place] + self.comment(_checksum(data)) + data[place:]}


class ChecksumBeside(Kind):
    """A format with no room for a comment, whose checksum is in a hidden file beside it."""

    def objection(self, path: Path) -> str:
        if not is_file(beside := self._beside(path)):
            return NO_CHECKSUM.format(self.name)
        return "" if beside.read_bytes() == _checksum(path.read_bytes()) else CHANGED

    def files(self, path: Path, data: bytes) -> dict[Path, bytes]:
        return {path: data, self._beside(path): _checksum(data)}

    def _beside(self, path: Path) -> Path:
        target = Path(os.path.realpath(path))
        return target.with_name(f".{target.name}.checksum")


@dataclass(frozen=True)
class ResultTable(Kind):
    """A CSV file of results. Other columns, notes or retyped numbers show someone's own work."""

    header: str  # a pattern for the first row; with rows below it, it follows a byte order mark
    last_cell: str  # a pattern for the last cell of every other row

    def objection(self, path: Path) -> str:
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            try:
                header = next(rows := csv.reader(file))
                found = re.fullmatch(f"(?P<bom>\ufeff)?({self.header})", ",".join(header))
                ours = found and all(
                    found["bom"]
                    and len(row) == len(header)
                    and re.fullmatch(self.last_cell, row[-1])
                    for row in rows
                )
            except csv.Error:
                ours = False
        return "" if ours else f"is not {self.name} as this program writes it"


class SavedRun(Kind):
    """A zip archive with a run's document in it."""

    def objection(self, path: Path) -> str:
        try:
            with zipfile.ZipFile(path) as archive:
                ours = "run.json" in archive.namelist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            ours = False
        return "" if ours else f"is not {self.name}"


def _checksum(data: bytes) -> bytes:
    return b"RL Playground sha256 " + hashlib.sha256(data).hexdigest().encode()


def markup_comment(text: bytes) -> bytes:
    """Return the text as a comment of HTML or SVG."""
    return b"<!-- %b -->\n" % text


def _png_comment(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))


SAVED_RUN = SavedRun("a saved run")
PNG = ChecksumInside("a PNG picture", _png_comment, b"\0\0\0\0IEND")
GIF = ChecksumInside("a GIF", lambda text: b"!\xfe%c%b\0" % (len(text), text), b";")
SVG = ChecksumInside("an SVG picture", markup_comment, b"</svg>")
PDF = ChecksumInside("a PDF file", lambda text: b"%% %b\n" % text, b"startxref")
LEVEL = ChecksumInside("a level", lambda text: b"# %b\n" % text, b"")
PICTURES = {".png": PNG, ".svg": SVG, ".pdf": PDF, ".gif": GIF}
CURVES = ResultTable(
    "a file of learning curves",
    "run,episode,return,steps|first_episode,last_episode,mean_return,mean_steps",
    rf"\d+|{FLOAT}",
)
Q_TABLE = ResultTable("a Q-table", "state,action,q", FLOAT)
RESULT_TABLE = ResultTable(
    "an experiment's table",
    r"label,(\w+,)*mean,mean_margin,final,final_margin,cut(,diverged)?",
    rf"\d+|{FLOAT}",
)
RESULT_CURVES = ResultTable(
    "an experiment's curves", r"label,(\w+,)*(episode|step),mean,low,high", f"({FLOAT})?"
)
RESULT_VALUES = ResultTable("an experiment's values", r"label,(\w+,)*state,value", f"({FLOAT})?")


def write_outputs(*outputs: tuple[Path, Kind, bytes]) -> None:
    """Write all of the files or none. They are checked again, since the work took a while."""
    files: dict[Path, bytes] = {}
    for path, kind, data in outputs:
        check_output(path, kind)
        files |= kind.files(path, data)
    write_together(files)


def save_as(file: str | Path, kinds: Mapping[str, Kind], encoded: Callable[[str], bytes]) -> None:
    """Write what `encoded` makes for the file's ending, which must be one of those in `kinds`."""
    path = typed_path(file)
    if (ending := path.suffix.lower()) not in kinds:
        *others, last = kinds
        raise PlaygroundError(
            f"{file}: must end in {', '.join(others)}{' or ' * bool(others)}{last}"
        )
    check_output(path, kinds[ending])
    write_outputs((path, kinds[ending], encoded(ending)))


def identity(path: Path) -> str:
    """Return a key that is the same for two names of one file, even if a disk ignores case."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()


def check_output(path: Path, kind: Kind) -> None:
    """Raise an error unless the file can be written without losing anyone's work."""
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
    if status.st_size and (objection := kind.objection(target)):
        raise PlaygroundError(
            f"{path}: {objection}, so it is not replaced; move it away, or name another file"
        )


def _exists(file: Path) -> bool:
    """Return whether a file exists, and raise OSError for a name that none could have."""
    try:
        file.lstat()
    except FileNotFoundError:
        return False
    return True
