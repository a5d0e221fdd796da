"""This module copies a student's files to a folder of their own, and unpacks zips within limits."""

import lzma
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory

from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.files.paths import is_file

FEEDBACK = "-feedback"  # ends the name of the folder of pages that `grade` writes
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"}
DEEPEST = 3  # zips inside zips
BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


@dataclass
class Allowance:
    """The files and bytes that may be written, and how many have been."""

    files: int
    megabytes: int
    _files: int = 0
    _bytes: int = 0

    def spend(self, files: int, size: int) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > self.files:
            raise PlaygroundError(f"it holds over the limit of {self.files:,} files")
        if self._bytes > self.megabytes * 2**20:
            raise PlaygroundError(f"it holds over the limit of {self.megabytes:,} MB")


def is_clutter(path: Path) -> bool:
    """Return whether a system, an editor or `grade` itself left this beside people's work."""
    ours = path.name.endswith(FEEDBACK) and any(path.glob("*.html")) and not any(path.rglob("*.py"))
    return _is_clutter_name(path.name) or ours or is_file(path / "pyvenv.cfg")


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and is_file(path)


@contextmanager
def unpacked_download(path: Path) -> Iterator[Path]:
    """Yield the folder of a class's submissions, which for a zip is a temporary one."""
    if not is_zip(path):
        yield path
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary, path.stem)
        try:
            unpack(path, folder, Allowance(files=50_000, megabytes=2000))
        except PlaygroundError as error:
            raise PlaygroundError(f"{path}: {error}") from error
        inside = list(folder.iterdir())
        wrapped = len(inside) == 1 and inside[0].is_dir() and "_assignsub" not in inside[0].name
        yield inside[0] if wrapped else folder  # as when someone zips the folder itself


@contextmanager
def private_copy(entries: Mapping[str, Path]) -> Iterator[Path]:
    """Yield a temporary folder that holds these files and folders under the given names."""
    allowance = Allowance(files=2000, megabytes=200)
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary).resolve()
        for name, entry in entries.items():
            files = files_in(entry) if entry.is_dir() else [entry]
            for file in files:
                _copy(file, folder / name / file.relative_to(entry), allowance)
        yield folder


def files_in(folder: Path) -> list[Path]:
    """Return the files at any depth, without clutter, and without links to other people's."""
    files = []
    for root, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(Path(root, name))]
        files += [Path(root, name) for name in names if not _is_clutter_name(name)]
    inside = os.path.realpath(folder)
    return sorted(f for f in files if is_file(f) and f.resolve().is_relative_to(inside))


def unpack(archive: Path, folder: Path, allowance: Allowance) -> None:
    """Unpack a zip into a folder. One with a name that leads out of the folder is refused whole."""
    try:
        with zipfile.ZipFile(archive) as opened:
            members = _members(opened)
            # `zipfile` never gives more of a member than the size that it states.
            allowance.spend(len(members), sum(member.file_size for member in members))
            folder.mkdir(parents=True, exist_ok=True)
            for member in members:
                raise_if_cancelled()
                opened.extract(member, folder)
    except OSError as error:
        raise PlaygroundError(f"it cannot be unpacked: {error.strerror or error}") from error
    except BAD_ZIP as error:
        locked = "password" in str(error)
        reason = "needs a password" if locked else "is damaged, or is no zip that Python can read"
        raise PlaygroundError(f"it {reason}") from error


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return a zip's files and folders, without clutter."""
    members = {}
    for member in archive.infolist():
        member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
        if ".." in (path := PurePosixPath(member.filename)).parts or PureWindowsPath(path).anchor:
            raise PlaygroundError(
                f"it holds {member.filename!r:.80}, which leads out of its folder"
            )
        members[path] = member
    environments = {path.parent for path in members if path.name == "pyvenv.cfg"}
    return [
        member
        for path, member in members.items()
        if not any(map(_is_clutter_name, path.parts)) and environments.isdisjoint(path.parents[:-1])
    ]


def _copy(file: Path, target: Path, allowance: Allowance, depth: int = 0) -> None:
    """Copy a file. In place of a zip, unpack it into a folder of the same name."""
    try:
        if is_zip(file) and depth < DEEPEST:
            with TemporaryDirectory() as temporary:
                unpack(file, Path(temporary), allowance)
                for each in files_in(Path(temporary)):
                    _copy(each, target / each.relative_to(temporary), allowance, depth + 1)
            return
        if not depth:
            allowance.spend(1, file.stat().st_size)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    except OSError as error:
        raise PlaygroundError(f"{target.name}: cannot be read: {error.strerror}") from error
    except PlaygroundError as error:
        if is_zip(file):
            raise PlaygroundError(f"{target.name}: {error}") from error
        raise  # The whole submission is over a limit, not this one file.


def _is_clutter_name(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER
