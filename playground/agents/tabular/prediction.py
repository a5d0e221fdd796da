"""What the agents share that learn the state values of a fixed policy."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.fixed_policy import FIXED_POLICY, chosen_policy, state_value
from playground.agents.parts.settings import GAMMA, INITIAL_Q, TABULAR_ALPHA
from playground.agents.parts.states import SAMPLE_MEAN, VState, step_size_in
from playground.agents.records import StateMap
from playground.core.arrays import constant
from playground.core.parameters import Settings
from playground.solvers.policies import POLICY
from playground.worlds.world import World

INITIAL_V = replace(INITIAL_Q, name="initial_v", label="Initial V")
PREDICTING = (TABULAR_ALPHA, GAMMA, POLICY, INITIAL_V)


def predictor(init_extra: Callable[[World, Settings], Any], **declared: Any) -> Agent[VState[Any]]:
    """Return an agent whose state is a `VState`, and which learns V of whoever acts."""

    def init(world: World, settings: Settings, rng: Generator) -> VState[Any]:
        counts, alpha = world.action_counts, step_size_in(settings, TABULAR_ALPHA)
        return VState(
            v=np.where(counts > 0, settings["initial_v"], 0.0),
            policy=chosen_policy(world, settings),
            action_counts=constant(counts),
            alpha=alpha,
            gamma=settings["gamma"],
            updates=np.zeros((len(counts) if alpha == SAMPLE_MEAN else 0, 1)),
            extra=init_extra(world, settings),
        )

    shared: dict[str, Any] = {
        "init": init,
        "parameters": PREDICTING,
        "defaults": lambda world, chosen: {"alpha": 0.05},
        "estimates": "behaviour policy",
        "state_values": lambda agent: agent.v,
        "value": state_value,
        "transfer": _transfer,
    }
    return replace(FIXED_POLICY, **shared | declared)


def _transfer(old: VState[Any], new: VState[Any], states: StateMap) -> None:
    new.v[states.new] = old.v[states.old]
    if len(old.updates) and len(new.updates):
        states.copy_rows(old.updates, new.updates)
