"""The pictures on the gallery's cards. Each is painted once, by a function made here."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import pygame
from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import LIGHT, Theme
from playground.drawing.view import View
from playground.drawing.views import view_for
from playground.experiments.reader import Design
from playground.files.paths import bundled, is_file
from playground.levels.library import SHIPPED, bare_name, name_in, own_level, shipped_levels
from playground.presenters.data import Board
from playground.presenters.roles import SERIES, Role
from playground.simulation.registry import METHODS
from playground.teaching.lessons.model import Opening
from playground.teaching.lessons.reader import Lesson
from playground.teaching.lessons.scene import opened
from playground.ui.screens.gallery.sketches import (
    LAB_SKETCHES,
    LESSON_SKETCHES,
    LEVEL_SKETCHES,
    Painter,
    sketch_book,
    sketch_chart,
)
from playground.worlds.load import load_world
from playground.worlds.registry import WORLDS

FIGURE_SHAPE = 0.5  # the height of a figure's miniature, as a share of its width


def of_view(view: View) -> Painter:
    """Return a painter of a view's world alone, with no values and no agent."""
    return partial(view.draw, board=Board(unlabelled=True))


@cache
def of_shipped_level(name: str) -> Painter:
    """Return a shipped level's sketch, or else a painter of its world."""
    return LEVEL_SKETCHES.get(name) or of_view(view_for(load_world(SHIPPED + name)))


def of_lesson(lesson: Lesson) -> Painter:
    """Return a shipped lesson's sketch. A user's lesson shows the first world that it opens."""
    if lesson.number:
        return LESSON_SKETCHES.get(lesson.name, sketch_book)
    first = next((step.open for step in lesson.steps if step.open), Opening())
    if first.level is not None:
        with suppress(PlaygroundError):  # opening the lesson will say what is wrong
            scene = opened(Opening(level=first.level, screen="play"), lesson.path.parent)
            return of_view(view_for(scene.world))
    return LAB_SKETCHES.get(first.agent or "", sketch_book)


def of_experiment(design: Design, folder: Path) -> Painter:
    """Return a painter of an experiment's world, above the names of what it compares."""
    world = LAB_SKETCHES.get(design.lab or "", sketch_chart)
    name = name_in(folder, design.level if isinstance(design.level, str) else "")
    if bare_name(name) in (*(p.stem for p in shipped_levels()), *WORLDS) and not own_level(name):
        world = of_shipped_level(bare_name(name))
    if isinstance(design.level, dict):
        with suppress(PlaygroundError):  # opening the experiment will say what is wrong
            world = of_view(view_for(load_world(design.level)))
    names = [entry.label or _title(entry.agent) for entry in design.agents]
    for setting, values in list(design.sweep.items())[:1]:
        if isinstance(values, list) and (design.plot == "sweep" or len(design.agents) < 2):
            names = [f"{setting.replace('_', ' ')} {value}" for value in values]
    return partial(_draw_experiment, world, list(dict.fromkeys(n.split(" (")[0] for n in names)))


def miniature_file(stem: str, theme: Theme) -> Path:
    """Return the file of a figure's miniature, which `assets/figures/make.py` draws."""
    return bundled("assets") / "figures" / f"{stem}-{'light' if theme is LIGHT else 'dark'}.png"


@cache
def of_figure(stem: str) -> Painter:
    """Return a painter of the miniature of one of the book's figures."""

    def paint(canvas: Canvas, rect: Rect) -> None:
        assert isinstance(canvas, PixelCanvas)
        if not is_file(file := miniature_file(stem, canvas.theme)):
            sketch_chart(canvas, rect)
            return
        image, area = pygame.image.load(file).convert(canvas.surface), canvas.to_pixels(rect)
        canvas.blits([(pygame.transform.smoothscale(image, area.size), area.topleft)])

    return paint


def _title(agent: str) -> str:
    return METHODS[agent].title if agent in METHODS else agent


def _draw_experiment(world: Painter, names: Sequence[str], canvas: Canvas, rect: Rect) -> None:
    """Draw the world, and below it as many of the names as fit, with a count of the others."""
    line = cut(rect, "bottom", 18, 5)
    world(canvas, rect)
    for place, name in enumerate(names):
        width = round(canvas.width_of(name, sizes.TINY)) + 14
        if width > line.width - (26 if names[place + 1 :] else 0):
            canvas.text(f"+{len(names) - place}", line.midleft, sizes.TINY, Role.MUTED)
            return
        pill = cut(line, "left", width, 4)
        canvas.box(pill, canvas.theme.mix(Role.PANEL, SERIES[place % len(SERIES)], 0.18), 9)
        canvas.text(name, pill.center, sizes.TINY, anchor="center")
