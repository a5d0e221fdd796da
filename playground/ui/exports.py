"""Taking results away: runs, pictures, tables and the command that repeats a run."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from playground.drawing.board import Board
from playground.drawing.chart import Chart
from playground.drawing.pictures import board_png, replay_gif
from playground.files import write_atomically
from playground.runs.command import command_for
from playground.runs.csv_files import write_q, write_run_curve
from playground.runs.saved import check_savable, save_run
from playground.ui.kit.dialogs import Choices, Dialog
from playground.ui.kit.file_dialog import FileDialog
from playground.ui.kit.widgets import Action
from playground.ui.learn.activities import Learning
from playground.worlds.world import World

if TYPE_CHECKING:
    from playground.ui.app import App
    from playground.ui.studio import Studio

Write = Callable[[Path], object]


def export(
    app: "App",
    title: str,
    name: str,
    prepare: Callable[[], Write],
    written: Callable[[Path], list[Path]] = lambda path: [path],
) -> tuple[str, Action]:
    """A menu entry. `prepare` takes what is on screen, and returns what writes it on a thread."""

    def ask() -> None:
        write = prepare()

        def save(path: Path) -> None:
            app.wait_for(
                f"Writing {path.name}",
                partial(write, path),
                lambda _: app.notices.say(f"Saved {path}"),
            )

        app.show(FileDialog(app, title, (Path(name).suffix,), save, name, written))

    return title + "…", ask


def screen_export(app: "App", stem: str) -> tuple[str, Action]:
    def prepare() -> Write:
        file = io.BytesIO()
        pygame.image.save(app.screenshot(), file, "png")
        return partial(write_atomically, data=file.getvalue())

    return export(app, "Whole window as PNG", f"{stem}-window.png", prepare)


def picture_export(
    studio: "Studio",
    world: World,
    board: Callable[[], Board],
    caption: str,
    chart: Callable[[], Chart],
) -> tuple[str, Action]:
    def prepare() -> Write:
        return partial(write_atomically, data=board_png(world, board(), caption, chart()))

    return export(studio.app, "Board as PNG", f"{studio.stem}.png", prepare)


def learning_exports(studio: "Studio", activity: Learning) -> Choices:
    app, stem, run = studio.app, studio.stem, activity.run

    def saved_run() -> Write:
        check_savable(run.agent.name)
        return partial(save_run, activity.still())

    def gif() -> Write:
        fork, until = activity.timeline.fork(), run.steps
        return lambda path: write_atomically(path, replay_gif(fork, until))

    def command() -> None:
        text = command_for(studio.command_name(), activity.timeline)
        pygame.scrap.put_text(text)
        app.show(Dialog(app, "Copied to the clipboard", text))

    return [
        export(app, "Learning as GIF", f"{stem}.gif", gif),
        export(
            app,
            "Curve as CSV",
            f"{stem}-curve.csv",
            lambda: partial(write_run_curve, run=activity.still()),
        ),
        export(
            app,
            "Q-table as CSV",
            f"{stem}-q.csv",
            lambda: partial(write_q, world=run.world, q=run.q.copy()),
        ),
        export(app, "Save this run", f"{stem}.run", saved_run),
        ("Copy the command for this run", command),
    ]
