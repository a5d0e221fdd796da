"""A sheet of a planner's sweeps."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats, available, evenly
from playground.core.parameters import Settings
from playground.solvers.backup import action_value
from playground.solvers.policies import named_policy
from playground.teaching.worksheets.numbers import answer_decimals, exact, rounded, rounding_advice
from playground.teaching.worksheets.sheet import Answer, Block, Paragraph, Sheet, SheetTable
from playground.teaching.worksheets.tables import (
    END,
    acting_states,
    by_action,
    by_state,
    transitions,
)
from playground.worlds.world import FiniteWorld

RULES = {
    "value-iteration": "Each sweep gives every state the highest Q(s,a) of its actions.",
    "policy-evaluation": "Each sweep gives every state the sum over a of π(a|s) × Q(s,a).",
    "policy-iteration": (
        "A sweep that evaluates gives every state the Q(s,a) of its policy's action. One that "
        "improves gives it the highest Q(s,a), and makes that action its policy: write both. In a "
        "tie, keep the old action if it is among the best, else take the one listed first."
    ),
}
ORDERS = {
    "synchronous": "Sweeps are synchronous: V(s′) is always the value from the sweep before.",
    "in-place": (
        "Sweeps are in place: take the states in the order of the transitions, and use each new "
        "value at once."
    ),
}


class SweepResult(NamedTuple):
    """The values, Q-values and policy after one sweep."""

    values: Floats
    q: Floats
    policy: Floats
    maximised: bool


def sweep_sheet(
    world: FiniteWorld,
    planner: str,
    title: str,
    settings: Settings,
    count: int,
    index: int,
    random_values: bool,
) -> Sheet:
    """Return the variant with this index of a sheet of `count` sweeps."""
    states, decimals = acting_states(world), answer_decimals(world)
    values, policy = np.zeros(world.q_shape[0]), np.zeros(world.q_shape)
    if random_values:
        rng = np.random.default_rng([settings["seed"], index])
        values[states] = rng.integers(-9, 10, len(states))
    if planner == "policy-evaluation":
        policy = named_policy(world, settings["policy"], settings["gamma"])
    else:
        policy[states, 0] = 1
    sweeps = [SweepResult(values, np.zeros(world.q_shape), policy, False)]
    for number in range(1, count + 1):
        if planner == "policy-iteration":
            maximise = number % (settings["evaluation_sweeps"] + 1) == 0
        else:
            maximise = planner == "value-iteration"
        sweeps.append(_sweep(world, settings, sweeps[-1], maximise))

    blocks: list[Block] = [_instructions(planner, title, settings, random_values, decimals)]
    blocks.append(transitions(world))
    if planner != "value-iteration":
        blocks.append(_policy(world, planner, policy))
    columns = {"start": {s: exact(values[s]) for s in states}} if random_values else {}
    working = []
    for number, sweep in enumerate(sweeps[1:], 1):
        name = f"sweep {number}"
        with_action = planner == "policy-iteration" and sweep.maximised
        working.append(_working(world, f"Working: Q(s,a) in {name}", sweep, decimals))
        if planner == "policy-iteration":
            name += " (improve)" if sweep.maximised else " (evaluate)"
        columns[name] = {s: _answer(world, sweep, s, decimals, with_action) for s in states}
    blocks += [*by_state(world, "Values", states, columns), *working]
    steps = [_record(world, sweeps, n, state) for n in range(1, count + 1) for state in states]
    return Sheet(blocks, {"V": values}, steps)


def _sweep(
    world: FiniteWorld, settings: Settings, before: SweepResult, maximise: bool
) -> SweepResult:
    values, q, policy = before.values.copy(), np.zeros(world.q_shape), before.policy.copy()
    source = before.values if settings["sweep"] == "synchronous" else values
    exists = available(world.action_counts)
    for state in acting_states(world):
        for action in range(world.action_counts[state]):
            q[state, action] = action_value(world.table, settings["gamma"], source, state, action)
        if maximise:
            own = q[state, exists[state]]
            best = np.flatnonzero(own >= own.max() - 1e-13 * abs(own).max())  # ties on paper
            if policy[state].argmax() not in best:
                policy[state] = np.arange(q.shape[1]) == best[0]
        values[state] = policy[state] @ q[state]
    return SweepResult(values, q, policy, maximise)


def _instructions(
    planner: str, title: str, settings: Settings, random_values: bool, decimals: int
) -> Paragraph:
    start = "The values start as given below." if random_values else "Every value starts at 0."
    lines = (
        f"γ = {exact(settings['gamma'])}.  {start}",
        "        Q(s,a) = the sum of p × (r + γ × V(s′)) over the outcomes of a.",
        f"V(s′) is 0 where {END} marks the end of an episode.",
        RULES[planner],
        ORDERS[settings["sweep"]],
        rounding_advice(decimals),
    )
    return Paragraph("\n".join(lines), title)


def _policy(world: FiniteWorld, planner: str, policy: Floats) -> Block:
    if planner == "policy-iteration":
        return Paragraph("In each state, take the action listed first.", "The first policy")
    heading = "The policy π(a|s)"
    if np.array_equal(policy, evenly(available(world.action_counts))):
        return Paragraph("In each state, all actions are equally likely.", heading)
    return by_action(
        world, heading, "Probability", acting_states(world), lambda s, a: exact(policy[s, a])
    )


def _answer(
    world: FiniteWorld, sweep: SweepResult, state: int, decimals: int, with_action: bool
) -> Answer:
    value = rounded(sweep.values[state], decimals)
    return Answer(f"{value}\n{_action(world, sweep, state)}" if with_action else value)


def _action(world: FiniteWorld, sweep: SweepResult, state: int) -> str | None:
    """Return the name of the policy's action in a state, or None where it mixes several."""
    action = int(sweep.policy[state].argmax())
    return world.action_names(state)[action] if sweep.policy[state, action] == 1 else None


def _working(world: FiniteWorld, heading: str, sweep: SweepResult, decimals: int) -> SheetTable:
    states = acting_states(world)
    table = by_action(
        world, heading, "Q(s,a)", states, lambda s, a: rounded(sweep.q[s, a], decimals)
    )
    return replace(table, key_only=True)


def _record(
    world: FiniteWorld, sweeps: list[SweepResult], number: int, state: int
) -> dict[str, Any]:
    """Return a backup for JSON. It averages over outcomes, so has no one reward or next state."""
    new = float(sweeps[number].values[state])
    return {
        "sweep": number,
        "state": world.state_name(state),
        "action": _action(world, sweeps[number], state),
        "reward": None,
        "next_state": None,
        "old": float(sweeps[number - 1].values[state]),
        "target": new,
        "new": new,
    }
