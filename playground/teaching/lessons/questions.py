"""Makes a step's question: its answer, its replies, and what the screen hides until then."""

from dataclasses import dataclass, replace
from functools import partial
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
from playground.teaching.lessons.answers import AnyAnswer, NameAnswer, NumberAnswer
from playground.teaching.lessons.drawn_answers import curve_answer, route_answer
from playground.teaching.lessons.figures import (
    COMPARISONS,
    CONDITION,
    FIGURE,
    Facts,
    Figures,
    Named,
    figure_name,
    find_state,
    worded,
)
from playground.teaching.lessons.model import MOST_CHOICES, Actions, Ask, RunLength
from playground.teaching.lessons.scene import Scene
from playground.worlds.world import World

UPDATE_FIGURES = ("target", "td error", "new value")  # a question on one is about the next update
ONE_STEP = Actions(run=RunLength(steps=1))


@dataclass(frozen=True)
class Question:
    """A question that is ready to be asked, with its answer and what the screen hides for it."""

    text: str
    answer: AnyAnswer
    solution: str  # the answer in words
    hint: str
    explanation: str
    mask: Mask
    predicts: bool  # something happens once it is answered
    repeatable: bool = False  # another one like it can be drawn

    @property
    def takes_cell(self) -> bool:
        """Whether it is answered by clicking a state, or by typing its name."""
        return isinstance(self.answer, NameAnswer) and not self.answer.options

    @property
    def is_calculation(self) -> bool:
        """Whether a wrong answer gets another try. Any other is accepted, and then explained."""
        return isinstance(self.answer, NumberAnswer) and not self.answer.is_guess


def facts_after(ask: Ask, now: Facts) -> Facts:
    """Return the figures once a question has been answered."""
    if then := ask.then or (ONE_STEP if _asks_about_next_update(ask, now) else None):
        return now.after(then)
    return Facts(now.scene and replace(now.scene, moved_from=None), now.picture)


def _asks_about_next_update(ask: Ask, now: Facts) -> bool:
    name = figure_name(ask.number or "")
    return name in UPDATE_FIGURES and not (now.picture and name in now.picture.picture.figures)


def question_of(ask: Ask, now: Facts, then: Facts) -> Question:
    """Return the question. While it is open, what it asks about is hidden or has not happened."""
    scene, after = now.scene, then.scene
    hidden: set[str] = set(ask.hide)
    answer: AnyAnswer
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
        answer, solution = _number_answer(ask, now, then), worded(then.value(ask.number))
    elif ask.route:
        answer, solution = route_answer(ask, then), ""
    elif ask.curve:
        answer, solution = curve_answer(ask, now), ""
    else:
        answer, solution = _name_answer(ask, now, then)
    predicts = bool(ask.then or ask.curve) or _asks_about_next_update(ask, now)
    if now.picture:
        hidden |= {figure_name(ask.number or ask.curve or "")}
    elif not (ask.choices or predicts):
        if scene and isinstance(scene.run, Simulation) and scene.run.method.home:
            raise PlaygroundError("a lab shows all its figures, so this question needs `then`")
        hidden |= {"values", "update", "chart"} if not ask.action else {"arrows", "update"}
        hidden |= {"arrows"} if ask.route else set()
    question = Question(
        text=now.text(ask.text),
        answer=answer,
        solution=solution,
        hint=now.text(ask.hint),
        explanation=then.text(ask.explain),
        mask=Mask(frozenset(hidden), asking=True),
        predicts=predicts,
    )
    if ask.number and scene and after and not (now.picture and now.picture.picture.figures):
        return _with_sums(question, ask, scene, after)
    return question


def _number_answer(ask: Ask, now: Facts, then: Facts) -> NumberAnswer:
    exact, own, ranges = then.number(ask.number or ""), [], []
    for wrong, text in ask.replies.items():
        found = CONDITION.fullmatch(wrong.strip())
        if found and found[1] in COMPARISONS:
            ranges.append((COMPARISONS[found[1]], then.number(found[2]), now.text(text)))
        else:
            own.append(mistakes.Mistake(then.number(wrong), now.text(text)))
    is_guess = bool(ask.then) and not _asks_about_next_update(ask, now)
    if ask.calculation is not None:
        is_guess = not ask.calculation
    return NumberAnswer(exact, exact, ask.within, own, ranges, is_guess)


def _is_state(world: World, name: str) -> bool:
    try:
        find_state(world, name)
    except PlaygroundError:
        return False
    return True


def _name_answer(ask: Ask, now: Facts, then: Facts) -> tuple[NameAnswer, str]:
    """Return the answer to a question that asks for a cell or an action, and its words."""
    figure, scene = ask.cell or ask.action or "", now.scene
    value, found = then.value(figure), FIGURE.fullmatch(figure.strip())
    if not (scene and found):
        raise PlaygroundError("no screen has been opened yet")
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
        if len(options) > MOST_CHOICES:
            raise PlaygroundError(
                f"this state has {len(options)} actions, and the guide holds {MOST_CHOICES}"
            )
    replies = {wrong: now.text(text) for wrong, text in ask.replies.items()}
    return NameAnswer(value.names, replies, options, partial(_is_state, scene.world)), value.text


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
    if asked not in UPDATE_FIGURES or done.steps != before.steps + 1:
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
