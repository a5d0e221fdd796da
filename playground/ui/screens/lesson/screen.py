"""A lesson: each step puts a real page on screen, with the guide at its right."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from pygame import Rect

from playground.core.errors import PlaygroundError
from playground.core.tasks import TaskGroup
from playground.drawing import sizes
from playground.drawing.latex import draw_formula, formula_height
from playground.drawing.layout import cut
from playground.runs.algorithm import FOREVER
from playground.teaching.lessons.answers import NumberAnswer
from playground.teaching.lessons.challenges import ScoredTry
from playground.teaching.lessons.controls import Controls
from playground.teaching.lessons.figures import Facts
from playground.teaching.lessons.model import LessonStep, LessonTask
from playground.teaching.lessons.progress import KeptAnswer, ProgressKeeper
from playground.teaching.lessons.reader import Lesson
from playground.teaching.lessons.scene import Scene
from playground.teaching.lessons.staging import Stage, Staging
from playground.teaching.lessons.watching import WatchedLesson
from playground.ui.kit.commands import Action, Command, digit_commands
from playground.ui.kit.widgets import command_button
from playground.ui.screens.common.header import draw_rules, draw_title, header
from playground.ui.screens.common.layout import CHART, HEADER, guide_width
from playground.ui.screens.lesson.attempt import Attempt
from playground.ui.screens.lesson.controls import allowed_commands, point_at
from playground.ui.screens.lesson.guide import ANSWER, LessonGuide
from playground.ui.screens.lesson.pictures import PicturePage
from playground.ui.screens.lesson.scene_page import (
    ScenePage,
    closing_scene,
    opening_scene,
    shown_copy,
)
from playground.ui.screens.lesson.scoring import Scorer
from playground.ui.screens.lesson.sketching import CurveSketch, RouteSketch, Sketch, sketch_for
from playground.ui.services import Screen, Services

DOUBLE_PRESS = 0.6  # seconds after an answer, in which Enter would skip its explanation unread


class LessonScreen(Screen):
    """The screen that takes a learner through a lesson's steps."""

    kind = "Lesson"
    editable = True  # its lesson has a file

    def __init__(self, services: Services, lesson: Lesson) -> None:
        super().__init__(services)
        self.staging = Staging(lesson)
        self.guide = LessonGuide(self.gui, lesson, self.answer, self.go)
        self.keeper = ProgressKeeper(lesson)
        self.attempt = Attempt(Stage(self.keeper.progress.step, LessonStep(), None, None))
        self.shown: ScenePage | None = None
        self.picture: PicturePage | None = None  # in its place
        self.sketch: Sketch | None = None
        self.scorer: Scorer | None = None
        self._met: Facts | None = None  # the learner's own, when they met the task
        self._extra = False  # the question is another one, whose answer is not kept
        self._answered_at = -DOUBLE_PRESS
        self._began = False
        self._file = WatchedLesson(lesson)
        self._ahead = TaskGroup(self.host.report)  # that asks for no frames, which would slow it

    @property
    def lesson(self) -> Lesson:
        return self.staging.lesson

    def commands(self) -> list[Command]:
        free = self._free_play if self.shown else None
        commands = [
            *self._drawing_commands(),
            *self._step_commands(),
            Command("Free play", free, ("Ctrl+F",), "Leave with this screen and all its controls"),
            *self.present_commands(),
        ]
        if self.editable:
            edit = partial(
                self.services.navigate.edit_lesson, self.lesson, self.attempt.stage.index
            )
            commands.append(Command("Edit steps", edit, ("Ctrl+E",), "Edit the lesson's steps"))
        if self.scorer:
            commands.append(self.scorer.command())
        if self.shown:
            waiting = self.scorer and self.scorer.waiting
            controls = Controls() if waiting else self.attempt.controls
            commands += allowed_commands(self.shown.page, controls, self.attempt.asking)
        return commands

    def update(self, seconds: float) -> bool:
        if not self._began:
            self._began = True
            self.go(self.attempt.stage.index)
        self._reload()
        self._ahead.poll()
        busy = super().update(seconds)
        attempt, shown, picture = self.attempt, self.shown, self.picture
        if shown:
            shown.restrict(attempt)
        if page := shown or picture:
            busy |= page.update(seconds)
        run = shown and shown.workspace.run
        attempt.playing &= bool((page and page.replaying) or (run and run.playback.seeking))
        if self.scorer:
            self.scorer.update()
        elif attempt.open and (task := attempt.stage.step.task):
            busy |= self._follow(task)
        return busy

    def leave(self, then: Action) -> None:
        if self.shown:
            self.shown.leave(then)
        else:
            then()

    def close(self) -> None:
        super().close()
        self._ahead.cancel()
        if self.shown:
            self.shown.close()

    def cell_size(self, rect: Rect, presenting: bool) -> float:
        return self.shown.page.cell_size(rect, presenting) if self.shown else 0

    def draw(self, rect: Rect) -> None:
        if self.presenting:
            line = cut(rect, "top", HEADER).inflate(-20, 0)
        else:
            line = header(self.services, rect)
            command_button(self.gui, cut(line, "right", 78), "Free play", "flat")
            if self.editable and not self.lesson.shipped:
                command_button(self.gui, cut(line, "right", 82), "Edit steps", "flat")
            number, title = self.lesson.number, self.lesson.title
            draw_title(self.services, line, f"{number}. {title}" if number else title, "Lessons")
        if (formula := self.attempt.stage.step.formula).strip():
            height = min(formula_height(formula), rect.height // 5)
            draw_formula(self.gui.canvas, cut(rect, "top", height, sizes.GAP), formula)
        attempt, shown, sketch = self.attempt, self.shown, self.sketch
        curve = None
        if isinstance(sketch, CurveSketch):
            curve = partial(
                sketch.draw, (shown.steps if shown else 0) if attempt.playing else FOREVER
            )
        if shown:
            shown.restrict(attempt)
            page = shown.page
            page.presenting, page.pointed = self.presenting, attempt.stage.pointed
            page.below = curve
            draw_rules(self.gui, line, page.rules())
            shown.draw(rect, self._draw_guide, attempt.asking)
            if attempt.stage.pointed:
                point_at(page, attempt.stage.pointed)
            if isinstance(sketch, RouteSketch):
                sketch.draw(page, attempt.shows_truth and shown.at_end)
            return
        side = cut(rect, "right", guide_width(rect), sizes.GAP)
        if curve:
            curve(cut(rect, "bottom", rect.height * 2 // 5, sizes.GAP))
        if self.picture:
            show = None if attempt.asking else self._show_example
            self.picture.draw(rect, attempt.mask.hidden, attempt.controls.settings, show)
        else:
            self.gui.canvas.panel(rect)
        self._draw_guide(side)

    def go(self, index: int, own: Facts | None = None, afresh: bool = False) -> None:
        """Go to a step. One that cannot be worked out says why, and can be passed.

        It is shown with its kept answer, unless it is wanted `afresh` or is being presented.
        """
        staging = self.staging

        def stage() -> Stage:
            try:
                return staging.stage(index, own)
            except PlaygroundError as error:
                return Stage(index, LessonStep(title="This step is broken"), None, None, str(error))

        kept = None if afresh or self.presenting else self.keeper.answer(index)
        self.leave(partial(self._begin, stage, kept))

    def answer(self, given: str) -> None:
        """Take the learner's answer. Only a wrong calculation leaves the question open."""
        attempt, question = self.attempt, self.attempt.stage.question
        if not (attempt.asking and question):
            return
        reply = question.answer.judge(given)
        if reply.understood:
            self._keep(reply.right)
        if reply.right or (reply.understood and not question.is_calculation):
            self._answered_at = self.host.clock
            self._reveal(given.strip())
        else:
            attempt.reply, attempt.wrong = reply.text, True
            self._open_answer_box()

    def _drawing_commands(self) -> list[Command]:
        attempt = self.attempt
        if not (self.sketch and attempt.asking):
            return []
        return [
            Command("Check", lambda: self.answer(attempt.typed), ("Enter",), "Give this answer"),
            Command("Clear", partial(setattr, attempt, "typed", ""), ("Delete",), "Draw it anew"),
            *self.sketch.commands(),
        ]

    def _step_commands(self) -> list[Command]:
        attempt, index, options = self.attempt, self.attempt.stage.index, self.attempt.options
        over, ask = bool(attempt.outcome) and not attempt.playing, attempt.stage.step.ask
        back = partial(self.go, index - 1) if index else None
        passed = not (attempt.open or attempt.playing) or index < self.keeper.progress.reached
        if self.scorer and (best := self.scorer.best) is not None:
            passed |= self.scorer.score.meets_par(best)
        forward = turn = self._next if passed and not attempt.playing else None
        if turn and index == len(self.lesson.steps) - 1:
            turn = self._finish  # a clicker stays on the last page
        if attempt.stage.is_example:
            back = forward = turn = partial(self.go, index)
        show = partial(self._reveal, "") if attempt.open else None
        just_answered = self.host.clock < self._answered_at + DOUBLE_PRESS
        page = self.shown or self.picture
        skip = page.skip if page and attempt.playing else None
        reruns = over and ask and ask.then and ask.then.run and self.shown and not self._extra
        picks = digit_commands(
            "Option", len(options), "Pick that answer", lambda k: self.answer(options[k])
        )
        return [
            Command("Next", forward, () if just_answered else ("Enter",), "The next page"),
            Command("Forward", show or skip or turn, ("Page Down",), "Show the answer; then go on"),
            Command("Previous", back, ("Page Up",), "The page before"),
            Command("Hint", self._hint if attempt.open and attempt.hint else None),
            Command("Show me", show),
            Command("Skip to the end", skip),
            Command(
                "Try again",
                partial(self.go, index, afresh=True) if over and not self.scorer else None,
            ),
            Command(
                "Run it again",
                self._run_again if reruns else None,
                help="Repeat the run, with your settings.",
            ),
            Command("Another one", self._another if attempt.can_repeat else None),
            *(pick._replace(repeats=False) for pick in picks),
        ]

    def _begin(
        self, staged: Callable[[], Stage], kept: KeptAnswer | None = None, extra: bool = False
    ) -> None:
        """Work a stage out on a thread, and enter it. An `extra` question's answer is not kept."""

        def work() -> tuple[Attempt, Scene | None]:
            attempt = Attempt(stage := staged())
            if not (kept and kept.done and attempt.open) or attempt.score:
                return attempt, opening_scene(stage)
            return attempt.restored(kept), closing_scene(stage, plays=False)

        self.host.wait_for("Working the page out", work, lambda found: self._enter(*found, extra))

    def _enter(self, attempt: Attempt, scene: Scene | None, extra: bool) -> None:
        """Show a step that has been worked out, and start on those that follow."""
        stage, before = attempt.stage, self.picture.state if self.picture else None
        glides = stage.index == self.attempt.stage.index + 1 and stage.step.set and not attempt.open
        self._extra, self._met = extra, None
        self._show(attempt, scene)
        if picture := stage.end_picture if attempt.outcome else stage.picture:
            self.picture = PicturePage(self.host, picture, before if glides else None)
        if attempt.score and self.shown:
            kept = self.keeper.answer(stage.index) or KeptAnswer()
            self.scorer = Scorer(stage, self.shown, kept.best, self._scored)
        self._open_answer_box()
        self._ahead.start(partial(self.staging.look_ahead, stage.index))
        self.keeper.visit(stage.index)

    def _show(self, attempt: Attempt, scene: Scene | None) -> None:
        """Put an attempt and its scene in the place of those on screen."""
        self.gui.stop_typing(commit=False)
        self.gui.focus = self.gui.focus if self.gui.focus.startswith("Pages") else ""
        self.gui.scrolls["Guide"] = 0
        self.host.paints.notice_input()
        self.attempt, self.sketch = attempt, sketch_for(self.gui, attempt)
        before, self.shown, self.picture, self.scorer = self.shown, None, None, None
        if before:
            before.close()
        if scene:
            self.shown = ScenePage(self.services, scene, self._picked, before)

    def _reveal(self, given: str) -> None:
        """End the question or the task, and play what was predicted."""
        stage, start = self.attempt.stage, self.picture.state if self.picture else None
        over = self.attempt.concluded(given)

        def reveal(scene: Scene | None) -> None:
            if stage.question or not (kept := self.keeper.answer(stage.index)) or not kept.done:
                self._keep(given=given, done=True, shown=not given, missed=over.wrong)
            self._show(replace(over, playing=True), scene)
            if stage.end_picture:
                self.picture = PicturePage(self.host, stage.end_picture, start)

        work = partial(closing_scene, stage, plays=True)
        self.leave(partial(self.host.wait_for, "Working the page out", work, reveal))

    def _run_again(self) -> None:
        """Repeat a prediction's run, with the settings that the learner has chosen since."""
        assert self.shown
        own, stage = self.shown.prepare_copy(), self.attempt.stage

        def work() -> Scene | None:
            scene = self.staging.again(stage, own())
            return scene and shown_copy(scene, plays=True)

        def show(scene: Scene | None) -> None:
            self._show(replace(self.attempt, is_rerun=True), scene)

        self.host.wait_for("Running it again", work, show)

    def _follow(self, task: LessonTask) -> bool:
        """Judge the learner's try at a task, and return whether the judging is behind."""
        attempt, judged, behind = self.attempt, None, False
        if self.shown:
            judged, behind = self.shown.judge(self.tasks, task, attempt.mask.hidden)
        elif self.picture and not self.gui.held:  # a drag is judged where it ends
            judged = self.picture.judge(attempt.stage, task, attempt.mask.hidden)
        if judged and judged.met:
            self._met = judged.met
            self._succeed("Done", judged.text)
        elif judged:
            attempt.reply, attempt.wrong = judged.text, judged.foreseen
        return behind

    def _scored(self, found: ScoredTry | None, reply: str) -> None:
        """Take a challenge's score, or the reason why a try does not count."""
        attempt, scorer = self.attempt, self.scorer
        assert scorer
        attempt.reply, attempt.wrong = reply, False
        if found:
            self._keep(scorer.score.meets_par(found.score), best=scorer.best)
        if found and scorer.score.meets_par(found.score):
            explanation = attempt.explanation
            with suppress(PlaygroundError):  # a figure that only the solution's run has
                explanation = found.first.text(scorer.task.explain)
            self._succeed("You have met par", explanation)

    def _succeed(self, outcome: str, explanation: str) -> None:
        self.attempt.succeed(outcome, explanation)
        self._keep(True, done=True, shown=False)

    def _keep(self, right: bool = False, **changes: Any) -> None:
        """Record a try, unless it is at an extra question, or the file has just been changed."""
        index = self.attempt.stage.index
        if not self._extra and self.lesson.steps[index : index + 1] == (self.attempt.stage.step,):
            self.keeper.keep(index, right, **changes)

    def _open_answer_box(self) -> None:
        question = self.attempt.stage.question
        if question and self.attempt.asking and isinstance(question.answer, NumberAnswer):
            self.gui.wanted = ANSWER

    def _picked(self, state: int, action: int) -> None:
        question = self.attempt.stage.question
        if self.shown and question and question.takes_cell:
            self.attempt.typed = self.shown.scene.world.state_name(state)
            self.answer(self.attempt.typed)

    def _hint(self) -> None:
        self.attempt.hinted = True
        self._open_answer_box()

    def _another(self) -> None:
        self._begin(partial(self.staging.another, self.attempt.stage, Random()), extra=True)

    def _next(self) -> None:
        index = self.attempt.stage.index + 1
        if index < len(self.lesson.steps):
            self.go(index, self._met)
        else:
            self._finish()
            self.services.navigate.home()

    def _show_example(self, name: str, example: Mapping[str, Any]) -> None:
        self._begin(partial(self.staging.example, self.attempt.stage.index, name, example))

    def _free_play(self) -> None:
        assert self.shown
        workspace, self.shown = self.shown.hand_over(), None
        self._began, self.scorer = False, None  # so that the way back opens this page again
        self.services.navigate.show_run(workspace)

    def _finish(self) -> None:
        self.keeper.change(step=0, finished=True)

    def _draw_guide(self, rect: Rect) -> None:
        page, attempt, guide = self.shown or self.picture, self.attempt, self.guide
        blocks = page.blocks(attempt.controls) if page else []
        blocks += self.scorer.blocks() if self.scorer else []
        blocks += self.sketch.blocks() if isinstance(self.sketch, RouteSketch) else []
        guide.reached = self.keeper.progress.reached
        guide.how_to_draw = self.sketch.how if self.sketch else ""
        draw = partial(guide.draw, rect, attempt, blocks, self._file.trouble)
        self.host.paints.in_turn(self.gui, CHART, rect, draw)

    def _reload(self) -> None:
        if not self.host.overlays and (lesson := self._file.changed(self.host.clock)):
            self.staging, self.guide.lesson, self.keeper.lesson = Staging(lesson), lesson, lesson
            self.host.notices.say("The lesson was reloaded from its file")
            self.go(min(self.attempt.stage.index, len(lesson.steps) - 1))
