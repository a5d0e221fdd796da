"""The first-try scores of each skill, and the choice of the next questions from them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

from pydantic import BaseModel, ValidationError

from playground.core.errors import PlaygroundError
from playground.files.paths import user_folder, write_atomically
from playground.teaching.lessons.progress import ProgressKeeper
from playground.teaching.lessons.reader import Lesson

RECENT, MASTERED = 5, 4  # a skill is mastered while so many of its latest questions were right
MIXED_SET, SINGLE_SET = 10, 5  # questions


class SkillScore(BaseModel):
    """Whether each question on a skill was right at the first try, oldest first."""

    tries: list[bool] = []

    @property
    def recent(self) -> list[bool]:
        return self.tries[-RECENT:]

    @property
    def mastered(self) -> bool:
        return sum(self.recent) >= MASTERED

    @property
    def weak(self) -> bool:
        """Whether the latest question was missed, or an earlier one with no mastery since."""
        return not all(self.recent[-1:] if self.mastered else self.recent)


def load_score(skill: str) -> SkillScore:
    """Return a skill's stored score, or an empty one if its file is missing or broken."""
    try:
        return SkillScore.model_validate_json(_file(skill).read_bytes())
    except (OSError, ValidationError):
        return SkillScore()


def record_try(skill: str, right: bool) -> None:
    """Add a first try to a skill's score. A folder that cannot be written must not stop a set."""
    score = SkillScore(tries=[*load_score(skill).tries, right])
    with suppress(PlaygroundError):
        write_atomically(_file(skill), score.model_dump_json().encode())


def next_set(skills: Sequence[str], rng: Random) -> list[str]:
    """Return the skill of each question in a set.

    Every weak skill comes, twice if there is room, and then those that are not mastered.
    """
    scores = {skill: load_score(skill) for skill in rng.sample(skills, len(skills))}
    weak = [skill for skill, score in scores.items() if score.weak]
    others = sorted((s for s in scores if s not in weak), key=lambda s: scores[s].mastered)
    size = MIXED_SET if skills[1:] else SINGLE_SET
    return rng.sample(([*weak, *weak, *others] * size)[:size], size)


class PracticeKeeper(ProgressKeeper):
    """The progress of a set of questions, of which only the first tries are saved."""

    def __init__(self, lesson: Lesson, skills: Sequence[str]) -> None:
        super().__init__(lesson)
        self.skills = skills  # of each step

    def change(self, **changes: object) -> None:
        self.progress = self.progress.model_copy(update=changes)

    def keep(self, index: int, right: bool = False, **changes: object) -> None:
        if not self.answer(index):
            record_try(self.skills[index], right)
        super().keep(index, right, **changes)


def _file(skill: str) -> Path:
    return user_folder("progress") / "practice" / f"{skill}.json"
