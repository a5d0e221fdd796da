"""The first screen: levels, labs and experiments, as cards."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect, Vector2

from playground.drawing import theme
from playground.drawing.shapes import box
from playground.drawing.text import paragraph, width_of, write
from playground.drawing.tiles import draw_agent
from playground.ui.catalogue import Item, own_files, own_items, shipped_items, study_items
from playground.ui.kit.background import Background
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.keys import Key, arrow_keys
from playground.ui.kit.layout import cut
from playground.ui.kit.widgets import button, scrolling, tabs, tabs_width
from playground.ui.opening import ask_for_file, new_level, open_level
from playground.ui.scene import Scene

if TYPE_CHECKING:
    from playground.ui.app import App

TABS = ("Levels", "Labs and experiments")
CARD_WIDTH, CARD_HEIGHT, HERO, HEADING = 236, 204, 176, 40


class Gallery(Scene):
    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.tab, self.shipped = TABS[0], shipped_items(app)
        self.own: Background[list[Item]] = Background()
        self.studies: Background[list[Item]] = Background()
        self._files, self._listed, self._columns = own_files(), app.clock, 1

    def start(self) -> None:
        open_level(self.app, "cliff-walk", running=True)

    def keys(self) -> list[Key]:
        return [
            Key("Enter", "Watch Q-learning on the cliff", self.start),
            *arrow_keys("Choose a card", self._move),
            Key("Ctrl+N", "New level", partial(new_level, self.app)),
        ]

    def update(self, seconds: float) -> bool:
        if self.app.clock > self._listed + 0.5:
            self._files, self._listed = own_files(), self.app.clock
        work, read = (self.own, own_items) if self.tab == TABS[0] else (self.studies, study_items)
        return work.follow(self._files, lambda: partial(read, self.app))

    def draw(self, gui: Gui, rect: Rect) -> None:
        line = cut(rect, "top", theme.ROW, theme.GAP)
        draw_agent(gui.surface, Vector2(line.x + 18, line.centery), 13)
        write(gui.surface, "RL Playground", line.move(40, 0).midleft, theme.TITLE, bold=True)
        sections = [("Your levels", self.own.value or []), ("Levels", self.shipped)]
        if self.tab != TABS[0]:
            items = self.studies.value or []
            sections = [
                (kind, [item for item in items if item.kind == kind])
                for kind in ("Labs", "Experiments")
            ]
        self._draw_cards(
            gui,
            rect.inflate(-2 * max(8, (rect.width - 1500) // 2), 0),
            [s for s in sections if s[1]],
        )
        tabs(
            gui,
            (line.centerx - tabs_width(TABS) // 2, line.y),
            TABS,
            self.tab,
            partial(setattr, self, "tab"),
        )
        row = cut(line, "right", 270)
        button(
            gui, cut(row, "left", 100, 6), "New level", partial(new_level, self.app), tip="Ctrl+N"
        )
        button(
            gui,
            cut(row, "left", 80, 4),
            "Open…",
            partial(ask_for_file, self.app),
            tip="Or drop a file on the window.",
        )
        button(gui, row, "Help  F1", self.app.show_help, "flat")

    def _move(self, way: int) -> None:
        gui = self.app.gui
        gui.move_focus((-self._columns, 1, self._columns, -1)[way] if gui.focus else 1)

    def _draw_cards(self, gui: Gui, rect: Rect, sections: list[tuple[str, list[Item]]]) -> None:
        across = self._columns = max(1, (rect.width + theme.GAP) // (CARD_WIDTH + theme.GAP - 6))
        wide, high = (rect.width + theme.GAP) // across, CARD_HEIGHT + theme.GAP
        hero = HERO * (self.tab == TABS[0])
        heights = [HEADING + high * -(-len(items) // across) for _, items in sections]
        with scrolling(gui, self.tab, rect, hero + sum(heights)) as y:
            if hero:
                self._draw_hero(gui, Rect(rect.x, y, rect.width, hero))
            y += hero
            for (title, items), height in zip(sections, heights, strict=True):
                write(
                    gui.surface,
                    title,
                    (rect.x + 2, y + HEADING - 17),
                    theme.LARGE,
                    theme.MUTED,
                    bold=True,
                )
                for k, item in enumerate(items):
                    place = Rect(
                        rect.x + k % across * wide,
                        y + HEADING + k // across * high,
                        wide - theme.GAP,
                        CARD_HEIGHT,
                    )
                    hot = gui.add(Control(item.title, place, item.open, tip=item.tip))
                    if place.colliderect(rect):
                        _draw_card(gui, place, item, hot)
                y += height

    def _draw_hero(self, gui: Gui, rect: Rect) -> None:
        box(gui.surface, rect, theme.PANEL, theme.RADIUS)
        inner = rect.inflate(-48, -36)
        picture = cut(inner, "right", min(430, inner.width // 2), 24)
        gui.surface.blit(self.shipped[0].picture(picture.size), picture)
        write(gui.surface, "Watch an agent learn", cut(inner, "top", 32, 6).midleft, 24, bold=True)
        place = cut(cut(inner, "bottom", 40), "left", 230)
        text = "Knowing nothing at first, Q-learning finds the shortest way along the cliff's "
        text += "edge by trial and error. You see every number."
        paragraph(gui.surface, text, inner, theme.BODY)
        button(
            gui,
            place,
            "▶  Start on the cliff",
            self.start,
            "primary",
            name="Start",
            size=theme.LARGE,
        )


def _draw_card(gui: Gui, rect: Rect, item: Item, hot: bool) -> None:
    if hot:
        box(gui.surface, rect, theme.ACCENT, theme.RADIUS)
    box(gui.surface, rect.inflate(-2 * hot, -2 * hot), theme.PANEL, theme.RADIUS)
    inner = rect.inflate(-24, -22)
    picture = cut(inner, "top", 98, 8)
    gui.surface.blit(item.picture(picture.size), picture)
    size = next((s for s in (14, 13) if width_of(item.title, s, True) <= inner.width), 12)
    title = cut(inner, "top", 20, 3)
    write(gui.surface, item.title, title.midleft, size, bold=True, width=inner.width + 6)
    paragraph(
        gui.surface,
        item.description,
        inner,
        colour=theme.BAD if item.kind == "Broken" else theme.MUTED,
    )
