"""A worksheet on pages. Each variant begins a new one, and has as many as the longest."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.drawing import Rect
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.theme import LIGHT
from playground.drawing.vector_canvas import VectorCanvas
from playground.levels.model import GridLevel
from playground.presenters.roles import Role
from playground.presenters.rules import grid_rules
from playground.teaching.worksheets.sheet import Block, Paragraph
from playground.teaching.worksheets.strips import BODY, SMALL, Strip, Typesetter
from playground.teaching.worksheets.tables import transitions
from playground.teaching.worksheets.worksheet import Worksheet
from playground.worlds.world import FiniteWorld

PAPERS = {"a4": (595, 842), "letter": (612, 792)}  # in points
MARGIN, TITLE_HEIGHT = 40, 30
MOST_PAGES = 500
MOST_DRAWN = 12  # states of a graph; more are too crowded on a page


class SheetPage(NamedTuple):
    """The strips of one printed page, and its footer."""

    strips: list[Strip]
    footer: str


def pdf_of(worksheet: Worksheet, paper: str, key: bool) -> bytes:
    return VectorCanvas.pdf_of(lambda: painted_pages(worksheet, paper, key))


def painted_pages(worksheet: Worksheet, paper: str, key: bool) -> Iterator[VectorCanvas]:
    pages = _pages(worksheet, paper, key)
    for place, page in enumerate(pages):
        raise_if_cancelled(place / len(pages))
        canvas = VectorCanvas(PAPERS[paper], LIGHT)
        room = _within_margins(canvas)
        _paint_title(canvas, cut(room, "top", TITLE_HEIGHT), worksheet.world.name, key)
        canvas.text(page.footer, (room.right, room.bottom + 12), SMALL, Role.MUTED, "midright")
        for strip in page.strips:
            strip.paint(canvas, cut(room, "top", strip.height))
        yield canvas


def _pages(worksheet: Worksheet, paper: str, key: bool) -> list[SheetPage]:
    world, canvas = worksheet.world, VectorCanvas(PAPERS[paper], LIGHT)
    room = _within_margins(canvas)
    typesetter = Typesetter(canvas, room.width, key)
    drawn = world.shape or len(world.action_counts) <= MOST_DRAWN
    board = [typesetter.board(world)] if drawn else []
    sheets = []
    for sheet in worksheet.sheets:
        blocks: list[Block] = [_about(world), *sheet.blocks]
        if not drawn and transitions(world) not in blocks:
            blocks.append(transitions(world))
        strips = [*board, *(strip for block in blocks for strip in typesetter.block(block))]
        sheets.append(_filled(strips, room.height - TITLE_HEIGHT))
        if len(sheets) * (length := max(map(len, sheets))) > MOST_PAGES:
            raise PlaygroundError(
                f"that is over {MOST_PAGES} pages; ask for fewer variants or steps"
            )
    seed = f"Seed {worksheet.settings['seed']}"
    return [
        SheetPage(strips, f"{seed}, sheet {number}, page {place} of {length}")
        for number, pages in enumerate(sheets, 1)
        for place, strips in enumerate(pages + [[]] * (length - len(pages)), 1)
    ]


def _about(world: FiniteWorld) -> Paragraph:
    if isinstance(world.level, GridLevel):
        return Paragraph(f"A state is (row,column). {grid_rules(world.level)}")
    return Paragraph(" ".join(world.description.split()))


def _filled(strips: list[Strip], height: int) -> list[list[Strip]]:
    """Return pages of this height. Strips that belong together share one, if they fit in half."""
    pages: list[list[Strip]] = [[]]
    for group in _groups(strips):
        pieces = [group] if _height(group) <= height / 2 else [[each] for each in group]
        for together in pieces:
            if _height(pages[-1] + together) > height:
                pages.append([together[0].header] if together[0].header else [])
            pages[-1] += together
            if _height(pages[-1]) > height:
                raise PlaygroundError(
                    "a row of this worksheet is taller than a page; shorten the level's names, "
                    "or give its actions fewer outcomes"
                )
    return pages


def _groups(strips: list[Strip]) -> Iterator[list[Strip]]:
    group = []
    for strip in strips:
        group.append(strip)
        if not strip.keep_with_next:
            yield group
            group = []


def _height(strips: list[Strip]) -> int:
    return sum(strip.height for strip in strips)


def _within_margins(canvas: Canvas) -> Rect:
    return canvas.rect.inflate(-2 * MARGIN, -2 * MARGIN)


def _paint_title(canvas: Canvas, rect: Rect, title: str, key: bool) -> None:
    line = cut(rect, "top", 20)
    corner = cut(line, "right", 190, 10)
    size = canvas.fitting_size(title, 15, line.width, BODY, bold=True)
    canvas.text(title, line.midleft, size, bold=True, width=line.width)
    if key:
        canvas.text("Key", corner.midright, 15, Role.ACCENT, "midright", bold=True)
    else:
        label = canvas.text("Name", corner.midleft, BODY)
        canvas.line([(label.right + 4, label.bottom), (corner.right, label.bottom)], Role.LINE, 0.5)
