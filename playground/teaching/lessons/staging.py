"""Works a lesson's steps out: the scene of each, its words, and its question or task.

A step that opens nothing goes on from the end of the one before, as the file has it. So a step is
the same however it was reached. Only after a task may it go on from the learner's own screen.
"""

import re
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from playground.agents.records import NONE
from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.core.wording import shown, suggestion
from playground.drawing.latex import typeset
from playground.drawing.lesson_pictures.picture import PictureState
from playground.drawing.lesson_pictures.registry import find_picture
from playground.presenters.data import Light
from playground.presenters.roles import Role
from playground.simulation.simulation import Simulation
from playground.teaching.lessons import controls
from playground.teaching.lessons.challenges import ScoredTry, changes_in, scored
from playground.teaching.lessons.controls import Controls
from playground.teaching.lessons.figures import Facts, figure_name, find_action, find_state, worded
from playground.teaching.lessons.model import (
    PARTS_TO_HIDE,
    Actions,
    Ask,
    Choice,
    LessonStep,
    LessonTask,
    Score,
)
from playground.teaching.lessons.questions import Question, another_scene, facts_after, question_of
from playground.teaching.lessons.reader import Lesson, LessonError
from playground.teaching.lessons.scene import Scene, by_name, opened

KEPT_STAGES = 5  # the latest, since each may hold a large level and its run


@dataclass(frozen=True)
class Stage:
    """A lesson's step, worked out. Its scenes never change, as the window runs copies."""

    index: int
    step: LessonStep
    scene: Scene | None
    end: Scene | None  # once its question is answered, or its task solved
    text: str = ""
    controls: Controls = field(default_factory=Controls)
    lights: tuple[Light, ...] = ()
    pointed: tuple[str, ...] = ()  # controls
    question: Question | None = None
    task: LessonTask | None = None  # with its figures filled in
    is_example: bool = False  # it is a live example that the step's picture links to
    picture: PictureState | None = None  # in the scene's place
    end_picture: PictureState | None = None
    solution_score: float | None = None  # of a challenge


