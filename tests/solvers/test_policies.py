"""Fixed policies: in level files, under `solve`, and in the planners."""

import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import playground
from playground import PlaygroundError, Simulation
from playground.cli import main
from playground.levels import edits
from playground.levels.document import Document
from playground.levels.reader import parse_level
from playground.levels.writer import level_text
from playground.simulation.suggestions import check_suggestions
from playground.solvers.policies import named_policy
from playground.worlds.load import compile_level
from tests.runs.helpers import world_of

GRID = "gamma: 1\ngrid: |\n  S..\n  ..G\npolicies:\n  edge: |  # mine\n    >>v\n    ^>.\n"
GRAPH = """start: a
states:
  a: {x: [{to: b}], y: [{to: b, reward: 4}]}
  b: {x: [{to: c}], y: [{to: c, reward: 2}]}
  c:
policies:
"""
EXAMPLE_4_1 = {
    2: [-1.75, -2, -2, -2],
    3: [-2.4375, -2.9375, -3, -2.875],
    10: [-6.1380, -8.3524, -8.9673, -7.7374],
    None: [-14, -20, -22, -18],
}


def solved(capsys, *words):
    main(["solve", *words, "--json"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("sweeps", EXAMPLE_4_1)
def test_example_4_1(capsys, sweeps):
    flags = ["--sweeps", str(sweeps)] if sweeps else []
    values = solved(capsys, "small-gridworld", "--policy", "uniform", *flags)["values"]
    expected = pytest.approx(EXAMPLE_4_1[sweeps], abs=5e-5)
    assert [values[cell] for cell in ("0,1", "0,2", "0,3", "1,1")] == expected
    simulation = Simulation("small-gridworld", "policy-evaluation")
    simulation.run(sweeps=sweeps)
    assert simulation.values[[1, 2, 3, 5]] == expected


def test_counted_sweeps_are_synchronous_and_q_looks_one_step_ahead(capsys):
    found = solved(capsys, "racing-car-lecture", "--gamma", "1", "--sweeps", "1")
    assert found["values"] == {"cool": 2, "warm": 1}
    assert found["q"]["cool"] == {"slow": 3, "fast": 3.5}
    in_place = "--gamma", "1", "--sweeps", "1", "--sweep", "in-place"
    assert solved(capsys, "racing-car-lecture", *in_place)["values"]["warm"] == 2


def test_policies_by_name():
    assert playground.solve("racing-car", policy="slow").values == pytest.approx([10, 10, -10])
    assert playground.solve("racing-car", policy="optimal").values[0] == pytest.approx(15.5)
    assert playground.solve(world_of(GRID), policy="edge").values[:4].tolist() == [-2, -1, 0, -3]
    mixed = world_of(GRAPH + "  Mine: {a: {x: 1/4, y: 3/4}}")
    assert playground.solve(mixed, gamma=1, policy="Mine").values[:2].tolist() == [4, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRAPH + "  p:\n    d: x", "a.yaml:8: there is no state 'd'"),
        (GRAPH + "  p:\n    a: z", "a.yaml:8: state 'a' has no action 'z'"),
        (GRAPH + "  p:\n    a: {x: 0.5, y: 0.4}", "a.yaml:8: in state 'a', the policy's prob"),
        (GRAPH + "  uniform: {a: x}", "a.yaml:7: the policy uniform is built in"),
        (GRID.replace("^>.", "^>"), "a.yaml:8: this row has 2 cells"),
        (GRID.replace("    ^>.\n", ""), "a.yaml:6: the policy 'edge' has 1 rows"),
    ],
)
def test_a_wrong_policy_gets_a_located_error(text, message):
    with pytest.raises(PlaygroundError, match=re.escape(message)):
        parse_level(text.encode(), "a.yaml")


def test_a_policy_that_never_ends_is_explained():
    with pytest.raises(PlaygroundError, match="may never end"):
        playground.solve("cliff-walk-book", policy="up")
    simulation = Simulation("cliff-walk-book", "policy-evaluation", policy="up")
    with pytest.raises(PlaygroundError, match="may never end"):
        simulation.run()
    simulation.run(sweeps=2)
    assert "may never end" in simulation.display.card().note


