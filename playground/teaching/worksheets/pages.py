"""A worksheet on pages. Each variant begins a new one, and has as many as the longest."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.drawing import Rect
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.pdf_canvas import PdfCanvas, PdfDocument
from playground.drawing.theme import LIGHT
from playground.levels.model import GridLevel
from playground.presenters.roles import Role
from playground.presenters.rules import grid_rules
from playground.teaching.worksheets.numbers import answer_decimals, rounded
from playground.teaching.worksheets.sheet import Answer, Block, Paragraph, SheetTable
from playground.teaching.worksheets.strips import BODY, SMALL, Strip, Typesetter
from playground.teaching.worksheets.tables import transitions
from playground.teaching.worksheets.worksheet import Worksheet
from playground.worlds.world import FiniteWorld

PAPERS = {"a4": (595, 842), "letter": (612, 792)}  # in points
MARGIN, TITLE_HEIGHT = 40, 30
MOST_PAGES = 2000
TOO_MANY_PAGES = f"that is over {MOST_PAGES:,} pages; ask for fewer variants or steps"
BOARD_SHARES = 1.0, 0.8, 0.6  # of its usual height, to which a grid shrinks if that saves a page
SUMMARY_COLUMNS = 8
MOST_DRAWN = 12  # states of a graph; more are too crowded on a page


class SheetPage(NamedTuple):
    """The strips of one printed page, and its footer."""

    strips: list[Strip]
    footer: str


def printed(worksheet: Worksheet, paper: str, key: bool) -> PdfDocument:
    """Return the document that holds every variant's sheet, or every variant's key."""
    document = PdfDocument(PAPERS[paper], LIGHT)
    pages = _pages(worksheet, PdfCanvas(document), key)
    title = worksheet.title or worksheet.world.name
    for place, page in enumerate(pages):
        raise_if_cancelled(place / len(pages))
        with document.page() as canvas:
            room = _within_margins(canvas)
            _paint_title(canvas, cut(room, "top", TITLE_HEIGHT), title, key)
            canvas.text(page.footer, (room.right, room.bottom + 12), SMALL, Role.MUTED, "midright")
            for strip in page.strips:
                strip.paint(canvas, cut(room, "top", strip.height))
    return document


def check_length(sample: Worksheet, variants: int, paper: str) -> None:
    """Raise an error if so many variants, each as long as those of a sample, are too many pages."""
    pages = _pages(sample, PdfCanvas(PdfDocument(PAPERS[paper], LIGHT)), key=False)
    if len(pages) // len(sample.sheets) * variants > MOST_PAGES:
        raise PlaygroundError(TOO_MANY_PAGES)


def _pages(worksheet: Worksheet, canvas: Canvas, key: bool) -> list[SheetPage]:
    """Return the pages of all variants. The canvas only measures."""
    world = worksheet.world
    room = _within_margins(canvas)
    typesetter = Typesetter(canvas, room.width, key)
    drawn = world.shape or len(world.action_counts) <= MOST_DRAWN
    height, bodies = room.height - TITLE_HEIGHT, []
    for sheet in worksheet.sheets:
        blocks: list[Block] = [_about(world), *sheet.blocks]
        if not drawn and transitions(world) not in blocks:
            blocks.append(transitions(world))
        bodies.append([strip for block in blocks for strip in typesetter.block(block)])
        if len(bodies) * (_height(bodies[-1]) // height) > MOST_PAGES:
            raise PlaygroundError(TOO_MANY_PAGES)
    opening = list(typesetter.block(Paragraph(worksheet.instructions)))
    opening += [Strip(8)] if opening else []
    shares = BOARD_SHARES if world.shape else BOARD_SHARES[:1]
    tops = [[*opening, typesetter.board(world, share)] for share in shares] if drawn else [opening]
    layouts = ([_filled([*top, *body], height) for body in bodies] for top in tops)
    sheets = min(layouts, key=lambda sheets: max(map(len, sheets)))
    if len(sheets) * (length := max(map(len, sheets))) > MOST_PAGES:
        raise PlaygroundError(TOO_MANY_PAGES)
    seed, pages = f"Seed {worksheet.settings['seed']}", []
    if key and len(sheets) > 1:
        summary = _filled(list(typesetter.block(_summary(worksheet))), height)
        pages += [SheetPage(strips, f"{seed}, all sheets") for strips in summary]
    for number, sheet_pages in enumerate(sheets, 1):
        for place, strips in enumerate(_spread(sheet_pages, length), 1):
            pages.append(SheetPage(strips, f"{seed}, sheet {number}, page {place} of {length}"))
    return pages


def _summary(worksheet: Worksheet) -> SheetTable:
    """Return the key in brief: each variant's new values, or those of its last sweep, in a row."""
    decimals, rows = answer_decimals(worksheet.world), []
    for number, sheet in enumerate(worksheet.sheets, 1):
        last = [step for step in sheet.steps if step.get("sweep") == sheet.steps[-1].get("sweep")]
        news = [rounded(s["new"], decimals) if s.get("updates", True) else "–" for s in last]
        rows.append([str(number), *map(Answer, news)])
    swept = "sweep" in last[0]
    columns = [step["state"] if swept else f"Step {n}" for n, step in enumerate(last, 1)]
    note = "The values after the last sweep." if swept else "The new value at each step."
    if len(columns) > SUMMARY_COLUMNS:
        columns = ["; ".join(columns) if swept else "In the order of the steps"]
        rows = [[number, Answer("; ".join(news))] for number, *news in rows]
    return SheetTable("All sheets", ["Sheet", *columns], rows, note)


