"""Judges a try at a task, and finds the words for it."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from playground.core.errors import PlaygroundError
from playground.teaching.lessons.figures import FIGURE, Facts, figure_name, worded
from playground.teaching.lessons.model import Conditions, LessonTask

PHRASES = {  # of the figures that do not read well as "the name is value"
    "setting": "{of} is {value}",
    "rule": "the rule for {of} is {value}",
    "q": "Q({of}) is {value}",
    "verdict": "the verdict is “{value}”",
    "steps": "the count of steps is {value}",
    "episodes": "the count of episodes is {value}",
    "sweeps": "the count of sweeps is {value}",
    "mean return": "the mean return is {value}",
    "mean steps": "the mean length of an episode is {value}",
    "episode steps": "the episode's length is {value}",
    "greedy steps": "the greedy route's length is {value}",
}
SHOWN_BY = {  # the figures that a hidden part of the screen would have shown
    "values": ("value", "q", "true value", "optimal value", "start value", "verdict"),
    "arrows": ("greedy action", "optimal action", "probability"),
    "verdict": ("greedy return", "greedy steps", "exploring return", "regret"),
}
STATEMENTS = {"ended": "the agent has {}reached an ending", "converged": "it has {}converged"}


class JudgedTry(NamedTuple):
    """A try at a task: the figures if it met the task, and the words for it either way."""

    met: Facts | None
    text: str
    foreseen: bool = False  # it failed in a way for which the lesson has a reply


def judge_try(facts: Facts, task: LessonTask, hidden: Collection[str] = ()) -> JudgedTry:
    """Return the task's explanation, its reply to this failure, or else what is not yet right."""
    if facts.meets(task.until):
        return JudgedTry(facts, facts.text(task.explain))
    if reply := foreseen_reply(facts, task):
        return JudgedTry(None, reply, foreseen=True)
    secret = {*hidden, *(name for part in hidden for name in SHOWN_BY.get(part, ()))}
    told = {
        figure: each for figure, each in task.until.items() if figure_name(figure) not in secret
    }
    if facts.meets(told):
        return JudgedTry(None, "Not yet.")
    return JudgedTry(None, f"Not yet: {what_is_missing(facts, told)}.")


def foreseen_reply(facts: Facts, task: LessonTask) -> str:
    """Return the first of a task's replies whose conditions hold, or else an empty text."""
    for reply in task.replies:
        with suppress(PlaygroundError):  # one of its figures cannot be read yet
            if not facts.failure(reply.when):
                return facts.text(reply.say)
    return ""


def what_is_missing(facts: Facts, conditions: Conditions) -> str:
    """Say what the first figure that fails is now. What it should be might give the task away."""
    figure = next(each for each in conditions if not facts.meets({each: conditions[each]}))
    name, found = figure_name(figure), FIGURE.fullmatch(figure.strip())
    try:
        value = worded(facts.value(figure))
    except PlaygroundError:
        return "it has not gone far enough to tell"
    if name in STATEMENTS:
        return STATEMENTS[name].format("not " * (value == "no"))
    of, whose = found[2] or "" if found else "", ""
    if facts.scene and facts.scene.screen == "compare" and not facts.picture:
        agent, _, of = of.partition(",")
        whose = f"for {'agent ' * agent.strip().isdecimal()}{agent.strip()}, "
    plain = f"the {name}{' for {of}' * bool(of)} {'are' if name.endswith('s') else 'is'} {{value}}"
    return whose + PHRASES.get(name, plain).format(of=of.strip(), value=value)
