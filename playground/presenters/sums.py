"""The sums on an update's card, written so that a reader with a calculator gets the same."""

import math

from playground.agents.agent import GradientStep
from playground.agents.records import Update
from playground.agents.worked_update import WorkedUpdate
from playground.core.arrays import Floats
from playground.core.wording import in_brackets, number
from playground.presenters.data import Rows, Spans
from playground.presenters.roles import Role

TEXT, OLD, FUTURE = Role.TEXT, Role.OLD, Role.FUTURE
BLANK = " = ?", TEXT


def rounded(worked: WorkedUpdate, decimals: int) -> WorkedUpdate:
    """Return the update whose operands are those that a card shows."""
    places = decimals, 4, decimals, 4, decimals, 3
    old, alpha, reward, discount, future, ratio = map(as_shown, worked, places)
    return WorkedUpdate(old, alpha, reward, discount, future, ratio, worked.has_future)


def target_spans(worked: WorkedUpdate, decimals: int) -> list[tuple[str, Role]]:
    """Return the target's sum for a card, without its result."""
    spans = [(number(worked.reward, decimals), TEXT)]
    if worked.has_future:
        future = bracketed(worked.future, decimals), FUTURE
        spans += [(f" + {number(worked.discount, 4)} × ", TEXT), future]
    if worked.ratio != 1:
        return [(f"{number(worked.ratio, 3)} × (", TEXT), *spans, (")", TEXT)]
    return spans


def as_shown(value: float, decimals: int = 2) -> float:
    """Return the number that a reader sees, and would put in a calculator."""
    return float(number(value, decimals).replace("−", "-").replace("∞", "inf").replace("?", "nan"))


def bracketed(value: float, decimals: int = 2) -> str:
    """Format a number as an operand, which is in brackets if it is negative."""
    return in_brackets(number(value, decimals))


def equals(by_hand: float, result: float, decimals: int = 2) -> str:
    """Return = where the shown operands give the shown result, and ≈ where it would look wrong."""
    return " = " if as_shown(by_hand, decimals) == as_shown(result, decimals) else " ≈ "


def decimals_for(*values: float) -> int:
    """Return the decimals for a sum of these values: one more if all are below 1."""
    return 2 if max(map(abs, values)) >= 1 else 3


def target_rows(worked: WorkedUpdate) -> Rows:
    """Return the rows that work out the target and the error."""
    target, old, (error, d) = worked.target, worked.old, _visible_error(worked)
    sums = target_spans(worked, d)
    if len(sums) > 1:
        sums.append((equals(rounded(worked, d).target, target, d) + number(target, d), TEXT))
    sign = equals(as_shown(target, d) - as_shown(old, d), error, d)
    sign = " ≈ " if not error and as_shown(worked.error) else sign
    terms = [(number(target, d) + " − ", TEXT), (bracketed(old, d), OLD)]
    return [("target", sums), (worked.error_name, [*terms, (sign + number(error, d), TEXT)])]


def _visible_error(worked: WorkedUpdate) -> tuple[float, int]:
    """Return the error, as 0 if the rounding of its operands hides it, and the decimals to show."""
    d = decimals_for(worked.target, worked.old)
    return 0.0 if abs(worked.error) < 0.5 * 10**-d <= abs(worked.old) else worked.error, d


def update_rows(update: Update) -> Rows:
    """Return the rows that lead to the new value, which is the agent's own."""
    worked, old, alpha, new = WorkedUpdate.of(update), update.old, update.alpha, update.new
    error, d = _visible_error(worked)
    sign = equals(as_shown(old, d) + as_shown(alpha, 4) * as_shown(error, d), new, d)
    step = f" + {number(alpha, 4)} × {bracketed(error, d)}{sign}"
    sums = [(number(old, d), OLD), (step, TEXT), (number(new, d), OLD)]
    return [*target_rows(worked), ("new value", sums)]


def blank_rows(worked: WorkedUpdate, d: int) -> Rows:
    """Return the rows of an update with its operands, and with blanks for its results."""
    target, error = target_spans(worked, d), worked.error_name
    step = f" + {number(worked.alpha, 4)} × {error}", TEXT
    return [
        ("target", [*target, BLANK] if len(target) > 1 else target),
        (error, [("target − ", TEXT), (bracketed(worked.old, d), OLD), BLANK]),
        ("new value", [(number(worked.old, d), OLD), step, BLANK]),
    ]


