"""First-visit Monte Carlo prediction (Sutton and Barto, sections 5.1 and 6.1)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, Mark
from playground.agents.parts.episode import Steps, keep, new_steps, steps_fit
from playground.agents.parts.states import VState
from playground.agents.parts.updates import step_size, target_record
from playground.agents.pseudocode import reads, toward, updates, waits
from playground.agents.records import NO_UPDATE, NONE, Transition, Update
from playground.agents.tabular.prediction import predictor
from playground.core.arrays import Ints
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.worlds.world import World


class StateVisits(NamedTuple):
    """The steps of the present episode, and how often it has been in each state."""

    steps: Steps
    visits: Ints  # per state, in this episode


@kernel
def learn(agent: VState[StateVisits], step: Transition, rng: Generator) -> Update:
    """At the episode's end, move each state's value toward the return from its first visit."""
    v, (steps, visits) = agent.v, agent.extra
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        for time in range(step.time + 1):
            visits[steps.states[time]] += 1
        # If the step limit cut the episode short, an estimate stands for the rest of it.
        future = 0.0 if step.terminated else v[step.next_state]
        rewards, discount = 0.0, 1.0
        for time in range(step.time, -1, -1):
            state = steps.states[time]
            rewards = steps.rewards[time] + agent.gamma * rewards
            discount *= agent.gamma
            visits[state] -= 1
            if visits[state] == 0:  # no earlier visit is left, so this was the first
                old = v[state]
                g = rewards + discount * future
                alpha = step_size(agent, state, 0)
                v[state] = old + alpha * (g - old)
                target = target_record(step, rewards, discount, future, NONE)
                update = Update(state, NONE, target, old, alpha, v[state])
    return update


def init_extra(world: World, settings: Settings) -> StateVisits:
    return StateVisits(
        new_steps(settings["max_steps"]), np.zeros(len(world.action_counts), np.int64)
    )


def explain(agent: VState[StateVisits], step: Transition, update: Update) -> Explanation:
    marks = [Mark(state, NONE, 0.6) for state in agent.extra.steps.states[: step.time + 1][-100:]]
    if update.state == NONE:
        return Explanation("Nothing changes until the episode ends.", marks)
    note = "Each state moved toward the return G from its first visit. The start is shown here."
    return Explanation(note, marks)


AGENT = predictor(
    init_extra,
    name="monte-carlo-prediction",
    title="Monte Carlo prediction",
    summary="Learns what each state is worth under a fixed policy, from whole returns.",
    rule="{V(s)} ← {V(s)} + α [ G − {V(s)} ]",
    pseudocode=lambda settings: [
        waits("keep the step; when the episode is over:"),
        reads("  for each first visit to an s: G = its return"),
        updates("    " + toward("V(s)", "G")),
    ],
    learn=learn,
    explain=explain,
    is_sound=lambda agent, time: steps_fit(agent.extra.steps, agent.action_counts),
)
