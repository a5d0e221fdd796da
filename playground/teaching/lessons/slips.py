"""The numbers that the usual mistakes lead to, each with a reply that names the mistake."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.agents.dynamic_programming.planners import Backup, Operand
from playground.agents.records import NONE
from playground.core.wording import number
from playground.runs.run import Run

NO_GAMMA = "You left out γ. The future value is multiplied by γ first."
ENDED = "This step ends the episode, so nothing comes after it. Add no future value."


class Mistake(NamedTuple):
    value: float
    reply: str


def update_slips(before: Run, after: Run, asked: str) -> Iterator[Mistake]:
    """`asked` is the target, the TD error or the new value."""
    _, _, parts, old, alpha, new = after.latest.update
    target = parts.ratio * (parts.reward + parts.discount * parts.future)
    for wrong, reply in _wrong_targets(before, after):
        answers = {"target": wrong, "td error": wrong - old}
        yield Mistake(answers.get(asked, old + alpha * (wrong - old)), reply)
    if asked == "td error":
        yield Mistake(target, "That is the target. Now take the old value away from it.")
        yield Mistake(old - target, "The other way round: the target minus the old value.")
    if asked == "new value":
        yield Mistake(
            target, "That is the target. The value moves only the share α of the way to it."
        )
        yield Mistake(
            target - old,
            "That is the target minus the old value. Multiply it by α, and add the old value.",
        )
        yield Mistake(alpha * (target - old), "That is the change. Now add it to the old value.")
        yield Mistake(old + alpha * target, "α multiplies the gap: the target minus the old value.")
        yield Mistake(
            old - alpha * (target - old), "It moves toward the target, and yours moved away."
        )
    else:
        yield Mistake(
            new,
            f"That is the new value. The question asks only for the {asked.replace('td', 'TD')}.",
        )
    yield Mistake(old, "That is the old value, from before this step.")


def _wrong_targets(before: Run, after: Run) -> Iterator[Mistake]:
    step = after.latest.step
    reward, gamma, future, source, action, ratio = after.latest.update.target
    if source == NONE:
        for value in (before.values[step.state], before.values[after.episode.state], reward):
            yield Mistake(reward + before.settings["gamma"] * value, ENDED)
        yield Mistake(reward + before.settings["gamma"] * after.latest.update.old, ENDED)
        return
    yield Mistake(ratio * (reward + future), NO_GAMMA)
    if before.agent.learns == "q":
        values = before.q[source, : before.world.action_counts[source]]
        if future != values.max():
            reply = f"You took the max, as Q-learning would. {after.agent.title} does not."
            if action != NONE:
                taken = before.world.action_names(source)[action]
                reply += f" It uses the action that comes next: {taken}."
            yield Mistake(reward + gamma * values.max(), reply)
        for value in values.tolist():
            reply = f"You used the wrong one of the next state's values. It is {number(future)}."
            if future == values.max() and not after.agent.needs_next_action:
                reply = "Take the highest of the next state's values: −1 is higher than −2."
            yield Mistake(reward + gamma * value, reply)
    yield Mistake(reward, "You left out the future: add γ times the next state's value.")
    yield Mistake(gamma * future, "You left out the reward of this step.")
    yield Mistake(gamma * (reward + future), "γ multiplies only the future value, not the reward.")


def backup_slips(backup: Backup) -> Iterator[Mistake]:
    def backed_up(term: Callable[[Operand], float]) -> float:
        values = [sum(map(term, outcomes)) for outcomes in backup.all_outcomes]
        if backup.weights:
            return float(np.dot(values, backup.weights))
        return max(values) if backup.maximised else values[backup.action]

    gamma = backup.gamma
    yield Mistake(backed_up(lambda o: o.probability * (o.reward + o.next_value)), NO_GAMMA)
    yield Mistake(
        backed_up(lambda o: o.reward + gamma * o.next_value),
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
        backed_up(lambda o: o.probability * o.reward),
        "That is the reward alone. Add γ times the value of the next state.",
    )
    yield Mistake(
        backed_up(lambda o: o.probability * gamma * (o.reward + o.next_value)),
        "γ multiplies only the next state's value, not the reward.",
    )
    yield Mistake(
        backed_up(lambda o: o.probability * gamma * o.next_value), "You left out the rewards."
    )
    yield Mistake(backup.old, "That is the old value, from before this backup.")


def return_slips(rewards: list[float], gamma: float) -> Iterator[Mistake]:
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