def gradient_rows(worked: WorkedUpdate, features: Floats, new: float) -> Rows:
    """Return the rows of a linear update, for all active weights if they move alike, or for one."""
    (error, d), alpha, x = _visible_error(worked), worked.alpha, features[-1]
    sign = equals(as_shown(alpha, 4) * as_shown(error, d) * as_shown(x), alpha * error * x, 4)
    product = f"{number(alpha, 4)} × {bracketed(error, d)} × {bracketed(x)}"
    label = "each weight" if (features == x).all() else "last weight"
    moved = [(product + sign + number(alpha * error * x, 4), TEXT)]
    return [*target_rows(worked), (label, moved), change_row(worked.old, new)]


def policy_gradient_rows(
    step: GradientStep, error_name: str, discounted: bool, log_barrier: float, actions: int
) -> Rows:
    """Return the update of the taken action's preference: first in symbols, then in numbers."""
    old, alpha, discount, error, probability, new = step
    terms = [[("α", alpha, 4), *[("γᵗ", discount, 2)] * discounted, (error_name, error, 2)]]
    terms[0].append(("(1 − π)", 1 - probability, 2))
    if log_barrier:
        pull = "(1/n − π)", 1 / actions - probability, 2
        terms.append([("α", alpha, 4), ("β", log_barrier, 4), pull])
    d = decimals_for(old, new)
    names, sums, by_hand = "h", number(old, d), as_shown(old, d)
    for factors in terms:
        names += " + " + " × ".join(name for name, _, _ in factors)
        sums += " + " + " × ".join(bracketed(value, places) for _, value, places in factors)
        by_hand += math.prod(as_shown(value, places) for _, value, places in factors)
    sums += equals(by_hand, new, d) + number(new, d)
    return [("new h", [(names, Role.MUTED)]), ("", [(sums, TEXT)])]


def clipped_rows(
    values: tuple[float, float],
    advantages: tuple[float, float, float],
    probabilities: tuple[float, float, float],
    clip: float,
) -> Rows:
    """Return the rows that lead to the clipped objective of one step.

    The operands are its return and its V; the rollout's mean and deviation of their difference,
    and its advantage; and its action's probability now and when it was taken, and their ratio.
    """
    (total, value), (mean, deviation, advantage), (new, old, ratio) = (
        values,
        advantages,
        probabilities,
    )
    gap, d = total - value, decimals_for(deviation)

    def result(by_hand: float, exact: float, decimals: int = 3) -> str:
        return equals(by_hand, exact, decimals) + number(exact, decimals)

    def quotient(top: float, bottom: float, decimals: int) -> float:
        return top / (as_shown(bottom, decimals) or math.nan)

    gap_is = result(as_shown(total, d) - as_shown(value, d), gap, d)
    standard = f"({number(gap, d)} − {bracketed(mean, d)}) / {number(deviation, d)}"
    standard += result(quotient(as_shown(gap, d) - as_shown(mean, d), deviation, d), advantage, 2)
    divided = f"{number(new, 3)} / {number(old, 3)}"
    divided += result(quotient(as_shown(new, 3), old, 3), ratio)
    factors = [ratio] if clip == math.inf else [ratio, min(max(ratio, 1 - clip), 1 + clip)]
    products = ", ".join(f"{number(each, 3)} × {bracketed(advantage)}" for each in factors)
    objective = f"min({products})" if factors[1:] else products
    by_hand = min(as_shown(each, 3) * as_shown(advantage) for each in factors)
    objective += result(by_hand, min(each * advantage for each in factors), 2)
    difference = [(number(total, d), FUTURE), (" − ", TEXT), (bracketed(value, d), OLD)]
    return [
        ("return − V", [*difference, (gap_is, TEXT)]),
        ("advantage", [(standard, TEXT)]),
        ("ratio ρ", [(divided, TEXT)]),
        ("objective", [(objective, TEXT)]),
    ]


def change_row(old: float, new: float) -> tuple[str, Spans]:
    """Return the row that shows a value before and after its update."""
    d = decimals_for(old, new)
    return "new value", [(number(old, d), OLD), (" → ", TEXT), (number(new, d), OLD)]
