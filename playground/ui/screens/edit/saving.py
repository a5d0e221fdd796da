"""The saving of a level, with a question wherever something could be lost."""

from functools import partial
from pathlib import Path

from pygame import Rect

from playground.core.wording import sentence
from playground.drawing.layout import cut
from playground.files.paths import user_folder
from playground.levels import edits
from playground.levels.checks import each_problem
from playground.levels.document import Document, SaveConflict
from playground.levels.library import free_file_name
from playground.levels.model import UNTITLED
from playground.ui.kit.commands import Action
from playground.ui.kit.dialogs import Choices, Dialog
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import field
from playground.ui.state.workspace import suggestion_problem
from playground.worlds.registry import WORLDS


def save(host: Host, document: Document, then: Action = lambda: None) -> None:
    """Save the level, asking for a name if it has no file, and call `then` if that succeeds."""
    if document.needs_file_name:
        save_as(host, document, then)
    else:
        _write(host, document, then)


def save_as(host: Host, document: Document, then: Action = lambda: None) -> None:
    """Ask for a file's name, save the level under it, and call `then` if that succeeds."""

    def body(rect: Rect) -> None:
        place = cut(rect, "top", 30, 8)
        field(host.gui, place, "File name", typed["name"], lambda text: typed.update(name=text))
        if host.gui.entry:
            host.gui.entry.after = {"Enter": partial(dialog.dismiss, write), "Esc": dialog.dismiss}
        host.gui.canvas.paragraph(f"In {user_folder('levels')}", rect)

    def write() -> None:
        """Write the file. A level that has no name takes that of the file."""
        if document.level.name == UNTITLED and typed["name"] != suggested:
            document.edit(
                edits.set_key(document.level, "name", typed["name"].removesuffix(".yaml"))
            )
        _write(host, document, then, typed["name"])

    document.check_savable()
    suggested = free_file_name(document.level.name, WORLDS)
    typed = {"name": suggested}
    dialog = Dialog(host, "Save as", "", [("Save", write), ("Cancel", None)], body, (500, 92))
    host.show(dialog)
    host.gui.wanted = "File name"


def _write(
    host: Host, document: Document, then: Action, name: str | None = None, overwrite: bool = False
) -> None:
    """Write the level. Its text is made on a thread, since a large graph's takes seconds."""

    def write(prepared: tuple[Path, bytes]) -> None:
        try:
            document.write(*prepared, overwrite)
        except SaveConflict as conflict:
            copy = partial(
                _write, host, document, then, free_file_name(document.level.name, WORLDS)
            )
            anyway = partial(_write, host, document, then, name, True)
            choices = [("Save as a copy", copy), ("Overwrite", anyway), ("Cancel", None)]
            host.show(Dialog(host, "Overwrite it?", sentence(str(conflict)), choices))
        else:
            host.notices.say(f"Saved {prepared[0]}")
            then()

    def without_suggestions() -> None:
        document.edit(document.level.model_copy(update={"suggest": None}))
        _write(host, document, then, name, overwrite)

    def prepare() -> Action:
        """Return what is left to do between frames: to write the file, or to ask first."""
        prepared = document.prepared(name, WORLDS)
        if not (problem := suggestion_problem(document.level)):
            return partial(write, prepared)
        text = f"The file would not open, because of what it has under suggest: {problem}."
        choices = [("Cancel", None), ("Save without suggestions", without_suggestions)]
        return partial(host.show, Dialog(host, "Drop its suggestions?", text, choices))

    host.wait_for("Saving", prepare, lambda finish: finish(), lasting=True)


def confirm_leaving(host: Host, document: Document, then: Action) -> None:
    """Ask whether to save or discard the edits. A level that cannot be saved can stay a draft."""

    def after(action: Action) -> None:
        action()
        then()

    text = f"{document.level.name[:80]} has changes that are not saved."
    if not document.dirty:
        text = f"{document.path} was deleted or replaced, so this may be the level's only copy."
    first: tuple[str, Action] = "Save", partial(save, host, document, then)
    if problem := next(each_problem(document.level), None):
        text += f" It cannot be saved until this is mended: {problem.message}."
        first = "Keep as a draft", partial(after, document.set_aside)
    choices: Choices = [first, ("Discard", partial(after, document.discard)), ("Cancel", None)]
    host.show(
        Dialog(host, "Save your edits?" if document.dirty else "Save the level?", text, choices)
    )
