"""A sheet of one-step updates. The agent's own `learn` works out the key."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from playground.agents.agent import Agent
from playground.agents.records import NONE, Transition, Update
from playground.agents.worked_update import WorkedUpdate
from playground.core.arrays import Floats
from playground.core.parameters import Settings
from playground.runs.run import Run
from playground.teaching.worksheets.numbers import answer_decimals, exact, rounded, rounding_advice
from playground.teaching.worksheets.sheet import Answer, Block, Paragraph, Sheet, SheetTable
from playground.teaching.worksheets.tables import END, by_action, by_state, state_label
from playground.worlds.world import FiniteWorld


class UpdateRule(NamedTuple):
    """The words in which a sheet states an agent's rule."""

    value: str  # that is updated
    future: str  # what the target reads at the next state


RULES = {
    "q-learning": UpdateRule("Q(s,a)", "the highest Q(s′,·) among the actions of s′"),
    "sarsa": UpdateRule("Q(s,a)", "Q(s′,a′), where a′ is the next action"),
    "expected-sarsa": UpdateRule(
        "Q(s,a)", "(1 − ε) × the highest Q(s′,·) + ε × the mean of Q(s′,·) over the actions of s′"
    ),
    "double-q": UpdateRule(
        "Q(s,a) in the table that the step names",
        "the other table's Q(s′,a*), where a* is the best action of s′ in the named table. "
        "Of tied actions, a* is the one listed first",
    ),
    "td": UpdateRule("V(s)", "V(s′)"),
}
CUT = "[cut]"


class SheetStep(NamedTuple):
    """A step on a sheet, with the update that it led to."""

    step: Transition
    update: Update
    table: str  # the name of the one that was updated


def update_sheet(
    world: FiniteWorld,
    agent: Agent[Any],
    settings: Settings,
    steps: int | Sequence[Transition],
    index: int,
    random_values: bool,
) -> Sheet:
    """Return a sheet of the teacher's steps, or of so many from run `index` of the seed."""
    rng = np.random.default_rng([settings["seed"], index, 1])
    learner = agent.init(world, settings | {"ties": "first"}, rng)
    start = {
        name: rng.integers(-9, 10, values.shape).astype(float) if random_values else values.copy()
        for name, values in _tables(agent, learner).items()
    }
    _set_values(agent, learner, start)
    source = ""
    if isinstance(steps, int):
        run = Run(world, agent, settings, index)
        _set_values(agent, run.state.agent, start)
        steps = [_next_step(run) for _ in range(steps)]
        source = _how_it_acted(settings)
    worked = [_work(agent, learner, step, rng) for step in steps]

    decimals, end = answer_decimals(world), _tables(agent, learner)
    states = sorted({s.state for s in steps} | {s.next_state for s in steps if not s.terminated})
    blocks: list[Block] = [_instructions(agent, settings, random_values, decimals)]
    if random_values:
        blocks += _value_tables(world, "Before the first step", states, start, decimals, str)
    blocks.append(_steps_table(world, agent, worked, source, decimals))
    blocks += _value_tables(world, "After the last step", states, end, decimals, Answer)
    return Sheet(blocks, start, [_record(world, each) for each in worked])


def _tables(agent: Agent[Any], learner: Any) -> dict[str, Floats]:
    if agent.name == "double-q":
        return {"A": learner.extra.a, "B": learner.extra.b}
    return {"V": learner.v} if agent.learns == "v" else {"Q": learner.q}


def _set_values(agent: Agent[Any], learner: Any, values: dict[str, Floats]) -> None:
    for name, table in _tables(agent, learner).items():
        table[:] = values[name]
    if agent.name == "double-q":
        learner.q[:] = (values["A"] + values["B"]) / 2


def _next_step(run: Run) -> Transition:
    run.advance(1)
    return run.latest.step


def _work(agent: Agent[Any], learner: Any, step: Transition, rng: Generator) -> SheetStep:
    if agent.needs_next_action and step.next_action == NONE and not step.terminated:
        step = step._replace(
            next_action=agent.act(learner, step.next_state, step.observation, rng)[0]
        )
    update = agent.learn(learner, step, rng)
    tables = _tables(agent, learner)
    if agent.name != "double-q":
        return SheetStep(step, update, *tables)
    name = "AB"[learner.extra.updated[0]]
    tables[name][step.state, step.action] = float(f"{update.new:.13g}")  # ties on paper stay ties
    return SheetStep(step, update, name)


