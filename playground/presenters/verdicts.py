"""The verdict above the board, in the judge's words, and the exact figures behind it."""

from playground.core.wording import counted, number
from playground.presenters.data import Figure, Verdict
from playground.runs.metrics import Expectation, Metrics
from playground.worlds.world import FiniteWorld

PENDING = "…"
WORKING = Verdict("", "Working out how good it is…")


def policy_verdict(metrics: Metrics, rounds: int, round_name: str) -> Verdict:
    """Return the judgement as the verdict on a run that has finished so many episodes or sweeps."""
    if not metrics.judgement:
        return WORKING
    after = f"After {counted(rounds, round_name)}" if rounds else "So far"
    return Verdict(metrics.judgement.headline, metrics.judgement.reason(after))


def error_verdict(error: float, policy: str) -> Verdict:
    """Return the verdict on an agent that predicts the values of the policy with this name."""
    return Verdict("Predicting.", f"Its RMS error is {number(error, 3)}, for {policy}.")


def start_worth(world: FiniteWorld, value: str) -> str:
    """Return the words that give the value of the world's start, or of its starts."""
    if len(world.table.starts) > 1:
        return f"the starts are worth {value} on average"
    return f"the start is worth {value}"


def exact_figures(
    world: FiniteWorld,
    metrics: Metrics,
    explores: bool,
    symbol: str = "Q",
    chooses: bool = True,
    kind: str = "greedy",
) -> list[Figure]:
    """Return the exact figures that can be had. An agent that `chooses` has arrows to judge."""
    accuracy, found = metrics.accuracy, metrics.returns
    against = f", held against {accuracy.policies.reference.label}." if accuracy else "."
    figures = []
    if chooses and (not accuracy or accuracy.exact):
        states = int((world.action_counts > 0).sum())
        correct = f"{accuracy.correct:,} of {states:,}" if accuracy else PENDING
        tip = f"States where every {kind} action is a best one{against}"
        figures.append(Figure("Correct arrows", correct, tip))
    if chooses and accuracy and accuracy.exact and (undecided := accuracy.exact.undecided.sum()):
        tip = "The goal is too far for the numbers to tell the best action. These never count."
        figures.append(Figure("Too close to call", counted(int(undecided), "state"), tip))
    if not accuracy or accuracy.error is not None:
        error = number(accuracy.error or 0) if accuracy else PENDING
        tip = f"The root mean square over all of its values{against}"
        figures.append(Figure(f"Error in {symbol}", error, tip))
    who = f"{kind.title()} policy" if chooses else "The policy"
    figures.append(_expected(world, who, found and found.greedy, "followed its arrows"))
    if explores and chooses:
        habit = "went on acting as it does now, and learned no more"
        figures.append(_expected(world, "Exploring, it", found and found.behaviour, habit))
    return figures


def _expected(world: FiniteWorld, who: str, expected: Expectation | None, habit: str) -> Figure:
    if world.endings_pay_alike:
        value = f"{number(expected.steps, 1)} steps" if expected else PENDING
        return Figure(f"{who} takes", value, f"The exact mean length of an episode, if it {habit}.")
    value = number(expected.total) if expected else PENDING
    tip = f"The exact mean return within the step limit, undiscounted, if it {habit}."
    return Figure(f"{who} earns", value, tip)
