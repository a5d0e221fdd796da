"""The record of what a learner has done at one step of a lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from playground.presenters.mask import Mask
from playground.teaching.lessons.answers import NameAnswer
from playground.teaching.lessons.controls import MOVE, RUN, STEP, Controls
from playground.teaching.lessons.figures import worded
from playground.teaching.lessons.model import Score
from playground.teaching.lessons.progress import KeptAnswer
from playground.teaching.lessons.staging import Stage

SHORT = 14  # characters of an answer that fits in the heading


@dataclass
class Attempt:
    """The learner's answers at one step, and what the screen may show because of them."""

    stage: Stage
    typed: str = ""  # or drawn
    given: str = ""  # the answer that ended the question
    reply: str = ""  # to the latest answer or try that was not right
    hinted: bool = False
    wrong: bool = False  # the reply is to a mistake
    outcome: str = ""  # once it is over: "Correct" and so on
    explanation: str = ""
    own: bool = False  # the learner met the task, and was not shown how
    playing: bool = False  # what was predicted has yet to play to its end
    is_rerun: bool = False  # the screen has the learner's own run, in place of the predicted one

    @property
    def open(self) -> bool:
        """Whether a question or a task is waiting."""
        return bool(self.stage.question or self.stage.task) and not self.outcome

    @property
    def asking(self) -> bool:
        """Whether a question is waiting for its answer."""
        return self.open and self.stage.question is not None

    @property
    def shows_truth(self) -> bool:
        """Whether the screen has the outcome of the question."""
        return not (self.asking or self.playing or self.is_rerun)

    @property
    def score(self) -> Score | None:
        """The score of the step's task, if that is a challenge."""
        return self.stage.task.score if self.stage.task else None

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
        question = self.stage.question
        return bool(question and question.repeatable and not (self.open or self.playing))

    @property
    def controls(self) -> Controls:
        """The controls that the learner may use: none until the answer has been shown."""
        if self.asking or self.playing:
            return Controls()
        return (
            self.stage.controls._replace(commands=(RUN,))
            if self.score and self.outcome and not self.own
            else self.stage.controls
        )

    @property
    def mask(self) -> Mask:
        """The parts of the screen that are hidden or pointed at."""
        stage, commands = self.stage, self.controls.commands
        mask = stage.question.mask if stage.question and self.open else Mask()
        until_met = stage.task.hide if stage.task and self.open else ()
        return replace(
            mask,
            hidden=mask.hidden | {*stage.step.hide, *until_met},
            lights=stage.lights,
            scripted=MOVE not in commands,
            prompts=RUN in commands or STEP in commands,
        )

    def succeed(self, outcome: str, explanation: str) -> None:
        """End the attempt, as the learner has met its task."""
        self.outcome, self.explanation, self.own = outcome, explanation, True
        self.reply, self.wrong = "", False

    def restored(self, kept: KeptAnswer) -> "Attempt":
        """Return the attempt as it ended on an earlier visit."""
        attempt = self.concluded(kept.given)
        if attempt.wrong != kept.missed:  # the answer was about the learner's own screen
            attempt = self.concluded("")
        if self.stage.task and not kept.shown:
            attempt.outcome = "You have done this. Here is one way"
        return attempt

    def concluded(self, given: str) -> "Attempt":
        """Return the attempt once it is over, by this answer or else by being shown how."""
        question, task = self.stage.question, self.stage.task
        if not question:
            score = self.stage.solution_score
            outcome = "One way to do it" if score is None else f"One way to score {worded(score)}"
            return Attempt(self.stage, outcome=outcome, explanation=task.explain if task else "")
        reply = question.answer.judge(given) if given else None
        outcome = "What happened" if question.predicts else "The answer"
        if reply and reply.right:
            outcome = "Correct"
        if question.solution and len(question.solution) <= SHORT:
            outcome = f"{outcome}: {question.solution}"
        elif question.solution:
            outcome = f"{outcome}\n{question.solution.rstrip('.')}."
        return Attempt(
            self.stage,
            typed=given,
            given=given,
            reply=reply.text if reply else "",
            wrong=bool(reply and not reply.right),
            outcome=outcome,
            explanation=question.explanation,
        )
