"""The gallery: levels, labs and experiments, as cards."""

from functools import partial
from pathlib import Path

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.drawing.tiles import draw_agent
from playground.levels.drafts import any_abandoned
from playground.presenters.roles import Role
from playground.simulation.setup import Setup
from playground.tasks import Latest
from playground.ui.kit.commands import Command, arrow_commands
from playground.ui.kit.gui import Control
from playground.ui.kit.widgets import command_button, scrolling, tabs
from playground.ui.screens.common.header import header
from playground.ui.screens.gallery import catalogue
from playground.ui.screens.gallery.catalogue import Item, Sections
from playground.ui.services import Screen, Services

LEVELS, STUDIES = TABS = ("Levels", "Labs and experiments")
CARD_WIDTH, CARD_HEIGHT, HERO, HEADING = 236, 214, 168, 40
WELCOME = (
    "Knowing nothing at first, Q-learning finds the shortest way along the cliff's edge by trial "
    "and error. You see every number."
)


class Gallery(Screen):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tab = LEVELS
        self._has_drafts = False
        self._read: dict[str, Latest[Sections]] = {tab: Latest(patience=60) for tab in TABS}
        self._files: tuple[str, float, catalogue.Files] = "", 0.0, []  # for which tab, and when
        self._columns = 1

    def commands(self) -> list[Command]:
        start = partial(self.services.navigate.open, Setup(level="cliff-walk"), True)
        return [
            Command("Start", start, ("Enter",), "Watch Q-learning on the cliff"),
            *arrow_commands("Choose", "Choose a card", self._move),
        ]

    def update(self, seconds: float) -> bool:
        tab, listed, files = self._files
        if tab != self.tab or self.host.clock > listed + 0.5:
            files = catalogue.files_of(self.tab == STUDIES)
            self._files = self.tab, self.host.clock, files
            self._has_drafts = any_abandoned()
        read = partial(catalogue.studies if self.tab == STUDIES else catalogue.levels, files)
        return super().update(seconds) | self._read[self.tab].follow(
            self.tasks, files, lambda: read
        )

    def draw(self, rect: Rect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        cards = Rect(rect.x, rect.y + 74, rect.width, rect.height - 74)
        sections = self._read[self.tab].value or {}
        self._draw_sections(cards.inflate(-2 * max(6, (rect.width - 1500) // 2), 0), sections)
        line = header(self.services, rect)
        draw_agent(canvas, cut(line, "left", 36).center, 12)
        canvas.text("RL Playground", cut(line, "left", 170).midleft, sizes.TITLE, bold=True)
        tabs(gui, line, TABS, self.tab, partial(setattr, self, "tab"))
        line = cut(rect, "top", 30).move(-6, 6)
        for name, label in (("Open…", ""), ("New graph", ""), ("New level", "New grid")):
            command_button(gui, cut(line, "right", 92, 6), name, label=label)
        if self._has_drafts:
            command_button(gui, cut(line, "right", 92, 6), "Drafts", "primary")

    def _open(self, item: Item) -> None:
        if isinstance(item.opens, Path):
            self.services.navigate.open_path(item.opens)
        else:
            self.services.navigate.open(item.opens)

    def _move(self, way: int) -> None:
        self.gui.move_focus((-self._columns, 1, self._columns, -1)[way] if self.gui.focus else 1)

    def _draw_sections(self, rect: Rect, sections: Sections) -> None:
        across = self._columns = max(1, (rect.width + sizes.GAP) // (CARD_WIDTH + sizes.GAP))
        wide, high = (rect.width + sizes.GAP) // across, CARD_HEIGHT + sizes.GAP
        hero = HERO if self.tab == LEVELS else 0
        heights = {
            title: HEADING + high * -(-len(items) // across)
            for title, items in sections.items()
            if items
        }
        with scrolling(self.gui, self.tab, rect, hero + sum(heights.values())) as y:
            if hero:
                self._draw_hero(Rect(rect.x, y, rect.width, hero))
            y += hero
            for title, height in heights.items():
                spot = rect.x + 2, y + HEADING - 17
                self.gui.canvas.text(title, spot, sizes.LARGE, Role.MUTED, bold=True)
                for k, item in enumerate(sections[title]):
                    corner = rect.x + k % across * wide, y + HEADING + k // across * high
                    self._draw_card(Rect(corner, (wide - sizes.GAP, CARD_HEIGHT)), item)
                y += height

    def _draw_hero(self, rect: Rect) -> None:
        canvas, inner = self.gui.canvas, self.gui.canvas.panel(rect).inflate(-20, -12)
        picture = cut(inner, "right", min(430, inner.width // 2), 24)
        self.host.paints.once(canvas, picture, catalogue.shipped_item("cliff-walk").paint)
        canvas.text("Watch an agent learn", cut(inner, "top", 32, 6).midleft, 24, bold=True)
        place = cut(cut(inner, "bottom", 38), "left", 200)
        canvas.paragraph(WELCOME, inner, sizes.BODY)
        command_button(self.gui, place, "Start", "primary", "▶  Start on the cliff")

    def _draw_card(self, rect: Rect, item: Item) -> None:
        canvas, inner = self.gui.canvas, rect.inflate(-24, -22)
        control = Control(item.title, rect, partial(self._open, item))
        hot = self.gui.add(control)
        if not control.visible:
            return
        canvas.box(rect, Role.ACCENT if hot else Role.PANEL, sizes.RADIUS)
        if hot:
            canvas.box(rect.inflate(-4, -4), Role.PANEL, sizes.RADIUS - 2)
        self.host.paints.once(canvas, cut(inner, "top", 94, 8), item.paint)
        size = canvas.fitting_size(item.title, sizes.BODY, inner.width, sizes.TINY, bold=True)
        fits = canvas.width_of(item.title, size, bold=True) <= inner.width
        canvas.text(
            item.title if fits else item.title.partition(" (")[0],
            cut(inner, "top", 20, 2).midleft,
            size,
            bold=True,
            width=inner.width,
        )
        text = item.description
        if len(canvas.wrapped(text, sizes.SMALL, inner.width)) > 4 or size == sizes.TINY:
            text, control.tip = text.partition(". ")[0].rstrip(".") + ".", f"{item.title}\n{text}"
        canvas.paragraph(text, inner, colour=Role.BAD if item.broken else Role.MUTED)