def _about(world: FiniteWorld) -> Paragraph:
    if isinstance(world.level, GridLevel):
        has = ", with a + before each thing that the agent has taken" * bool(world.carried.size)
        return Paragraph(f"A state is (row,column){has}. {grid_rules(world.level)}")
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


def _spread(pages: list[list[Strip]], length: int) -> list[list[Strip]]:
    """Return the strips on `length` pages, so that all variants staple alike and none is blank."""
    while len(pages) < length:
        place = max(range(len(pages)), key=lambda place: _height(pages[place]))
        *kept, moved = _groups(pages[place])
        header = [moved[0].header] if moved[0].header else []
        halves = [strip for group in kept for strip in group], header + moved
        pages = [*pages[:place], *halves, *pages[place + 1 :]]
    return pages


def _groups(strips: list[Strip]) -> Iterator[list[Strip]]:
    group = []
    for strip in strips:
        group.append(strip)
        if not strip.keep_with_next:
            yield group
            group = []
    if group:
        yield group


def _height(strips: list[Strip]) -> int:
    return sum(strip.height for strip in strips)


def _within_margins(canvas: Canvas) -> Rect:
    return canvas.rect.inflate(-2 * MARGIN, -2 * MARGIN)


def _paint_title(canvas: Canvas, rect: Rect, title: str, key: bool) -> None:
    line = cut(rect, "top", 20)
    corner = cut(line, "right", 190, 10)
    size = canvas.fitting_size(title, 15, line.width, BODY, bold=True)
    fits = canvas.width_of(title, size, bold=True) <= line.width
    rows = [title] if fits else canvas.wrapped(title, size, line.width * 0.9)[:3]
    for place, row in enumerate(rows):
        y = line.centery + 1.2 * size * (place - (len(rows) - 1) / 2)
        canvas.text(row, (line.x, y), size, bold=True, width=line.width)
    if key:
        canvas.text("Key", corner.midright, 15, Role.ACCENT, "midright", bold=True)
    else:
        label = canvas.text("Name", corner.midleft, BODY)
        canvas.line([(label.right + 4, label.bottom), (corner.right, label.bottom)], Role.LINE, 0.5)