class Staging:
    """The steps of one lesson, worked out on demand. The latest few are kept."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._kept: dict[int, Stage] = {}
        self._keeping = threading.Lock()
        # One thread at a time works on the steps that go on from an `open`.
        self._openings = [threading.Lock() for _ in lesson.steps]

    def stage(self, index: int, own: Facts | None = None) -> Stage:
        """Return a step, which may take long. It uses the learner's `own` scene if that fits."""
        steps = self.lesson.steps
        if own and not steps[index].open:
            with suppress(LessonError):
                return self._staged(index, own)
        opening = next((k for k in range(index, 0, -1) if steps[k].open), 0)
        with self._openings[opening]:
            kept, before = self._kept, Facts(None)
            first = next((k for k in range(index, opening, -1) if k in kept), opening)
            for k in range(first, index + 1):
                raise_if_cancelled()
                stage = kept.get(k) or self._staged(k, before)
                before = Facts(stage.end, stage.end_picture)
                with self._keeping:
                    others = [each for each in self._kept.items() if each[0] != k]
                    self._kept = dict([*others, (k, stage)][-KEPT_STAGES:])
            return stage

    def look_ahead(self, index: int) -> None:
        """Work out the step after this one, and the next two that open a screen.

        A new screen may have an agent that must be compiled, which takes longer than one page
        takes to read.
        """
        later = range(index + 1, len(self.lesson.steps))
        openings = [k for k in later if self.lesson.steps[k].open]
        for k in sorted({*later[:1], *openings[:2]}):
            with suppress(PlaygroundError):  # the error is shown when the step is reached
                self.stage(k)

    def another(self, stage: Stage, rng: Random) -> Stage:
        """Return the same question about another update, without the file's claims about it."""
        first = self.stage(stage.index)
        assert first.scene and stage.scene and isinstance(stage.scene.run, Simulation)
        scene, ask = another_scene(first.scene, stage.scene.run.steps, rng), stage.step.ask
        assert ask
        words = f"What is the {figure_name(ask.number or '')} in this update?"
        plain = ask.model_copy(update={"text": words, "replies": {}, "explain": "", "holds": {}})
        with self.lesson.at("steps", stage.index, "ask"):
            then = facts_after(plain, Facts(scene))
            question = replace(question_of(plain, Facts(scene), then), hint="")
        text = "Here is another, from the same run. Its numbers are on the card."
        if stage.scene.run.settings.get("sweep") == "synchronous":
            text += (
                " They come from the last full pass over the states, so the board's may be newer."
            )
        return replace(stage, scene=scene, end=then.scene, text=text, lights=(), question=question)

    def again(self, stage: Stage, own: Scene) -> Scene | None:
        """Return a prediction's run once more, with the settings and rules of the learner's own."""
        ask, start, end = stage.step.ask, stage.scene, stage.end
        assert ask and ask.then and start and end
        changes = changes_in(own, end, stage.controls)
        update = {
            "set": by_name(ask.then.set) | changes.set,
            "rules": ask.then.rules | changes.rules,
        }
        return Facts(start).after(ask.then.model_copy(update=update)).scene

    def example(self, index: int, name: str, opening: Mapping[str, Any]) -> Stage:
        """Return the live example that a picture at this step links to."""
        step = LessonStep.model_validate({"open": opening, "controls": ["Run", "Reset"]})
        assert step.open
        scene = opened(step.open, self.lesson.path.parent)
        text = f"{name}.\nPress Run, and watch the error. Previous returns to the table."
        step = step.model_copy(update={"title": "A live example"})
        return Stage(
            index, step, scene, scene, text, controls.offered(scene, step.controls), is_example=True
        )

    def _staged(self, index: int, before: Facts) -> Stage:
        step, keys = self.lesson.steps[index], ("steps", index)
        facts = facts_at(self.lesson, index, step, before)
        scene, picture = facts.scene, facts.picture
        stage = Stage(index, step, scene, scene, picture=picture, end_picture=picture)
        self._check(facts, step, *keys)
        with self.lesson.at(*keys, "say"):
            stage = replace(stage, text=facts.text(step.say))
        with self.lesson.at(*keys, "formula"):
            typeset(step.formula)
        self._check_words(facts, step, *keys)
        if picture:
            with self.lesson.at(*keys, "controls"):
                stage = replace(stage, controls=controls.offered(picture, step.controls))
        elif scene:
            stage = self._with_controls(stage, scene)
        if step.ask:
            return self._with_question(stage, step.ask, facts)
        return self._with_task(stage, step.task, facts) if step.task else stage

    def _check_words(self, facts: Facts, step: LessonStep, *keys: str | int) -> None:
        """Raise an error for a hidden part that does not exist, or a term that is never said."""
        own = facts.picture and facts.picture.picture
        parts = [*own.parts, *own.figures, *PARTS_TO_HIDE] if own else PARTS_TO_HIDE
        prompt = step.ask or step.task
        for where, holder in ((), step), (("ask" if step.ask else "task",), prompt):
            for part in holder.hide if holder else ():
                if part not in parts:
                    with self.lesson.at(*keys, *where, "hide"):
                        advice = suggestion(part, parts)
                        raise PlaygroundError(f"there is no part {shown(part)} to hide; {advice}")
        words = " ".join([step.say, *((prompt.text, prompt.explain) if prompt else ())])
        for term in step.terms:
            if not term_pattern([term]).search(words):
                with self.lesson.at(*keys, "terms"):
                    raise PlaygroundError(f"the step never says {shown(term)}")

    def _with_controls(self, stage: Stage, scene: Scene) -> Stage:
        step, keys = stage.step, ("steps", stage.index)
        with self.lesson.at(*keys, "controls"):
            offered = controls.offered(scene, step.controls)
        lights, pointed = [], []
        for place, pointer in enumerate(step.point):
            with self.lesson.at(*keys, "point", place):
                if pointer.control:
                    pointed.append(controls.pointed(scene, offered, pointer.control))
                else:
                    state = find_state(scene.world, pointer.state or "")
                    action = (
                        find_action(scene.world, state, pointer.action) if pointer.action else NONE
                    )
                    lights.append(Light(state, action, Role.MARK))
        return replace(stage, controls=offered, lights=tuple(lights), pointed=tuple(pointed))

    def _with_question(self, stage: Stage, ask: Ask, now: Facts) -> Stage:
        keys = "steps", stage.index, "ask"
        with self.lesson.at(*keys, "then"):
            facts = facts_after(ask, now)
        self._check(facts, ask, *keys)
        for place, choice in enumerate(ask.choices):
            if choice.right:
                self._check(facts, choice, *keys, "choices", place)
            elif conditions := choice.holds | choice.general:
                with self.lesson.at(*keys, "choices", place):
                    if not facts.failure(conditions):
                        raise PlaygroundError(
                            "this choice is marked wrong, yet its condition holds"
                        )
        after = facts.scene
        with self.lesson.at(*keys):
            if ask.cell and (stage.step.picture or (after and after.screen == "edit")):
                raise PlaygroundError("this screen has no cells to pick")
            question = question_of(ask, now, facts)
        if question.predicts and (seen := facts.picture or after):
            stage = replace(stage, controls=controls.after_prediction(seen, stage.controls, ask))
        return replace(stage, end=after, end_picture=facts.picture, question=question)

    def _with_task(self, stage: Stage, task: LessonTask, now: Facts) -> Stage:
        keys = "steps", stage.index, "task"
        with self.lesson.at(*keys, "solution"):
            if not task.solution.agent:
                controls.check_within_reach(task.solution, stage.scene, stage.controls)
            then = now.after(task.solution) if not task.score else now
        if task.score:
            solved = self._check_par(stage, task, task.score)
            then, stage = solved.first, replace(stage, solution_score=solved.score)
        else:
            with self.lesson.at(*keys, "until"):
                if failure := then.failure(task.until):
                    raise PlaygroundError(f"the task cannot be met by its solution: {failure}")
                if now.meets(task.until):
                    raise PlaygroundError("the task is met before anything has been done")
        self._check(then, task, *keys)
        for place, reply in enumerate(task.replies):
            with self.lesson.at(*keys, "replies", place):
                then.check_names(reply.when)
                then.text(reply.say)
        with self.lesson.at(*keys):
            texts = {
                "text": now.text(task.text),
                "hint": now.text(task.hint),
                "explain": then.text(task.explain),
            }
        task = task.model_copy(update=texts)
        return replace(stage, end=then.scene, end_picture=then.picture, task=task)

    def _check_par(self, stage: Stage, task: LessonTask, score: Score) -> ScoredTry:
        """Return the solution's runs, once it is known to meet par."""
        keys, scene = ("steps", stage.index, "task", "score"), stage.scene
        assert scene
        with self.lesson.at(*keys):
            if scene.screen == "compare" or "seed" in stage.controls.settings:
                raise PlaygroundError("a score is for one agent, whose seed cannot be a control")
            solved = scored(scene, task, task.solution)
        if isinstance(solved, Facts):
            with self.lesson.at(*keys[:-1], "until"):
                raise PlaygroundError(f"the solution does not count: {solved.failure(task.until)}")
        with self.lesson.at(*keys, "par"):
            if not score.meets_par(solved.score):
                raise PlaygroundError(f"the solution scores {worded(solved.score)}, and misses par")
        return solved

    def _check(
        self, facts: Facts, part: LessonStep | Ask | Choice | LessonTask, *keys: str | int
    ) -> None:
        for key in ("holds", "general"):
            for figure, demands in getattr(part, key, {}).items():
                with self.lesson.at(*keys, key, figure):
                    if failure := facts.failure({figure: demands}):
                        raise PlaygroundError(f"this does not hold: {failure}")


