"""Dyna-Q: learn a model, and plan with it between real steps (Sutton and Barto, section 8.2).

The book's model keeps each action's latest outcome. This one keeps them all, so that it is right
where moves slip too.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation
from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.replay_buffer import PLANNING_STEPS, replayed_marks, stored_step
from playground.agents.parts.settings import TABULAR, step_sizes
from playground.agents.parts.states import QState
from playground.agents.planning.model import (
    Model,
    copy_model,
    model_fits,
    new_model,
    observe,
    sample,
)
from playground.agents.pseudocode import one_step, updates
from playground.agents.records import NONE, StateMap, Transition, Update
from playground.agents.tabular import q_learning
from playground.core.arrays import Bools, Ints
from playground.core.kernels import kernel
from playground.core.measures import Measure
from playground.core.parameters import Settings
from playground.worlds.world import World


class Dyna(NamedTuple):
    """Dyna-Q's model of the world, and how often it plans with it at each step."""

    planning_steps: int
    model: Model
    update_count: Ints  # one number


@kernel
def learn(agent: QState[Dyna], step: Transition, rng: Generator) -> Update:
    """Learn from the real step, add it to the model, and learn from steps drawn from the model."""
    planning_steps, model, update_count = agent.extra
    update = q_learning.learn(agent, step, rng)  # direct reinforcement learning
    observe(model, step)  # model learning
    for turn in range(planning_steps):  # planning
        slot = sample(model, rng)
        q_learning.learn(agent, stored_step(model.outcomes, slot), rng)
        model.outcomes.replayed[turn] = slot
    model.outcomes.replayed[planning_steps] = NONE
    update_count[0] += 1 + planning_steps
    return update


@kernel
def updates_made(agent: QState[Any]) -> float:
    return float(agent.extra.update_count[0])


UPDATES = Measure(
    "updates", "Updates so far", updates_made, "From real steps and from planning.", compiles=True
)


def init_extra(world: World, settings: Settings) -> Dyna:
    return Dyna(settings["planning_steps"], new_model(world), np.zeros(1, np.int64))


def transfer(old: QState[Any], new: QState[Any], states: StateMap) -> None:
    new.extra.update_count[:] = old.extra.update_count
    if states.unchanged:
        copy_model(old.extra.model, new.extra.model)
        keep_values(old, new, (old.extra.model.heads != NONE).any(axis=1))


def keep_values(old: QState[Any], new: QState[Any], modelled: Bools | list[int]) -> None:
    """Keep the values of the model's states, even of a new wall, which it has yet to bump into."""
    new.q[modelled] = old.q[modelled]


def explain(agent: QState[Any], step: Transition, update: Update) -> Explanation:
    outcomes = agent.extra.model.outcomes
    marks = replayed_marks(outcomes)
    note = f"Then {len(marks)} planning updates (marked), of {outcomes.added[0]:,} known moves."
    return Explanation(note, marks)


AGENT = q_agent(
    name="dyna-q",
    title="Dyna-Q",
    summary="Q-learning that also plans, with a model of every outcome that it has seen.",
    rule=td_rule("max_a′ Q(s′,a′)"),
    pseudocode=lambda settings: [
        *one_step("max_a′ Q(s′,a′)"),
        updates("add s, a, r and s′ to the model"),
        updates(f"{settings['planning_steps']} times: the same update, on a step from the model"),
    ],
    learn=learn,
    parameters=(*TABULAR, PLANNING_STEPS),
    defaults=step_sizes(certain=0.5, random=0.02),
    explain=explain,
    measures=(UPDATES,),
    init_extra=init_extra,
    transfer=transfer,
    is_sound=lambda agent, time: model_fits(agent.extra.model, agent.q),
)
