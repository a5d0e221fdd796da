"""What a learner has done at one step of a lesson."""

from dataclasses import dataclass

from playground.lessons.staging import Stage


@dataclass
class Attempt:
    stage: Stage
    typed: str = ""
    reply: str = ""  # to the latest wrong answer, or the hint
    wrong: bool = False  # which of those it is
    outcome: str = ""  # once it is over: "Right" and so on
    explanation: str = ""
    own: bool = False  # the learner met the task, and was not shown how

    @property
    def open(self) -> bool:
        """Whether a question or a task is waiting."""
        return bool(self.stage.question or self.stage.task) and not self.outcome

    @property
    def asking(self) -> bool:
        return self.open and self.stage.question is not None

    @property
    def hint(self) -> str:
        prompt = self.stage.question or self.stage.task
        return prompt.hint if prompt else ""
