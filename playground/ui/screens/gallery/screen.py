"""The first screen: the course, levels, the book's figures, labs and experiments, as cards."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from pygame import Rect

from playground.core.tasks import Latest
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.drawing.tiles import draw_agent
from playground.experiments.reader import experiment_files, shipped_experiments
from playground.files.paths import user_folder
from playground.levels.drafts import any_abandoned
from playground.levels.library import saved_levels, yaml_files
from playground.presenters.roles import Role
from playground.simulation.setup import Setup
from playground.teaching.lessons.progress import forget_answers
from playground.ui.kit.commands import Command, arrow_commands
from playground.ui.kit.dialogs import Dialog
from playground.ui.kit.gui import Control
from playground.ui.kit.widgets import (
    button,
    command_button,
    scrolling,
    tabs,
    tabs_width,
)
from playground.ui.screens.common.header import header
from playground.ui.screens.gallery import catalogue, course, thumbnails
from playground.ui.screens.gallery.catalogue import Item, Sections, Standing
from playground.ui.screens.gallery.live_run import LEVEL, LiveRun
from playground.ui.services import Screen, Services

LESSONS, LEVELS, BOOK, STUDIES = TABS = ("Lessons", "Levels", "The book", "Labs and experiments")
COURSE, PRACTICE, CHALLENGES = PARTS = ("The course", "Practice", "Challenges")  # of LESSONS
COUNTED_AS = {COURSE: "lessons mastered", PRACTICE: "skills mastered", CHALLENGES: "at par"}
WIDEST, GAP, HEADING, PARTS_LINE = 1700, 10, 38, 42
CARD_TEXT, CARD_FOOT = 88, 20  # a card's height without its picture, and that of its standing
PICTURE, LESSON_PICTURE, HERO = 116, 80, 230  # heights; the last two grow with the window
LIVE_FRAME = 1 / 30  # seconds
WELCOME = (
    "Twenty short lessons, for someone who has never heard of it. You predict, "
    "the simulation runs, and the guide explains."
)
THE_END = (
    "Practice keeps your skills fresh, and the challenges put them to work. Any lesson that is not "
    "mastered can be taken afresh."
)


def _own_lessons() -> list[Path]:
    return yaml_files(user_folder("lessons"))


# For each tab or part: how to list the files that may change, and how to read them.
SOURCES: dict[str, tuple[Callable[[], list[Path]], Callable[[catalogue.Files], Sections]]] = {
    COURSE: (_own_lessons, course.lessons),
    PRACTICE: (list, course.practice),
    CHALLENGES: (_own_lessons, course.challenges),
    LEVELS: (saved_levels, catalogue.levels),
    BOOK: (shipped_experiments, catalogue.book),
    STUDIES: (experiment_files, catalogue.studies),
}


class Gallery(Screen):
    """The first screen, which has four tabs of cards, and a learning agent above the lessons."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.tab = LESSONS
        self.part = COURSE
        self.live: Latest[LiveRun] = Latest()
        self._rasteriser: Latest[object] = Latest()  # which pictures need, and is slow to import
        self._drawn = False  # tasks wait for the first frame, which they would hold up
        self._has_drafts = False
        self._read: dict[str, Latest[Sections]] = {tab: Latest(patience=60) for tab in SOURCES}
        self._course: list[Item] = []
        self._files: tuple[str, float, catalogue.Files] = "", 0.0, []  # for which tab, and when
        self._visits = 0
        self._columns = 1

    @property
    def _shown(self) -> str:
        """The tab that is open, or the part of it."""
        return self.part if self.tab == LESSONS else self.tab

    def commands(self) -> list[Command]:
        return [
            Command(
                "Start", self._start, ("Enter",), "Go on with the lessons, or after them practise"
            ),
            Command("Free play", self._play_freely, ("Ctrl+F",), "Watch Q-learning on the cliff"),
            *arrow_commands("Choose", "Choose a card", self._move),
        ]

    def update(self, seconds: float) -> bool:
        busy = super().update(seconds)
        (tab, listed, files), (find, read) = self._files, SOURCES[self._shown]
        self._course = self._course or course.outline()
        if tab != self._shown or self.host.clock > listed + 0.5:
            files = catalogue.dated(find())
            self._files = self._shown, self.host.clock, files
            self._has_drafts = any_abandoned()
        self.redraw_after = Screen.redraw_after
        if not self._drawn:
            return True
        load = partial(import_module, "playground.drawing.shapes")
        busy |= self._rasteriser.follow(self.tasks, True, lambda: load)
        if self.tab == LESSONS and self._rasteriser.value:
            busy |= self.live.follow(self.tasks, self._visits, lambda: LiveRun)
            if (run := self.live.value) and self.host.motion and not run.finished:
                run.update(seconds)
                self.redraw_after = LIVE_FRAME
        key = files, self._visits
        return busy | self._read[self._shown].follow(self.tasks, key, lambda: partial(read, files))

    def close(self) -> None:
        """Forget the progress and the live run, which start afresh on the way back."""
        super().close()
        self.live.forget()
        self._course = []
        for part in PARTS:
            self._read[part].forget()
        self._visits += 1

    def draw(self, rect: Rect) -> None:
        gui, canvas, self._drawn = self.gui, self.gui.canvas, True
        cards = Rect(rect.x, rect.y + 38, rect.width, rect.height - 38)
        self._draw_sections(cards.inflate(-2 * max(6, (rect.width - WIDEST) // 2), 0))
        line = header(self.services, rect)
        draw_agent(canvas, cut(line, "left", 32).center, 12)
        if not self._has_drafts or rect.width > 1100:  # else their button needs the room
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
        elif isinstance(item.opens, Setup):
            self.services.navigate.open(item.opens)
        else:
            self.services.navigate.practise(item.opens)

    def _start(self) -> None:
        if lesson := course.next_lesson(self._course or course.outline()):
            self._open(lesson)
        else:
            self.services.navigate.practise(course.skills_met())

    def _play_freely(self) -> None:
        self.services.navigate.open(Setup(level=LEVEL), running=True)

    def _offer_retake(self, title: str, path: Path) -> None:
        def retake() -> None:
            forget_answers(path)
            self.services.navigate.open_path(path)

        text = f"Your answers in “{title}” are forgotten, so that each is a first try again."
        choices = ("Forget my answers", retake), ("Cancel", None)
        self.host.show(Dialog(self.host, "Take this lesson afresh?", text, choices))

    def _move(self, way: int) -> None:
        self.gui.move_focus((-self._columns, 1, self._columns, -1)[way] if self.gui.focus else 1)

    def _sections(self) -> Sections:
        """Return the sections that have any cards. The course's marks come after its outline."""
        outline = course.by_chapter(self._course) if self._shown == COURSE else {}
        sections = self._read[self._shown].value or outline
        return {title: items for title, items in sections.items() if items}

    def _draw_sections(self, rect: Rect) -> None:
        sections, hero, picture, across, foot = self._sections(), 0, PICTURE, 4, 0
        if self.tab == LESSONS:
            across, picture, foot = 5, max(LESSON_PICTURE, rect.width // 15), CARD_FOOT
            hero = max(HERO, rect.height // 3) + PARTS_LINE
        elif self.tab == BOOK:
            across, picture = 5, round((rect.width / 5 - GAP - 12) * thumbnails.FIGURE_SHAPE)
        self._columns = across
        wide, high = (rect.width + GAP) / across, picture + CARD_TEXT + foot + GAP
        # Short chapters share a row.
        places, top, column, bottom = [], hero, across, hero
        for items in sections.values():
            if self.tab != BOOK or column + len(items) > across:
                top, column = bottom, 0
            places.append((column, top))
            column, bottom = column + len(items), top + HEADING + high * -(-len(items) // across)
        with scrolling(self.gui, self.tab, rect, bottom - GAP) as y:
            if hero and self._course:
                self._draw_hero(Rect(rect.x, y, rect.width, hero - PARTS_LINE))
                self._draw_parts(Rect(rect.x, y + hero - 32, rect.width, 32), sections)
            for (title, items), (column, top) in zip(sections.items(), places, strict=True):
                x, room = rect.x + column * wide, len(items) * wide - GAP
                size = self.gui.canvas.fitting_size(title, sizes.LARGE, room, sizes.SMALL, True)
                self.gui.canvas.text(title, (x + 4, y + top + HEADING - 17), size, bold=True)
                for k, item in enumerate(items):
                    corner = x + k % across * wide, y + top + HEADING + k // across * high
                    self._draw_card(Rect(corner, (wide - GAP, high - GAP)), item, picture)

    def _draw_parts(self, line: Rect, sections: Sections) -> None:
        """Draw the buttons of the course, practice and challenges, and how much is achieved."""
        for part in PARTS:
            place, show = cut(line, "left", 120, 6), partial(setattr, self, "part", part)
            button(self.gui, place, part, show, "current" if part == self.part else "raised")
        groups = [items for title, items in sections.items() if title not in course.UNCOUNTED]
        items = [item for group in groups for item in group]
        count = sum(bool(item.standing and item.standing.achieved) for item in items)
        words = f"{count} of {len(items)} {COUNTED_AS[self.part]}"
        if self.part == COURSE:
            words += f", {sum(item.progress.finished for item in items)} finished"
        if items and self._read[self.part].value:
            self.gui.canvas.text(words, line.move(-4, 0).midright, sizes.BODY, anchor="midright")

    def _draw_hero(self, rect: Rect) -> None:
        """Draw the welcome and its buttons, beside the agent that is learning."""
        gui, canvas, lesson = self.gui, self.gui.canvas, course.next_lesson(self._course)
        headline, said = ("You have reached the", "end of the course"), THE_END
        label = "▶  Practise"
        if lesson:
            headline, said = ("Learn reinforcement", "learning by watching"), WELCOME
            label = f"▶  {'Go on with' if lesson.progress.step else 'Start'} lesson {lesson.number}"
        inner = canvas.panel(rect).inflate(-12, -4)
        cut(inner, "left", 12)
        text = cut(inner, "left", max(380, inner.width * 0.34), 28)
        if run := self.live.value:
            run.draw(canvas, inner, self.host.motion)
        size, body = (34, sizes.LARGE) if rect.height >= 270 else (27, sizes.BODY)
        welcome = len(canvas.wrapped(said, body, text.width)) * sizes.line_height(body)
        cut(text, "top", (text.height - 2.3 * size - welcome - 68) / 2)
        for words in headline:
            canvas.text(words, cut(text, "top", 1.15 * size).midleft, size, bold=True)
        cut(text, "top", 10)
        canvas.paragraph(said, cut(text, "top", welcome, 18), body)
        buttons = cut(text, "top", 40)
        command_button(gui, cut(buttons, "left", 200, 8), "Start", "primary", label)
        command_button(gui, cut(buttons, "left", 168), "Free play", label="Free play on the cliff")

    def _draw_card(self, rect: Rect, item: Item, picture_height: int) -> None:
        canvas, inner, standing = self.gui.canvas, rect.inflate(-12, -12), item.standing
        control = Control(item.title, rect, partial(self._open, item))
        hot = self.gui.add(control)
        if not control.visible:
            return
        canvas.box(rect, Role.ACCENT if hot else Role.PANEL, sizes.RADIUS)
        if hot:
            canvas.box(rect.inflate(-4, -4), Role.PANEL, sizes.RADIUS - 2)
        picture = cut(inner, "top", picture_height, 6)
        if self._rasteriser.value:
            self.host.paints.once(canvas, picture, item.paint)
        else:
            canvas.box(picture, Role.BACKGROUND)
        achieved, badge = bool(standing and standing.achieved), picture.move(15, 15).topleft
        if item.number or achieved:
            canvas.disc(badge, 11, Role.GOOD if achieved else Role.TEXT)
            canvas.text(str(item.number or "✓"), badge, sizes.SMALL, Role.PANEL, "center", True)
        if item.progress.finished and standing and False in standing.marks and not achieved:
            assert isinstance(item.opens, Path)
            retake = partial(self._offer_retake, item.title, item.opens)
            place = Rect(picture.right - 92, picture.y + 4, 88, 22)
            button(self.gui, place, "Take afresh", retake, size=sizes.SMALL)
        if standing:
            self._draw_standing(cut(inner, "bottom", CARD_FOOT).inflate(-10, 0), standing)
            control.tip = standing.tip
        if not self._draw_words(inner.inflate(-10, 0), item):
            control.tip = f"{item.title}\n{item.description} {control.tip}".strip()

    def _draw_standing(self, line: Rect, standing: Standing) -> None:
        """Draw the words, with a disc for each mark earned and a ring for each one missed."""
        canvas, colour = self.gui.canvas, Role.GOOD if standing.achieved else Role.TEXT
        words = "✓ " * standing.achieved + standing.words
        size = canvas.fitting_size(words, sizes.SMALL, line.width, sizes.TINY, bold=True)
        used = canvas.text(words, line.midleft, size, colour, bold=True, width=line.width)
        step = min(12, (line.width - used.width - 8) / max(1, len(standing.marks)))
        for k, mark in enumerate(reversed(standing.marks)):
            colour = Role.HOVER if mark is None else Role.GOOD if mark else Role.OLD
            centre = line.right - (k + 0.5) * step, line.centery
            canvas.disc(centre, 0.38 * step, colour, 1.5 if mark is False else 0)

    def _draw_words(self, rect: Rect, item: Item) -> bool:
        """Draw a card's title and description, shortened if need be. Return whether both fit."""
        canvas, title, text = self.gui.canvas, item.title, item.description
        if canvas.width_of(title, sizes.SMALL, bold=True) > rect.width:
            title = title.partition(" (")[0]
        size = canvas.fitting_size(title, sizes.BODY, rect.width, sizes.TINY, bold=True)
        canvas.text(title, cut(rect, "top", 20, 1).midleft, size, bold=True, width=rect.width)
        room = (rect.height + 3) // sizes.line_height(sizes.SMALL)
        fits = len(canvas.wrapped(text, sizes.SMALL, rect.width)) <= room
        if not (fits or item.broken):
            text = text.partition(". ")[0].rstrip(".") + "."
        canvas.paragraph(text, rect, colour=Role.BAD if item.broken else Role.MUTED)
        return fits and title == item.title and size > sizes.TINY
