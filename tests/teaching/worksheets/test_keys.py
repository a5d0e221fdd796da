"""A student who has only the printed sheet, and exact fractions, gets every answer on the key."""

import math
import re
from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from playground.core.errors import PlaygroundError
from playground.levels.model import GraphLevel
from playground.simulation.simulation import Simulation
from playground.teaching.worksheets.numbers import exact, rounded
from playground.teaching.worksheets.sheet import Answer, SheetTable
from playground.teaching.worksheets.worksheet import make_worksheet
from playground.worlds.load import load_world

LEVELS = ["cliff-walk", "four-by-three", "frozen-lake", "racing-car-lecture", "maximization-bias"]


def read(text):
    return Fraction(text.replace("−", "-"))


def to_four_decimals(value):
    return Fraction(math.floor(abs(value) * 10**4 + Fraction(1, 2)), 10**4) * (-1) ** (value < 0)


def sheet_of(level, agent, steps, random_values=False, **settings):
    return make_worksheet(load_world(level), agent, settings, steps, 1, random_values).sheets[0]


def words(sheet):
    return "\n".join(block.text for block in sheet.blocks if not isinstance(block, SheetTable))


def setting(sheet, symbol):
    return re.search(rf"{symbol} = (1/n|[\d/]+(\.\d+)?)", words(sheet))[1]


def tables(sheet, heading):
    return [b for b in sheet.blocks if isinstance(b, SheetTable) and b.heading.startswith(heading)]


def cells(table):
    """By state, and then by action or column."""
    found = defaultdict(dict)
    for first, *rest in table.rows:
        if table.columns[1] == "Action":
            found[first][rest[0]] = rest[1]
            continue
        for column, cell in zip(table.columns[1:], rest, strict=True):
            if table.columns[0] == "State":
                found[first][column] = cell
            elif cell != "·":
                found[f"({first},{column})"][table.heading.split(": ")[1]] = cell
    return found


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "expected-sarsa", "double-q", "td"])
@pytest.mark.parametrize(("alpha", "random_values"), [("0.5", True), ("1/n", False), ("1/3", True)])
def test_a_student_gets_every_update(level, agent, alpha, random_values):
    sheet = sheet_of(level, agent, 40, random_values, alpha=alpha, max_steps=12)
    gamma, counts, values = read(setting(sheet, "γ")), Counter(), {}
    assert setting(sheet, "α") == alpha
    assert random_values or "Every value starts at 0." in words(sheet)
    for table in tables(sheet, "Before" if random_values else "After"):
        values[table.heading[-1] if agent == "double-q" else ""] = {
            state: {a: read(cell) if random_values else 0 for a, cell in row.items()}
            for state, row in cells(table).items()
        }

    (steps,) = tables(sheet, "Steps")
    for printed, working, record in zip(steps.rows, steps.working, sheet.steps, strict=True):
        row = dict(zip(steps.columns, printed, strict=True))
        name, after = row.get("Table", ""), row["s′"].removesuffix(" [cut]")
        own, state, action = values[name], row["s"], "V" if agent == "td" else row["a"]
        if after.endswith("[end]"):
            future = 0
        elif agent == "expected-sarsa":
            epsilon, q = read(setting(sheet, "ε")), own[after].values()
            future = (1 - epsilon) * max(q) + epsilon * sum(q) / len(q)
        elif agent == "double-q":
            future = values["B" if name == "A" else "A"][after][max(own[after], key=own[after].get)]
        else:
            future = own[after][row["a′"]] if agent == "sarsa" else max(own[after].values())
        counts[name, state, action] += 1
        size = Fraction(1, counts[name, state, action]) if alpha == "1/n" else read(alpha)
        old, target = own[state][action], read(row["r"]) + gamma * future
        new = own[state][action] = old + size * (target - old)

        for column, value in {"Old": old, "Future": future, "Target": target, "New": new}.items():
            assert isinstance(row[column], Answer)
            assert read(row[column]) == to_four_decimals(value)
            assert record[column.lower()] == pytest.approx(float(value), abs=1e-9)
        sums = re.findall("= ([^;]+)", working.replace("−", "-").replace("×", "*"))
        assert list(map(eval, sums)) == pytest.approx([float(target), float(new)], abs=2e-7)

    for table, final in zip(tables(sheet, "After"), values.values(), strict=True):
        for state, row in cells(table).items():
            assert {a: read(cell) for a, cell in row.items()} == {
                a: to_four_decimals(value) for a, value in final[state].items()
            }


