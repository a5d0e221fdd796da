"""Checks of `learn`. All but the last are set up so that one mistake fails one check."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from playground.agents.memory import Transition
from playground.arrays import Floats
from playground.homework.harness import ACTIONS, STATES, AgentHarness, Verdict, listed, shown

RULES = {
    "q-learning": "the max over the next actions",
    "sarsa": "the value of the next action",
    "expected-sarsa": "the ε-greedy mean of the next values",
}
OLD, REWARD, TAKEN = 2.0, -1.0, 2
TENS = (10.0,) * ACTIONS  # all three rules agree on the future of such a state
TOLERANCE = 1e-4  # leaves room for a table of 32-bit floats


class Case(NamedTuple):
    """One step from state 0, whose value is OLD, to state 1, where TAKEN is the next action."""

    next_values: Sequence[float]
    alpha: float = 0.5
    gamma: float = 1.0
    epsilon: float = 0.2
    terminated: bool = False
    truncated: bool = False


def futures(values: Sequence[float], taken: int, epsilon: float) -> dict[str, float]:
    best, mean = max(values), sum(values) / len(values)
    expected = epsilon * mean + (1 - epsilon) * best
    return {"q-learning": best, "sarsa": values[taken], "expected-sarsa": expected}


def step_size(harness: AgentHarness, rule: str) -> Verdict:
    mistakes = {"alpha is not used": REWARD, "the value does not change": OLD}
    mistakes["the old value is not subtracted from the target"] = OLD + 0.25 * REWARD
    return _judge(harness, Case((0.0,) * ACTIONS, alpha=0.25), REWARD, mistakes)


def discount(harness: AgentHarness, rule: str) -> Verdict:
    mistakes = {"the discount is missing": _moved(REWARD + 10)}
    mistakes["the reward is discounted too"] = _moved(0.8 * (REWARD + 10))
    return _judge(harness, Case(TENS, gamma=0.8), REWARD + 0.8 * 10, mistakes)


def next_value(harness: AgentHarness, rule: str) -> Verdict:
    verdicts = []
    for values in ((4.0, 10.0, -6.0, 0.0), (-3.0, -8.0, -5.0, -3.0)):
        future = futures(values, TAKEN, 0.2)
        mistakes = {
            f"it uses {RULES[other]}, as {other} does": _moved(REWARD + future[other])
            for other in RULES
        }
        mistakes["it uses the plain mean of the next values"] = _moved(REWARD + sum(values) / 4)
        verdicts.append(_judge(harness, Case(values), REWARD + future[rule], mistakes))
    passed, detail = min(verdicts, key=lambda verdict: verdict[0])
    if rule == "sarsa" and not harness.agent.needs_next_action:
        return False, f"{detail} Sarsa's `learn` must take `next_action`, which really comes next."
    return passed, detail


def termination(harness: AgentHarness, rule: str) -> Verdict:
    mistakes = {"it adds a future value after termination": _moved(REWARD + 10)}
    return _judge(harness, Case(TENS, terminated=True), REWARD, mistakes)


def time_limit(harness: AgentHarness, rule: str) -> Verdict:
    mistakes = {"it drops the future value after a time limit": _moved(REWARD)}
    return _judge(harness, Case(TENS, truncated=True), REWARD + 10, mistakes)


def any_step(harness: AgentHarness, rule: str) -> Verdict:
    """Random steps, with settings that keep changing. No other value may move."""
    rng, trials = np.random.default_rng(0), 200
    for _ in range(trials):
        q: Floats = rng.choice(np.linspace(-7.5, 7.5, 7), (STATES, ACTIONS))
        state, after, action, taken = rng.integers([STATES, STATES, ACTIONS, ACTIONS]).tolist()
        alpha, gamma, epsilon = (rng.integers(1, 11, 3) / 10).tolist()
        reward, ending = float(rng.integers(-5, 6)), int(rng.integers(5))
        case = Case(q[after].tolist(), alpha, gamma, epsilon, ending == 0, ending == 1)
        future = 0.0 if case.terminated else futures(case.next_values, taken, epsilon)[rule]
        right = q.copy()
        right[state, action] += alpha * (reward + gamma * future - q[state, action])
        step = Transition(state, action, reward, after, taken)
        found = _learn(harness, q, step, case)
        for s, a in np.argwhere(np.abs(found - right) > TOLERANCE):
            return False, (
                f"Q({s},{a}) went from {shown(q[s, a])} to {shown(found[s, a])}, and should be "
                f"{shown(right[s, a])}. From state {state}, action {action} led to state {after}: "
                f"{_given(case, step)}."
            )
    return True, f"All {trials} random steps gave the right table."


def _judge(
    harness: AgentHarness, case: Case, target: float, mistakes: Mapping[str, float]
) -> Verdict:
    """`mistakes` are the values that known mistakes would give."""
    q, step = np.zeros((STATES, ACTIONS)), Transition(0, 1, REWARD, 1, TAKEN)
    q[0, 1], q[1] = OLD, case.next_values
    found, right = _learn(harness, q, step, case)[0, 1], _moved(target, case.alpha)
    went = f"Q went from {shown(OLD)} to {shown(found)}"
    given = f"target {shown(target)}: {_given(case, step)}"
    if abs(found - right) <= TOLERANCE:
        return True, f"{went} ({given})."
    named = [name for name, value in mistakes.items() if abs(found - value) <= TOLERANCE]
    why = f"{named[0][0].upper()}{named[0][1:]}. " if named else ""
    return False, f"{why}{went}, and should be {shown(right)} ({given})."


def _learn(harness: AgentHarness, q: Floats, step: Transition, case: Case) -> Floats:
    harness.set_values(q)
    step = step._replace(terminated=case.terminated, truncated=case.truncated)
    return harness.learn(step, case.alpha, case.gamma, case.epsilon)


def _moved(target: float, alpha: float = 0.5) -> float:
    return OLD + alpha * (target - OLD)


def _given(case: Case, step: Transition) -> str:
    ending = "terminated" if case.terminated else f"next action {step.next_action}"
    return (
        f"reward {shown(step.reward)}, next values {listed(case.next_values)}, {ending}, "
        f"{'cut by the time limit, ' * case.truncated}"
        f"α {shown(case.alpha)}, γ {shown(case.gamma)}, ε {shown(case.epsilon)}"
    )


CHECKS = {
    "step size": step_size,
    "discount": discount,
    "next value": next_value,
    "termination": termination,
    "time limit": time_limit,
    "any step": any_step,
}