def test_saving_a_policy_keeps_the_rest_of_the_file():
    level = edits.set_actions(parse_level(GRID.encode(), "a.yaml"), "edge", {0: 2, 3: None})
    level = edits.resize(edits.set_actions(level, "new", {1: 3}), 2, 4)
    text = level_text(level, GRID.encode(), "a.yaml").decode()
    assert "  edge: |  # mine\n    v>v.\n    .>..\n  new: |\n    .<..\n    ....\n" in text
    graph = parse_level((GRAPH + "  p: {a: x}  # mine").encode(), "a.yaml")
    changed = edits.set_actions(graph, "p", {0: 1, 1: 0})
    assert b"# mine" in level_text(changed, (GRAPH + "  p: {a: x}  # mine").encode(), "a.yaml")
    assert b"p: {a: y, b: x}" in level_text(changed)


@pytest.mark.parametrize(("limit", "value"), [(0, 10), (30, 10 * (1 - 0.9**30))])
def test_policy_iteration_evaluates_to_the_end_unless_it_is_limited(limit, value):
    simulation = Simulation("racing-car-lecture", "policy-iteration", evaluation_sweeps=limit)
    assert "max" not in simulation.display.card().rule
    while not simulation.algorithm.state.improving:
        simulation.run(sweeps=1)
    assert simulation.values[0] == pytest.approx(value, abs=2e-4)
    assert simulation.display.verdict().headline == "Improving the policy."
    assert "greedy" not in str(simulation.display.figures()).lower()
    assert simulation.display.board().arrows.meaning == "the policy's action"


def test_train_prints_what_each_kind_of_agent_learns(capsys):
    for agent, keys in (("td", {"v"}), ("actor-critic", {"v", "policy"}), ("sarsa", {"q"})):
        main(["train", "random-walk", "--agent", agent, "--episodes", "5", "--json"])
        report = json.loads(capsys.readouterr().out)
        assert report.keys() & {"q", "v", "policy"} == keys
        assert all(np.isclose(sum(p.values()), 1) for p in report.get("policy", {}).values())


def test_a_policy_that_nobody_would_follow_is_refused():
    with pytest.raises(PlaygroundError, match="policy does not apply"):
        Simulation("racing-car", "td", driver="random", policy="slow")
    with pytest.raises(PlaygroundError, match="policy must be one of"):
        check_suggestions(world_of(GRID + "suggest: {settings: {policy: egde}}"), None)


def test_a_notebook_shows_the_values_that_were_asked_for():
    asked = {}, {"policy": "uniform"}, {"policy": "uniform", "sweeps": 2}
    pictures = {playground.solve("small-gridworld", **each)._repr_png_() for each in asked}
    assert len(pictures) == 3


def test_a_draft_keeps_its_policies():
    level = parse_level(GRID.encode(), "a.yaml")
    document = Document(level)
    document.edit(drawn := edits.set_actions(level, "new", {0: 2}))
    document._draft.release()
    assert Document.recover().level == drawn


JUNK = st.recursive(
    st.sampled_from(["a", "go", "stay", "1", "0.5", "-1", "2/3", "nan", ">v", "^.", "", None]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["a", "b", "go", "stay"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(
    st.sampled_from(
        ["grid: [S., .G]", "start: a\nstates: {a: {go: [{to: b}], stay: [{to: a}]}, b: }"]
    ),
    JUNK,
)
def test_any_policy_loads_or_gets_a_located_error(level, policy):
    text = f"{level}\npolicies:\n  mine: {json.dumps(policy)}"
    try:
        world = compile_level(parse_level(text.encode(), "a.yaml"))
    except PlaygroundError as error:
        assert re.match(r"a\.yaml:\d+: ", str(error))
    else:
        sums = named_policy(world, "mine", 0.9).sum(axis=1)
        assert sums == pytest.approx((world.action_counts > 0) * 1.0)
