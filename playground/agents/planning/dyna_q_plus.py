"""Dyna-Q+: plan with a bonus for actions that have long gone untried (Sutton and Barto, 8.3)."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import ActionTable, Explanation, Mark
from playground.agents.parts.q_agent import q_agent, td_rule
from playground.agents.parts.replay_buffer import PLANNING_STEPS, new_slot, simulated, store
from playground.agents.parts.settings import TABULAR
from playground.agents.parts.states import QState
from playground.agents.planning import dyna_q
from playground.agents.planning.model import Model, model_fits, new_model, observe, sample
from playground.agents.pseudocode import one_step, updates
from playground.agents.records import NONE, StateMap, Transition, Update
from playground.agents.tabular import q_learning
from playground.core.arrays import Floats, Ints
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.core.wording import number
from playground.worlds.world import World

KAPPA = Parameter(
    "kappa",
    "Bonus weight",
    0.001,
    "In planning, an action that was last tried tau steps ago pays kappa x sqrt(tau) more",
    high=1e3,
    symbol="κ",
    step=0,
)


class DynaPlus(NamedTuple):
    """The model of Dyna-Q+, and when each action was last tried."""

    planning_steps: int
    kappa: float
    model: Model
    update_count: Ints  # one number
    time: Ints  # one number: the real steps so far
    last_tried: Ints  # per state and action


@kernel
def learn(agent: QState[DynaPlus], step: Transition, rng: Generator) -> Update:
    """Learn as Dyna-Q does, with a bonus on the reward of each planned step."""
    planning_steps, kappa, model, update_count, time, last_tried = agent.extra
    update = q_learning.learn(agent, step, rng)
    time[0] += 1
    last_tried[step.state, step.action] = time[0]
    if model.heads[step.state, step.action] == NONE:
        assume_untried_actions_stay(agent, step.state)
    observe(model, step)
    seen = model.outcomes
    for turn in range(planning_steps):
        slot = seen.replayed[turn] = sample(model, rng)
        state, action = seen.states[slot], seen.actions[slot]
        reward = seen.rewards[slot] + kappa * math.sqrt(time[0] - last_tried[state, action])
        planned = simulated(state, action, reward, seen.next_states[slot], seen.terminated[slot])
        q_learning.learn(agent, planned, rng)
    seen.replayed[planning_steps] = NONE
    update_count[0] += 1 + planning_steps
    return update


@kernel
def assume_untried_actions_stay(agent: QState[DynaPlus], state: int) -> None:
    """Model a state's untried actions as staying there for no reward, so that they get a bonus."""
    model = agent.extra.model
    for action in range(agent.action_counts[state]):
        if model.heads[state, action] == NONE:
            slot = model.heads[state, action] = new_slot(model.outcomes)
            store(model.outcomes, slot, simulated(state, action, 0.0, state, False))


def defaults(world: World, chosen: Mapping[str, object]) -> Settings:
    """Return Dyna-Q's defaults. Random outcomes take longer to learn, so they get less bonus."""
    return dyna_q.AGENT.defaults(world, chosen) | ({"kappa": 0.00001} if world.is_random else {})


def init_extra(world: World, settings: Settings) -> DynaPlus:
    counters = np.zeros(1, np.int64), np.zeros(1, np.int64), np.zeros(world.q_shape, np.int64)
    return DynaPlus(settings["planning_steps"], settings["kappa"], new_model(world), *counters)


def transfer(old: QState[DynaPlus], new: QState[DynaPlus], states: StateMap) -> None:
    dyna_q.transfer(old, new, states)
    if states.unchanged:
        new.extra.time[:], new.extra.last_tried[:] = old.extra.time, old.extra.last_tried


def bonuses(agent: QState[DynaPlus]) -> Floats:
    """Return the bonus that each action would get in planning now, or 0 if it is not modelled."""
    _, kappa, model, _, time, last_tried = agent.extra
    return np.where(model.heads == NONE, 0.0, kappa * np.sqrt(time[0] - last_tried))


def blow_up(agent: QState[DynaPlus], settings: Settings) -> str:
    """Return a sentence if the bonus has raised the values far above what any ending has paid.

    With no discount, a loop of free steps earns its bonus again and again.
    """
    seen, counts, *_ = agent.extra.model
    plausible = max(1, 2 * seen.rewards.max(), 2 * settings["initial_q"])
    if agent.gamma < 1 or agent.q.max() <= plausible:
        return ""
    goes_on = (counts > 0) & ~seen.terminated
    if seen.rewards[goes_on].any() or not (seen.next_states == seen.states)[goes_on].any():
        return ""  # some steps are not free, or none stays in place
    return "With γ 1 and free steps, the bonus makes circling pay more than ending. Lower γ."


def explain(agent: QState[DynaPlus], step: Transition, update: Update) -> Explanation:
    _, kappa, _, _, time, last_tried = agent.extra
    marks = [
        Mark(s, a, label=f"+{number(kappa * math.sqrt(time[0] - last_tried[s, a]), 3)}")
        for s, a, *_ in dyna_q.explain(agent, step, update).marks
    ]
    return Explanation(f"Then {len(marks)} planning updates (marked), each with its bonus.", marks)


AGENT = q_agent(
    name="dyna-q-plus",
    title="Dyna-Q+",
    summary="Dyna-Q that retries what it has long left alone, in case the world has changed.",
    rule=td_rule("max_a′ Q(s′,a′)"),
    pseudocode=lambda settings: [
        *one_step("max_a′ Q(s′,a′)"),
        updates("add the step to the model; τ(s,a) ← 0"),
        updates(f"{settings['planning_steps']} times: the same on a model's step, with r + κ√τ"),
    ],
    learn=learn,
    parameters=(*TABULAR, PLANNING_STEPS, KAPPA),
    defaults=defaults,
    caveat="Its values include the bonus, which draws it to retry worse actions too.",
    blow_up=blow_up,
    explain=explain,
    table=ActionTable(
        "Bonus", "Planning adds κ√τ to the reward of an action last tried τ steps ago", bonuses
    ),
    measures=(dyna_q.UPDATES,),
    init_extra=init_extra,
    transfer=transfer,
    is_sound=lambda agent, time: model_fits(agent.extra.model, agent.q),
)
