"""Changes to a graph. Each returns a new level, which may have `checks.problems` for now.

An outcome's `index` counts the action's outcomes in the level, those with `p: 0` included.
"""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from itertools import count
from typing import Any, TypeVar

from playground.core.arrays import Point
from playground.core.wording import shown
from playground.files.source import LevelError
from playground.levels.edits import Typed, typed_number, validated, with_suggestions_updated
from playground.levels.model import MAX_STATES, Branch, GraphLevel

T = TypeVar("T")


def blank_graph() -> GraphLevel:
    return GraphLevel(start=(), states={})


def free_name(prefix: str, taken: Collection[str]) -> str:
    return next(name for name in (f"{prefix}{n}" for n in count(1)) if name not in taken)


def add_state(level: GraphLevel, name: str) -> GraphLevel:
    """Add a state, which is an ending until it has an action. The first state is the start."""
    if len(level.states) >= MAX_STATES:
        raise LevelError(f"a graph has at most {MAX_STATES:,} states")
    name = _new_name(name, level.states, "a state")
    start = level.start if level.states else (name,)
    return _changed(level, states=level.states | {name: {}}, start=start)


def rename_state(level: GraphLevel, state: str, typed: str) -> GraphLevel:
    new = _new_name(typed, level.states.keys() - {state}, "a state")
    states = {
        name: {
            action: tuple(
                b.model_copy(update={"to": new}) if b.to == state else b for b in branches
            )
            for action, branches in actions.items()
        }
        for name, actions in _renamed(level.states, state, new).items()
    }
    return _changed(
        level,
        states=states,
        start=tuple(new if name == state else name for name in level.start),
        layout=_renamed(level.layout, state, new),
        policies={name: _renamed(policy, state, new) for name, policy in level.policies.items()},
    )


def remove_state(level: GraphLevel, state: str) -> GraphLevel:
    """Remove a state and the outcomes that led to it, which leaves their actions short."""
    states = {
        name: {
            action: tuple(branch for branch in branches if branch.to != state)
            for action, branches in actions.items()
        }
        for name, actions in _without(level.states, state).items()
    }
    return _changed(
        set_start(level, state, False),
        states=states,
        layout=_without(level.layout, state),
        policies={name: _without(policy, state) for name, policy in level.policies.items()},
    )


def set_start(level: GraphLevel, state: str, starts: bool) -> GraphLevel:
    others = tuple(name for name in level.start if name != state)
    return _changed(level, start=(*others, state) if starts else others)


def make_ending(level: GraphLevel, state: str) -> GraphLevel:
    for action in level.states[state]:
        level = remove_action(level, state, action)
    return set_start(level, state, False)


def place(level: GraphLevel, positions: Mapping[str, Point]) -> GraphLevel:
    rounded = {name: (round(x, 2) + 0.0, round(y, 2) + 0.0) for name, (x, y) in positions.items()}
    return _changed(level, layout=level.layout | rounded)


def unplaced(level: GraphLevel) -> GraphLevel:
    return _changed(level, layout={})


def add_action(level: GraphLevel, state: str, name: str) -> GraphLevel:
    """Add an action that has no outcome yet."""
    return _with_outcomes(level, state, _new_name(name, level.states[state], "an action"), [])


def rename_action(level: GraphLevel, state: str, action: str, typed: str) -> GraphLevel:
    new = _new_name(typed, level.states[state].keys() - {action}, "an action")
    policies = {
        name: {
            s: _renamed(choice, action, new) if s == state else choice
            for s, choice in policy.items()
        }
        for name, policy in level.policies.items()
    }
    actions = _renamed(level.states[state], action, new)
    return _changed(level, states=level.states | {state: actions}, policies=policies)


def remove_action(level: GraphLevel, state: str, action: str) -> GraphLevel:
    """Remove an action. A policy that named it acts evenly in that state."""
    policies = {
        name: _without(policy, state) if action in policy.get(state, ()) else policy
        for name, policy in level.policies.items()
    }
    actions = _without(level.states[state], action)
    return _changed(level, states=level.states | {state: actions}, policies=policies)


