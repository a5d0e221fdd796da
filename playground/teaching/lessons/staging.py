"""Working a lesson's steps out: the scene of each, its words, and its question or task.

A step that opens nothing goes on from the end of the one before, as the file has it. So a step is
the same however it was reached. Only after a task may it go on from the learner's own screen.
"""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random

from playground.agents.records import NONE
from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.presenters.data import Light
from playground.presenters.roles import Role
from playground.simulation.simulation import Simulation
from playground.teaching.lessons import controls
from playground.teaching.lessons.controls import Controls
from playground.teaching.lessons.figures import Facts, figure_name, find_action, find_state
from playground.teaching.lessons.model import Actions, Ask, Conditions, LessonStep, LessonTask
from playground.teaching.lessons.questions import Question, another_scene, question_of, scene_after
from playground.teaching.lessons.reader import Lesson, LessonError
from playground.teaching.lessons.scene import Scene, opened, performed

KEPT_STAGES = 4  # the latest, since each may hold a large level and its run


@dataclass(frozen=True)
class Stage:
    """A lesson's step, worked out. Its scenes never run on, since a window takes copies."""

    index: int
    step: LessonStep
    scene: Scene | None
    end: Scene | None  # once its question is answered, or its task solved
    text: str = ""
    controls: Controls = field(default_factory=Controls)
    lights: tuple[Light, ...] = ()
    pointed: tuple[str, ...] = ()  # controls
    question: Question | None = None
    task: LessonTask | None = (
        None  # with its figures filled in, those of `explain` for its solution
    )
    is_example: bool = False  # it is not the step, but what the step's picture links to


