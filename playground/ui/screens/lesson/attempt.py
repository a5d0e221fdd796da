"""The record of what a learner has done at one step of a lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.presenters.mask import Mask
from playground.teaching.lessons.answers import NameAnswer
from playground.teaching.lessons.controls import MOVE, RUN, STEP, Controls
from playground.teaching.lessons.staging import Stage

SHORT = 14  # characters of an answer that fits in the heading


@dataclass
class Attempt:
    """The learner's answers at one step, and what the screen may show because of them."""

    stage: Stage
    typed: str = ""
    reply: str = ""  # to the latest wrong answer, or the hint
    wrong: bool = False  # which of those it is
    outcome: str = ""  # once it is over: "Correct" and so on
    explanation: str = ""
    own: bool = False  # the learner met the task, and was not shown how

    @property
    def open(self) -> bool:
        """Whether a question or a task is waiting."""
        return bool(self.stage.question or self.stage.task) and not self.outcome

    @property
    def asking(self) -> bool:
        """Whether a question is waiting for its answer."""
        return self.open and self.stage.question is not None

    @property
    def hint(self) -> str:
        prompt = self.stage.question or self.stage.task
        return prompt.hint if prompt else ""

    @property
    def options(self) -> Sequence[str]:
        """The answers to pick from, while the question is open."""
        answer = self.stage.question.answer if self.stage.question and self.open else None
        return answer.options if isinstance(answer, NameAnswer) else ()

    @property
    def can_repeat(self) -> bool:
        """Whether the learner may ask for another question of the same kind."""
        return bool(self.stage.question and self.stage.question.repeatable and not self.open)

    @property
    def controls(self) -> Controls:
        """The controls that the learner may use, which is none while a question is open."""
        return Controls() if self.asking else self.stage.controls

    @property
    def mask(self) -> Mask:
        """The parts of the screen that are hidden or pointed at."""
        stage, commands = self.stage, self.controls.commands
        mask = stage.question.mask if stage.question and self.open else Mask()
        return replace(
            mask,
            hidden=mask.hidden | set(stage.step.hide),
            lights=stage.lights,
            scripted=MOVE not in commands,
            prompts=RUN in commands or STEP in commands,
        )

    def conclude(self, outcome: str) -> None:
        """End the attempt, and take up the answer's or the task's explanation."""
        question, task = self.stage.question, self.stage.task
        self.outcome = outcome
        self.explanation = task.explain if task else ""
        if question and len(question.solution) <= SHORT:
            self.outcome = f"{outcome}: {question.solution}"
            self.explanation = question.explanation
        elif question:
            self.explanation = f"{question.solution.rstrip('.')}.\n{question.explanation}"
