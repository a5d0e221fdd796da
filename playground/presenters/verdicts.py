"""One sentence on how an agent is doing, from the exact figures, and the figures behind it."""

from playground.presenters.data import Figure, Verdict
from playground.runs.metrics import Expectation, Metrics, Performance
from playground.wording import counted, number
from playground.worlds.world import FiniteWorld

PENDING = "…"
LOST = "Still lost."
ROUTE = "Found a route."
BEST = "Found the best route."
SAFE = "Safe on purpose."


def policy_verdict(
    world: FiniteWorld,
    metrics: Metrics,
    after: str,
    max_steps: int,
    kind: str = "greedy",
    charted: bool = True,
) -> Verdict:
    """`after` says how far the run has come, as in "After 3 episodes". Returns are `charted` for a
    learner, while a planner shows only values.
    """
    if not metrics.performance:
        return Verdict("", "Working out how good it is…")
    found = metrics.performance
    greedy, optimal = found.greedy, found.optimal
    if optimal is None:
        own = f"{_does(world, greedy)} within {counted(max_steps, 'step')}"
        return Verdict("No exact answer.", f"With γ 1 there is no best policy here. Its own {own}.")
    has_goal = optimal.arrival > 0.25
    thing = "route" if has_goal else "policy"
    own, best = _does(world, greedy), f"The best {thing} {_does(world, optimal)}."
    if not has_goal and optimal.steps > 0.95 * max_steps:
        own += f" in {counted(max_steps, 'step')}, undiscounted"
    elif not charted and found.gamma < 1 and not world.endings_pay_alike:
        own += ", undiscounted"
    if found.is_optimal:
        why = _why(world, metrics, charted)
        return Verdict(BEST if has_goal else "Found the best policy.", f"It {own}. {why}")
    if has_goal and (failure := _failure(greedy, optimal, max_steps)):
        return Verdict(LOST, f"{after} its {kind} route {failure}. {best}")
    headline = ROUTE if has_goal else "Not the best yet."
    if greedy.total > optimal.total + 1e-6 and not world.endings_pay_alike:
        unless = "γ discounts later rewards" if found.gamma < 1 else "the step limit is lifted"
        return Verdict(headline, f"It {own}, but another {thing} is better once {unless}.")
    if _is_safer(found) and metrics.accuracy and found.behaviour:
        exploring = (
            f"{number(found.behaviour.total, 1)}, not {number(found.optimal_exploring or 0, 1)}"
        )
        why = f"{best} But with random moves mixed in, its own earns {exploring}."
        if metrics.accuracy.policies.reference.epsilon:
            return Verdict(SAFE, f"Its {thing} {own}. {why}")
        return Verdict(headline, f"It {own}. {why}")
    if round(*_figure(world, greedy)) == round(*_figure(world, optimal)):
        if found.gamma < 1 and greedy.total > optimal.total - 1e-6:
            return Verdict(headline, f"It {own}, but γ favours another {thing}.")
        return Verdict(headline, f"It {own}, but another {thing} is slightly better.")
    if has_goal:
        return Verdict(headline, f"It {own}. {best}")
    return Verdict(headline, f"{after} its {kind} policy {own}. {best}")


def start_worth(world: FiniteWorld, value: str) -> str:
    if len(world.table.starts) > 1:
        return f"the starts are worth {value} on average"
    return f"the start is worth {value}"


def _does(world: FiniteWorld, expected: Expectation) -> str:
    average = " on average" if world.involves_luck or expected.steps % 1 > 1e-6 else ""
    figure = number(*_figure(world, expected))
    if world.endings_pay_alike:
        return f"takes {figure} step{'' if figure == '1' else 's'}{average}"
    return f"earns {figure}{average}"


def _figure(world: FiniteWorld, expected: Expectation) -> tuple[float, int]:
    """What a policy is judged by, and to how many decimals that is shown."""
    if world.endings_pay_alike:
        return expected.steps, 1
    return expected.total, 2 if abs(expected.total) < 10 else 1


def _failure(greedy: Expectation, optimal: Expectation, max_steps: int) -> str:
    if greedy.steps > 0.95 * max_steps and greedy.arrival < 0.05:
        return "goes round in a loop"
    if greedy.arrival < optimal.arrival / 2:
        return "misses the goal" if greedy.arrival < 0.005 else "seldom reaches the goal"
    return "wanders" if greedy.steps > 3 * optimal.steps else ""


def _is_safer(found: Performance) -> bool:
    if found.behaviour is None or found.optimal_exploring is None:
        return False
    return found.behaviour.total > found.optimal_exploring + 0.05 * abs(found.optimal_exploring)


def _why(world: FiniteWorld, metrics: Metrics, charted: bool) -> str:
    """Why a figure on screen looks bad, although the greedy policy is the best."""
    found, accuracy, limits = metrics.performance, metrics.accuracy, metrics.limits
    assert found
    total = found.greedy.total
    if found.behaviour and found.behaviour.total < total - 0.1 * abs(total):
        earned = number(found.behaviour.total, 2 if abs(found.behaviour.total) < 10 else 1)
        return f"While it explores it earns only {earned}, because random moves go wrong."
    if charted and limits and limits.total > total + 0.02 * abs(total) + 1e-6:
        return "The chart's best possible is higher, as it ignores γ and knows the step limit."
    if accuracy and accuracy.exact and accuracy.correct < (world.action_counts > 0).sum():
        if accuracy.policies.reference.epsilon:
            return "Some arrows are not yet the best for an agent that explores."
        return "Some arrows are still wrong, but only where it does not go."
    return ""


def exact_figures(
    world: FiniteWorld,
    metrics: Metrics,
    explores: bool,
    symbol: str = "Q",
    chooses: bool = True,
    kind: str = "greedy",
) -> list[Figure]:
    """A figure that cannot be had is left out. One who `chooses` has greedy actions to judge."""
    accuracy, found = metrics.accuracy, metrics.performance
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