class Staging:
    """The steps of one lesson, worked out on demand. The latest few are kept."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._stages: dict[int, Stage] = {}
        self._lock = threading.Lock()

    def stage(self, index: int, own: Scene | None = None) -> Stage:
        """Return a step, which may take long. It uses the learner's `own` scene if that fits."""
        steps = self.lesson.steps
        if own and not steps[index].open:
            with suppress(LessonError):
                return self._staged(index, own)
        with self._lock:  # the step may be in the works, for `look_ahead`
            first = next((k for k in range(index, 0, -1) if steps[k].open or k in self._stages), 0)
            for k in range(first, index + 1):
                raise_if_cancelled()
                before = self._stages[k - 1].end if k > first else None
                stage = self._stages.pop(k) if k in self._stages else self._staged(k, before)
                self._stages[k] = stage
                self._stages = dict(list(self._stages.items())[-KEPT_STAGES:])
            return self._stages[index]

    def look_ahead(self, index: int) -> None:
        """Work a step out while the one before it is being read."""
        if index < len(self.lesson.steps):
            with suppress(PlaygroundError):  # that is told when the step is reached
                self.stage(index)

    def another(self, stage: Stage, rng: Random) -> Stage:
        """Return the same question about another update, without the file's claims about it."""
        first = self.stage(stage.index)
        assert first.scene and stage.scene and isinstance(stage.scene.run, Simulation)
        scene, ask = another_scene(first.scene, stage.scene.run.steps, rng), stage.step.ask
        assert ask
        words = f"What is the {figure_name(ask.number or '')} in this update?"
        plain = ask.model_copy(update={"text": words, "replies": {}, "explain": "", "holds": {}})
        with self.lesson.at("steps", stage.index, "ask"):
            question = question_of(plain, scene, scene_after(plain, scene))
        text = "Here is another, from the same run. Its numbers are on the card."
        if stage.scene.run.settings.get("sweep") == "synchronous":
            text += (
                " They come from the last full pass over the states, so the board's may be newer."
            )
        return replace(
            stage, scene=scene, text=text, lights=(), question=replace(question, hint="")
        )

    def example(self, index: int, name: str, step: LessonStep) -> Stage:
        """Return the live example that a picture at this step links to."""
        assert step.open
        scene = opened(step.open, self.lesson.path.parent)
        text = f"{name}.\nPress Run, and watch the error. Back returns to the table."
        step = step.model_copy(update={"title": "A live example"})
        return Stage(
            index, step, scene, scene, text, controls.offered(scene, step.controls), is_example=True
        )

    def _staged(self, index: int, before: Scene | None) -> Stage:
        step, keys = self.lesson.steps[index], ("steps", index)
        scene = self._scene(step, before, keys)
        stage, facts = Stage(index, step, scene, scene), Facts(scene)
        self._check(facts, step.holds, *keys, "holds")
        with self.lesson.at(*keys, "say"):
            stage = replace(stage, text=facts.text(step.say))
        if scene and not step.picture:
            stage = self._with_controls(stage, scene)
        if step.ask:
            return self._with_question(stage, step.ask)
        return self._with_task(stage, step.task) if step.task else stage

    def _scene(self, step: LessonStep, before: Scene | None, keys: tuple[str, int]) -> Scene | None:
        with self.lesson.at(*keys, "open"):
            scene = opened(step.open, self.lesson.path.parent) if step.open else before
            if not scene and not step.picture:
                raise PlaygroundError("the first step needs `open`, with a level to show")
        if not scene:
            return None
        given = [name for name in Actions.model_fields if name in step.model_fields_set]
        with self.lesson.at(*keys, *given[-1:]):
            scene = performed(scene, step)
        with self.lesson.at(*keys, "view"):
            if step.view and scene.screen not in ("learn", "compare"):
                raise PlaygroundError(f"the {scene.screen} screen has only one view")
            if step.view:
                for simulation in scene.simulations:
                    simulation.display.show(step.view)
        return scene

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

    def _with_question(self, stage: Stage, ask: Ask) -> Stage:
        keys = "steps", stage.index, "ask"
        with self.lesson.at(*keys, "then"):
            after = scene_after(ask, stage.scene)
        facts = Facts(after)
        self._check(facts, ask.holds, *keys, "holds")
        for place, choice in enumerate(ask.choices):
            if choice.right:
                self._check(facts, choice.holds, *keys, "choices", place, "holds")
            elif choice.holds:
                with self.lesson.at(*keys, "choices", place):
                    if not facts.failure(choice.holds):
                        raise PlaygroundError(
                            "this choice is marked wrong, yet its condition holds"
                        )
        with self.lesson.at(*keys):
            if ask.cell and (stage.step.picture or (after and after.screen == "edit")):
                raise PlaygroundError("this screen has no cells to pick")
            return replace(stage, end=after, question=question_of(ask, stage.scene, after))

    def _with_task(self, stage: Stage, task: LessonTask) -> Stage:
        keys, scene = ("steps", stage.index, "task"), stage.scene
        assert scene
        with self.lesson.at(*keys, "solution"):
            controls.check_within_reach(task.solution, scene, stage.controls)
            end = performed(scene, task.solution)
        now, then = Facts(scene), Facts(end)
        with self.lesson.at(*keys, "until"):
            if failure := then.failure(task.until):
                raise PlaygroundError(f"the task cannot be met by its solution: {failure}")
            if is_met(now, task.until):
                raise PlaygroundError("the task is met before anything has been done")
        with self.lesson.at(*keys):
            texts = {
                "text": now.text(task.text),
                "hint": now.text(task.hint),
                "explain": then.text(task.explain),
            }
        return replace(stage, end=end, task=task.model_copy(update=texts))

    def _check(self, facts: Facts, conditions: Conditions, *keys: str | int) -> None:
        for figure, demands in conditions.items():
            with self.lesson.at(*keys, figure):
                if failure := facts.failure({figure: demands}):
                    raise PlaygroundError(f"this does not hold: {failure}")


def is_met(facts: Facts, conditions: Conditions) -> bool:
    """Return whether the conditions hold. A figure that cannot be read yet meets none of them."""
    try:
        return not facts.failure(conditions)
    except PlaygroundError:
        return False


def check_lesson(lesson: Lesson) -> None:
    """Play a lesson through, and raise its first fault."""
    staging = Staging(lesson)
    for index in range(len(lesson.steps)):
        staging.stage(index)
