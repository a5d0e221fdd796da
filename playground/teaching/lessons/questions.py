"""A question: its answer, what the screen hides until then, and what comes after."""

from dataclasses import dataclass, replace
from random import Random

from playground.agents.parts.q_agent import is_tabular
from playground.agents.records import NONE
from playground.core.errors import PlaygroundError
from playground.core.wording import shown
from playground.presenters.mask import Mask
from playground.presenters.roles import Role
from playground.runs import run as runs
from playground.runs.planned import Planned
from playground.simulation.simulation import Simulation
from playground.teaching.lessons import blanks, mistakes
from playground.teaching.lessons.answers import NameAnswer, NumberAnswer
from playground.teaching.lessons.figures import (
    FIGURE,
    Facts,
    Figures,
    Named,
    figure_name,
    find_state,
    worded,
)
from playground.teaching.lessons.model import Actions, Ask, RunLength
from playground.teaching.lessons.scene import Scene, performed

BY_HAND = ("target", "td error", "new value")  # questions about the next update
ONE_STEP = Actions(run=RunLength(steps=1))


@dataclass(frozen=True)
class Question:
    """A question that is ready to be asked, with its answer and what the screen hides for it."""

    text: str
    answer: NumberAnswer | NameAnswer
    solution: str  # the answer in words
    hint: str
    explanation: str
    mask: Mask
    after: Scene | None
    predicts: bool  # something happens once it is answered
    repeatable: bool = False  # another one like it can be drawn

    @property
    def takes_cell(self) -> bool:
        return isinstance(self.answer, NameAnswer) and not self.answer.options


def scene_after(ask: Ask, scene: Scene | None) -> Scene | None:
    then = ask.then or (ONE_STEP if figure_name(ask.number or "") in BY_HAND else None)
    if then and not scene:
        raise PlaygroundError("no screen has been opened yet")
    if not scene:
        return None
    return performed(scene, then) if then else replace(scene, moved_from=None)


def question_of(ask: Ask, scene: Scene | None, after: Scene | None) -> Question:
    """Return the question. While it is open, what it asks about is hidden or has not happened."""
    now, then = Facts(scene), Facts(after)
    hidden: set[str] = set(ask.hide)
    answer: NumberAnswer | NameAnswer
    if ask.choices:
        texts = [now.text(choice.text) for choice in ask.choices]
        if len(set(texts)) < len(texts):
            raise PlaygroundError("two choices read the same")
        pairs = list(zip(texts, ask.choices, strict=True))
        solution = next(text for text, choice in pairs if choice.right)
        answer = NameAnswer([solution], {text: now.text(c.reply) for text, c in pairs}, texts)
    elif ask.number:
        if not figure_name(ask.number)[:1].isalpha():
            raise PlaygroundError(
                "an answer comes from the simulation; name a figure, not a number"
            )
        exact = then.number(ask.number)
        own = [
            mistakes.Mistake(then.number(wrong), now.text(text))
            for wrong, text in ask.replies.items()
        ]
        answer = NumberAnswer(exact, exact, ask.within, own)
        solution = worded(then.value(ask.number))
    else:
        answer, solution = _name_answer(ask, now, then, scene)
    predicts = bool(ask.then) or figure_name(ask.number or "") in BY_HAND
    if not (ask.choices or predicts):
        if scene and isinstance(scene.run, Simulation) and scene.run.method.home:
            raise PlaygroundError("a lab shows all its figures, so this question needs `then`")
        hidden |= {"arrows", "update"} if ask.action else {"values", "update", "chart"}
    question = Question(
        text=now.text(ask.text),
        answer=answer,
        solution=solution,
        hint=now.text(ask.hint),
        explanation=then.text(ask.explain),
        mask=Mask(frozenset(hidden), asking=True),
        after=after,
        predicts=predicts,
    )
    return _with_sums(question, ask, scene, after) if ask.number and scene and after else question


def _name_answer(ask: Ask, now: Facts, then: Facts, scene: Scene | None) -> tuple[NameAnswer, str]:
    figure = ask.cell or ask.action or ""
    value, found = then.value(figure), FIGURE.fullmatch(figure.strip())
    assert scene and found
    name, options = figure_name(figure), list[str]()
    fits = name.endswith("action") if ask.action else name.endswith("state")
    if not isinstance(value, Named) or not fits:
        raise PlaygroundError(
            f"{shown(figure)} does not name {'an action' if ask.action else 'a cell'}"
        )
    if ask.action:
        place = found[2] or ""
        if name == "action":
            state = then.value(figure.replace("action", "state", 1))
            place = state.names[0] if isinstance(state, Named) else ""
        elif scene.screen == "compare":
            place = place.partition(",")[2]
        options = list(scene.world.action_names(find_state(scene.world, place)))
        if len(options) > 6:
            raise PlaygroundError(f"this state has {len(options)} actions, and the guide holds 6")
    replies = {wrong: now.text(text) for wrong, text in ask.replies.items()}
    return NameAnswer(value.names, replies, options), value.text


def _with_sums(question: Question, ask: Ask, scene: Scene, after: Scene) -> Question:
    """Return the question with the usual mistakes, and for an update a card of its operands."""
    asked, answer = figure_name(ask.number or ""), question.answer
    assert isinstance(answer, NumberAnswer)
    if not (isinstance(scene.run, Simulation) and isinstance(after.run, Simulation)):
        return question
    before, done, card = scene.run.algorithm, after.run.algorithm, after.run.display.card()
    if asked == "discounted return":
        usual = mistakes.return_mistakes(Figures(after.run).rewards, done.settings["gamma"])
        return replace(question, answer=replace(answer, mistakes=[*answer.mistakes, *usual]))
    if asked not in BY_HAND or done.steps != before.steps + 1:
        return question
    board = after.run.display.presenter.board(after.run.display.view, after.run.display.metrics)
    if isinstance(before, runs.Run) and isinstance(done, runs.Run):
        if asked == "new value" and not is_tabular(done.agent) and done.agent.learns == "q":
            raise PlaygroundError("with features, ask for the target or the TD error")
        sums = "sums" not in ask.hide
        card = blanks.blank_update(card, before, done, sums)
        by_hand = blanks.update_by_hand(done)[asked]
        usual = mistakes.update_mistakes(before, done, asked)
        board.lights = [light for light in board.lights if sums or light.colour == Role.OLD]
    elif isinstance(done, Planned) and done.state.last and asked == "new value":
        backup = done.state.last
        card = blanks.blank_backup(card, done.world, backup)
        by_hand = blanks.backup_by_hand(backup)
        usual = mistakes.backup_mistakes(backup)
        board.lights = [light for light in board.lights[:1] if light.action == NONE]
    else:
        return question
    return replace(
        question,
        answer=replace(answer, by_hand=by_hand, mistakes=[*answer.mistakes, *usual]),
        mask=replace(question.mask, upcoming=board, blanks=card),
        repeatable=ask.then is None,
    )


def another_scene(scene: Scene, avoid: int, rng: Random) -> Scene:
    """Return the same run just before another update that changes a value, picked at random."""
    other = replace(scene.copy(), moved_from=None)
    simulation = other.run
    assert isinstance(simulation, Simulation)
    first, steps = simulation.steps, []
    span = 300 if simulation.method.agent else 4 * len(simulation.world.action_counts)
    while simulation.steps < first + span and not simulation.algorithm.finished:
        step = simulation.step()
        if step.new is not None and abs(step.new - (step.old or 0)) > 0.05:
            steps.append(simulation.steps - 1)
    simulation.seek(rng.choice([step for step in steps if step != avoid] or [first]))
    return other
