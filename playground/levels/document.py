"""A level that is being edited: its history, its file, and its draft against a crash."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from playground.files.paths import write_atomically
from playground.files.source import MAX_BYTES, LevelError, read_bytes
from playground.levels.checks import each_problem
from playground.levels.drafts import Draft, Unsaved, claim_abandoned
from playground.levels.library import free_file_name, is_shipped, saved_path
from playground.levels.model import Level
from playground.levels.reader import parse_level
from playground.levels.rules import with_changes_noted
from playground.levels.writer import level_text


class SaveConflict(LevelError):
    """An error that says why nothing was written. Ask the user, then write with `overwrite`."""


class Document:
    """A level that is being edited, with its file and its undo history.

    While it is `dirty` or its file is lost, it is kept as a draft, until `write` or `discard`.
    """

    def __init__(self, level: Level, path: Path | None = None, original: bytes | None = None):
        self.level = level
        self.path = path
        self.draft_error: str | None = None  # why the draft could not be written, for the window
        self.file_error: str | None = None  # why the last reload failed, until the file is mended
        self._saved: Level | None = level
        self._original = original  # the file's bytes when it was last read well, or written
        self._seen = original  # and when it was last looked at, even if broken
        self._past: list[Level] = []
        self._future: list[Level] = []
        self._drag_may_go_on = False
        self._draft = Draft()

    @classmethod
    def open(cls, path: Path) -> "Document":
        data = read_bytes(path)
        return cls(parse_level(data, str(path)), path.absolute(), data)

    @classmethod
    def recover(cls) -> "Document | None":
        """Return unsaved edits that a crash left behind, if any. Each call finds the next."""
        if not (found := claim_abandoned()):
            return None
        draft, (level, path, original) = found
        document = cls(level, path, original)
        document._draft, document._saved = draft, None
        with suppress(LevelError):
            document._saved = parse_level(original or b"", str(path))
            document._past.append(document._saved)
        return document

    @property
    def dirty(self) -> bool:
        return self.level != self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def needs_file_name(self) -> bool:
        """Whether saving makes a new file: the level has none yet, or is a shipped one."""
        return self.path is None or is_shipped(self.path)

    def edit(self, level: Level, dragging: bool = False) -> None:
        """Change the level, as one step to undo. With `dragging`, the last step goes on."""
        self._drag_may_go_on &= dragging
        if level != self.level:
            if not self._drag_may_go_on:
                self._past.append(self.level)
            self._drag_may_go_on = True
            self._future.clear()
            self._set_level(level)

    def revise(self, level: Level) -> None:
        """Make an edit of the level's numbers, which may outdate the description in its file.

        A description that was typed since the last save is taken to be about the level to come.
        """
        saved = self.path and self._saved and self._saved.description == level.description
        self.edit(with_changes_noted(self.level, level) if saved else level)

    def undo(self) -> None:
        self._move_in_history(self._past, self._future)

    def redo(self) -> None:
        self._move_in_history(self._future, self._past)

    def check_savable(self) -> None:
        """Raise an error if the level has a problem, since its file would then not open."""
        for problem in each_problem(self.level):
            raise LevelError(f"the level cannot be saved yet: {problem.message}")

    def prepared(
        self, file_name: str | None = None, reserved: Collection[str] = ()
    ) -> tuple[Path, bytes]:
        """Return the path and the bytes to save. It changes nothing, and is safe on a thread.

        The path is the level's own, or else `file_name` or a free name in the user's folder. The
        `reserved` names are those of the worlds that have no file.
        """
        self.check_savable()
        if file_name is None and self.path and not self.needs_file_name:
            path = self.path
        else:
            path = saved_path(
                file_name or free_file_name(self.level.name, reserved), reserved
            ).absolute()
        data = level_text(self.level, self._original, str(path), self._saved)
        if len(data) > MAX_BYTES:
            raise LevelError("the level's file would be too large to open; make the level smaller")
        return path, data

    def write(self, path: Path, data: bytes, overwrite: bool = False) -> None:
        """Write what `prepared` returned, and count the level as saved."""
        if not overwrite:
            self._check_no_conflict(path)
        write_atomically(path, data)
        self.path = path
        self._original = self._seen = data
        self._saved = self.level
        self._drag_may_go_on = False
        self.file_error = None
        self.discard()

    def set_aside(self) -> None:
        """Leave the edits in their draft, for `recover` to find."""
        self._draft.keep(Unsaved(self.level, self.path, self._original))
        self._draft.release()

    def differs_from_file(self) -> bool:
        """Return whether it has unsaved edits, or its file has been deleted or replaced."""
        return self.dirty or self._on_disk() != self._original

    def changed_on_disk(self) -> bool:
        """Return whether the file has changed since it was opened, saved, reloaded or ignored."""
        return self.path is not None and self._on_disk() != self._seen

    def ignore_change(self) -> None:
        """Keep the edits, and stop `changed_on_disk` asking. Saving will still ask."""
        self._seen = self._on_disk()

    def read_again(self) -> tuple[bytes, Level] | LevelError:
        """Return the file's bytes and level, or what is wrong. It is safe on a thread."""
        assert self.path
        try:
            data = read_bytes(self.path)
            return data, parse_level(data, str(self.path))
        except LevelError as error:
            return error

    def reload(self, read: tuple[bytes, Level] | LevelError) -> None:
        """Take what `read_again` gave, as a step to undo. A broken file leaves the level alone."""
        if isinstance(read, LevelError):
            self.file_error = (
                f"The file is broken, so the last good level goes on. {read}"
                if self.path and os.path.lexists(self.path)
                else f"{self.path} is gone, so this may be the only copy. Save writes it again."
            )
            self._update_draft()
            return
        self.file_error = None
        self._original, self._saved = read
        self._seen = self._original
        self.edit(self._saved)
        self._drag_may_go_on = False
        self.discard()

    def discard(self) -> None:
        """Delete the draft. Call this when the user leaves without saving."""
        self._draft.discard()
        self.draft_error = None

    def _move_in_history(self, source: list[Level], destination: list[Level]) -> None:
        self._drag_may_go_on = False
        if source:
            destination.append(self.level)
            self._set_level(source.pop())

    def _set_level(self, level: Level) -> None:
        self.level = level
        self._update_draft()

    def _update_draft(self) -> None:
        if not (self.dirty or self.file_error):
            self.discard()
            return
        try:
            self._draft.keep(Unsaved(self.level, self.path, self._original))
            self.draft_error = None
        except LevelError as error:
            self.draft_error = str(error)

    def _on_disk(self) -> bytes | None:
        with suppress(LevelError):
            return read_bytes(self.path) if self.path else None
        return None

    def _check_no_conflict(self, path: Path) -> None:
        """Raise an error if writing would replace another level, or changes made elsewhere."""
        if not os.path.lexists(path):
            return
        if self.path is None or os.path.realpath(path) != os.path.realpath(self.path):
            raise SaveConflict(f"there is already a level in {path.name}")
        if self._on_disk() != self._original:
            raise SaveConflict(f"{path.name} has been changed outside this window")
