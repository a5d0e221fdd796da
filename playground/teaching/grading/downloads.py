"""This module sorts a class's files by student, from the names that course sites give them."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.files.fields import CONTROL
from playground.teaching.grading.private_copy import is_clutter

CANVAS = re.compile(
    r"(?P<name>.+?)(_LATE|_late)?_(?P<id>\d+)_((?P<serial>\d+)_(?P<file>.+)|(text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
BLACKBOARD = re.compile(r"(?P<who>.+_.+?)_attempt_(?P<date>\d[\d-]+)(_(?P<file>.+)|\.txt)")
HANDED_IN_AGAIN = re.compile(r"-\d+(?=\.\w+$)")  # as Canvas makes agent-1.py of agent.py
EARLIER = ".earlier"  # a hidden folder, for the files that a later attempt replaces
# Canvas's replaced files stay in view here, since part-1.py and part-2.py may be two answers.
REPLACED = "(replaced)"
# A loose file of any other kind is nobody's work, such as the teacher's notes.
WORK = re.compile(
    r"(?i).*\.(py|ipynb|zip|rar|7z|tar|t?gz|pdf|docx?|odt|rtf|pages|html?|png|jpe?g)(\.txt)?"
)


@dataclass
class Submission:
    """All that one student handed in."""

    name: str
    id: str  # the course site's, or else the name of the file or folder
    entries: dict[str, Path] = field(default_factory=dict)  # by the student's own names for them


class Upload(NamedTuple):
    """A file or folder of a download, with the student whose it is."""

    path: Path
    name: str
    id: str
    own_name: str  # which is empty for a folder that holds the student's files
    loose: bool = False  # a folder that no site has named, which shares its student with no file


def submissions_in(folder: Path) -> tuple[dict[str, Submission], list[Path]]:
    """Return the submissions by names that differ, in order, and the files that are in none."""
    uploads: dict[Path, Upload] = {}
    try:
        paths = sorted(path for path in folder.iterdir() if not is_clutter(path))
        for site in _blackboard, _moodle, _canvas, _plain:
            unclaimed = [path for path in paths if path not in uploads]
            uploads |= {upload.path: upload for upload in site(folder, unclaimed)}
    except OSError as error:
        raise PlaygroundError(f"{folder}: cannot be read as a folder: {error.strerror}") from error
    students: dict[tuple[str, str, bool], Submission] = {}
    for path, name, site_id, own_name, loose in uploads.values():
        submission = students.setdefault(
            (name, site_id, loose), Submission(as_text(name), as_text(site_id))
        )
        submission.entries[own_name if own_name not in submission.entries else path.name] = path
    others = [path for path in paths if path not in uploads]
    return _by_distinct_names(list(students.values())), others


def as_text(name: str) -> str:
    """Return a file's name as one line of text, with escapes for any bytes that are not text."""
    text = unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))
    return re.sub(r"[\t\r\n]", "?", CONTROL.sub("?", text))


def _by_distinct_names(submissions: list[Submission]) -> dict[str, Submission]:
    """Key submissions by names that differ even on a disk that ignores case."""
    counts = Counter(each.name.casefold() for each in submissions)
    named: dict[str, tuple[str, Submission]] = {}
    for each in submissions:
        name = each.name
        if counts[name.casefold()] > 1:
            loose = as_text(next(iter(each.entries.values())).name)
            name = loose if each.id == name else f"{name} ({each.id})"
        while name.casefold() in named:
            name += " (2)"
        named[name.casefold()] = name, each
    return dict(sorted(named.values(), key=lambda pair: pair[0]))


def _plain(folder: Path, paths: list[Path]) -> Iterator[Upload]:
    """Yield each folder, and each loose piece of work. Files that share a stem are one student's.

    GitHub Classroom puts ASSIGNMENT-USER in ASSIGNMENT-submissions.
    """
    assignment = folder.name.removesuffix("submissions") if "-submissions" in folder.name else ""
    for path in paths:
        if path.is_dir():
            yield Upload(path, path.name, path.name.removeprefix(assignment), "", loose=True)
        elif WORK.fullmatch(path.name):
            yield Upload(path, path.stem, path.stem, path.name)


def _canvas(folder: Path, paths: list[Path]) -> Iterator[Upload]:
    """Yield Canvas's files. No two have one number, as hw_2026_1_a.py and hw_2026_1_b.py do."""
    found = {
        path: match for path in paths if path.is_file() and (match := CANVAS.fullmatch(path.name))
    }
    numbers = Counter((match["id"], match["serial"]) for match in found.values())
    if any(count > 1 for (_, serial), count in numbers.items() if serial):
        return
    own: dict[str, dict[str, Path]] = defaultdict(dict)
    for path, match in sorted(found.items(), key=lambda pair: int(pair[1]["serial"] or 0)):
        files, name = own[match["id"]], HANDED_IN_AGAIN.sub("", match["file"] or path.name)
        if earlier := files.pop(name, None):
            files[f"{REPLACED}/{found[earlier]['serial']}/{found[earlier]['file']}"] = earlier
        files[name] = path
    for files in own.values():
        for own_name, path in files.items():
            yield Upload(path, found[path]["name"], found[path]["id"], own_name)


def _moodle(folder: Path, paths: list[Path]) -> Iterator[Upload]:
    for path in paths:
        if match := MOODLE.fullmatch(path.name):
            own_name = "" if path.is_dir() else match["file"] or path.name
            yield Upload(path, match["name"] or match["id"], match["id"], own_name)


def _blackboard(folder: Path, paths: list[Path]) -> Iterator[Upload]:
    """Yield Blackboard's files. Each student's last attempt that has any is the one to mark."""
    found = {path: match for path in paths if (match := BLACKBOARD.fullmatch(path.name))}
    common = os.path.commonprefix([match["who"] for match in found.values()])  # noqa: RUF071
    shared = common.rfind("_") + 1  # the length of the assignment's name
    ranked = sorted(found.values(), key=lambda match: (bool(match["file"]), match["date"]))
    last = {match["who"]: match["date"] for match in ranked}
    for path, match in found.items():
        who = match["who"]
        note = folder / f"{who}_attempt_{last[who]}.txt"
        text = note.read_text("utf-8-sig", "replace") if note in found else ""
        said = re.match(r"Name: ([^/\\\n]+) \(([^/\\\n]+)\)", text)
        name, user = said.groups() if said and who.endswith(said[2]) else [who[shared:]] * 2
        own_name = match["file"] if match["date"] == last[who] else f"{EARLIER}/{path.name}"
        yield Upload(path, name, user, own_name or path.name)
