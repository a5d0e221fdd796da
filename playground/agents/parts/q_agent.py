"""What all the agents that act on Q-values share, so that each file holds only its own rule."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent, with_settings
from playground.agents.parts.exploration import (
    EPSILON_GREEDY,
    STRATEGIES,
    UCB,
    count_try,
    explore,
    exploring_policy,
    exploring_probability,
)
from playground.agents.parts.greedy import decay_epsilon, epsilon_now
from playground.agents.parts.settings import ALPHA, TABULAR, USUAL_STEP_SIZES
from playground.agents.parts.states import SAMPLE_MEAN, QState, step_size_in
from playground.agents.records import StateMap
from playground.core.arrays import Observation, available, constant
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.worlds.world import World

CHOICES = {
    "epsilon-greedy": "the best action in s, or with ε a random one",
    "softmax": "a draw from the softmax of Q(s,·)",
    "ucb": "the action in s with the highest Q + bonus",
}


def q_agent(
    parameters: tuple[Parameter, ...] = TABULAR,
    init_extra: Callable[[World, Settings], Any] = lambda world, settings: None,
    transfer: Callable[[QState[Any], QState[Any], StateMap], None] = lambda *_: None,
    **declared: Any,
) -> Agent[QState[Any]]:
    """Return an agent whose state is a `QState`, and which explores as its settings say.

    `init_extra` and `transfer` are for what it keeps beside the table. The rest goes to `Agent`.
    """

    def init(world: World, settings: Settings, rng: Generator) -> QState[Any]:
        given = {parameter.name: parameter.default for parameter in TABULAR} | settings
        return _new_state(world, given, parameters, init_extra(world, given))

    def transfer_all(old: QState[Any], new: QState[Any], states: StateMap) -> None:
        _transfer_tables(old, new, states)
        transfer(old, new, states)

    strategic = any(parameter.name == "exploration" for parameter in parameters)
    shared: dict[str, Any] = {
        "act": explore,
        "choice": lambda settings: CHOICES[
            settings["exploration"] if strategic else "epsilon-greedy"
        ],
        "defaults": USUAL_STEP_SIZES,
        "tune": _tune,
        "compiles": True,
        "needs_numbered_states": True,
        "count_action": count_try,
        "end_episode": decay_epsilon,
        "action_values": lambda agent: agent.q,
        "policy": lambda agent: exploring_policy(agent.q, agent),
        "probability": exploring_probability,
        "value": table_value,
        "epsilon": lambda agent: epsilon_now(agent) if agent.strategy is EPSILON_GREEDY else None,
    }
    return Agent(init=init, parameters=parameters, transfer=transfer_all, **shared | declared)


def is_tabular(agent: Agent[Any]) -> bool:
    """Return whether each of the agent's Q-values is an entry of a table, learned by itself."""
    return agent.value is table_value and agent.fit is None


def td_rule(future: str) -> str:
    """Return the text of a one-step rule, whose target reads this future value."""
    return f"{{Q(s,a)}} ← {{Q(s,a)}} + α [ r + γ <{future}> − {{Q(s,a)}} ]"


@kernel
def table_value(agent: QState[Any], state: int, observation: Observation, action: int) -> float:
    return float(agent.q[state, action])


def _new_state(
    world: World, settings: Settings, parameters: tuple[Parameter, ...], extra: Any
) -> QState[Any]:
    own = {parameter.name: parameter for parameter in parameters}
    strategy = STRATEGIES[settings["exploration"]] if "exploration" in own else EPSILON_GREEDY
    alpha = step_size_in(settings, own.get("alpha", ALPHA))
    states, width = world.q_shape
    return QState(
        q=np.where(available(world.action_counts), settings["initial_q"], 0.0),
        action_counts=constant(world.action_counts),
        alpha=alpha,
        gamma=settings["gamma"],
        epsilon=settings["epsilon"],
        epsilon_decay=settings["epsilon_decay"],
        decayed=np.ones(1),
        first_tie=settings["ties"] == "first",
        strategy=strategy,
        temperature=settings["temperature"],
        bonus=settings["bonus"],
        tries=np.zeros((states if strategy == UCB else 0, width)),
        # Double Q-learning counts the updates of each of its two tables, side by side.
        updates=np.zeros((states if alpha == SAMPLE_MEAN else 0, 2 * width)),
        extra=extra,
    )


def _tune(agent: QState[Any], settings: Settings) -> QState[Any]:
    if "epsilon" in settings:  # what is set is what holds, whatever decay had left of it
        agent = agent._replace(decayed=np.ones(1))
    return with_settings(agent, settings)


def _transfer_tables(old: QState[Any], new: QState[Any], states: StateMap) -> None:
    before, after = ((each.q, each.tries, *np.hsplit(each.updates, 2)) for each in (old, new))
    for source, target in zip(before, after, strict=True):
        if len(source) and len(target):
            states.copy_rows(source, target)
    new.decayed[:] = old.decayed
