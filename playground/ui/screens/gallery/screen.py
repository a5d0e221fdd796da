"""The first screen: lessons, levels, labs and experiments, as cards."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import Rect

from playground.core.tasks import Latest
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.drawing.tiles import draw_agent
from playground.experiments.reader import experiment_files
from playground.files.paths import user_folder
from playground.levels.drafts import any_abandoned
from playground.levels.library import saved_levels, yaml_files
from playground.presenters.roles import Role
from playground.simulation.setup import Setup
from playground.teaching.lessons.reader import shipped_lessons
from playground.ui.kit.commands import Command, arrow_commands
from playground.ui.kit.gui import Control
from playground.ui.kit.widgets import command_button, scrolling, tabs, tabs_width
from playground.ui.screens.common.header import header
from playground.ui.screens.gallery import catalogue, course
from playground.ui.screens.gallery.catalogue import Item, Sections
from playground.ui.screens.gallery.course import CourseEntry, draw_entry, entries, next_entry
from playground.ui.services import Screen, Services

LESSONS, LEVELS, STUDIES = TABS = ("Lessons", "Levels", "Labs and experiments")
CARD, HERO, HEADING = (236, 200), 150, 36
WELCOME = (
    "Twelve lessons of about five minutes, for someone who has never heard of it. You predict, "
    "the simulation runs, and the guide explains."
)
FOLDERS: dict[str, Callable[[], list[Path]]] = {
    LESSONS: lambda: yaml_files(user_folder("lessons")),
    LEVELS: saved_levels,
    STUDIES: experiment_files,
}
Card = Callable[[Rect], object]


class Gallery(Screen):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tab = LESSONS
        self._has_drafts = False
        self._read: dict[str, Latest[Sections]] = {tab: Latest(patience=60) for tab in TABS[1:]}
        self._own_lessons: Latest[list[CourseEntry]] = Latest(patience=60)
        self._course: list[CourseEntry] = []
        self._files: tuple[str, float, catalogue.Files] = "", 0.0, []  # for which tab, and when
        self._visits = 0
        self._columns = 1

    def commands(self) -> list[Command]:
        navigate = self.services.navigate
        watch = partial(navigate.open, Setup(level="cliff-walk"), True)
        start = partial(navigate.open_path, next_entry(self._course).path) if self._course else None
        return [
            Command("Start", start, ("Enter",), "Go on with the lessons"),
            Command("Free play", watch, ("Ctrl+F",), "Watch Q-learning on the cliff"),
            *arrow_commands("Choose", "Choose a card", self._move),
        ]

    def update(self, seconds: float) -> bool:
        busy = super().update(seconds)
        tab, listed, files = self._files
        self._course = self._course or entries(catalogue.dated(shipped_lessons()))
        if tab != self.tab or self.host.clock > listed + 0.5:
            files = catalogue.dated(FOLDERS[self.tab]())
            self._files = self.tab, self.host.clock, files
            self._has_drafts = any_abandoned()
        if self.tab == LESSONS:
            key = files, self._visits
            return busy | self._own_lessons.follow(self.tasks, key, lambda: partial(entries, files))
        read = partial(catalogue.studies if self.tab == STUDIES else catalogue.levels, files)
        return busy | self._read[self.tab].follow(self.tasks, files, lambda: read)

    def close(self) -> None:
        """Progress is read again on the way back."""
        super().close()
        self._course = []
        self._visits += 1

    def draw(self, rect: Rect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        cards = Rect(rect.x, rect.y + 38, rect.width, rect.height - 38)
        self._draw_sections(cards.inflate(-2 * max(6, (rect.width - 1500) // 2), 0))
        line = header(self.services, rect)
        draw_agent(canvas, cut(line, "left", 32).center, 12)
        canvas.text("RL Playground", cut(line, "left", 156).midleft, sizes.TITLE, bold=True)
        tabs(gui, line, TABS, self.tab, partial(setattr, self, "tab"))
        cut(line, "right", 4)
        buttons = {"Open…": "Open…", "New graph": "New graph", "New level": "New grid"}
        for name, label in buttons.items():
            place = cut(line, "right", tabs_width(gui, [label]) - 4, 5)
            command_button(gui, place, name, label=label)
        if self._has_drafts:
            command_button(gui, cut(line, "right", 58), "Drafts", "primary")

    def _open(self, item: Item) -> None:
        if isinstance(item.opens, Path):
            self.services.navigate.open_path(item.opens)
        else:
            self.services.navigate.open(item.opens)

    def _move(self, way: int) -> None:
        self.gui.move_focus((-self._columns, 1, self._columns, -1)[way] if self.gui.focus else 1)

    def _cards(self) -> dict[str, list[Card]]:
        if self.tab != LESSONS:
            sections = (self._read[self.tab].value or {}).items()
            return {
                title: [partial(self._draw_card, item=item) for item in items]
                for title, items in sections
            }
        draw = partial(draw_entry, self.gui, self.services.navigate.open_path)
        done = sum(entry.progress.finished for entry in self._course)
        lists = {
            "Your lessons": self._own_lessons.value or [],
            f"The course: {done} of {len(self._course)} finished": self._course,
        }
        return {
            title: [partial(draw, entry=each) for each in listed] for title, listed in lists.items()
        }

    def _draw_sections(self, rect: Rect) -> None:
        (width, height), hero = (course.CARD, HERO) if self.tab == LESSONS else (CARD, 0)
        across = self._columns = max(1, (rect.width + sizes.GAP) // (width + sizes.GAP))
        wide, high = (rect.width + sizes.GAP) // across, height + sizes.GAP
        sections = {title: cards for title, cards in self._cards().items() if cards}
        heights = [HEADING + high * -(-len(cards) // across) for cards in sections.values()]
        with scrolling(self.gui, self.tab, rect, hero + sum(heights)) as y:
            if hero and self._course:
                self._draw_hero(Rect(rect.x, y, rect.width, hero))
            y += hero
            for (title, cards), section in zip(sections.items(), heights, strict=True):
                spot = rect.x + 2, y + HEADING - 16
                self.gui.canvas.text(title, spot, sizes.LARGE, Role.MUTED, bold=True)
                for k, draw in enumerate(cards):
                    corner = rect.x + k % across * wide, y + HEADING + k // across * high
                    draw(Rect(corner, (wide - sizes.GAP, height)))
                y += section

    def _draw_hero(self, rect: Rect) -> None:
        canvas, inner = self.gui.canvas, self.gui.canvas.panel(rect).inflate(-20, -4)
        picture = cut(inner, "right", min(400, inner.width * 0.36), 24)
        entry = next_entry(self._course)
        self.host.paints.once(canvas, picture, catalogue.shipped_item("cliff-walk").paint)
        canvas.text("Learn reinforcement learning", cut(inner, "top", 32, 4).midleft, 24, bold=True)
        buttons = cut(inner, "bottom", 38)
        canvas.paragraph(WELCOME, inner, sizes.BODY)
        label = f"▶  {'Go on with' if entry.progress.step else 'Start'} lesson {entry.number}"
        command_button(self.gui, cut(buttons, "left", 210, 8), "Start", "primary", label)
        command_button(
            self.gui, cut(buttons, "left", 180), "Free play", label="Free play on the cliff"
        )

    def _draw_card(self, rect: Rect, item: Item) -> None:
        canvas, inner = self.gui.canvas, rect.inflate(-24, -22)
        control = Control(item.title, rect, partial(self._open, item))
        hot = self.gui.add(control)
        if not control.visible:
            return
        canvas.box(rect, Role.ACCENT if hot else Role.PANEL, sizes.RADIUS)
        if hot:
            canvas.box(rect.inflate(-4, -4), Role.PANEL, sizes.RADIUS - 2)
        self.host.paints.once(canvas, cut(inner, "top", 84, 6), item.paint)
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
            control.tip = f"{item.title}\n{text}"
            text = text.partition(". ")[0].rstrip(".") + "."
        canvas.paragraph(text, inner, colour=Role.BAD if item.broken else Role.MUTED)