def add_outcome(level: GraphLevel, state: str, action: str, to: str) -> GraphLevel:
    """Add an outcome with the probability that the action lacks, or else with an even share.

    If all the others pay alike, so does it.
    """
    others = list(level.states[state][action])
    share = 1 - _total(others)
    if share < 1e-6:
        share = Fraction(1, len(others) + 1)
        others = _scaled(others, 1 - share)
    rewards = {branch.reward for branch in others}
    added = Branch(to=to, p=float(share), reward=rewards.pop() if len(rewards) == 1 else 0)
    return _with_outcomes(level, state, action, [*others, added])


def remove_outcome(level: GraphLevel, state: str, action: str, index: int) -> GraphLevel:
    """Remove an outcome, and let the others share its probability."""
    others = list(level.states[state][action])
    del others[index]
    return _with_outcomes(level, state, action, _scaled(others, Fraction(1)))


def set_target(level: GraphLevel, state: str, action: str, index: int, to: str) -> GraphLevel:
    return _with_outcomes(level, state, action, _edited(level, state, action, index, to=to))


def set_reward(level: GraphLevel, state: str, action: str, index: int, typed: Typed) -> GraphLevel:
    branches = _edited(level, state, action, index, reward=typed_number(typed))
    return _with_outcomes(level, state, action, branches)


def set_probability(
    level: GraphLevel, state: str, action: str, index: int, typed: Typed
) -> GraphLevel:
    """Set an outcome's probability. The later ones share the rest, so type them in order.

    Where there are none, or nothing is left for them, all the others do.
    """
    branches = _edited(level, state, action, index, p=_probability(typed))
    earlier, chosen, later = branches[:index], branches[index], branches[index + 1 :]
    if chosen == level.states[state][action][index]:
        return level
    if later and (rest := 1 - _total([*earlier, chosen])) >= 0:
        others = earlier + _scaled(later, rest)
    else:
        others = _scaled(earlier + later, 1 - _total([chosen]))
    return _with_outcomes(level, state, action, [*others[:index], chosen, *others[index:]])


def _probability(typed: Typed) -> Typed:
    """Read a typed probability. The picture shows percentages, so people type those too."""
    if isinstance(typed, str) and typed.strip().endswith("%"):
        percent = str(typed_number(typed.strip()[:-1]))
        return percent + "e-2" if percent.replace(".", "", 1).isdecimal() else typed
    return typed_number(typed)


def _total(branches: Sequence[Branch]) -> Fraction:
    """Sum probabilities as fractions, so that thirds stay thirds and 0.3 gains no digit."""
    return sum((Fraction(b.p).limit_denominator(10**12) for b in branches), Fraction(0))


def _scaled(branches: Sequence[Branch], total: Fraction) -> list[Branch]:
    """Scale outcomes to a total probability: in proportion, or equally if they had none."""
    before = _total(branches)
    shares = (_total([b]) / before if before else Fraction(1, len(branches)) for b in branches)
    return [
        branch.model_copy(update={"p": float(total * share)})
        for branch, share in zip(branches, shares, strict=True)
    ]


def _edited(
    level: GraphLevel, state: str, action: str, index: int, **fields: Typed
) -> list[Branch]:
    branches = list(level.states[state][action])
    branches[index] = validated(Branch, dict(branches[index]) | fields)
    return branches


def _with_outcomes(level: GraphLevel, state: str, action: str, new: list[Branch]) -> GraphLevel:
    return _changed(
        level, states=level.states | {state: level.states[state] | {action: tuple(new)}}
    )


def _new_name(typed: str, taken: Collection[str], what: str) -> str:
    name = typed.strip()
    if not name or not name.isprintable():
        raise LevelError(f"{what} needs a name, on one line")
    if name in taken:
        raise LevelError(f"there is already {what} {shown(name)}")
    return name


def _changed(level: GraphLevel, **fields: Any) -> GraphLevel:
    return with_suggestions_updated(level, level.model_copy(update=fields))


def _renamed(entries: Mapping[str, T], old: str, new: str) -> dict[str, T]:
    return {new if name == old else name: value for name, value in entries.items()}


def _without(entries: Mapping[str, T], unwanted: str) -> dict[str, T]:
    return {name: value for name, value in entries.items() if name != unwanted}
