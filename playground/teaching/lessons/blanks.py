"""The card of an update that is yet to be worked out: its operands, and blanks for the results."""

from playground.agents.dynamic_programming.planners import Backup, Operand
from playground.agents.records import NONE
from playground.core.errors import PlaygroundError
from playground.core.wording import number
from playground.presenters.data import Card, Rows, Spans
from playground.presenters.roles import Role
from playground.presenters.sums import as_shown, bracketed, decimals_for
from playground.runs.run import Run
from playground.worlds.world import World

TEXT, OLD, FUTURE = Role.TEXT, Role.OLD, Role.FUTURE
BLANK = " = ?", TEXT
MOST_ACTIONS, MOST_OUTCOMES = 4, 3  # that a card has room for


def blank_update(card: Card, before: Run, after: Run, sums: bool) -> Card:
    """Without the `sums`, it is left to the reader to pick the right numbers."""
    _, _, (reward, gamma, future, source, action, ratio), old, alpha, _ = after.latest.update
    d = _decimals(after)
    if not sums:
        settings = f"α {number(alpha, 4)}, γ {number(before.settings['gamma'], 4)}"
        rows: Rows = [("old value", [(number(old, d), OLD), (f"    {settings}", TEXT)])]
        if source != NONE:
            rows.append(("next state", [(_next_values(before, source, d), FUTURE)]))
        if source != NONE and action != NONE and after.agent.needs_next_action:
            rows.append(("next action", [(before.world.action_names(source)[action], TEXT)]))
        return Card(card.sentence, card.rule, rows, title=card.title)
    target: Spans = [(number(reward, d), TEXT)]
    if source != NONE:
        target = [*target, (f" + {number(gamma, 4)} × ", TEXT), (bracketed(future, d), FUTURE)]
    if ratio != 1:
        target = [(f"{number(ratio, 3)} × (", TEXT), *target, (")", TEXT)]
    error = "target error" if source == NONE else "TD error"
    rows = [
        ("target", [*target, BLANK] if len(target) > 1 else target),
        (error, [("target − ", TEXT), (bracketed(old, d), OLD), BLANK]),
        ("new value", [(number(old, d), OLD), (f" + {number(alpha, 4)} × {error}", TEXT), BLANK]),
    ]
    return Card(card.sentence, card.rule, rows, title=card.title)


def update_by_hand(after: Run) -> dict[str, float]:
    """What a calculator gives for the operands as the card rounds them."""
    _, _, parts, old, alpha, _ = after.latest.update
    d = _decimals(after)
    future = as_shown(parts.discount, 4) * as_shown(parts.future, d)
    target = as_shown(parts.ratio, 3) * (as_shown(parts.reward, d) + future)
    old = as_shown(old, d)
    new = old + as_shown(alpha, 4) * (target - old)
    return {"target": target, "td error": target - old, "new value": new}


def _decimals(after: Run) -> int:
    update = after.latest.update
    return decimals_for(update.target.future, update.old)


def _next_values(run: Run, state: int, d: int) -> str:
    if run.agent.learns != "q":
        return number(run.values[state], d)
    names = run.world.action_names(state)
    if tuple(names) == ("up", "right", "down", "left"):
        names = "↑→↓←"
    return "  ".join(f"{name} {number(q, d)}" for name, q in zip(names, run.q[state], strict=False))


def blank_backup(card: Card, world: World, backup: Backup) -> Card:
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
    def term(outcome: Operand) -> float:
        future = backup.gamma * as_shown(outcome.next_value, decimals_for(outcome.next_value))
        return as_shown(outcome.probability, 3) * (as_shown(outcome.reward, 4) + future)

    values = [sum(map(term, outcomes)) for outcomes in backup.all_outcomes]
    if backup.weights:
        return sum(as_shown(p, 3) * value for p, value in zip(backup.weights, values, strict=True))
    return max(values) if backup.maximised else values[backup.action]


def _term(outcome: Operand, gamma: float) -> Spans:
    spans = [(number(outcome.reward, 4), TEXT)]
    if not outcome.terminated:
        future = bracketed(outcome.next_value, decimals_for(outcome.next_value))
        spans += [(f" + {number(gamma, 4)} × ", TEXT), (future, FUTURE)]
    if outcome.probability == 1:
        return spans
    return [(f"{number(outcome.probability, 3)} × [", TEXT), *spans, ("]", TEXT)]
