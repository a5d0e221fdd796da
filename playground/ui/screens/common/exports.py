"""The commands that write files. They ask for a name, and write on a thread."""

import io
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import pygame

from playground.drawing.pictures import Picture
from playground.files.outputs import PICTURES, PNG, Kind, write_outputs
from playground.presenters.presenter import Export
from playground.ui.kit.commands import Command
from playground.ui.kit.file_dialog import SaveDialog
from playground.ui.kit.host import Host
from playground.ui.services import Services

Write = Callable[[Path], object]


def save_command(
    host: Host,
    title: str,
    name: str,
    prepare: Callable[[], Write],
    outputs: Callable[[Path], Mapping[Path, Kind]],
    suffixes: tuple[str, ...] = (),
) -> Command:
    """Return a command that asks for a file's name and writes the file.

    `prepare` copies what is on screen, and returns the function that writes it.
    """

    def save(write: Write, path: Path) -> None:
        done = partial(host.notices.say, f"Saved {path}")
        host.wait_for(f"Writing {path.name}", partial(write, path), lambda _: done(), lasting=True)

    def ask() -> None:
        endings = suffixes or (Path(name).suffix,)
        host.show(SaveDialog(host, title, name, endings, outputs, partial(save, prepare())))

    return Command(f"{title}…", ask)


def export_command(host: Host, stem: str, export: Export) -> Command:
    """Return the command that writes one of a presenter's exports."""
    name = stem + export.ending
    return save_command(host, export.title, name, export.prepare, lambda path: {path: export.kind})


def picture_command(
    host: Host, what: str, stem: str, prepare: Callable[[], Callable[[], Picture]]
) -> Command:
    """Return a command that writes a picture as PNG, SVG or PDF."""

    def writer() -> Write:
        picture = prepare()
        return lambda path: picture().save(path)

    return save_command(
        host,
        f"{what} as PNG, SVG or PDF",
        f"{stem}.png",
        writer,
        lambda path: {path: PICTURES[path.suffix.lower()]},
        (".png", ".svg", ".pdf"),
    )


def window_command(services: Services, stem: str) -> Command:
    """Return the command that writes the whole window as PNG."""

    def prepare() -> Write:
        file = io.BytesIO()
        pygame.image.save(services.navigate.screenshot(), file, "png")
        return lambda path: write_outputs((path, PNG, file.getvalue()))

    export = Export("Whole window as PNG", "-window.png", PNG, prepare)
    return export_command(services.host, stem, export)