def facts_at(
    lesson: Lesson, index: int, step: LessonStep, before: Facts, seed: int | None = None
) -> Facts:
    """Return the figures as a step begins. A picture keeps the settings of the step before."""
    keys = "steps", index
    with lesson.at(*keys, "open"):
        scene = opened(step.open, lesson.path.parent, seed) if step.open else before.scene
        if not scene and not step.picture:
            raise PlaygroundError("the first step needs `open`, with a level to show")
    with lesson.at(*keys, "picture"):
        picture = find_picture(step.picture) if step.picture else None
    if picture and before.picture and before.picture.picture is picture.picture:
        picture = before.picture
    given = [name for name in Actions.model_fields if name in step.model_fields_set]
    with lesson.at(*keys, *given[-1:]):
        facts = Facts(scene, picture).after(step)
    with lesson.at(*keys, "view"):
        if step.view and (scene := facts.scene):
            if scene.screen not in ("learn", "compare"):
                raise PlaygroundError(f"the {scene.screen} screen has only one view")
            for simulation in scene.simulations:
                simulation.display.show(step.view)
    with lesson.at(*keys, "chart"):
        if step.chart and (scene := facts.scene):
            if scene.screen != "learn":
                raise PlaygroundError("`chart` is for the learn screen")
            scene.simulations[0].display.show_measure(step.chart)
    return facts


def term_pattern(terms: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern that finds these terms as whole words, in any case, and in the plural."""
    longest_first = sorted((r"\s+".join(map(re.escape, t.split())) for t in terms), key=len)[::-1]
    return re.compile(
        rf"(?<!\w)({'|'.join(filter(None, longest_first)) or '(?!)'})s?(?!\w)", re.IGNORECASE
    )


def check_lesson(lesson: Lesson) -> None:
    """Play a lesson through, and raise its first fault."""
    staging = Staging(lesson)
    for index in range(len(lesson.steps)):
        staging.stage(index)
