import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.core.errors import PlaygroundError
from playground.drawing.lesson_pictures.convergence import TABLE
from playground.simulation.setup import Setup
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.figures import Facts
from playground.teaching.lessons.model import Actions, Opening
from playground.teaching.lessons.reader import find_lesson, parse_lesson, read_lesson
from playground.teaching.lessons.recording import add_step
from playground.teaching.lessons.scene import opened, performed
from playground.teaching.lessons.staging import Staging, check_lesson
from playground.worlds.load import load_world

CAR = "- open: {level: racing-car-lecture}\n"


def test_figures_are_read_from_the_simulation_and_other_text_stays_text(staged):
    stage = staged(
        CAR + "  run: converge\n  say: '{value(cool)} {Greedy Action(warm)} {{a}} <b>$1 %s }'"
    )
    assert stage.text == "15.50 slow {a} <b>$1 %s }"


@pytest.mark.parametrize(
    ("steps", "line", "message"),
    [
        (CAR + "  controls: [Run, gama]", 3, "no control 'gama'; did you mean 'gamma'"),
        (CAR + "  point: {control: Sun}", 3, "no control 'Sun'"),
        (CAR + "  point: {state: hot}", 3, "no state 'hot'"),
        (CAR + "  say: '{valeu(cool)}'", 3, "did you mean 'value'"),
        (CAR + "  say: '{s1, s2}'", 3, "double them"),
        (CAR + "  say: '{__import__(os)}'", 3, "no figure"),
        (CAR + "  say: '{reward}'", 3, "does not have it at this step"),
        (CAR + "  holds: {value(cool): above 1}", 3, "value(cool) is 0, and not above 1"),
        (CAR + "  holds: {q(cool, fast): 0}", 3, "put the figure in quotes"),
        (CAR + "  run: {episodes: 3}", 3, "steps or sweeps"),
        (CAR + "  run: {steps: 1e9}", 3, "at most 20,000,000"),
        (CAR + "  moves: fast", 3, "nobody moves"),
        (CAR + "  set: {alpha: 1}", 3, "does not apply"),
        (CAR + "  view: visits", 3, "no view"),
        (CAR + "  ask: {text: x, number: 3}", 3, "name a figure"),
        (CAR + "  ask: {text: x, choices: [a, b]}", 3, "right: true"),
        (
            CAR + "  ask:\n    text: x\n    choices:\n    - no\n"
            "    - {text: yes, right: true, holds: {value(cool): 9}}",
            7,
            "does not hold",
        ),
        (
            CAR + "  controls: Run\n  task:\n    text: x\n    solution: {run: converge}\n"
            "    until: {value(cool): above 16}",
            7,
            "cannot be met by its solution: value(cool) is 15.50",
        ),
        (
            CAR + "  task: {text: x, solution: {run: converge}, until: {converged: yes}}",
            3,
            "cannot be met without 'Run'",
        ),
        ("- say: hello", 2, "needs `open`"),
        ("- open: {level: nowhere}", 2, "no file or level"),
        ("- open: {level: {grid: [..G]}}", 2, "no start"),
        ("- open: {level: cliff-walk, agent: 'evil.py:Agent'}", 2, "never runs code"),
        ("- open: {level: 'gym:os:Thing'}", 2, "never runs code"),
    ],
)
def test_a_fault_is_named_with_its_line(staged, steps, line, message):
    with pytest.raises(PlaygroundError, match=f"lesson.yaml:{line}: .*{re.escape(message)}"):
        staged(steps)


def test_level_files_are_found_beside_it(staged, tmp_path):
    (tmp_path / "hall.yaml").write_text("grid: [S..G]")
    assert staged("- {open: {level: hall}, say: '{states}'}").text == "3"


def test_a_step_is_the_same_however_it_is_reached():
    lesson = read_lesson(find_lesson("value-iteration"))
    in_order = Staging(lesson)
    texts = [in_order.stage(index).text for index in range(5)]
    assert Staging(lesson).stage(4).text == texts[4]
    assert "3.35" in texts[4]


SMALL = find_lesson("value-iteration").read_text("utf-8").splitlines()
JUNK = [
    "",
    "0",
    "-1",
    "1e99",
    "[]",
    "{}",
    "[[a]]",
    "{a: b}",
    "null",
    "凉",
    "'{q(,)}'",
    "cool",
    "*x",
]


