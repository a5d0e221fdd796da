"""First-visit Monte Carlo control (Sutton and Barto, sections 5.3, 5.4 and 6.1)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.episode import Steps, keep, new_steps, steps_fit
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import (
    EXPLORING_STARTS,
    TABULAR,
    has_exploring_starts,
    step_sizes,
)
from playground.agents.parts.states import QState
from playground.agents.parts.updates import step_size, target_record
from playground.agents.pseudocode import reads, toward, updates, waits
from playground.agents.records import NO_UPDATE, NONE, Transition, Update
from playground.core.arrays import Ints
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.worlds.world import World


class ActionVisits(NamedTuple):
    """The steps of the present episode, and how often it has taken each action."""

    steps: Steps
    visits: Ints  # per state and action, in this episode


@kernel
def learn(agent: QState[ActionVisits], step: Transition, rng: Generator) -> Update:
    """At the episode's end, move each action's value toward the return from its first visit."""
    steps, visits = agent.extra
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        for time in range(step.time + 1):
            visits[steps.states[time], steps.actions[time]] += 1
        # If the step limit cut the episode short, an estimate stands for the rest of it.
        future = 0.0 if step.terminated else agent.q[step.next_state, step.next_action]
        rewards, discount = 0.0, 1.0
        for time in range(step.time, -1, -1):
            state, action = steps.states[time], steps.actions[time]
            rewards = steps.rewards[time] + agent.gamma * rewards
            discount *= agent.gamma
            visits[state, action] -= 1
            if visits[state, action] == 0:  # no earlier visit is left, so this was the first
                old = agent.q[state, action]
                g = rewards + discount * future
                alpha = step_size(agent, state, action)
                new = old + alpha * (g - old)
                agent.q[state, action] = new
                target = target_record(step, rewards, discount, future, step.next_action)
                update = Update(state, action, target, old, alpha, new)
    return update


def defaults(world: World, chosen: Mapping[str, object]) -> Settings:
    """Return small steps, since whole returns are noisy, and more exploring where moves slip.

    With exploring starts it is the book's Monte Carlo ES, which is greedy and takes means.
    """
    found = {"episodes": 2000} | step_sizes(certain=0.02, random=0.01)(world, chosen)
    if has_exploring_starts(chosen):
        found |= {"epsilon": 0.0, "alpha": "1/n"}
    elif world.is_random and "epsilon" not in chosen:
        found |= {"epsilon": 1.0, "epsilon_decay": 0.9995}
    return found


def init_extra(world: World, settings: Settings) -> ActionVisits:
    return ActionVisits(new_steps(settings["max_steps"]), np.zeros(world.q_shape, np.int64))


def explain(agent: QState[ActionVisits], step: Transition, update: Update) -> Explanation:
    steps = agent.extra.steps
    marks = [Mark(steps.states[t], steps.actions[t], 0.6) for t in range(step.time + 1)[-100:]]
    note = "Every first visit moved toward its return G. This is the first step's."
    if update.state == NONE:
        note = f"Nothing changes until the episode ends. Steps kept: {step.time + 1}."
    return Explanation(note, marks)


AGENT = q_agent(
    name="monte-carlo",
    title="Monte Carlo",
    summary="On-policy: waits for the episode to end, then learns from the real return.",
    rule="{Q(s,a)} ← {Q(s,a)} + α [ G − {Q(s,a)} ]",
    pseudocode=lambda settings: [
        waits("keep the step; when the episode is over:"),
        reads("  for each first visit to an s, a: G = its return"),
        updates("    " + toward("Q(s,a)", "G")),
    ],
    learn=learn,
    parameters=(*TABULAR, EXPLORING_STARTS),
    defaults=defaults,
    estimates="behaviour policy",
    needs_next_action=True,
    explain=explain,
    init_extra=init_extra,
    is_sound=lambda agent, time: steps_fit(agent.extra.steps, agent.action_counts),
)
