"""The card of an update that is yet to be worked out: its operands, and blanks for the results."""

from playground.agents.dynamic_programming.planners import Backup, Operand
from playground.agents.records import NONE
from playground.agents.worked_update import WorkedUpdate
from playground.core.errors import PlaygroundError
from playground.core.wording import number
from playground.presenters.data import Card, Rows, Spans
from playground.presenters.sums import (
    BLANK,
    FUTURE,
    OLD,
    TEXT,
    as_shown,
    blank_rows,
    bracketed,
    decimals_for,
    rounded,
)
from playground.runs.run import Run
from playground.teaching.lessons.mistakes import backed_up
from playground.worlds.world import World

MOST_ACTIONS, MOST_OUTCOMES = 4, 3  # that a card has room for


def blank_update(card: Card, before: Run, after: Run, sums: bool) -> Card:
    """Return the card with blanks. Without the `sums`, the reader must pick the right numbers."""
    update = after.latest.update
    worked, source, action = WorkedUpdate.of(update), update.target.state, update.target.action
    d = decimals_for(worked.future, worked.old)
    if sums:
        return Card(card.sentence, card.rule, blank_rows(worked, d), title=card.title)
    settings = f"α {number(worked.alpha, 4)}, γ {number(before.settings['gamma'], 4)}"
    rows: Rows = [("old value", [(number(worked.old, d), OLD), (f"    {settings}", TEXT)])]
    if source != NONE:
        rows.append(("next state", [(_next_values(before, source, d), FUTURE)]))
    if source != NONE and action != NONE and after.agent.needs_next_action:
        rows.append(("next action", [(before.world.action_names(source)[action], TEXT)]))
    return Card(card.sentence, card.rule, rows, title=card.title)


def update_by_hand(after: Run) -> dict[str, float]:
    """Return what a calculator gives for the operands as the card rounds them."""
    worked = WorkedUpdate.of(after.latest.update)
    return rounded(worked, decimals_for(worked.future, worked.old)).results


def _next_values(run: Run, state: int, d: int) -> str:
    if run.agent.learns != "q":
        return number(run.values[state], d)
    names = run.world.action_names(state)
    if tuple(names) == ("up", "right", "down", "left"):
        names = "↑→↓←"
    return "  ".join(f"{name} {number(q, d)}" for name, q in zip(names, run.q[state], strict=False))


def blank_backup(card: Card, world: World, backup: Backup) -> Card:
    """Return a backup's card with a row for each action, and blanks for their values."""
    actions = (
        range(len(backup.all_outcomes)) if backup.maximised or backup.weights else [backup.action]
    )
    if len(actions) > MOST_ACTIONS or max(map(len, backup.all_outcomes)) > MOST_OUTCOMES:
        raise PlaygroundError(
            f"this backup is too long to do by hand; the card holds {MOST_ACTIONS} actions "
            f"of {MOST_OUTCOMES} outcomes"
        )
    names, rows = world.action_names(backup.state), Rows()
    for action in actions:
        terms = (_term(outcome, backup.gamma) for outcome in backup.all_outcomes[action])
        spans = [span for term in terms for span in ((" + ", TEXT), *term)][1:]
        weight = f" (π {number(backup.weights[action], 3)})" if backup.weights else ""
        rows.append((names[action] + weight, [*spans, BLANK] if len(spans) > 1 else spans))
    words = f"It backs up {world.place_name(backup.state)}, whose value was {number(backup.old)}."
    return Card(words, card.rule, rows, title=card.title)


def backup_by_hand(backup: Backup) -> float:
    """Return what a calculator gives for a backup's operands as the card rounds them."""

    def term(outcome: Operand) -> float:
        future = backup.gamma * as_shown(outcome.next_value, decimals_for(outcome.next_value))
        return as_shown(outcome.probability, 3) * (as_shown(outcome.reward, 4) + future)

    return backed_up(backup, term)


def _term(outcome: Operand, gamma: float) -> Spans:
    spans = [(number(outcome.reward, 4), TEXT)]
    if not outcome.terminated:
        future = bracketed(outcome.next_value, decimals_for(outcome.next_value))
        spans += [(f" + {number(gamma, 4)} × ", TEXT), (future, FUTURE)]
    if outcome.probability == 1:
        return spans
    return [(f"{number(outcome.probability, 3)} × [", TEXT), *spans, ("]", TEXT)]
