"""Off-policy Monte Carlo by importance sampling (Sutton and Barto, sections 5.5 to 5.7)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Explanation, FixedPolicy, Mark
from playground.agents.parts.episode import Steps, keep, new_steps, steps_fit
from playground.agents.parts.greedy import expected_value, greedy_probability
from playground.agents.parts.q_agent import q_agent
from playground.agents.parts.settings import STRATEGIC
from playground.agents.parts.states import QState
from playground.agents.pseudocode import Line, reads, updates, waits
from playground.agents.records import NO_UPDATE, NONE, StateMap, Target, Transition, Update
from playground.core.arrays import Floats, available, evenly
from playground.core.kernels import kernel
from playground.core.parameters import Parameter, Settings
from playground.worlds.world import World

LARGEST_RATIO = 1e290  # over a long episode, a product of ratios can overflow a float
SAMPLING = Parameter(
    "sampling",
    "Sampling",
    "weighted",
    "Divide by the sum of the ratios, or by the number of returns",
    choices=("weighted", "ordinary"),
    live=False,
)
TARGET = Parameter(
    "target",
    "Target policy",
    "greedy",
    "Learn the greedy policy, or predict the fixed one that picks actions evenly",
    choices=("greedy", "uniform"),
    live=False,
)


class Sampling(NamedTuple):
    """The steps of the present episode, and the importance ratios that weigh their returns."""

    weighted: bool
    uniform: bool
    steps: Steps
    ratios: Floats  # per step of the last episode: the product of pi / b over the steps after it
    totals: Floats  # per state and action: the sum of its ratios, or its number of returns


@kernel
def learn(agent: QState[Sampling], step: Transition, rng: Generator) -> Update:
    """At the episode's end, average each step's return into its value, by its importance ratio."""
    weighted, uniform, steps, ratios, totals = agent.extra
    keep(steps, step)
    update = NO_UPDATE
    if step.terminated or step.truncated:
        # If the step limit cut the episode short, an estimate stands for the rest of it.
        epsilon = 1.0 if uniform else 0.0
        future = 0.0 if step.terminated else expected_value(agent, step.next_state, epsilon)
        last_state = NONE if step.terminated else step.next_state
        set_ratios(agent, step.time)
        rewards, discount = 0.0, 1.0
        for time in range(step.time, -1, -1):
            state, action = steps.states[time], steps.actions[time]
            rewards = steps.rewards[time] + agent.gamma * rewards
            discount *= agent.gamma
            # Weighted sampling weighs each return by its ratio, and ordinary sampling scales it.
            weight, scale = (ratios[time], 1.0) if weighted else (1.0, ratios[time])
            if weight > 0:
                totals[state, action] += weight
                alpha = weight / totals[state, action]
                old = agent.q[state, action]
                g = rewards + discount * future
                new = old + alpha * (scale * g - old)
                agent.q[state, action] = new
                target = Target(rewards, discount, future, last_state, NONE, scale)
                update = Update(state, action, target, old, alpha, new)
    return update


@kernel
def set_ratios(agent: QState[Sampling], last_time: int) -> None:
    """Work out each step's importance ratio, with pi as it was when the actions were taken.

    This comes before any update. The box in section 5.7 reads pi after each one, when a loss may
    just have made the action non-greedy. That drops losses and keeps wins, which inflates Q.
    """
    steps, ratio = agent.extra.steps, 1.0
    for time in range(last_time, -1, -1):
        agent.extra.ratios[time] = ratio
        pi = target_probability(agent, steps.states[time], steps.actions[time])
        ratio = min(ratio * pi / steps.behaviour_probabilities[time], LARGEST_RATIO)


@kernel
def target_probability(agent: QState[Sampling], state: int, action: int) -> float:
    """Return the probability that the target policy takes this action."""
    if agent.extra.uniform:
        return 1 / int(agent.action_counts[state])
    return greedy_probability(agent, state, action)


def target_policy(agent: QState[Sampling]) -> FixedPolicy | None:
    if agent.extra.uniform:
        return FixedPolicy("the uniform policy", evenly(available(agent.action_counts)))
    return None


def defaults(world: World, chosen: Mapping[str, Any]) -> Settings:
    """Return a low first value, and an epsilon that falls from 1.

    An untried action that looked best would cut every return short. Exploring widely at first
    teaches it the ends of the routes, and exploring less later makes the greedy tails longer.
    """
    if TARGET.value_in(chosen) == "uniform":
        return {}
    found = {"initial_q": world.lowest_return(chosen["gamma"]), "episodes": 5000}
    if "epsilon" not in chosen:
        found |= {"epsilon": 1.0, "epsilon_decay": 0.999}
    return found


def init_extra(world: World, settings: Settings) -> Sampling:
    return Sampling(
        weighted=settings["sampling"] == "weighted",
        uniform=settings["target"] == "uniform",
        steps=new_steps(settings["max_steps"]),
        ratios=np.zeros(settings["max_steps"]),
        totals=np.zeros(world.q_shape),
    )


def transfer(old: QState[Sampling], new: QState[Sampling], states: StateMap) -> None:
    states.copy_rows(old.extra.totals, new.extra.totals)


def explain(agent: QState[Sampling], step: Transition, update: Update) -> Explanation:
    weighted, uniform, steps, ratios, _ = agent.extra
    if update.state == NONE and uniform:
        return Explanation("Nothing changes until the episode ends.")
    if update.state == NONE:
        return Explanation(
            "It waits for the end, and learns only back to the last non-greedy move."
        )
    used = np.flatnonzero(ratios[: step.time + 1])
    marks = [Mark(steps.states[t], steps.actions[t], 1, f"ρ {ratios[t]:.3g}") for t in used[:100]]
    size = "The step is ρ/Σρ." if weighted else "The step is 1/visits."
    if len(used) and used[0] > 0:
        lost = f"{used[0]} of {step.time + 1} steps"
        return Explanation(f"{size} It stalls: a later non-greedy move gave {lost} ρ = 0.", marks)
    return Explanation(
        f"{size} The importance ratio ρ of the first step is {ratios[0]:.3g}.", marks
    )


def rule(settings: Settings) -> str:
    if settings["sampling"] == "ordinary":
        return "{Q(s,a)} ← the mean of the scaled returns ρ G"
    return "{Q(s,a)} ← the mean of the returns G, weighed by ρ"


def pseudocode(settings: Settings) -> list[Line]:
    step, target = "(ρ / Σρ)", "G"
    if settings["sampling"] == "ordinary":
        step, target = "(1 / visits)", "ρ G"
    return [
        waits("keep the step; at the end, for each step, last first:"),
        reads("  G = its return; ρ = Π_[later] π(a|s) / b(a|s)"),
        updates(f"  Q(s,a) ← Q(s,a) + {step} [ {target} − Q(s,a) ]"),
    ]


AGENT = q_agent(
    name="off-policy-monte-carlo",
    title="Off-policy Monte Carlo",
    summary="Weighs returns by ρ, which is 0 before any non-greedy move. So it can stall.",
    rule=rule,
    pseudocode=pseudocode,
    learn=learn,
    parameters=(*STRATEGIC, SAMPLING, TARGET),
    defaults=defaults,
    keeps_defaults=("initial_q",),
    needs_behaviour_probability=True,
    explain=explain,
    weakness="It learns only from the tail of each episode, after the last non-greedy move. So an "
    "early step learns of the goal only when greedy moves alone lead there, and where they mostly "
    "fall or go in circles, it stalls.",
    target_policy=target_policy,
    init_extra=init_extra,
    transfer=transfer,
    is_sound=lambda agent, time: steps_fit(agent.extra.steps, agent.action_counts),
)