@pytest.mark.parametrize("level", [*LEVELS, "jumps"])
@pytest.mark.parametrize("random_values", [False, True])
@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        ("value-iteration", {}),
        ("value-iteration", {"sweep": "in-place"}),
        ("policy-evaluation", {}),
        ("policy-evaluation", {"policy": "optimal"}),
        ("policy-iteration", {}),
    ],
)
def test_a_student_gets_every_sweep(level, random_values, agent, settings):
    sheet = sheet_of(level, agent, 7, random_values, **settings)
    gamma, (model,) = read(setting(sheet, "γ")), map(cells, tables(sheet, "Transitions"))
    printed = defaultdict(dict)
    for table in tables(sheet, "Values"):
        for state, row in cells(table).items():
            for column, cell in row.items():
                printed[column][state] = cell
    start = printed.pop("start") if random_values else dict.fromkeys(model, "0")
    values = {state: read(cell) for state, cell in start.items()}
    chosen = {state: next(iter(actions)) for state, actions in model.items()}
    policy = next(map(cells, tables(sheet, "The policy")), None)
    assert len(printed) == 7

    for (column, answers), working in zip(printed.items(), tables(sheet, "Working"), strict=True):
        source = values if "Sweeps are in place" in words(sheet) else dict(values)
        for state, actions in model.items():
            q = {
                action: sum(
                    read(p) * (read(r) + gamma * (0 if "[end]" in after else source[after]))
                    for p, after, r in re.findall(r"(\S+): (.+), (\S+)", outcomes)
                )
                for action, outcomes in actions.items()
            }
            answer, *action = answers[state].split("\n")
            if agent == "policy-evaluation" and policy:
                values[state] = sum(read(policy[state][a]) * q[a] for a in q)
            elif agent == "policy-evaluation":
                assert "all actions are equally likely" in words(sheet)
                values[state] = sum(q.values()) / len(q)
            elif "evaluate" in column:
                values[state] = q[chosen[state]]
            else:
                values[state] = max(q.values())
            if "improve" in column:
                chosen[state] = max([chosen[state], *q], key=q.get)
                assert action == [chosen[state]]
            assert read(answer) == to_four_decimals(values[state])
            assert list(map(read, cells(working)[state].values())) == [
                to_four_decimals(value) for value in q.values()
            ]


def test_the_sweeps_of_example_4_1():
    steps = sheet_of("small-gridworld", "policy-evaluation", 3).steps
    third = {step["state"]: step["new"] for step in steps if step["sweep"] == 3}
    assert [third[cell] for cell in ("0,1", "0,2", "0,3", "1,1")] == [-2.4375, -2.9375, -3, -2.875]


@pytest.mark.parametrize("agent", ["q-learning", "sarsa", "expected-sarsa", "td"])
def test_the_first_sheet_is_the_run_of_its_seed(agent):
    simulation = Simulation("cliff-walk", agent, seed=5)
    news = [simulation.step().new for _ in range(20)]
    assert [step["new"] for step in sheet_of("cliff-walk", agent, 20, seed=5).steps] == news


@pytest.mark.parametrize(
    ("level", "agent", "steps", "random_values"),
    [
        ("cliff-walk", "q-learning", 10, False),
        ("cliff-walk", "q-learning", 1, True),  # from zero, one step gives one of two answers
        ("frozen-lake", "sarsa", 4, True),
        ("racing-car", "value-iteration", 2, True),
    ],
)
def test_no_two_variants_have_the_same_answers(level, agent, steps, random_values):
    made = make_worksheet(load_world(level), agent, {}, steps, variants=12)
    assert len({tuple(step["new"] for step in sheet.steps) for sheet in made.sheets}) == 12
    assert made.random_values == random_values
    assert not any(sheet.changes_nothing for sheet in made.sheets)


def test_a_chosen_initial_value_is_never_dropped_for_the_sake_of_variants():
    with pytest.raises(PlaygroundError, match=r"only 2 sheets .* leave out initial-q"):
        make_worksheet(load_world("cliff-walk"), "q-learning", {"initial_q": 1}, 1, variants=3)


def test_tiny_rewards_get_more_decimals():
    states = {"a": {"go": [{"to": "b", "reward": 2e-6}]}, "b": {}}
    level = GraphLevel.model_validate({"name": "Tiny", "start": "a", "states": states})
    (steps,) = tables(sheet_of(level, "q-learning", 3), "Steps")
    assert [row[-1] for row in steps.rows] == ["0.000001", "0.0000015", "0.00000175"]


def test_numbers_are_printed_as_a_person_would():
    halves = 0.03125, -0.03125, 0.00015, -0.00001, 100.0
    assert [rounded(half, 4) for half in halves] == ["0.0313", "−0.0313", "0.0002", "0", "100"]
    given = 1 / 3, -0.04, 0.1 + 0.2, -0.0, 0.3333
    assert list(map(exact, given)) == ["1/3", "−0.04", "0.3", "0", "0.3333"]
