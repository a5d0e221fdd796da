"""Every built-in agent, by name."""

from playground.agents import (
    double_q,
    dyna_q,
    expected_sarsa,
    monte_carlo,
    n_step_sarsa,
    off_policy_monte_carlo,
    q_learning,
    random_walker,
    replay_q,
    sarsa,
    sarsa_lambda,
)
from playground.agents.agent import Agent
from playground.errors import PlaygroundError
from playground.wording import nearest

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
        random_walker.AGENT,
    )
}
PLANNERS = ("value-iteration", "policy-iteration")


def find_agent(name: str) -> Agent:
    if name in PLANNERS:
        raise PlaygroundError(f"{name} plans and takes no steps: use `solve --method {name}`")
    if name not in AGENTS:
        raise PlaygroundError(f"there is no agent {name!r}{nearest(name, [*AGENTS, *PLANNERS])}")
    return AGENTS[name]
