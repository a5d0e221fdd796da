"""The form that adds the screen on show to a lesson."""

from functools import partial

from pygame import Rect

from playground.drawing.layout import cut
from playground.simulation.setup import Setup
from playground.teaching.lessons.recording import add_step, lesson_path
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.widgets import field, labelled
from playground.ui.services import Services

TEXT = "It becomes the lesson's last step. A new name starts a new lesson, on the first screen."
BOXES = {"Lesson": "a name, or the path of a .yaml file", "Title": "none", "Words": "none"}


def ask_for_lesson(services: Services, setup: Setup) -> None:
    """Ask for a lesson's name and a step's words, and add this setup as its last step."""
    host, typed = services.host, dict.fromkeys(BOXES, "") | {"Lesson": services.recording}

    def body(rect: Rect) -> None:
        for label, hint in BOXES.items():
            place = labelled(host.gui, cut(rect, "top", 30, 8), label, 70)
            field(host.gui, place, label, typed[label], partial(typed.__setitem__, label), hint)
        if host.gui.entry:
            host.gui.entry.after = {"Esc": dialog.dismiss}
            if host.gui.entry.rect == place:  # the last box
                host.gui.entry.after["Enter"] = partial(dialog.dismiss, add)

    def add() -> None:
        """Write the step. The form stays until then, so that a refusal loses no words."""
        host.show(dialog)
        path = lesson_path(typed["Lesson"])

        def added(number: int) -> None:
            services.recording = typed["Lesson"]
            dialog.dismiss()
            host.notices.say(f"Added as step {number} of {path}")

        name = "" if typed["Lesson"].strip('" ').endswith(path.suffix) else typed["Lesson"].strip()
        work = partial(add_step, path, setup, typed["Title"], typed["Words"], name)
        host.wait_for("Adding the step", work, added, lasting=True)

    choices = [("Add", add), ("Cancel", None)]
    dialog = Dialog(host, "Add this screen to a lesson", TEXT, choices, body, (600, 122))
    host.show(dialog)
    host.gui.wanted = "Title"
