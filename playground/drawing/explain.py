"""Puts the record of a learner's update, or a planner's backup, into words and sums."""

import math

from playground.agents import random_walker
from playground.agents.memory import NONE, Target, Update
from playground.agents.support.updates import target_value
from playground.arrays import Floats
from playground.drawing.boards import active_features_of, explanation_of
from playground.drawing.card import Card, as_shown, bracketed, equals
from playground.drawing.text import Spans
from playground.drawing.theme import FUTURE, MUTED, OLD, TEXT
from playground.planning.planners import Backup, Planner
from playground.runs.run import Run
from playground.wording import number, signed
from playground.worlds.grid import ACTIONS, GridWorld
from playground.worlds.mountain_car import MountainCar
from playground.worlds.world import World

Rows = list[tuple[str, Spans]]
MOST_TERMS = 3


def step_sentence(run: Run) -> str:
    world, (step, row, explored, *_) = run.world, run.latest
    who = "you" if run.state.by_hand else "the driver" if run.driver else "it"
    walker = (run.driver or run.agent) is random_walker.AGENT
    why = " at random" if walker else " (exploring)" if explored else " (greedy)"
    why *= not run.state.by_hand
    action = _brief(world.action_names(step.state)[step.action])
    where, then = _brief(world.state_name(step.state)), ""
    if isinstance(world, MountainCar):
        where = f"{number(step.point[0])} at speed {number(step.point[1], 3)}"
    elif isinstance(world, GridWorld):
        if (heading := world.heading[row]) not in (NONE, step.action):
            then += f", slipped {ACTIONS[heading]}"
        then += ", fell" * bool(world.falls[row])
    else:
        then = f", came to {_brief(world.state_name(step.next_state))}"
    end = " The episode ended." * bool(step.terminated)
    end += " The episode was cut by the limit." * bool(step.truncated)
    return f"From {where} {who} chose {action}{why}{then} and got {signed(step.reward)}.{end}"


def run_card(run: Run) -> Card:
    if not run.moved:
        words = "Press Run or Step, and each update appears here with its numbers."
        return Card(words, run.agent.rule)
    world, update, step, note = (
        run.world,
        run.latest.update,
        run.latest.step,
        explanation_of(run).note,
    )
    if update.state == NONE:
        return Card(step_sentence(run), run.agent.rule, note=note)
    if update[:2] != step[:2] or run.state.learned != step:
        action = world.action_names(update.state)[update.action]
        note = f"This updates Q({world.state_name(update.state)}, {action}). {note}"
    elif step.terminated and not note:
        note = "After the end there is no future value."
    elif step.truncated and not note:
        note = "A cut is not an ending, so the future value still counts."
    if touched := active_features_of(run):
        rows = gradient_rows(update.target, update.old, update.alpha, touched.values, update.new)
    elif math.isnan(update.alpha):  # a user's code made it
        rows = [_change_row(update.old, update.new)]
    else:
        rows = update_rows(update)
    note = note or "Click any value to see the updates that made it."
    return Card(step_sentence(run), run.agent.rule, rows, note)


def target_rows(parts: Target, old: float) -> Rows:
    reward, discount, future, source, _, ratio = parts
    target = target_value(parts)
    d = _decimals(target, old)
    sums, by_hand = [(number(reward, d), TEXT)], as_shown(reward, d)
    if source != NONE:
        sums += [(f" + {number(discount, 4)} × ", TEXT), (bracketed(future, d), FUTURE)]
        by_hand += as_shown(discount, 4) * as_shown(future, d)
    if ratio != 1:
        sums = [(f"{number(ratio, 3)} × (", TEXT), *sums, (")", TEXT)]
        by_hand *= as_shown(ratio, 3)
    if len(sums) > 1:
        sums.append((equals(by_hand, target, d) + number(target, d), TEXT))
    error = _visible_error(target, old)
    sign = equals(as_shown(target, d) - as_shown(old, d), error, d)
    sign = " ≈ " if not error and as_shown(target - old) else sign
    terms = [(number(target, d) + " − ", TEXT), (bracketed(old, d), OLD)]
    label = "error" if source == NONE else "TD error"
    return [("target", sums), (label, [*terms, (sign + number(error, d), TEXT)])]


