"""Dyna-Q: learn a model, and plan with it between real steps (Sutton and Barto, section 8.2).

The book's model keeps each action's latest outcome. This one keeps them all, so that it is right
where moves slip too.
"""

from typing import NamedTuple

from numpy.random import Generator

from playground.agents.agent import Explanation
from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.replay_buffer import PLANNING_STEPS, recall, replayed_marks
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
from playground.core.kernels import kernel


class Dyna(NamedTuple):
    """Dyna-Q's model of the world, and how often it plans with it at each step."""

    planning_steps: int
    model: Model


@kernel
def learn(agent: QState[Dyna], step: Transition, rng: Generator) -> Update:
    planning_steps, model = agent.extra
    update = q_learning.learn(agent, step, rng)  # direct reinforcement learning
    observe(model, step)  # model learning
    for turn in range(planning_steps):  # planning
        slot = sample(model, rng)
        q_learning.learn(agent, recall(model.outcomes, slot), rng)
        model.outcomes.replayed[turn] = slot
    model.outcomes.replayed[planning_steps] = NONE
    return update


def transfer(old: QState[Dyna], new: QState[Dyna], states: StateMap) -> None:
    if states.unchanged:
        copy_model(old.extra.model, new.extra.model)


def explain(agent: QState[Dyna], step: Transition, update: Update) -> Explanation:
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
    init_extra=lambda world, settings: Dyna(settings["planning_steps"], new_model(world)),
    transfer=transfer,
    is_sound=lambda agent, time: model_fits(agent.extra.model, agent.q),
)
