"""Unsaved edits on disk, so that they outlive a crash.

A draft is an SQLite file, for its lock: the window that owns the draft holds it, and the system
lets go when that process ends, however it ends. So a draft that can be opened is an abandoned one.
"""

import json
import os
import sqlite3
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from playground.files.paths import user_folder
from playground.files.source import LevelError
from playground.levels.model import GraphLevel, GridLevel, Level


class Unsaved(NamedTuple):
    """An edited level, and the file that it came from."""

    level: Level
    path: Path | None
    original: bytes | None  # what that file held


class Draft:
    """A copy of unsaved edits on disk. It has no file until something is kept."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file or user_folder("drafts") / f"{uuid.uuid4().hex}.draft"
        self._database: sqlite3.Connection | None = None

    def keep(self, unsaved: Unsaved) -> None:
        level, path, original = unsaved
        row = level.model_dump_json(), path and os.fsencode(path), original
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            database = self._open(patience=1)
            database.execute("CREATE TABLE IF NOT EXISTS draft (level, path, original)")
            database.execute(
                "REPLACE INTO draft (rowid, level, path, original) VALUES (1,?,?,?)", row
            )
        except (OSError, sqlite3.Error) as error:
            message = f"{self._file.parent}: no copy of these edits can be kept against a crash"
            raise LevelError(f"{message} ({error}); make room there, or save soon") from error

    def claim(self) -> Unsaved | None:
        """Return what an abandoned draft holds. One that is in use or damaged is left alone."""
        with suppress(sqlite3.Error, OSError, ValueError, TypeError):
            self._file.stat()  # opening would make it anew, if its window has just deleted it
            rows = self._open(patience=0).execute("SELECT level, path, original FROM draft")
            text, path, original = rows.fetchone()
            typed = json.loads(text)
            level = (GridLevel if "grid" in typed else GraphLevel).model_validate(typed)
            return Unsaved(level, path and Path(os.fsdecode(path)), original)
        self.release()
        return None

    def discard(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):  # emptied under the lock, so that nobody claims it
                self._database.execute("DELETE FROM draft")
            self.release()
            with suppress(OSError):
                self._file.unlink()

    def release(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _open(self, patience: float) -> sqlite3.Connection:
        if not self._database:
            self._database = sqlite3.connect(
                self._file, timeout=patience, isolation_level=None, check_same_thread=False
            )
            # With a write-ahead log, a stroke of paint does not wait for the disk.
            for pragma in (
                "locking_mode=EXCLUSIVE",
                "synchronous=NORMAL",
                "journal_mode=WAL",
                "wal_autocheckpoint=8000",
            ):
                self._database.execute(f"PRAGMA {pragma}")
        return self._database


def claim_abandoned() -> tuple[Draft, Unsaved] | None:
    """Lock the first draft that no window holds, and return it with its edits."""
    for file in sorted(user_folder("drafts").glob("*.draft")):
        draft = Draft(file)
        if unsaved := draft.claim():
            return draft, unsaved
    return None


def any_abandoned() -> bool:
    if found := claim_abandoned():
        found[0].release()
    return found is not None
