"""Does a user's agent follow a rule? The checks of learning and of acting, as one report."""

from typing import NamedTuple

from playground.agents.registry import find_agent
from playground.agents.support.user_code import AgentError
from playground.errors import PlaygroundError
from playground.homework import acting, learning
from playground.homework.harness import AgentHarness
from playground.homework.learning import RULES
from playground.wording import suggestion


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str


class Report(NamedTuple):
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def check_agent(spec: str, rule_name: str) -> Report:
    """Code that fails is a failed check. Only a wrong file, class or rule name is an error."""
    if rule_name not in RULES:
        advice = suggestion(rule_name, RULES)
        raise PlaygroundError(f"there is no check for {rule_name!r}; {advice}")
    if ".py" not in spec.lower():
        raise PlaygroundError(f"name your own agent as FILE.py:Class, not {spec!r}")
    try:
        agent = find_agent(spec)
        AgentHarness(agent)
    except AgentError as error:
        return Report([Check("loads", False, str(error))])
    checks = [Check("loads", True, f"{agent.title} starts with a table of the right shape.")]
    for name, check in (learning.CHECKS | acting.CHECKS).items():
        try:
            checks.append(Check(name, *check(AgentHarness(agent), rule_name)))
        except AgentError as error:
            checks.append(Check(name, False, str(error)))
    return Report(checks)
