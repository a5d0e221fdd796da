"""Text, tables and boards as strips: the pieces between which a page may break."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from playground.drawing import Rect
from playground.drawing.canvas import Canvas
from playground.drawing.graph.view import GraphView
from playground.drawing.views import view_for
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.teaching.worksheets.sheet import Answer, Block, Paragraph, SheetTable
from playground.worlds.world import FiniteWorld

HEADING, BODY, CELL, SMALL = 11, 9.5, 8.5, 7.5  # sizes of text, in points
LINE, CELL_LINE, PAD = 14, 11, 4
BLANK_WIDTH, BLANK_HEIGHT = 60, 22  # room for handwriting
GRID_CELL, BOARD_HEIGHT = 44, 340  # at most
SHORT_TABLE = 10  # rows, which are never split over two pages


@dataclass(frozen=True)
class Strip:
    """A piece of a page that is never split, and the function that paints it."""

    height: int
    paint: Callable[[Canvas, Rect], object] = lambda canvas, rect: None
    keep_with_next: bool = False
    header: "Strip | None" = None  # to repeat above it, if it comes first on a page


class Typesetter:
    """A maker of strips of one width, for the sheet or its `key`. The canvas only measures text."""

    def __init__(self, canvas: Canvas, width: int, key: bool) -> None:
        self._canvas, self._width, self._key = canvas, width, key

    def board(self, world: FiniteWorld, share: float) -> Strip:
        """Return a picture of the world, at this share of its usual height.

        A graph gets none of the window's scenery.
        """
        view = view_for(world)
        if isinstance(view, GraphView):
            view = GraphView(view.diagram)
        height = min(BOARD_HEIGHT, view.height_at(self._width))
        if view.shape:
            height = min(height, max(110, GRID_CELL * view.shape[0] + 32))
        height = round(share * height)

        def paint(canvas: Canvas, rect: Rect) -> None:
            view.draw(canvas, rect.inflate(0, -8), Board())

        return Strip(height + 8, paint)

    def block(self, block: Block) -> Iterator[Strip]:
        """Yield the strips of a paragraph or a table."""
        if isinstance(block, SheetTable) and block.key_only and not self._key:
            return
        if block.heading:
            yield Strip(8, keep_with_next=True)
            yield Strip(18, partial(_paint_line, block.heading, HEADING, True), True)
        text = block.text if isinstance(block, Paragraph) else block.note
        for line in self._wrapped(text, BODY, self._width) if text else ():
            yield Strip(
                LINE, partial(_paint_line, line, BODY, False), isinstance(block, SheetTable)
            )
        if isinstance(block, SheetTable):
            yield from self._table(block)

    def _table(self, table: SheetTable) -> Iterator[Strip]:
        widths = self._column_widths(table)
        header = self._row(table.columns, widths, shaded=True)
        yield Strip(header.height, header.paint, keep_with_next=True)
        for place, cells in enumerate(table.rows):
            row = self._row(cells, widths)
            keep = len(table.rows) <= SHORT_TABLE and place < len(table.rows) - 1
            worked = self._key and bool(table.working)
            yield Strip(row.height, row.paint, keep or worked, header)
            if worked:
                lines = self._wrapped(table.working[place], SMALL, sum(widths) - 2 * PAD)
                yield Strip(len(lines) * CELL_LINE + PAD, partial(_paint_working, lines), keep)

    def _column_widths(self, table: SheetTable) -> list[int]:
        """Return widths that fit the text. If that is too much, the widest columns wrap."""
        widths = [
            max(self._cell_width(cell) for cell in column)
            for column in zip(table.columns, *table.rows, strict=True)
        ]
        widest = self._width
        while sum(min(width, widest) for width in widths) > self._width:
            widest -= 1
        return [min(width, widest) for width in widths]

    def _cell_width(self, cell: str) -> int:
        lines = self._printed(cell).split("\n")
        width = int(max(self._canvas.width_of(line, CELL) for line in lines)) + 2 * PAD + 2
        return max(width, BLANK_WIDTH if isinstance(cell, Answer) else 30)

    def _row(self, cells: Sequence[str], widths: list[int], shaded: bool = False) -> Strip:
        wrapped = [
            self._wrapped(self._printed(cell), CELL, width - 2 * PAD)
            for cell, width in zip(cells, widths, strict=True)
        ]
        height = max(map(len, wrapped)) * CELL_LINE + PAD + 1
        for cell in cells:
            if isinstance(cell, Answer) and not self._key:
                height = max(height, BLANK_HEIGHT + CELL_LINE * cell.count("\n"))

        def paint(canvas: Canvas, rect: Rect) -> None:
            if shaded:
                canvas.fill(Rect(rect.topleft, (sum(widths), height)), Role.RAISED)
            box = Rect(rect.topleft, (0, height))
            for cell, lines, width in zip(cells, wrapped, widths, strict=True):
                box = Rect(box.topright, (width, height))
                canvas.line([box.topright, box.bottomright], Role.LINE, 0.5)
                ink = Role.ACCENT if isinstance(cell, Answer) else Role.TEXT
                for place, line in enumerate(lines):
                    y = box.centery + (place - (len(lines) - 1) / 2) * CELL_LINE
                    canvas.text(line, (box.centerx, y), CELL, ink, "center")
            canvas.line(
                [box.topright, rect.topleft, rect.bottomleft, box.bottomright], Role.LINE, 0.5
            )

        return Strip(height, paint)

    def _printed(self, cell: str) -> str:
        return "" if isinstance(cell, Answer) and not self._key else cell

    def _wrapped(self, text: str, size: float, width: int) -> list[str]:
        lines = text.split("\n")
        return [part for line in lines for part in self._canvas.wrapped(line, size, width)]


def _paint_line(text: str, size: float, bold: bool, canvas: Canvas, rect: Rect) -> None:
    canvas.text(text, rect.midleft, size, bold=bold)


def _paint_working(lines: list[str], canvas: Canvas, rect: Rect) -> None:
    for place, line in enumerate(lines):
        canvas.text(line, (rect.x + PAD, rect.y + 1 + (place + 0.5) * CELL_LINE), SMALL, Role.MUTED)
