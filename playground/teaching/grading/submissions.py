"""The submissions in a folder, and the file of each that holds its agent."""

import os
import re
import unicodedata
from collections import Counter
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.files.paths import is_file
from playground.student_code.classes import is_named_after
from playground.student_code.names import plain, spellings

FEEDBACK = "-feedback"  # ends the name of the folder of pages that `grade` writes
CLUTTER = {"__MACOSX", "__pycache__", "__init__.py", "Thumbs.db", "desktop.ini"}


def submissions_in(folder: Path) -> tuple[dict[str, Path], list[Path]]:
    """Return the submissions by name, in order, and the other files, which cannot be marked."""
    try:
        entries = sorted(path for path in folder.iterdir() if not _is_clutter(path))
        found = [path for path in entries if path.is_dir() or _is_python(path)]
    except OSError as error:
        raise PlaygroundError(f"{folder}: cannot be read as a folder: {error.strerror}") from error
    if not found:
        raise PlaygroundError(f"{folder}: holds no .py file or subfolder; unpack any archive first")
    stems = {path: _text(path.name if path.is_dir() else path.stem) for path in found}
    counts = Counter(stem.casefold() for stem in stems.values())
    named: dict[str, Path] = {}
    for path, stem in stems.items():
        name = stem if counts[stem.casefold()] == 1 else _text(path.name)
        while name.casefold() in map(str.casefold, named):  # as one disk might spell two alike
            name += " (2)"
        named[name] = path
    return dict(sorted(named.items())), [path for path in entries if path not in stems]


def agent_file(submission: Path, rule: str) -> Path:
    """Return the submission's file whose class learns; of several, the one named after the rule."""
    if is_file(submission):
        return submission
    files = _python_files(submission)
    if not files:
        raise PlaygroundError("there is no .py file in the submission")
    sources = {file: _source(file) for file in files}
    classes = {file: re.findall(r"^class\s+(\w+)", text, re.M) for file, text in sources.items()}
    bases = {
        file: re.findall(r"\w+", " ".join(re.findall(r"^class\s+\w+\s*\((.*)\)", text, re.M)))
        for file, text in sources.items()
    }
    learners = [file for file in files if _learns(sources[file])]
    known = {name for file in learners for name in classes[file]}
    agents = [file for file in files if file in learners or known.intersection(bases[file])]

    def is_named(file: Path) -> bool:
        return any(is_named_after(name, rule) for name in (file.stem, *classes[file]))

    def is_base(file: Path) -> bool:
        return any(set(classes[file]) & set(bases[other]) for other in agents if other != file)

    found = list(filter(is_named, agents)) or agents or [f for f in files if classes[f]] or files
    found = [file for file in found if not is_base(file)] or found
    if len(found) > 1:
        names = ", ".join(_text(file.relative_to(submission).as_posix()) for file in found)
        raise PlaygroundError(
            f"several files could hold the agent ({names}); keep one, or name it after {rule}"
        )
    return found[0]


def _learns(source: str) -> bool:
    """Whether a method that is named like `learn` takes as many arguments as a step has."""
    methods = re.findall(r"^[ \t]+def\s+(\w+)\s*\(([^)]*)", source, re.M)
    return any(plain(name) in spellings("learn") and text.count(",") > 2 for name, text in methods)


def _python_files(folder: Path) -> list[Path]:
    files = []
    for root, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_clutter(Path(root, name))]
        files += [Path(root, name) for name in names]
    return sorted(file for file in files if _is_python(file) and not _is_clutter(file))


def _source(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise PlaygroundError(f"{_text(file.name)}: cannot be read: {error.strerror}") from error


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and is_file(path)


def _is_clutter(path: Path) -> bool:
    """Return whether a system, an editor or `grade` itself left this beside people's work."""
    ours = path.name.endswith(FEEDBACK) and any(path.glob("*.html")) and not any(path.rglob("*.py"))
    return path.name.startswith(".") or path.name in CLUTTER or ours or is_file(path / "pyvenv.cfg")


def _text(name: str) -> str:
    """Return a file's name as text, with escapes for any bytes that are not text."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))
