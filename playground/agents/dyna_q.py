"""Dyna-Q: learn a model, and plan with it between real steps (Sutton and Barto, section 8.2).

The book's model keeps each action's latest outcome. This one keeps them all, so that it is right
where moves slip too.
"""

from typing import NamedTuple

from numpy.random import Generator

from playground.agents.agent import TABULAR, Agent, Explanation, step_sizes, td_rule
from playground.agents.memory import NONE, Memory, StateMap, Transition, Update
from playground.agents.policy import best_action
from playground.agents.support.experience import PLANNING_STEPS, recall, replayed_marks
from playground.agents.support.model import (
    Model,
    copy_model,
    model_fits,
    new_model,
    observe,
    sample,
)
from playground.agents.support.updates import one_step_record, step_size
from playground.kernels import kernel


class Dyna(NamedTuple):
    planning_steps: int
    model: Model


@kernel
def q_learning_update(memory: Memory[Dyna], step: Transition) -> Update:
    old = memory.q[step.state, step.action]
    best = best_action(memory, memory.q, step.next_state)
    future = 0.0 if step.terminated else memory.q[step.next_state, best]
    target = step.reward + memory.gamma * future
    alpha = step_size(memory, step.state, step.action)
    new = old + alpha * (target - old)
    memory.q[step.state, step.action] = new
    return one_step_record(memory, step, future, best, old, new)


@kernel
def learn(memory: Memory[Dyna], step: Transition, rng: Generator) -> Update:
    planning_steps, model = memory.own
    update = q_learning_update(memory, step)  # direct reinforcement learning
    observe(model, step)  # model learning
    for turn in range(planning_steps):  # planning
        slot = sample(model, rng)
        q_learning_update(memory, recall(model.outcomes, slot))
        model.outcomes.replayed[turn] = slot
    model.outcomes.replayed[planning_steps] = NONE
    return update


def transfer(old: Memory[Dyna], new: Memory[Dyna], states: StateMap) -> None:
    if states.unchanged:
        copy_model(old.own.model, new.own.model)


def explain(memory: Memory[Dyna], step: Transition, update: Update) -> Explanation:
    outcomes = memory.own.model.outcomes
    marks = replayed_marks(outcomes)
    note = f"Then {len(marks)} planning updates (marked), of {outcomes.added[0]:,} known moves."
    return Explanation(note, marks)


AGENT = Agent(
    name="dyna-q",
    title="Dyna-Q",
    summary="Q-learning that also plans, with a model of every outcome that it has seen.",
    rule=td_rule("max Q(s′,·)"),
    learn=learn,
    parameters=(*TABULAR, PLANNING_STEPS),
    defaults=step_sizes(certain=0.5, random=0.02),
    explain=explain,
    own_memory=lambda world, settings: Dyna(settings["planning_steps"], new_model(world)),
    transfer=transfer,
    is_sound=lambda memory, time: model_fits(memory.own.model, memory.q),
)
