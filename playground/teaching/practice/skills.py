"""The skills that can be practised. Each writes a fresh question, as a step of a lesson file."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from playground.core.wording import in_brackets, number, signed
from playground.runs.algorithm import StepRecord
from playground.runs.run import Run
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.figures import Figures
from playground.teaching.lessons.mistakes import return_mistakes
from playground.teaching.lessons.model import Opening
from playground.teaching.lessons.reader import Lesson, parse_lesson
from playground.teaching.lessons.scene import opened
from playground.teaching.practice.levels import corridor, small_graph, small_grid

Step = dict[str, Any]
ALPHAS = (0.2, 0.25, 0.4, 0.8)
ONE_STEP = {"run": {"steps": 1}}
ROUNDING = 0.015  # how far off an answer may be, as the values on screen are rounded
DISCOUNTING = "The first reward counts in full, the second γ times, and the third γ × γ times."
ASKED = {  # the question, and what its hint says after giving the target
    "target": ("What is the target of this update?", ""),
    "td error": ("What is the TD error of this update?", "Take the old value away from that."),
    "new value": (
        "What is the new value after this update?",
        "The old value moves the share α of the way to that.",
    ),
}


class Skill(NamedTuple):
    """Something that a learner can work out by hand, and the lesson that teaches it."""

    title: str
    description: str
    lesson: str
    write: Callable[[Random], Step]


def practice_lesson(names: Sequence[str], rng: Random) -> Lesson:
    """Return a lesson that has no file, with one fresh question for each of these skills."""
    steps = [
        {"title": SKILLS[name].title, "hide": ["chart", "verdict"]} | SKILLS[name].write(rng)
        for name in names
    ]
    text = json.dumps({"title": "Practice", "steps": steps}, ensure_ascii=False)
    return parse_lesson(text.encode(), Path("practice"))


def _opened(opening: Step) -> Simulation:
    """Return the simulation of an `open`, read as in a file, where every number is text."""
    typed = json.loads(json.dumps(opening), parse_int=str, parse_float=str)
    return opened(Opening.model_validate(typed), Path()).simulations[0]


def _changes_a_value(step: StepRecord) -> bool:
    return abs((step.new or 0) - (step.old or 0)) > 0.1


def _discounted_sum(rewards: Sequence[int], gamma: float) -> str:
    terms = (f"{number(gamma**k, 4)} × {in_brackets(number(r))}" for k, r in enumerate(rewards))
    return " + ".join([number(rewards[0]), *list(terms)[1:]])


def _listed(rewards: Sequence[float]) -> str:
    return ", ".join(map(signed, rewards))


def _return(rng: Random) -> Step:
    level = corridor(rng)
    rewards = [tile["reward"] for tile in level["tiles"].values()]
    return {
        "open": {"level": level, "screen": "play"},
        "moves": ["right"] * len(rewards),
        "say": "The agent walked to the flag. In order, its steps paid {rewards}. γ is "
        "{setting(gamma)}.",
        "ask": {
            "text": "What is the discounted return?",
            "number": "discounted return",
            "hint": DISCOUNTING,
            "explain": f"That is {_discounted_sum(rewards, level['gamma'])}.",
        },
    }


def _policy_value(rng: Random) -> Step:
    grid = small_grid(rng)
    gamma = grid.level["gamma"]
    return {
        "open": {"level": grid.level, "screen": "policy"},
        "point": {"state": grid.start},
        "say": f"The arrows are a policy. {grid.rules} γ is {gamma}.",
        "ask": {
            "text": "What is the value of the outlined cell, under this policy?",
            "number": f"value({grid.start})",
            "hint": f"Follow the arrows, and note each reward. {DISCOUNTING}",
            "replies": {f"{v:.6f}": reply for v, reply in return_mistakes([*grid.rewards], gamma)},
            "explain": f"That is {_discounted_sum(grid.rewards, gamma)}.",
        },
    }


def _backup(rng: Random) -> Step:
    while True:
        opening = {
            "level": small_graph(rng),
            "agent": "value-iteration",
            "settings": {"sweep": "in-place"},
            "step": rng.randint(3, 8),
        }
        if _changes_a_value(_opened(opening).step()):
            break
    return {
        "open": opening,
        "say": "Value iteration is about to back up a state. The card has a line for each action.",
        "ask": {
            "text": "What is the state's new value?",
            "number": "new value",
            "then": ONE_STEP,
            "hint": "Work out each action's line, and take the highest.",
            "explain": "A state is worth as much as its best action.",
        },
    }


def _monte_carlo(rng: Random) -> Step:
    grid, alpha, old = small_grid(rng), rng.choice(ALPHAS), rng.choice((-4, -2, 2, 3, 5))
    gamma, settings = grid.level["gamma"], {"policy": "arrows", "alpha": alpha, "initial_v": old}
    total = sum(reward * gamma**k for k, reward in enumerate(grid.rewards))
    return {
        "open": {"level": grid.level, "agent": "monte-carlo-prediction", "settings": settings},
        "point": {"state": grid.start},
        "say": f"The outlined cell's value is {number(old)}. An episode from there is about to pay "
        f"{_listed(grid.rewards)}. α is {alpha}, and γ is {gamma}.",
        "ask": {
            "text": "What is the cell's value after that episode?",
            "number": f"value({grid.start})",
            "then": {"run": {"episodes": 1}},
            "calculation": True,
            "hide": ["update"],
            "hint": "The target is the discounted return. Move the share α of the way to it.",
            "replies": {
                f"{total:.6f}": "That is the return. The value moves only the share α of the way.",
                f"{old + alpha * (sum(grid.rewards) - old):.6f}": f"You left out γ. {DISCOUNTING}",
            },
            "explain": f"The return is {_discounted_sum(grid.rewards, gamma)} = "
            f"{number(total, 4)}. The value moved the share α of the way to it.",
        },
    }


def _update(
    agent: str,
    target: str,
    rng: Random,
    more: Callable[[Run, list[float]], str] = lambda run, rewards: "",
    **own: Sequence[float],
) -> Step:
    """Return a question on one update of a run. `more` says what the card does not.

    `own` has the values to draw the agent's other settings from.
    """
    while True:
        settings = {"alpha": rng.choice(ALPHAS), "seed": rng.randrange(10**6)}
        settings |= {name: rng.choice(values) for name, values in own.items()}
        level = small_grid(rng).level
        opening: Step = {
            "level": level,
            "agent": agent,
            "settings": settings,
            "step": rng.randint(30, 90),
        }
        run = Figures(simulation := _opened(opening)).run
        if rewards := _step_to_distinctive_update(simulation, run):
            break
    asked = rng.choice(list(ASKED))
    (text, then), rule = ASKED[asked], f"The target is {target}."
    return {
        "open": opening | {"step": run.steps - 1},
        "say": more(run, rewards)
        or "The agent has just moved, and is about to learn. The card has the numbers.",
        "ask": {
            "text": text,
            "number": asked,
            "then": ONE_STEP,
            "within": ROUNDING,
            "hide": ["sums"],
            "hint": f"{rule} {then}",
            "explain": rule,
        },
    }


def _step_to_distinctive_update(simulation: Simulation, run: Run) -> list[float]:
    """Step until an update that the other rules would get wrong, and return the latest rewards.

    Return none if no such update comes soon.
    """
    rewards: list[float] = []
    for _ in range(40):
        step = simulation.step()
        rewards = [] if step.terminated or step.truncated else [*rewards, step.reward or 0]
        target = run.latest.update.target
        if len(rewards) < run.settings.get("n", 1) or step.next_state == run.latest.update.state:
            continue
        if abs(target.future) < 0.1 or not _changes_a_value(step):
            continue
        if run.agent.learns != "q":
            return rewards
        others = run.q[target.state]
        is_max = run.agent.name == "q-learning"
        if abs(target.future - (others.mean() if is_max else others.max())) > 0.1:
            return rewards
    return []


def _exploration(run: Run, rewards: list[float]) -> str:
    return (
        f"The agent is ε-greedy, with ε at {run.settings['epsilon']}: that is the chance that it "
        "picks any of the four actions at random. The card has the other numbers."
    )


def _window(run: Run, rewards: list[float]) -> str:
    n = int(run.settings["n"])
    return (
        f"n is {n}, so the update is for the action that began the last {n} steps. In order, they "
        f"paid {_listed(rewards[-n:])}. The card has the other numbers."
    )


def _double_q(rng: Random) -> Step:
    """Return a question on a target. The text gives both tables, which no card does."""
    while True:
        step = _update("double-q", "", rng, epsilon=(0.5,))
        run = Figures(simulation := _opened(step["open"])).run
        record = simulation.step()
        tables = run.state.agent.extra
        a, b = tables.a[record.next_state], tables.b[record.next_state]
        best, second = sorted(b if tables.updated[0] else a)[:-3:-1]
        if best - second > 0.02:
            break
    name, other = "BA" if tables.updated[0] else "AB"
    rows = [
        f"{table}:  " + ",  ".join(f"{way} {number(q)}" for way, q in zip("↑→↓←", row, strict=True))
        for table, row in (("A", a), ("B", b))
    ]
    rule = (
        f"Table {name} picks the next state's best action, and table {other} says what it is worth."
    )
    reward, gamma = record.reward or 0, run.settings["gamma"]
    said = (
        f"A step pays {signed(reward)}, and γ is {gamma}. The board shows the mean of two "
        "tables. At the next state they hold:"
    )
    return {
        "open": step["open"],
        "say": "\n".join([said, *rows]),
        "ask": {
            "text": f"Table {name} is updated. What is the target?",
            "number": "target",
            "then": ONE_STEP,
            "within": ROUNDING,
            "hide": ["update"],
            "replies": {
                f"{reward + gamma * row.max():.6f}": f"That uses one table alone. {rule}"
                for row in (a, b)
            },
            "hint": rule,
            "explain": f"{rule} The target is the reward, plus γ times that.",
        },
    }


NEXT = "the reward, plus γ times"
EPSILONS = (0.2, 0.4)
SKILLS = {
    "returns": Skill(
        "Returns", "Add up an episode's rewards under γ.", "states-actions-rewards", _return
    ),
    "policies": Skill(
        "Reading a policy",
        "Follow the arrows, and find what a state is worth.",
        "policies",
        _policy_value,
    ),
    "backups": Skill(
        "Backups",
        "Weigh each action's outcomes, as value iteration does.",
        "value-iteration",
        _backup,
    ),
    "monte-carlo": Skill(
        "Monte Carlo", "Update a value from a whole episode.", "monte-carlo-and-td", _monte_carlo
    ),
    "td": Skill(
        "TD(0)",
        "Update a state's value after one step.",
        "monte-carlo-and-td",
        partial(_update, "td", f"{NEXT} the next state's value"),
    ),
    "q-learning": Skill(
        "Q-learning",
        "Work out a target, a TD error or a new Q-value.",
        "q-learning",
        partial(
            _update,
            "q-learning",
            f"{NEXT} the highest of the next state's values",
            epsilon=EPSILONS,
        ),
    ),
    "sarsa": Skill(
        "Sarsa",
        "Update a Q-value on-policy.",
        "sarsa",
        partial(
            _update, "sarsa", f"{NEXT} the value of the action that comes next", epsilon=EPSILONS
        ),
    ),
    "expected-sarsa": Skill(
        "Expected Sarsa",
        "Update a Q-value under an ε-greedy policy.",
        "sarsa",
        partial(
            _update,
            "expected-sarsa",
            f"{NEXT} the next state's expected value: 1 − ε times the highest of its four, plus "
            "ε times their mean",
            more=_exploration,
            epsilon=EPSILONS,
        ),
    ),
    "n-step": Skill(
        "n-step Sarsa",
        "Update a Q-value from several rewards.",
        "n-steps-and-traces",
        partial(
            _update,
            "n-step-sarsa",
            "the discounted sum of the n rewards, plus γ to the power n times the value of "
            "the next action",
            more=_window,
            epsilon=EPSILONS,
            n=(2, 3),
        ),
    ),
    "double-q": Skill(
        "Double Q-learning", "Find a target from two tables.", "double-q-learning", _double_q
    ),
}
