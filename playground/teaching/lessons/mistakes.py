"""The wrong answers that a lesson foresees for each kind of question, and its replies."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from playground.agents.dynamic_programming.planners import Backup, Operand
from playground.agents.records import NONE
from playground.agents.worked_update import WorkedUpdate
from playground.core.wording import number
from playground.runs.run import Run
from playground.teaching.mistakes import NO_GAMMA, OLD_VALUE, USUAL_MISTAKES, UsualMistake

ENDED = "This step ends the episode, so nothing comes after it. Add no future value."


class Mistake(NamedTuple):
    """A wrong answer to one question, and the reply that names the mistake."""

    value: float
    reply: str


def update_mistakes(before: Run, after: Run, asked: str) -> Iterator[Mistake]:
    """Yield the wrong answers to a question about the target, the TD error or the new value."""
    right = WorkedUpdate.of(after.latest.update)
    no_gamma, *others = USUAL_MISTAKES
    if right.has_future:  # where two mistakes give one number, the earlier is the likelier
        usual = [no_gamma, *_wrong_futures(before, after), *others]
    else:
        usual = [*_futures_after_the_end(before, after), *(m for m in others if m.part != "target")]
    for mistake in usual:
        if mistake.reply and asked in (results := mistake.results(right)):
            yield Mistake(results[asked], mistake.reply)
    if asked == "td error":
        yield Mistake(right.target, "That is the target. Now take the old value away from it.")
        yield Mistake(-right.error, "The other way round: the target minus the old value.")
    if asked != "new value":
        reply = f"That is the new value. The question asks only for the {asked}."
        yield Mistake(after.latest.update.new, reply.replace("td", "TD"))
        yield Mistake(right.old, OLD_VALUE)


def _using(future: float, reply: str) -> UsualMistake:
    return UsualMistake("target", lambda u: u._replace(future=future).target, reply=reply)


def _futures_after_the_end(before: Run, after: Run) -> Iterator[UsualMistake]:
    update, gamma = after.latest.update, before.settings["gamma"]
    values = before.values[[after.latest.step.state, after.episode.state]]
    for value in (*values, update.target.reward, update.old):
        yield UsualMistake("target", partial(lambda v, u: u.reward + gamma * v, value), reply=ENDED)


def _wrong_futures(before: Run, after: Run) -> Iterator[UsualMistake]:
    if before.agent.learns != "q":
        return
    _, _, future, source, action, _ = after.latest.update.target
    values = before.q[source, : before.world.action_counts[source]].tolist()
    reply = f"You used the wrong one of the next state's values. It is {number(future)}."
    if future != max(values):
        took_max = f"You took the max, as Q-learning would. {after.agent.title} does not."
        if action != NONE:
            taken = before.world.action_names(source)[action]
            took_max += f" It uses the action that comes next: {taken}."
        yield _using(max(values), took_max)
    elif not after.agent.needs_next_action:
        reply = "Take the highest of the next state's values: −1 is higher than −2."
    yield from (_using(value, reply) for value in values)


def backed_up(backup: Backup, term: Callable[[Operand], float]) -> float:
    """Return the new value of a backup in which each outcome adds this term to its action."""
    values = [sum(map(term, outcomes)) for outcomes in backup.all_outcomes]
    if backup.weights:
        return float(np.dot(values, backup.weights))
    return max(values) if backup.maximised else values[backup.action]


def backup_mistakes(backup: Backup) -> Iterator[Mistake]:
    """Yield the wrong answers to a question about a planner's backup."""
    gamma, wrong = backup.gamma, partial(backed_up, backup)
    yield Mistake(wrong(lambda o: o.probability * (o.reward + o.next_value)), NO_GAMMA)
    yield Mistake(
        wrong(lambda o: o.reward + gamma * o.next_value),
        "Multiply each outcome by its probability before you add them up.",
    )
    if backup.maximised:
        for value in backup.action_values:
            yield Mistake(
                value, "That is one action's value, but another's is higher. Take the max."
            )
        yield Mistake(float(np.mean(backup.action_values)), "Take the best action, not their mean.")
        yield Mistake(sum(backup.action_values), "Take the best action, not their sum.")
    elif backup.weights:
        yield Mistake(
            max(backup.action_values), "No max here: each action counts by its probability."
        )
    yield Mistake(
        wrong(lambda o: o.probability * o.reward),
        "That is the reward alone. Add γ times the value of the next state.",
    )
    yield Mistake(
        wrong(lambda o: o.probability * gamma * (o.reward + o.next_value)),
        "γ multiplies only the next state's value, not the reward.",
    )
    yield Mistake(
        wrong(lambda o: o.probability * gamma * o.next_value), "You left out the rewards."
    )
    yield Mistake(backup.old, "That is the old value, from before this backup.")


def return_mistakes(rewards: list[float], gamma: float) -> Iterator[Mistake]:
    """Yield the wrong answers to a question about a discounted return."""
    discounted = sum(reward * gamma**k for k, reward in enumerate(rewards))
    yield Mistake(
        sum(rewards),
        "That is the plain sum. Multiply the second reward by γ, and the third by γ × γ.",
    )
    yield Mistake(gamma * discounted, "The first reward counts in full. γ starts with the second.")
    yield Mistake(
        rewards[0] + gamma * sum(rewards[1:]),
        "Each step multiplies by γ again: the third reward counts γ × γ times.",
    )