@pytest.mark.slow
@settings(max_examples=150)
@given(st.integers(0, len(SMALL) - 1), st.sampled_from(JUNK), st.integers(0, 2))
def test_any_damage_loads_or_gets_a_located_error(tmp_path_factory, line, junk, way):
    lines = list(SMALL)
    key, colon, value = lines[line].rpartition(": ")
    lines[line] = [key + colon + junk + "}" * value.count("}"), junk + colon + value, ""][way]
    path = tmp_path_factory.getbasetemp() / "lesson.yaml"
    try:
        lesson = parse_lesson("\n".join(lines).encode(), path)
        Staging(lesson).stage(min(len(lesson.steps) - 1, "".join(SMALL[:line]).count("- title")))
    except PlaygroundError as error:
        assert re.match(rf"{re.escape(str(path))}:\d+: ", str(error))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recorded_step_reopens_the_run_and_the_rest_of_the_file_stays(tmp_path, encoding):
    file = tmp_path / "lecture.yaml"
    head, tail = "# mine\r\nsteps:\r\n-   open: {level: windy}  # first", "\r\ntitle: Talk\r\n"
    file.write_bytes((head + tail).encode(encoding))
    (tmp_path / "own.yaml").write_text("name: 'a: b'\ngrid: ['S#.', '..G']\nslip: 1/3")
    simulation = Simulation(tmp_path / "own.yaml", "sarsa", seed=7)
    simulation.run(steps=40)
    simulation.set(alpha=0.25)
    simulation.step(action=2)
    simulation = simulation.in_level(load_world("four-by-three"))
    simulation.run(steps=40)
    assert add_step(file, simulation.setup, "Title: #1", "A set {s}, 100%") == 2
    text = file.read_bytes().decode(encoding)
    assert (text.startswith(head), text.endswith(tail)) == (True, True)
    stage = Staging(read_lesson(file)).stage(1)
    assert (stage.step.title, stage.text) == ("Title: #1", "A set {s}, 100%")
    assert stage.scene.run.values.tolist() == simulation.values.tolist()


def test_recording_never_touches_a_file_that_is_no_lesson(tmp_path):
    (file := tmp_path / "level.yaml").write_text("grid: [S.G]")
    with pytest.raises(PlaygroundError):
        add_step(file, Simulation("windy").setup, "", "")
    assert file.read_text() == "grid: [S.G]"


@pytest.mark.slow
def test_each_live_example_does_what_its_cell_says(tmp_path):
    cases = [case for row in TABLE.values() for case in row if case.example]
    for converges, example in cases:
        scene = opened(Opening.model_validate(example), tmp_path)
        run = {"sweeps": 3000} if example["agent"] == "baird" else {"episodes": 60}
        after = performed(scene, Actions.model_validate({"run": run}))
        assert (Facts(after).value("error") < Facts(scene).value("error")) == converges, example
    assert len(cases) == 9


def test_the_manual_s_example_plays_through(tmp_path):
    manual = (find_lesson("1").parents[2] / "docs" / "writing-lessons.md").read_text("utf-8")
    lesson = parse_lesson(
        manual.split("```yaml\n")[1].split("```")[0].encode(), tmp_path / "a.yaml"
    )
    check_lesson(lesson)
    assert Staging(lesson).stage(0).question.answer.judge("2").right


@pytest.mark.parametrize("other", ["cliff-walk.yaml", "cliff-walk.yml"])
def test_a_recording_keeps_its_level_when_a_file_beside_it_has_that_name(tmp_path, other):
    (tmp_path / other).write_text("grid: [S.G]")
    simulation = Simulation.open(Setup(level="cliff-walk"))
    simulation.run(steps=30)
    add_step(tmp_path / "talk.yaml", simulation.setup, "", "")
    replayed = Staging(read_lesson(tmp_path / "talk.yaml")).stage(0).scene.run
    assert replayed.world.level == simulation.world.level
    assert replayed.values.tolist() == simulation.values.tolist()


def test_a_world_with_no_file_is_not_recorded_as_its_namesake(tmp_path):
    (tmp_path / "mountain-car.yaml").write_text("grid: [S.G]")
    add_step(tmp_path / "talk.yaml", Simulation.open(Setup(level="mountain-car")).setup, "", "")
    assert Staging(read_lesson(tmp_path / "talk.yaml")).stage(0).scene.world.key == "mountain-car"
