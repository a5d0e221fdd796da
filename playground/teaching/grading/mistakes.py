"""This module lists the mistakes that the checker can name, each as one change to a rule."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from playground.teaching.grading.learners import FEWEST_EPISODES
from playground.teaching.grading.replay import FUTURES, Ahead, UpdateTime, Variant, expected
from playground.teaching.mistakes import USUAL_MISTAKES

FUTURE_WORDS = {
    "q-learning": "the max over the next actions",
    "sarsa": "the value of the next action",
    "expected-sarsa": "the ε-greedy mean of the next values",
}


class NamedMistake(NamedTuple):
    """A mistake: the check that it fails, its finding, and the field of a variant that it sets."""

    check: str
    words: str
    field: str
    value: Any
    earns_half: bool = True
    is_another_rule: bool = False


def mistakes_in(rule: str, right: Variant) -> Iterator[NamedMistake]:
    """Yield the usual mistakes in a rule. One that covers another comes after it."""
    if rule not in FUTURES:  # Such code may have no α to leave out.
        replaces = "Each return replaces the value, so only the last one counts"
        yield NamedMistake("step size", replaces, "new", lambda u: u.target)
    for usual in USUAL_MISTAKES:
        if usual.check:
            field = "target" if usual.part == "target" else "new"
            yield NamedMistake(usual.check, usual.finding, field, usual.formula)
    whole = "The table holds whole numbers, so each value is cut short: make it a table of floats"
    yield NamedMistake("step size", whole, "new", lambda u: float(np.trunc(u.new)))
    yield NamedMistake("step size", "It adds up its targets", "new", lambda u: u.old + u.target)
    yield NamedMistake("discount", "It discounts twice", "gamma", lambda s: right.gamma(s) ** 2)
    yield NamedMistake(
        "step size",
        "It learns only once, and then its step size is 0",
        "alpha",
        lambda variant, s, time: (0, 0) if time.updates > 1 else right.alpha(variant, s, time),
        earns_half=False,
    )
    stale = "It never moves on to the next state, so each update goes to the episode's first state"
    yield NamedMistake("any step", stale, "state", "stale state")
    yield from _one_step(rule) if rule in FUTURES else _monte_carlo()


def _one_step(rule: str) -> Iterator[NamedMistake]:
    def ending(check: str, words: str, name: str) -> NamedMistake:
        return NamedMistake(check, words, "ending", name)

    def using(words: str, future: Callable[[Ahead], Sequence[float]]) -> NamedMistake:
        return NamedMistake("next value", f"It uses {words}", "future", future)

    yield ending("termination", "It adds a future value after termination", "bootstraps")
    yield ending("termination", "The last update has no step size", "jumps")
    yield ending("termination", "It does not learn from the last step", "skips")
    yield ending("termination", "It drops the reward too at termination", "unpaid")
    yield ending("any step", "It learns only from the last step of an episode", "only")
    yield ending("time limit", "It drops the future value after a time limit", "cuts")
    yield NamedMistake(
        "next value", "It subtracts the future value", "target", lambda u: 2 * u.reward - u.target
    )
    yield using(
        "this state's value, not the next state's",
        lambda a: FUTURES[rule](a._replace(values=a.own_values)),
    )
    if rule == "td":
        return
    for other, words in FUTURE_WORDS.items():
        yield using(f"{words}, as {other} does", FUTURES[other])._replace(is_another_rule=True)
    yield using(
        "probabilities that sum to over 1: tied actions must share 1 − ε",
        lambda a: [
            expected(a)[0] + (a.values.count(max(a.values)) - 1) * (1 - a.epsilon) * max(a.values)
        ],
    )
    yield using(
        "probabilities that sum to under 1: the best action has ε / actions too",
        lambda a: [expected(a)[0] - a.epsilon / len(a.values) * max(a.values)],
    )
    yield using("a max that starts from 0", lambda a: [max(0.0, *a.values)])
    yield using("the lowest next value", lambda a: [min(a.values)])
    yield using("the plain mean of the next values", lambda a: [sum(a.values) / len(a.values)])
    yield using("the sum of the next values", lambda a: [sum(a.values)])
    yield using(
        "the best action's number, not its value",
        lambda a: [action for action, value in enumerate(a.values) if value == max(a.values)],
    )
    yield using("the next state's value of this step's action", lambda a: [a.values[a.action]])
    yield using(f"another future value than {FUTURE_WORDS[rule]}", lambda a: a.values)


def _monte_carlo() -> Iterator[NamedMistake]:
    def summing(words: str, name: str) -> NamedMistake:
        return NamedMistake("next value", words, "returns", name)

    yield summing("Each step gets the return of the whole episode", "whole episode")
    yield summing("It sums the rewards before a step, not those after it", "so far")
    yield summing("It discounts the rewards in reverse order", "reversed")
    yield summing("It discounts from the episode's start, not from the step", "from the start")
    yield summing("The return leaves out the step's own reward", "next step on")
    yield NamedMistake(
        "any step", "It skips the first step of an episode", "state", "not the first"
    )
    yield NamedMistake(
        "any step", "It counts the last visit in an episode, not the first", "visits", "last"
    )


def wrong_counts() -> Iterator[NamedMistake]:
    """Yield the wrong divisors of a Monte Carlo mean. Each looks like a step size."""

    def dividing(words: str, count: Callable[[UpdateTime], int]) -> NamedMistake:
        return NamedMistake("step size", words, "alpha", lambda _, __, time: (1 / count(time),) * 2)

    yield dividing("Its counts are 1 too high", lambda time: time.action_visits + 1)
    yield dividing("It divides by the visits to the whole state", lambda time: time.state_visits)
    by_episodes = "It divides by the number of episodes, not of visits"
    yield dividing(by_episodes, lambda time: time.episodes)
    yield NamedMistake(
        "step size", by_episodes, "new", lambda u: u.old + u.target / FEWEST_EPISODES
    )
