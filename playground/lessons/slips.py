"""The numbers that the usual mistakes lead to, each with a reply that names the mistake."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playground.agents.memory import NONE
from playground.planning.planners import Backup, Operand
from playground.runs.run import Run
from playground.wording import number

NO_GAMMA = "You left out γ. The future value is multiplied by γ first."
ENDED = "This step ends the episode, so nothing comes after it. Add no future value."


class Slip(NamedTuple):
    value: float
    reply: str


def update_slips(before: Run, after: Run, asked: str) -> Iterator[Slip]:
    """`asked` is the target, the TD error or the new value."""
    _, _, parts, old, alpha, new = after.latest.update
    target = parts.ratio * (parts.reward + parts.discount * parts.future)
    for wrong, reply in _wrong_targets(before, after):
        answers = {"target": wrong, "td error": wrong - old}
        yield Slip(answers.get(asked, old + alpha * (wrong - old)), reply)
    if asked == "td error":
        yield Slip(target, "That is the target. Now take the old value away from it.")
        yield Slip(old - target, "The other way round: the target minus the old value.")
    if asked == "new value":
        yield Slip(target, "That is the target. The value moves only the share α of the way to it.")
        yield Slip(
            target - old,
            "That is the target minus the old value. Multiply it by α, and add the old value.",
        )
        yield Slip(alpha * (target - old), "That is the change. Now add it to the old value.")
        yield Slip(old + alpha * target, "α multiplies the gap: the target minus the old value.")
        yield Slip(
            old - alpha * (target - old), "It moves toward the target, and yours moved away."
        )
    else:
        yield Slip(
            new,
            f"That is the new value. The question asks only for the {asked.replace('td', 'TD')}.",
        )
    yield Slip(old, "That is the old value, from before this step.")


def _wrong_targets(before: Run, after: Run) -> Iterator[Slip]:
    step = after.latest.step
    reward, gamma, future, source, action, ratio = after.latest.update.target
    if source == NONE:
        for value in (before.values[step.state], before.values[after.place.state], reward):
            yield Slip(reward + before.settings["gamma"] * value, ENDED)
        yield Slip(reward + before.settings["gamma"] * after.latest.update.old, ENDED)
        return
    yield Slip(ratio * (reward + future), NO_GAMMA)
    if before.agent.learns == "q":
        values = before.q[source, : before.world.action_counts[source]]
        if future != values.max():
            reply = f"You took the max, as Q-learning would. {after.agent.title} does not."
            if action != NONE:
                taken = before.world.action_names(source)[action]
                reply += f" It uses the action that comes next: {taken}."
            yield Slip(reward + gamma * values.max(), reply)
        for value in values.tolist():
            reply = f"You used the wrong one of the next state's values. It is {number(future)}."
            if future == values.max() and not after.agent.needs_next_action:
                reply = "Take the highest of the next state's values: −1 is higher than −2."
            yield Slip(reward + gamma * value, reply)
    yield Slip(reward, "You left out the future: add γ times the next state's value.")
    yield Slip(gamma * future, "You left out the reward of this step.")
    yield Slip(gamma * (reward + future), "γ multiplies only the future value, not the reward.")


def backup_slips(backup: Backup) -> Iterator[Slip]:
    def backed_up(term: Callable[[Operand], float]) -> float:
        values = [sum(map(term, outcomes)) for outcomes in backup.all_outcomes]
        if backup.weights:
            return float(np.dot(values, backup.weights))
        return max(values) if backup.maximised else values[backup.action]

    gamma = backup.gamma
    yield Slip(backed_up(lambda o: o.probability * (o.reward + o.next_value)), NO_GAMMA)
    yield Slip(
        backed_up(lambda o: o.reward + gamma * o.next_value),
        "Multiply each outcome by its probability before you add them up.",
    )
    if backup.maximised:
        for value in backup.action_values:
            yield Slip(value, "That is one action's value, but another's is higher. Take the max.")
        yield Slip(float(np.mean(backup.action_values)), "Take the best action, not their mean.")
        yield Slip(sum(backup.action_values), "Take the best action, not their sum.")
    elif backup.weights:
        yield Slip(max(backup.action_values), "No max here: each action counts by its probability.")
    yield Slip(
        backed_up(lambda o: o.probability * o.reward),
        "That is the reward alone. Add γ times the value of the next state.",
    )
    yield Slip(
        backed_up(lambda o: o.probability * gamma * (o.reward + o.next_value)),
        "γ multiplies only the next state's value, not the reward.",
    )
    yield Slip(
        backed_up(lambda o: o.probability * gamma * o.next_value), "You left out the rewards."
    )
    yield Slip(backup.old, "That is the old value, from before this backup.")


def return_slips(rewards: list[float], gamma: float) -> Iterator[Slip]:
    discounted = sum(reward * gamma**k for k, reward in enumerate(rewards))
    yield Slip(
        sum(rewards),
        "That is the plain sum. Multiply the second reward by γ, and the third by γ × γ.",
    )
    yield Slip(gamma * discounted, "The first reward counts in full. γ starts with the second.")
    yield Slip(
        rewards[0] + gamma * sum(rewards[1:]),
        "Each step multiplies by γ again: the third reward counts γ × γ times.",
    )
