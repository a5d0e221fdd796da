"""The gradient bandit: learn a preference for each arm (Sutton and Barto, section 2.8)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation
from playground.agents.bandits import SHORT_SIGHTED
from playground.agents.parts.settings import GAMMA
from playground.agents.policy_gradient.reinforce import BASELINE
from playground.agents.policy_gradient.softmax_policy import (
    POLICY_ALPHA,
    PolicyState,
    ascend,
    explain_step,
    policy_learner,
)
from playground.agents.pseudocode import Line, reads, updates
from playground.agents.records import NONE, Target, Transition, Update
from playground.core.arrays import Floats
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.worlds.world import World


class MeanReward(NamedTuple):
    """The baseline, which is the mean of a state's rewards so far, and is kept in V."""

    has_baseline: bool  # with none, V stays 0
    counts: Floats  # per state: how many rewards V is the mean of


@kernel
def learn(agent: PolicyState[MeanReward], step: Transition, rng: Generator) -> Update:
    """Prefer the arm more if it paid above the baseline, and less if it paid below."""
    v, (has_baseline, counts), state = agent.v, agent.extra, step.state
    if has_baseline and counts[state] == 0:  # the first reward is its own baseline
        v[state] = step.reward
    baseline = v[state]
    ascend(agent, state, step.action, 1.0, step.reward - baseline, 0.0)
    counts[state] += 1
    share = 1 / counts[state] if has_baseline else 0.0
    v[state] = baseline + share * (step.reward - baseline)
    target = Target(step.reward, 0.0, 0.0, NONE, NONE, 1.0)
    return Update(state, step.action, target, baseline, share, v[state])


def init_extra(world: World, settings: Settings) -> MeanReward:
    return MeanReward(settings["baseline"] == "value", np.zeros(len(world.action_counts)))


def explain(agent: PolicyState[MeanReward], step: Transition, update: Update) -> Explanation:
    note = "The other actions' preferences move the opposite way."
    if agent.extra.has_baseline and agent.extra.counts[step.state] == 1:
        note = "The first reward is its own baseline, so no preference moves."
    return explain_step(agent, step, update)._replace(note=note)


def rule(settings: Settings, error: str = "[ r − {V(s)} ]") -> str:
    return f"h ← h + α {error if settings['baseline'] == 'value' else 'r'} ∇ln π"


def pseudocode(settings: Settings) -> list[Line]:
    ascent = updates(rule(settings, "δ"))
    if settings["baseline"] != "value":
        return [ascent]
    return [reads("δ = r − V(s)"), ascent, updates("V(s) ← the mean of the rewards so far")]


AGENT = policy_learner(
    init_extra,
    name="gradient-bandit",
    title="Gradient bandit",
    summary="For bandits: an arm that pays more than usual becomes likelier.",
    rule=rule,
    pseudocode=pseudocode,
    learn=learn,
    parameters=(replace(POLICY_ALPHA, high=4), BASELINE, GAMMA),
    keeps_defaults=("alpha",),
    explain=explain,
    state_values=lambda agent: agent.v if agent.extra.has_baseline else None,
    weakness=SHORT_SIGHTED,
    takes_gamma=False,
)
