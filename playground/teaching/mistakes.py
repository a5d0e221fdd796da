"""The usual mistakes in an update. Lessons reply to them, and the marker names them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from playground.agents.worked_update import WorkedUpdate

NO_GAMMA = "You left out γ. The future value is multiplied by γ first."
OLD_VALUE = "That is the old value, from before this step."


class UsualMistake(NamedTuple):
    """A wrong formula, for the target or for the new value."""

    part: str
    formula: Callable[[WorkedUpdate], float]
    check: str = ""  # of the marker, which a program that makes this mistake fails
    finding: str = ""  # what the marker says of that program
    reply: str = ""  # what a lesson says to someone who makes it by hand

    def results(self, right: WorkedUpdate) -> dict[str, float]:
        """Return the results that this mistake changes, as they then come out."""
        if self.part == "target":
            return right._replace(reward=self.formula(right), future=0.0, ratio=1.0).results
        return {self.part: self.formula(right)}


_target, _new = partial(UsualMistake, "target"), partial(UsualMistake, "new value")
STEP, DISCOUNT = "step size", "discount"
# fmt: off
USUAL_MISTAKES = (
    _target(lambda u: u._replace(discount=1).target, DISCOUNT, "The discount is missing", NO_GAMMA),
    _target(lambda u: u.reward, "next value", "The future value is missing",
            "You left out the future: add γ times the next state's value."),
    _target(lambda u: u.discount * u.future, STEP, "The reward is missing",
            "You left out the reward of this step."),
    _target(lambda u: u.discount * (u.reward + u.future), DISCOUNT, "The reward is discounted too",
            "γ multiplies only the future value, not the reward."),
    _new(lambda u: u.target, STEP, "Alpha is not used",
         "That is the target. The value moves only the share α of the way to it."),
    _new(lambda u: u.error, reply="That is the target minus the old value. "
         "Multiply it by α, and add the old value."),
    _new(lambda u: u.alpha * u.error, STEP, "It has = in place of +=",
         "That is the change. Now add it to the old value."),
    _new(lambda u: u.old + u.alpha * u.target, STEP, "The old value is not subtracted",
         "α multiplies the gap: the target minus the old value."),
    _new(lambda u: u.old - u.alpha * u.error, STEP, "It moves away from the target",
         "It moves toward the target, and yours moved away."),
    _new(lambda u: u.old, STEP, "The value does not change", OLD_VALUE),
    _new(lambda u: u._replace(alpha=1 - u.alpha).new, STEP, "It swaps α and 1 − α"),
    _new(lambda u: u._replace(alpha=u.discount, discount=u.alpha).new, STEP, "It swaps α and γ"),
    _new(lambda u: u.alpha * u.target, STEP, "Its brackets leave out − Q"),
    _new(lambda u: u.old + u.alpha * (u.reward + u.discount * (u.future - u.old)), DISCOUNT,
         "The old value is discounted too"),
)
# fmt: on
