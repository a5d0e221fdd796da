"""Saving a level, with a question wherever something could be lost."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from playground.drawing import theme
from playground.drawing.text import paragraph
from playground.files import user_folder
from playground.levels.document import Document, SaveConflict
from playground.levels.library import free_file_name
from playground.ui.kit.dialogs import Choices, Dialog
from playground.ui.kit.gui import Gui
from playground.ui.kit.layout import cut
from playground.ui.kit.notices import sentence
from playground.ui.kit.widgets import Action, field

if TYPE_CHECKING:
    from playground.ui.app import App


def save(
    app: "App",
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
                partial(save, app, document, then, free_file_name(document.level.name)),
            ),
            ("Overwrite", partial(save, app, document, then, name, True)),
            ("Cancel", None),
        ]
        app.show(Dialog(app, "Overwrite it?", sentence(str(conflict)), choices))
    else:
        app.notices.say(f"Saved {path}")
        then()


def save_as(app: "App", document: Document) -> None:
    typed = {"name": free_file_name(document.level.name)}

    def body(gui: Gui, rect: Rect) -> None:
        field(
            gui,
            cut(rect, "top", 30, 8),
            "File name",
            typed["name"],
            lambda text: typed.update(name=text),
        )
        paragraph(gui.surface, f"In {user_folder('levels')}", rect, theme.SMALL)

    choices = [("Save", lambda: save(app, document, name=typed["name"])), ("Cancel", None)]
    app.show(Dialog(app, "Save as", choices=choices, body=body, size=(500, 72)))


def confirm_leaving(app: "App", document: Document, then: Action) -> None:
    def discard() -> None:
        document.discard()
        then()

    choices: Choices = [
        ("Save", partial(save, app, document, then)),
        ("Discard", discard),
        ("Cancel", None),
    ]
    app.show(
        Dialog(
            app,
            "Save your edits?",
            f"{document.level.name[:80]} has changes that are not saved.",
            choices,
        )
    )
