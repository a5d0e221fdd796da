"""A user's agent in a made-up world, where its values can be set and its moves chosen for it."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from playground.agents.agent import Agent
from playground.agents.memory import Transition
from playground.arrays import Floats
from playground.wording import number
from playground.worlds.graph import numbered_world
from playground.worlds.table import Table, build_table

STATES, ACTIONS = 3, 4

Verdict: TypeAlias = tuple[bool, str]  # whether a check passed, and the numbers that say so


def shown(value: float) -> str:
    return number(value, 4)


def listed(values: Iterable[float]) -> str:
    return f"[{', '.join(map(shown, values))}]"


def _world_table() -> Table:
    pairs = np.arange(STATES * ACTIONS)
    ones, nothing = np.ones(len(pairs)), np.zeros(len(pairs))
    counts = np.full(STATES, ACTIONS)
    return build_table(counts, pairs, ones, pairs % STATES, nothing, nothing > 0, np.ones(STATES))


class AgentHarness:
    """A fresh instance of the agent. Its world only gives the table its shape."""

    def __init__(self, agent: Agent) -> None:
        world = numbered_world(_world_table(), name="", description="", gamma=1.0, max_steps=1)
        self.agent, self._memory = agent, agent.new_memory(world, {"seed": 0})
        self._rng = np.random.default_rng(0)

    def set_values(self, q: Floats) -> None:
        self._memory.own.set_values(q, self._memory.action_counts)

    def learn(self, step: Transition, alpha: float, gamma: float, epsilon: float) -> Floats:
        """The table after one step."""
        memory = self._memory._replace(alpha=alpha, gamma=gamma, epsilon=epsilon)
        self.agent.learn(memory, step, self._rng)
        q: Floats = memory.own.attempt("learn", lambda: memory.own.table(memory.action_counts))
        return q

    def shares(self, values: Sequence[float], epsilon: float, draws: int) -> Floats:
        """How often it takes each action in a state that has these values."""
        q = np.zeros((STATES, ACTIONS))
        q[1] = values
        self.set_values(q)
        memory = self._memory._replace(epsilon=epsilon)
        actions = [self.agent.act(memory, 1, (0.0, 0.0), self._rng)[0] for _ in range(draws)]
        return np.bincount(actions, minlength=ACTIONS) / draws
