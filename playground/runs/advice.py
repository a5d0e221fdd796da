"""How far a run's greedy policy is from the best, and what to try if it is far."""

from typing import NamedTuple

import numpy as np

from playground.agents.agent import EPSILON
from playground.arrays import Floats, evenly
from playground.planning.horizon import policy_return, policy_steps
from playground.planning.solve import solve
from playground.planning.totals import policy_values
from playground.runs.evaluation import greedy_policy
from playground.runs.run import Run
from playground.wording import number
from playground.worlds.table import Table
from playground.worlds.world import FiniteWorld

QUICK = 100_000  # outcomes: a table of up to so many is solved at once
QUICK_STEPS = 2000  # within which the lengths of routes are compared
NEARLY_UNDISCOUNTED = 0.9999  # stands for gamma 1, at which a policy may have no finite value
FAR = 0.8  # a lower share is far from the best


class Standing(NamedTuple):
    share: float | None  # None where the choice of action makes no difference that shows
    advice: str  # empty unless the policy is far from the best


def share_of(table: Table, gamma: float, policy: Floats) -> float | None:
    """How much of the way from the uniform policy's start value to the optimum `policy` earns."""
    gamma = NEARLY_UNDISCOUNTED if gamma == 1 else gamma
    best = table.start_value(solve(table, gamma).values)
    uniform = table.start_value(policy_values(table, gamma, evenly(table.available)))
    if best - uniform <= 1e-6 * abs(best):
        return None
    return (table.start_value(policy_values(table, gamma, policy)) - uniform) / (best - uniform)


def learned_policy(run: Run) -> Floats:
    """The greedy one, or the stochastic policy of an agent that learns that itself."""
    own = run.own_policy if run.agent.learns == "policy" else None
    return greedy_policy(run) if own is None else own


def standing_of(run: Run) -> Standing | None:
    """None if the level cannot be solved at once, or the agent is not after the best policy."""
    world = run.world
    if not isinstance(world, FiniteWorld) or len(world.table.reward) > QUICK:
        return None
    if run.agent.policy_name or run.target_policy:
        return None
    policy, gamma = learned_policy(run), run.settings["gamma"]
    share = share_of(world.table, gamma, policy)
    shortfall = _slower(world.table, gamma, policy, min(run.settings["max_steps"], QUICK_STEPS))
    if share is not None and share < 0:
        shortfall = "it does worse than acting at random"
    elif share is not None and share < FAR:
        shortfall = (
            f"it gains {np.floor(100 * share):.0f}% of what the best gains over acting at random"
        )
    kind = "learned" if run.agent.learns == "policy" else "greedy"
    if not shortfall:
        return Standing(share, "")
    return Standing(share, f"The {kind} policy is far from the best: {shortfall}. {_remedy(run)}")


def _slower(table: Table, gamma: float, policy: Floats, limit: int) -> str:
    """Where random moves are ruinous, even a policy that never arrives has a high share."""
    best = solve(table, min(gamma, NEARLY_UNDISCOUNTED)).route
    taken, fewest = policy_steps(table, policy, limit), policy_steps(table, best, limit)
    loses = (
        gamma < 1 or policy_return(table, policy, limit) < policy_return(table, best, limit) - 1e-6
    )
    never_ends = taken >= limit - 1e-6 > fewest + 0.5
    where = f"where the best takes {number(fewest, 0)} steps"
    if loses and never_ends:
        return f"it does not end within {limit:,} steps, {where}"
    if loses and taken > 2 * fewest:
        return f"it takes {number(taken, 0)} steps on average, {where}"
    return ""


def _remedy(run: Run) -> str:
    if run.agent.weakness:
        return f"{run.agent.weakness} Try --agent q-learning, which learns from every step."
    settings, episodes = run.settings, min(10 * max(run.counts.episodes, 50), 10**7)
    remedies = [f"more episodes (--episodes {episodes})"]
    if EPSILON.name in settings:
        decay = f"{1 - 10 ** -np.floor(np.log10(episodes / 5)):.7g}"
        remedies.append(f"more exploring at first (--epsilon 1 --epsilon-decay {decay})")
    if run.state.memory.alpha > 0.1 and "alpha" in settings:
        remedies.append("a smaller step size (--alpha 0.1)")
    return f"Try {', '.join(remedies)}."
