"""Saving a level, with a question wherever something could be lost."""

from functools import partial

from pygame import Rect

from playground.drawing.layout import cut
from playground.files import user_folder
from playground.levels.document import Document, SaveConflict
from playground.levels.library import free_file_name
from playground.ui.kit.commands import Action
from playground.ui.kit.dialogs import Choices, Dialog
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import field
from playground.wording import sentence


def save(
    host: Host,
    document: Document,
    then: Action = lambda: None,
    name: str | None = None,
    overwrite: bool = False,
) -> None:
    """If it fails, the edits stay and `then` is not called."""
    try:
        path = document.save(name, overwrite)
    except SaveConflict as conflict:
        choices = [
            (
                "Save as a copy",
                partial(save, host, document, then, free_file_name(document.level.name)),
            ),
            ("Overwrite", partial(save, host, document, then, name, True)),
            ("Cancel", None),
        ]
        host.show(Dialog(host, "Overwrite it?", sentence(str(conflict)), choices))
    else:
        host.notices.say(f"Saved {path}")
        then()


def save_as(host: Host, document: Document) -> None:
    typed = {"name": free_file_name(document.level.name)}

    def body(rect: Rect) -> None:
        field(
            host.gui,
            cut(rect, "top", 30, 8),
            "File name",
            typed["name"],
            lambda text: typed.update(name=text),
        )
        host.gui.canvas.paragraph(f"In {user_folder('levels')}", rect)

    choices = [("Save", lambda: save(host, document, name=typed["name"])), ("Cancel", None)]
    host.show(Dialog(host, "Save as", choices=choices, body=body, size=(500, 92)))


def confirm_leaving(host: Host, document: Document, then: Action) -> None:
    def discard() -> None:
        document.discard()
        then()

    choices: Choices = [
        ("Save", partial(save, host, document, then)),
        ("Discard", discard),
        ("Cancel", None),
    ]
    host.show(
        Dialog(
            host,
            "Save your edits?",
            f"{document.level.name[:80]} has changes that are not saved.",
            choices,
        )
    )
