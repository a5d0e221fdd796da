"""The random tester's check that no frame loses an edit, an answer or a run."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from playground.levels.document import Document
from playground.levels.model import Level
from playground.levels.reader import read_level
from playground.teaching.lessons.editing import typed_steps
from playground.teaching.lessons.progress import KeptAnswer, stored_progress
from playground.teaching.lessons.reader import read_lesson
from playground.teaching.practice.scores import load_score
from playground.teaching.practice.skills import SKILLS
from playground.ui.app import App
from playground.ui.kit.commands import Action, Command
from playground.ui.screens.lecture.screen import LectureEditor
from playground.ui.screens.lesson.screen import LessonScreen
from playground.ui.screens.level import LevelScreen
from playground.ui.screens.practice import PracticeScreen


@dataclass
class Work:
    """All that the user has made on the screen, as of one frame."""

    screen: Any
    runs: list[Any] = field(default_factory=list)
    sliders: Any = None  # of the level's rules, if the page has them
    document: Document | None = None
    edited: Level | None = None  # the document's level, unless its file has the same
    answers: dict[str, KeptAnswer] = field(default_factory=dict)
    form: Any = None  # of the lecture editor, while it has changes
    lesson: Any = None  # that the form belongs to


class LossWatch:
    """A watch that compares the user's work after each frame with that after the one before."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._kept: list[Any] = []  # the runs that went to Recent
        self._used: set[str] = set()  # the names of the commands
        self._asked_about: Level | None = None  # the edits that a dialog offered to discard
        self._lengths: dict[Any, int] = {}  # of a lesson's run, as its step began
        self._tries = _practice_tries()
        self._before = self._work()
        recent = app.navigation.gallery.services.recent
        keep, commands = recent.keep, app.commands

        def noted_keep(run: Any, *others: Any) -> Any:
            self._kept.append(run)
            return keep(run, *others)

        def noted(name: str, action: Action) -> None:
            self._used.add(name)
            action()

        def noted_commands() -> list[Command]:
            return [
                each._replace(action=each.action and partial(noted, each.name, each.action))
                for each in commands()
            ]

        vars(recent)["keep"], vars(app)["commands"] = noted_keep, noted_commands

    def check(self) -> None:
        """Raise an AssertionError if anything has been lost since the last check."""
        before, self._before = self._before, self._work()
        try:
            for check in self._check_runs, self._check_edits, self._check_answers, self._check_form:
                check(before, self._before)
        finally:
            self._kept.clear()
            self._used.clear()
            if not self._app.host.overlays:
                self._asked_about = None
            elif any(control.name == "Discard" for control in self._app.gui.controls):
                self._asked_about = self._before.edited

    def _work(self) -> Work:
        work, workspace = Work(screen := self._app.navigation.screen), None
        page = getattr(getattr(screen, "shown", screen), "page", None)
        work.sliders = getattr(page, "sliders", None)
        if isinstance(screen, LevelScreen):
            workspace = screen.workspace
            work.runs = [
                run for run in (workspace.learn, workspace.play, workspace.comparison) if run
            ]
        elif isinstance(screen, LectureEditor) and screen.form.changed:
            work.form, work.lesson = screen.form, screen.lesson
        elif isinstance(screen, LessonScreen):
            work.answers = screen.keeper.progress.answers
            if (shown := screen.shown) and shown.scene.screen == "edit":
                workspace = shown.workspace
            elif shown and (run := shown.workspace.run) and not screen.scorer:
                self._lengths = {run: self._lengths.get(run, run.timeline.last)}
                work.runs = [run] if run.timeline.last > self._lengths[run] else []
        if workspace and (document := workspace.document):
            work.document = document
            work.edited = document.level if document.differs_from_file() else None
        return work

    def _check_runs(self, before: Work, now: Work) -> None:
        for run in before.runs:
            held = run in now.runs or run in self._lengths or run in self._kept
            assert held or not run.timeline.last or _was_rerun(run, before, now), (
                f"{run.title} was lost"
            )

    def _check_edits(self, before: Work, now: Work) -> None:
        if not (before.edited and (document := before.document)):
            return
        assert not document.draft_error, document.draft_error
        if document is now.document and now.edited:
            unchanged = document.level == before.edited
            assert unchanged or document.can_undo or document.can_redo, "an edit cannot be undone"
        elif document.differs_from_file():
            assert document.level == self._asked_about, "edits were left without a question"
        elif document.path:
            assert read_level(document.path) == document.level, "the file has another level"

    def _check_answers(self, before: Work, now: Work) -> None:
        if not isinstance(screen := now.screen, LessonScreen):
            return
        if screen is not before.screen:
            self._tries = _practice_tries()
            return
        attempt, answers = screen.attempt, now.answers
        if attempt.given and not screen._extra:
            kept = screen.keeper.answer(attempt.stage.index)
            assert kept and kept.done and kept.given == attempt.given, "an answer was not kept"
        if answers == before.answers:
            return
        for key, old in before.answers.items():
            assert key in answers, "an answer was lost"
            assert answers[key].first_try == old.first_try, "a first try was changed"
            assert answers[key].done >= old.done, "an answer was opened again"
            assert old.best is None or answers[key].best is not None, "a best score was lost"
        if isinstance(screen, PracticeScreen):
            tries, self._tries = self._tries, _practice_tries()
            assert self._tries - tries == len(answers) - len(before.answers), "a try was lost"
        else:
            assert stored_progress(screen.lesson.path).answers == answers, "an answer was not saved"

    def _check_form(self, before: Work, now: Work) -> None:
        if not before.form or self._used & {"Undo", "Discard changes"}:
            return
        if now.screen is not before.screen or now.screen.form is not before.form:
            saved = typed_steps(read_lesson(before.lesson.path))
            texts = _texts(before.form.step)
            assert texts <= _texts(saved), f"a step's text was lost: {texts - _texts(saved)}"


def _was_rerun(run: Any, *frames: Work) -> bool:
    """Return whether a rule's slider made the run, and its next move has replaced it.

    The frame in which that happens may also be the one that leaves the page with the sliders.
    """
    return not run.timeline.events and any(
        work.sliders and run.world.level != work.sliders.live.document.level for work in frames
    )


def _practice_tries() -> int:
    return sum(len(load_score(skill).tries) for skill in SKILLS)


def _texts(typed: Any) -> set[str]:
    """Return every text in some nested lists and dictionaries."""
    if isinstance(typed, dict | list):
        return set().union(*map(_texts, typed.values() if isinstance(typed, dict) else typed))
    return {str(typed or "").strip()} - {""}