def _how_it_acted(settings: Settings) -> str:
    if "policy" in settings:
        return f"The agent followed the policy “{settings['policy']}”."
    return f"The agent acted ε-greedily, with ε = {exact(settings['epsilon'])}."


def _instructions(
    agent: Agent[Any], settings: Settings, random_values: bool, decimals: int
) -> Block:
    rule, alpha = RULES[agent.name], settings["alpha"]
    given = [f"γ = {exact(settings['gamma'])}"]
    if agent.name == "expected-sarsa":
        given.append(f"ε = {exact(settings['epsilon'])}")
    if alpha == "1/n":
        given.append("α = 1/n for the n-th update of a value")
    else:
        given.append(f"α = {exact(alpha)}")
    initial = exact(settings[f"initial_{agent.learns}"])
    start = "The values start as below." if random_values else f"Every value starts at {initial}."
    lines = (
        f"{',  '.join(given)}.  {start}",
        f"Take the steps in order. Each one changes {rule.value}, from old to new:",
        "        target = r + γ × future,        new = old + α × (target − old).",
        f"The future is {rule.future}. It is 0 where {END} marks the end of an episode.",
        rounding_advice(decimals),
    )
    return Paragraph("\n".join(lines), agent.title)


def _steps_table(
    world: FiniteWorld, agent: Agent[Any], worked: list[SheetStep], note: str, decimals: int
) -> SheetTable:
    rows = []
    for count, (step, update, table) in enumerate(worked, 1):
        record = _record(world, SheetStep(step, update, table))
        after = state_label(world, step.next_state, step.terminated)
        row = {
            "Step": str(count),
            "s": state_label(world, step.state),
            "a": record["action"],
            "r": exact(step.reward),
            "s′": f"{after} {CUT}" if step.truncated else after,
        }
        if agent.needs_next_action:
            row["a′"] = record["next_action"] or "–"
        if agent.name == "double-q":
            row["Table"] = table
        for name in ("old", "future", "target", "new"):
            row[name.title()] = Answer(rounded(record[name], decimals))
        rows.append(row)
    if any(each.step.truncated for each in worked):
        note += f" At {CUT} the step limit starts a new episode, but the future still counts."
    working = [_working(each.update, decimals) for each in worked]
    return SheetTable("Steps", list(rows[0]), [list(row.values()) for row in rows], note, working)


def _working(update: Update, decimals: int) -> str:
    """Return the sums for the key. With their extra decimals, a calculator gives the answers."""
    worked, value = WorkedUpdate.of(update), partial(rounded, decimals=decimals + 3)
    new = worked.new_text(exact, value(worked.old), value(worked.target))
    return f"target = {worked.target_text(exact, value)};   new = {new}"


def _value_tables(
    world: FiniteWorld,
    heading: str,
    states: list[int],
    tables: dict[str, Floats],
    decimals: int,
    kind: type[str],
) -> list[SheetTable]:
    """Return tables of the values of the states that the steps touch."""

    def of(name: str, values: Floats) -> list[SheetTable]:
        def cell(*place: int) -> str:
            return kind(rounded(values[place], decimals))

        if values.ndim == 1:
            return by_state(world, heading, states, {name: {s: cell(s) for s in states}})
        return [by_action(world, f"{heading}: table {name}", "Value", states, cell)]

    return [table for name, values in tables.items() for table in of(name, values)]


def _record(world: FiniteWorld, worked: SheetStep) -> dict[str, Any]:
    step, update, table = worked
    known = step.next_action != NONE
    return {
        "state": world.state_name(step.state),
        "action": world.action_names(step.state)[step.action],
        "reward": float(step.reward),
        "next_state": world.state_name(step.next_state),
        "next_action": world.action_names(step.next_state)[step.next_action] if known else None,
        "terminated": bool(step.terminated),
        "table": table,
        "old": float(update.old),
        "future": float(update.target.future),
        "target": float(WorkedUpdate.of(update).target),
        "new": float(update.new),
    }
