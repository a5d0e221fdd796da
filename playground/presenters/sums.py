"""An update's sums, written so that a reader with a calculator gets the same."""

from playground.agents.agent import GradientStep
from playground.agents.parts.updates import target_value
from playground.agents.records import NONE, Target, Update
from playground.core.arrays import Floats
from playground.core.wording import number
from playground.presenters.data import Rows, Spans
from playground.presenters.roles import Role

TEXT, OLD, FUTURE = Role.TEXT, Role.OLD, Role.FUTURE


def as_shown(value: float, decimals: int = 2) -> float:
    """The number that a reader sees, and would put in a calculator."""
    return float(number(value, decimals).replace("−", "-").replace("∞", "inf"))


def bracketed(value: float, decimals: int = 2) -> str:
    text = number(value, decimals)
    return f"({text})" if text.startswith("−") else text


def equals(by_hand: float, result: float, decimals: int = 2) -> str:
    """= where the shown operands round to the shown result, and ≈ where they would look wrong."""
    return " = " if as_shown(by_hand, decimals) == as_shown(result, decimals) else " ≈ "


def decimals_for(*values: float) -> int:
    return 2 if max(map(abs, values)) >= 1 else 3


def target_rows(parts: Target, old: float) -> Rows:
    reward, discount, future, source, _, ratio = parts
    target = target_value(parts)
    d = decimals_for(target, old)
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
    label = "target error" if source == NONE else "TD error"
    return [("target", sums), (label, [*terms, (sign + number(error, d), TEXT)])]


def _visible_error(target: float, old: float) -> float:
    """An error that is lost in the rounding of its operands is shown as about 0."""
    d = decimals_for(target, old)
    return 0.0 if abs(target - old) < 0.5 * 10**-d <= abs(old) else target - old


def update_rows(update: Update) -> Rows:
    _, _, target, old, alpha, new = update
    error = _visible_error(target_value(target), old)
    d = decimals_for(target_value(target), old)
    sign = equals(as_shown(old, d) + as_shown(alpha, 4) * as_shown(error, d), new, d)
    step = f" + {number(alpha, 4)} × {bracketed(error, d)}{sign}"
    sums = [(number(old, d), OLD), (step, TEXT), (number(new, d), OLD)]
    return [*target_rows(target, old), ("new value", sums)]


def gradient_rows(target: Target, old: float, alpha: float, features: Floats, new: float) -> Rows:
    """Step size x error x feature, for all active weights if they move alike, else for one."""
    error = _visible_error(target_value(target), old)
    d = decimals_for(target_value(target), old)
    x = features[-1]
    sign = equals(as_shown(alpha, 4) * as_shown(error, d) * as_shown(x), alpha * error * x, 4)
    product = f"{number(alpha, 4)} × {bracketed(error, d)} × {bracketed(x)}"
    label = "each weight" if (features == x).all() else "last weight"
    moved = [(product + sign + number(alpha * error * x, 4), TEXT)]
    return [*target_rows(target, old), (label, moved), change_row(old, new)]


def policy_gradient_row(step: GradientStep, log_barrier: float, actions: int) -> tuple[str, Spans]:
    """Return how the preference of the action that was taken moved, among so many actions."""
    old, alpha, discount, error, probability, new = step
    d = decimals_for(old, new)
    factors = as_shown(alpha, 4) * as_shown(discount) * as_shown(error) * as_shown(1 - probability)
    sums = f"{number(old, d)} + {number(alpha, 4)} × {number(discount)} × {bracketed(error)} × "
    sums += number(1 - probability)
    if log_barrier:
        pull = 1 / actions - probability
        factors += as_shown(alpha, 4) * as_shown(log_barrier, 4) * as_shown(pull)
        sums += f" + {number(alpha, 4)} × {number(log_barrier, 4)} × {bracketed(pull)}"
    sums += f"{equals(as_shown(old, d) + factors, new, d)}{number(new, d)}"
    return "new h", [(sums, TEXT)]


def change_row(old: float, new: float) -> tuple[str, Spans]:
    d = decimals_for(old, new)
    return "new value", [(number(old, d), OLD), (" → ", TEXT), (number(new, d), OLD)]
