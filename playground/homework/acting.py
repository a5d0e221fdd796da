"""Checks of `act`, by counting its choices."""

import numpy as np

from playground.arrays import Floats
from playground.homework.harness import AgentHarness, Verdict, listed, shown

DRAWS = 4000
DEVIATIONS = 6.5  # a correct agent strays this far in about one report in a billion


def greedy(harness: AgentHarness, rule: str) -> Verdict:
    values, right = [-3.0, -2.0, -1.0, -4.0], np.array([0, 0, 1, 0])
    shares = harness.shares(values, 0.0, DRAWS)
    return _judge(shares, right, values, 0.0, "It does not always take the best action")


def ties(harness: AgentHarness, rule: str) -> Verdict:
    verdicts = []
    for values in ([0.0, 0.0, 0.0, 0.0], [-5.0, -1.0, -5.0, -1.0]):
        best = np.array(values) == max(values)
        shares = harness.shares(values, 0.0, DRAWS)
        verdicts.append(_judge(shares, best / best.sum(), values, 0.0, "Ties are biased"))
    return min(verdicts, key=lambda verdict: verdict[0])


def exploration(harness: AgentHarness, rule: str) -> Verdict:
    values, best, verdicts = [1.0, 5.0, 2.0, 3.0], np.array([0, 1, 0, 0]), []
    for epsilon in (0.2, 0.8):
        shares = harness.shares(values, epsilon, DRAWS)
        right = epsilon / len(values) + (1 - epsilon) * best
        mistake = "Exploring must have chance ε, and pick evenly among all actions, the best too"
        if shares[1] == 1:
            mistake = "It never explores"
        verdicts.append(_judge(shares, right, values, epsilon, mistake))
    return min(verdicts, key=lambda verdict: verdict[0])


def _judge(
    shares: Floats, right: Floats, values: list[float], epsilon: float, mistake: str
) -> Verdict:
    found = (
        f"With values {listed(values)} and ε {shown(epsilon)}, "
        f"the actions' shares of {DRAWS:,} choices were {listed(shares)}"
    )
    if (np.abs(shares - right) <= DEVIATIONS * np.sqrt(right * (1 - right) / DRAWS)).all():
        return True, f"{found}."
    return False, f"{mistake}. {found}, and should be near {listed(right)}."


CHECKS = {"greedy": greedy, "ties": ties, "exploration": exploration}