def _visible_error(target: float, old: float) -> float:
    """An error that is lost in the rounding of its operands is shown as about 0."""
    d = _decimals(target, old)
    return 0.0 if abs(target - old) < 0.5 * 10**-d <= abs(old) else target - old


def update_rows(update: Update) -> Rows:
    _, _, target, old, alpha, new = update
    error, d = _visible_error(target_value(target), old), _decimals(target_value(target), old)
    sign = equals(as_shown(old, d) + as_shown(alpha, 4) * as_shown(error, d), new, d)
    step = f" + {number(alpha, 4)} × {bracketed(error, d)}{sign}"
    sums = [(number(old, d), OLD), (step, TEXT), (number(new, d), OLD)]
    return [*target_rows(target, old), ("new value", sums)]


def gradient_rows(target: Target, old: float, alpha: float, features: Floats, new: float) -> Rows:
    """Step size x error x feature, for all active weights if they move alike, else for one."""
    error, d, x = (
        _visible_error(target_value(target), old),
        _decimals(target_value(target), old),
        features[-1],
    )
    sign = equals(as_shown(alpha, 4) * as_shown(error, d) * as_shown(x), alpha * error * x, 4)
    product = f"{number(alpha, 4)} × {bracketed(error, d)} × {bracketed(x)}"
    label = "each weight" if (features == x).all() else "last weight"
    moved = [(product + sign + number(alpha * error * x, 4), TEXT)]
    return [*target_rows(target, old), (label, moved), _change_row(old, new)]


def _change_row(old: float, new: float) -> tuple[str, Spans]:
    d = _decimals(old, new)
    return "new value", [(number(old, d), OLD), (" → ", TEXT), (number(new, d), OLD)]


def planner_card(planner: Planner, world: World) -> Card:
    backup = planner.last
    best = "max over a of " if backup is None or backup.maximised else ""
    rule = f"{{V(s)}} ← {best}Σ p [ r + γ <V(s′)> ]"
    if backup is None:
        return Card("Press Run or Step, and each backup appears here.", rule, title="This backup")
    names, d = world.action_names(backup.state), _decimals(backup.new, backup.old)
    why = "the best action" if backup.maximised else "the policy's action"
    sentence = f"In {world.state_name(backup.state)}, {why} is {names[backup.action]}."
    others = ", ".join(
        f"{n} {number(v, d)}" for n, v in zip(names[:8], backup.action_values, strict=False)
    )
    rows = [*_backup_terms(backup, names[backup.action], d), _change_row(backup.old, backup.new)]
    return Card(sentence, rule, rows, planner.note or f"All actions: {others}", "This backup")


def _backup_terms(backup: Backup, name: str, d: int) -> Rows:
    rows: Rows = []
    by_hand, gamma = 0.0, number(backup.gamma, 4)
    for chance, reward, _, future, ended in backup.outcomes[:MOST_TERMS]:
        opening = f"{'+ ' * bool(rows)}{number(chance, 3)} × [ {number(reward, d)}"
        later = [] if ended else [(f" + {gamma} × ", TEXT), (bracketed(future, d), FUTURE)]
        rows.append(("" if rows else name, [(opening, TEXT), *later, (" ]", TEXT)]))
        by_hand += as_shown(chance, 3) * (as_shown(reward, d) + backup.gamma * as_shown(future, d))
    more = len(backup.outcomes) - MOST_TERMS
    ending = [(f" + {more} more = ", MUTED) if more > 0 else (equals(by_hand, backup.new, d), TEXT)]
    rows[-1] = rows[-1][0], [*rows[-1][1], *ending, (number(backup.new, d), OLD)]
    return rows


def _brief(name: str) -> str:
    return name if len(name) <= 16 else f"{name[:8]}…{name[-7:]}"


def _decimals(*values: float) -> int:
    return 2 if max(map(abs, values)) >= 1 else 3
