"""Puts the record of a learner's update, or a planner's backup, into words and sums."""

from playground.agents.memory import NONE, Update
from playground.agents.updates import worth
from playground.drawing.boards import inside_of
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
    why = "" if run.state.by_hand else " (exploring)" if explored else " (greedy)"
    action = world.action_names(step.state)[step.action]
    where, then = world.state_name(step.state), ""
    if isinstance(world, MountainCar):
        where = f"{number(step.point[0])} at speed {number(step.point[1], 3)}"
    elif isinstance(world, GridWorld):
        if (heading := world.heading[row]) not in (NONE, step.action):
            then += f", slipped {ACTIONS[heading]}"
        then += ", fell" * bool(world.falls[row])
    else:
        then = f", came to {world.state_name(step.next_state)}"
    end = " The episode ended." * bool(step.terminated)
    end += " The episode was cut by the limit." * bool(step.truncated)
    return f"From {where} {who} chose {action}{why}{then} and got {signed(step.reward)}.{end}"


def run_card(run: Run) -> Card:
    if not run.steps:
        return Card(
            "Press Run or Step, and each update appears here with its numbers.", run.agent.rule
        )
    update, step, note = run.latest.update, run.latest.step, inside_of(run).note
    if update.state == NONE:
        return Card(step_sentence(run), run.agent.rule, note=note)
    if (update.state, update.action) != (step.state, step.action):
        world = run.world
        name = (
            f"{world.state_name(update.state)}, {world.action_names(update.state)[update.action]}"
        )
        note = f"This updates Q({name}). {note}"
    if step.terminated and not note:
        note = "After the end there is no future value."
    elif step.truncated and not note:
        note = "A cut is not an ending, so the future value still counts."
    note = note or "Click any value to see the updates that made it."
    return Card(step_sentence(run), run.agent.rule, update_rows(update), note)


def update_rows(update: Update) -> Rows:
    reward, discount, future, source, _, ratio = update.target
    target, old, alpha = worth(update.target), update.old, update.alpha
    error, d = target - old, _decimals(target, old)

    sums: list[tuple[str, tuple[int, int, int]]] = [(number(reward, d), TEXT)]
    by_hand = as_shown(reward, d)
    if source != NONE:
        sums += [(f" + {number(discount, 4)} × ", TEXT), (bracketed(future, d), FUTURE)]
        by_hand += as_shown(discount, 4) * as_shown(future, d)
    if ratio != 1:
        sums = [(f"{number(ratio, 3)} × (", TEXT), *sums, (")", TEXT)]
        by_hand *= as_shown(ratio, 3)
    if len(sums) > 1:
        sums.append((equals(by_hand, target, d) + number(target, d), TEXT))

    difference = equals(as_shown(target, d) - as_shown(old, d), error, d) + number(error, d)
    moved = as_shown(old, d) + as_shown(alpha, 4) * as_shown(error, d)
    step = f" + {number(alpha, 4)} × {bracketed(error, d)}{equals(moved, update.new, d)}"
    return [
        ("target", sums),
        (
            "error",
            [(number(target, d) + " − ", TEXT), (bracketed(old, d), OLD), (difference, TEXT)],
        ),
        ("new value", [(number(old, d), OLD), (step, TEXT), (number(update.new, d), OLD)]),
    ]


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
    change = [(number(backup.old, d), OLD), (" → ", TEXT), (number(backup.new, d), OLD)]
    rows = [*_backup_terms(backup, names[backup.action], d), ("new value", change)]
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


def _decimals(*values: float) -> int:
    return 2 if max(map(abs, values)) >= 1 else 3
