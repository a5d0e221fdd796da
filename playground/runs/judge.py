"""How far is it from right? Each agent is held to the values that it is meant to learn."""

from typing import Any, NamedTuple

import numpy as np

from playground.agents.memory import Memory
from playground.agents.off_policy_monte_carlo import TARGET
from playground.agents.policy import epsilon_now
from playground.agents.registry import AGENTS
from playground.arrays import Bools, Floats
from playground.planning.evaluate import best_soft_q, epsilon_greedy_policy, policy_q
from playground.planning.solve import ACCURACY, solve
from playground.runs.run import Run
from playground.worlds.table import Table


class Standard(NamedTuple):
    """The values of a fixed `policy`, or else of the best policy that explores with `epsilon`."""

    label: str
    gamma: float
    epsilon: float = 0.0
    policy: Floats | None = None

    def exact_q(self, table: Table) -> Floats:
        if self.policy is not None:
            return policy_q(table, self.gamma, self.policy)
        if self.epsilon > 0:
            return best_soft_q(table, self.gamma, self.epsilon)
        return solve(table, self.gamma).q

    def same_as(self, other: "Standard") -> bool:
        return self[:3] == other[:3] and np.array_equal(self.policy, other.policy)  # type: ignore[arg-type]


def fixed_policy(run: Run) -> Standard | None:
    """The policy that the agent predicts, if that policy never learns."""
    memory = run.state.memory
    if TARGET in run.agent.parameters and run.settings["target"] == "uniform":
        return Standard("the uniform policy", memory.gamma, policy=_walker(memory, 0.0))
    if run.agent.learns == "driver" and run.driver is AGENTS["random"]:
        return Standard("the walker's policy", memory.gamma, policy=acting_policy(run))
    return None


def standard_for(run: Run) -> Standard:
    memory, learns = run.state.memory, run.agent.learns
    if predicted := fixed_policy(run):
        return predicted
    if learns == "driver" and run.driver:
        return Standard("the driver's policy", memory.gamma, policy=acting_policy(run))
    by_hand = learns == "driver" and run.settings["driver"] == "keys"  # its values are unknown
    if learns == "optimum" or by_hand or epsilon_now(memory) == 0:
        return Standard("the optimal policy", memory.gamma)
    return Standard("the best ε-greedy policy", memory.gamma, epsilon_now(memory))


def greedy_policy(run: Run) -> Floats:
    memory = run.state.memory
    return epsilon_greedy_policy(run.q, memory.action_counts, 0.0, memory.first_tie)


def acting_policy(run: Run) -> Floats:
    """The chance of each action under whoever drives, as things stand."""
    driver, memory = run.driver or run.agent, run.state.driver_memory or run.state.memory
    if driver is AGENTS["random"]:
        return _walker(memory, memory.own.bias)
    q, epsilon = driver.table(memory), epsilon_now(memory)
    return epsilon_greedy_policy(q, memory.action_counts, epsilon, memory.first_tie)


def wrong_arrows(greedy: Floats, exact_q: Floats, available: Bools) -> Bools:
    """The greedy actions that are not among the best."""
    exact = np.where(available & ~np.isnan(exact_q), exact_q, -np.inf)
    wrong: Bools = (greedy > 0) & (exact < exact.max(axis=1, keepdims=True) - ACCURACY)
    return wrong


def rms_error(q: Floats, exact_q: Floats, available: Bools) -> float:
    """Over every action of every state that an agent acts in."""
    return float(np.sqrt(np.mean((q[available] - exact_q[available]) ** 2)))


def _walker(memory: Memory[Any], bias: float) -> Floats:
    counts, actions = memory.action_counts[:, None], np.arange(memory.q.shape[1])
    chances: Floats = (actions < counts) * ((1 - bias) / counts.clip(1) + bias * (actions == 0))
    return chances
