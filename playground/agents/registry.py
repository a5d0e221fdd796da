"""Every built-in agent, by name."""

import re

from playground.agents import (
    actor_critic,
    double_q,
    dyna_q,
    expected_sarsa,
    fitted_q,
    fixed_policy,
    monte_carlo,
    monte_carlo_prediction,
    n_step_sarsa,
    off_policy_monte_carlo,
    q_learning,
    random_walker,
    reinforce,
    replay_q,
    sarsa,
    sarsa_lambda,
    semi_gradient_q,
    semi_gradient_sarsa,
    td,
    td_lambda,
)
from playground.agents.agent import Agent
from playground.agents.support.user.adapter import user_file_agent
from playground.errors import PlaygroundError
from playground.wording import suggestion

AGENTS = {
    agent.name: agent
    for agent in (
        q_learning.AGENT,
        sarsa.AGENT,
        expected_sarsa.AGENT,
        double_q.AGENT,
        n_step_sarsa.AGENT,
        sarsa_lambda.AGENT,
        monte_carlo.AGENT,
        off_policy_monte_carlo.AGENT,
        dyna_q.AGENT,
        replay_q.AGENT,
        semi_gradient_sarsa.AGENT,
        semi_gradient_q.AGENT,
        fitted_q.AGENT,
        td.AGENT,
        td_lambda.AGENT,
        monte_carlo_prediction.AGENT,
        reinforce.AGENT,
        actor_critic.AGENT,
        random_walker.AGENT,
    )
}
# Those that can pick the actions that another agent learns from.
DRIVERS = {fixed_policy.DRIVER.name: fixed_policy.DRIVER} | {
    name: agent for name, agent in AGENTS.items() if agent.fit is None and agent.learns != "v"
}
OWN_AGENT = re.compile(r"(?is)(.+\.py)(?::(\w*))?")  # its file, and perhaps its class


def find_agent(name: str) -> Agent:
    """A built-in agent by name, or a user's as `FILE.py[:Class]`, read afresh on every call."""
    if own := OWN_AGENT.fullmatch(name):
        return user_file_agent(own[1], own[2] or "")
    if ":" in name:
        raise PlaygroundError(f"name your own agent as FILE.py:Class, not {name!r}")
    if name not in AGENTS:
        advice = suggestion(name, AGENTS)
        raise PlaygroundError(f"there is no agent {name!r}; {advice}")
    return AGENTS[name]
