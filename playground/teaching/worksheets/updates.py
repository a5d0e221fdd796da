"""A sheet of updates: one at each step or, for Monte Carlo, at each episode's end."""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from playground.agents.agent import Agent
from playground.agents.records import NONE, Transition
from playground.agents.worked_update import WorkedUpdate
from playground.core.arrays import Floats
from playground.core.parameters import Settings
from playground.teaching.worksheets.numbers import answer_decimals, exact, rounded, rounding_advice
from playground.teaching.worksheets.sheet import Answer, Block, Paragraph, Sheet, SheetTable
from playground.teaching.worksheets.tables import END, by_action, by_state, state_label
from playground.teaching.worksheets.working import MONTE_CARLO, SheetStep, WorkedSteps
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
    "monte-carlo": UpdateRule("Q(s,a)", "the next step's G"),
    "monte-carlo-prediction": UpdateRule("V(s)", "the next step's G"),
}
COLUMNS = {"Old": "old", "Future": "future", "Target": "target", "New": "new"}
RETURN_COLUMNS = {"G": "target", "Old": "old", "New": "new"}
CUT = "[cut]"


def update_sheet(
    world: FiniteWorld, working: WorkedSteps, random_values: bool, chosen: bool
) -> Sheet:
    """Return the sheet of some worked steps, which are the teacher's own unless `chosen`."""
    agent, settings, decimals = working.agent, working.settings, answer_decimals(world)
    steps = [each.step for each in working.steps]
    states = sorted({s.state for s in steps} | {s.next_state for s in steps if not s.terminated})
    blocks: list[Block] = [_instructions(agent, settings, random_values, decimals)]
    if random_values:
        blocks += _value_tables(
            world, "Before the first step", states, working.start, decimals, str
        )
    source = _how_it_acted(world, settings, steps) if chosen else ""
    blocks.append(_steps_table(world, agent, working.steps, source, decimals))
    if not random_values:  # the student then needs a table to keep the values in
        blocks += _value_tables(
            world, "After the last step", states, working.tables, decimals, Answer
        )
    return Sheet(blocks, working.start, [_record(world, each) for each in working.steps])


def _how_it_acted(world: FiniteWorld, settings: Settings, steps: list[Transition]) -> str:
    if "policy" in settings:
        acted = f"The agent followed the policy “{settings['policy']}”."
    else:
        acted = f"The agent acted ε-greedily, with ε = {exact(settings['epsilon'])}."
    starts = [steps[0], *(b for a, b in pairwise(steps) if a.terminated or a.truncated)]
    usual = all(step.state in world.table.starts for step in starts)
    return acted if usual else f"{acted} Here an episode may start in any state."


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
    if agent.name in MONTE_CARLO:
        how = (
            "Take the episodes in order. Find each step's return G, from the last step back:",
            f"        G = r + γ × {rule.future},        or just r where {END} ends the episode.",
            f"An episode changes {rule.value} at its first visit only. At a later one, write –.",
            "        new = old + α × (G − old).",
        )
    else:
        how = (
            f"Take the steps in order. Each one changes {rule.value}, from old to new:",
            "        target = r + γ × future,        new = old + α × (target − old).",
            f"The future is {rule.future}.",
            f"It is 0 where {END} marks the end of an episode.",
        )
    lines = f"{',  '.join(given)}.  {start}", *how, rounding_advice(decimals)
    return Paragraph("\n".join(lines), agent.title)


def _steps_table(
    world: FiniteWorld, agent: Agent[Any], worked: list[SheetStep], note: str, decimals: int
) -> SheetTable:
    rows = []
    for count, each in enumerate(worked, 1):
        step, record = each.step, _record(world, each)
        after = state_label(world, step.next_state, step.terminated)
        row = {
            "Step": str(count),
            "s": state_label(world, step.state),
            "a": record["action"],
            "r": exact(step.reward),
            "s′": f"{after} {CUT}" if step.truncated else after,
        }
        if agent.name == "sarsa":
            row["a′"] = record["next_action"] or "–"
        if agent.name == "double-q":
            row["Table"] = each.table
        for title, name in (RETURN_COLUMNS if agent.name in MONTE_CARLO else COLUMNS).items():
            needed = each.updates or name == "target"
            row[title] = Answer(rounded(record[name], decimals) if needed else "–")
        rows.append(row)
    if any(each.step.truncated for each in worked):
        note += f" At {CUT} the step limit starts a new episode, but the future still counts."
    target = "G" if agent.name in MONTE_CARLO else "target"
    working = [_sums(each, target, decimals) for each in worked]
    return SheetTable("Steps", list(rows[0]), [list(row.values()) for row in rows], note, working)


def _sums(step: SheetStep, target: str, decimals: int) -> str:
    """Return the sums for the key. With their extra decimals, a calculator gives the answers."""
    worked, value = WorkedUpdate.of(step.update), partial(rounded, decimals=decimals + 3)
    new = worked.new_text(exact, value(worked.old), value(worked.target))
    then = f"new = {new}" if step.updates else "this is not the first visit"
    return f"{target} = {worked.target_text(exact, value)};   {then}"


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
    step, update, table, *_ = worked
    known = step.next_action != NONE
    return {
        "state": world.state_name(step.state),
        "action": world.action_names(step.state)[step.action],
        "reward": float(step.reward),
        "next_state": world.state_name(step.next_state),
        "next_action": world.action_names(step.next_state)[step.next_action] if known else None,
        "terminated": bool(step.terminated),
        "table": table,
        "updates": worked.updates,
        "old": float(update.old),
        "future": float(update.target.future),
        "target": float(WorkedUpdate.of(update).target),
        "new": float(update.new),
    }
