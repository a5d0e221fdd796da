"""First-visit Monte Carlo prediction by importance sampling (Sutton and Barto, section 5.5)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, FixedPolicy, Mark
from playground.agents.fixed_policy import chosen_policy
from playground.agents.parts.episode import Steps, keep, new_steps, steps_fit
from playground.agents.parts.settings import GAMMA
from playground.agents.parts.states import VState
from playground.agents.pseudocode import Line, reads, updates, waits
from playground.agents.records import NO_UPDATE, NONE, StateMap, Target, Transition, Update
from playground.agents.tabular.off_policy_monte_carlo import LARGEST_RATIO, SAMPLING
from playground.agents.tabular.prediction import INITIAL_V, predictor
from playground.core.arrays import Floats, Ints
from playground.core.errors import PlaygroundError
from playground.core.kernels import kernel
from playground.core.parameters import Settings
from playground.solvers.policies import POLICY, TARGET_POLICY, named_policy
from playground.worlds.world import World


class WeighedVisits(NamedTuple):
    """The target policy, the steps of the present episode, and the weight behind each value."""

    target: Floats  # states x actions
    weighted: bool
    steps: Steps
    visits: Ints  # per state, in this episode
    totals: Floats  # per state: the sum of its ratios, or its number of returns
    ratios: Floats  # per step of the last episode: the product of pi / b from that step on


@kernel
def learn(agent: VState[WeighedVisits], step: Transition, rng: Generator) -> Update:
    """At the episode's end, average each first visit's return into V, by its importance ratio."""
    v, (target, weighted, steps, visits, totals, ratios) = agent.v, agent.extra
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        for time in range(step.time + 1):
            visits[steps.states[time]] += 1
        # If the step limit cut the episode short, an estimate stands for the rest of it.
        future = 0.0 if step.terminated else v[step.next_state]
        last_state = NONE if step.terminated else step.next_state
        rewards, discount, ratio = 0.0, 1.0, 1.0
        for time in range(step.time, -1, -1):
            state, action = steps.states[time], steps.actions[time]
            rewards = steps.rewards[time] + agent.gamma * rewards
            discount *= agent.gamma
            ratio *= target[state, action] / steps.behaviour_probabilities[time]
            ratios[time] = ratio = min(ratio, LARGEST_RATIO)
            visits[state] -= 1
            # Weighted sampling weighs each return by its ratio, and ordinary sampling scales it.
            weight, scale = (ratio, 1.0) if weighted else (1.0, ratio)
            if visits[state] == 0 and weight > 0:  # no earlier visit is left
                totals[state] += weight
                old, alpha = v[state], weight / totals[state]
                v[state] = old + alpha * (scale * (rewards + discount * future) - old)
                operands = Target(rewards, discount, future, last_state, NONE, scale)
                update = Update(state, NONE, operands, old, alpha, v[state])
    return update


def init_extra(world: World, settings: Settings) -> WeighedVisits:
    target = named_policy(world, settings["target_policy"], settings["gamma"])
    untried = np.argwhere((target > 0) & (chosen_policy(world, settings) == 0)).tolist()
    if untried and POLICY.name in settings:  # else a driver or a person acts
        state, action = untried[0]
        raise PlaygroundError(
            f"the target policy takes {world.action_label(state, action)} in "
            f"{world.place_name(state)}, which the policy {settings['policy']} never does; "
            "act by one that tries all that the target does, such as uniform"
        )
    states, limit = len(target), settings["max_steps"]
    return WeighedVisits(
        target=target,
        weighted=settings["sampling"] == "weighted",
        steps=new_steps(limit),
        visits=np.zeros(states, np.int64),
        totals=np.zeros(states),
        ratios=np.zeros(limit),
    )


def defaults(world: World, chosen: Mapping[str, Any]) -> Settings:
    """Return as the target the world's first policy of its own, or else the optimal one."""
    own = [*(world.level.policies if world.level else ()), *world.policies]
    usual = "optimal" if world.finite else "uniform"
    return {"target_policy": own[0] if own else usual}


def transfer(old: VState[WeighedVisits], new: VState[WeighedVisits], states: StateMap) -> None:
    new.v[states.new] = old.v[states.old]
    new.extra.totals[states.new] = old.extra.totals[states.old]


def explain(agent: VState[WeighedVisits], step: Transition, update: Update) -> Explanation:
    if not (step.terminated or step.truncated):
        return Explanation("Nothing changes until the episode ends.")
    steps, ratios = agent.extra.steps, agent.extra.ratios[: step.time + 1]
    marks = [
        Mark(steps.states[t], NONE, 1, f"ρ {ratios[t]:.3g}") for t in ratios.nonzero()[0][:100]
    ]
    size = "The step is ρ/Σρ." if agent.extra.weighted else "The step is 1/visits."
    if ratios[0] == 0:
        return Explanation(
            f"{size} The target policy would not act so, and the start has ρ = 0.", marks
        )
    return Explanation(f"{size} The importance ratio ρ of the start is {ratios[0]:.3g}.", marks)


def rule(settings: Settings) -> str:
    if settings["sampling"] == "ordinary":
        return "{V(s)} ← {V(s)} + (1 / visits) [ ρ G − {V(s)} ]"
    return "{V(s)} ← {V(s)} + (ρ / Σρ) [ G − {V(s)} ]"


def pseudocode(settings: Settings) -> list[Line]:
    return [
        waits("keep the step; at the end, for each first visit to an s:"),
        reads("  G = its return; ρ = Π_[from then] π(a|s) / b(a|s)"),
        updates("  " + rule(settings).replace("{", "").replace("}", "")),
    ]


AGENT = predictor(
    init_extra,
    name="off-policy-prediction",
    title="Off-policy prediction",
    summary="Follows one fixed policy, and by importance sampling learns another's values.",
    rule=rule,
    choice=lambda settings: "a draw from the behaviour policy b(·|s)",
    pseudocode=pseudocode,
    learn=learn,
    parameters=(TARGET_POLICY, SAMPLING, POLICY, GAMMA, INITIAL_V),
    defaults=defaults,
    needs_behaviour_probability=True,
    explain=explain,
    target_policy=lambda agent: FixedPolicy("the target policy", agent.extra.target),
    transfer=transfer,
    is_sound=lambda agent, time: steps_fit(agent.extra.steps, agent.action_counts),
)
