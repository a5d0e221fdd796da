"""Any input either loads and can be used, or gets an error that says where it is wrong.

Each test damages a sound example at random, in its structure or in its bytes. The seed is the
number of the try, and an error's note has the input.
"""

import io
import json
import re
import zipfile
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from random import Random

import numpy as np
import pytest

import playground
from playground.core.errors import PlaygroundError
from playground.experiments.plan import plans_of
from playground.experiments.reader import parse_experiment
from playground.experiments.report import tables
from playground.experiments.runner import run_experiment
from playground.files.source import Source
from playground.levels.reader import parse_level
from playground.levels.writer import level_text
from playground.runs.saved import load_run, save_run
from playground.simulation.simulation import Simulation
from playground.student_code.source import read_program
from playground.teaching.grading.downloads import submissions_in
from playground.teaching.grading.private_copy import private_copy, unpacked_download
from playground.teaching.grading.submissions import answer_files
from playground.teaching.lessons import progress
from playground.teaching.lessons.reader import parse_lesson
from playground.teaching.lessons.staging import check_lesson
from playground.teaching.practice import scores
from playground.ui.preferences import Preferences
from playground.worlds.load import compile_level
from tests.runs.helpers import go, run_of

JUNK = [None, True, "", " ", 0, 1, -1, 2, 7, 0.5, 1e-320, 1e300, 10**30, 10**400, "nan", "inf"]
JUNK += ["null", "x", "凉", "a\nb", "{", "{steps}", "1/0", "0,5", "../x", "end", "$^$", "\ud800"]
JUNK += [[], {}, [[]], [None], [1, 2], ["x", "x"], {"x": 1}, {"": None}, [{}], float("nan")]

KEYS = """
name: Vault
description: Two keys
description_assumes: {slip: 0}
gamma: 0.9
slip: 0.1
max_steps: 30
wind: [0, 1, 0, 0]
tiles:
  k: {gives: key, once: true}
  r: {gives: red key, then: restart}
  D: {needs: key, reward: 2}
  E: {needs: red key, then: jump, to: k, when: leave}
  $: {once: true, reward: 5, slip: 0.5}
grid: ["Sk$r", "D#E.", "..CG"]
policies: {mine: [">>v<", "v.v<", ">^^."], mine + key: ["v<<<", "v.v<", ">>>."]}
suggest: {agent: sarsa, episodes: 5, settings: {alpha: 0.5}, agents: {td: {policy: mine}}}
"""
GRAPH = """
start: [a, b]
states: {a: {go: [{to: b, p: 0.5, reward: 1}, {to: c, p: 0.5}]}, b: {back: [{to: a}]}, c: {}}
layout: {a: [0, 1]}
policies: {mine: {a: go, b: {back: 1}}}
"""
EXPERIMENTS = """
level: {grid: ["S.G"], max_steps: 9}
book: figure 8.4
caption: Words
steps: 12
runs: 2
measure: [cumulative reward, episodes]
agents: [dyna-q, {agent: sarsa, label: Mine, settings: {alpha: 0.5}, sweep: {epsilon: [0, 1]}}]
changes: [{step: 5, level: {grid: ["SG."]}, rules: {slip: 0.5}}]
guides: {Best: 1}
range: [-9, 0]
---
episodes: 3
runs: 2
columns: 2
settings: {max_steps: 9}
panels:
- {level: bandit, agents: [action-value], sweep: {epsilon: [0.1, 1]}, plot: sweep, early: 2,
   measure: regret, x_scale: log, title: One}
- {level: four-by-three, agents: [value-iteration], plot: board, at: [sweep 1, 2], view: values}
- {level: random-walk, agents: [td], plot: values, at: [1, end], show: exact}
- {level: racing-car, agents: [q-learning], measure: share, action: slow, points: 2, smooth: 2}
"""
LESSONS = """
title: Drawn
steps:
- open: {level: {grid: ["S.", ".G"]}, agent: value-iteration, rules: {slip: 0}}
  formula: V(s)
  terms: [route]
  say: A route of {steps}
  point: {state: "0,1", action: down}
  ask: {text: Draw, route: greedy route, then: {run: converge}, holds: {greedy steps: 2}}
- open: {level: bandit, agent: action-value, settings: {seed: 1}, changes: [{step: 1, action: 0}]}
  chart: regret
  ask: {text: Draw, curve: regret, range: [0, 9], within: 1, then: {run: {episodes: 5}}}
- ask: {text: Draw, curve: regret, range: [0, 9], across: {epsilon: [0, 1]}, label: Regret,
        then: {run: {steps: 3}}}
- picture: shrinking-rewards
  set: {gamma: 0.5}
  controls: gamma
  task: {text: Drag, until: {setting(gamma): above 0.8}, solution: {set: {gamma: 0.9}}}
---
title: Challenges
steps:
- open: {level: {grid: ["S.G"], max_steps: 9}, agent: q-learning, settings: {alpha: 0.3}}
  controls: [alpha, Run]
  task:
    text: Tune
    score: {figure: episodes, better: lower, par: 3, seeds: 2, run: {episodes: 3}, label: Score,
            stop: {greedy steps: 2}}
    replies: [{when: {setting(alpha): below 0.7}, say: More}]
    solution: {set: {alpha: 1}}
- open: {screen: edit, level: {grid: ["S.G", "..."], max_steps: 9}}
  task:
    text: Paint
    until: {greedy steps: at most 6}
    score: {figure: episodes, better: lower, par: 2, seeds: 2, agent: sarsa, paint: "#.",
            settings: {alpha: 0.5}, run: {episodes: 2}}
    solution: {grid: ["S#G", "..."]}
- open: {level: {grid: ["S.G"]}, screen: policy}
  task: {text: Draw, score: {figure: greedy return, better: higher, par: -2},
         solution: {draw: [">>."]}}
"""
AGENT = """class Agent:
    def act(self, state): return 0
    def learn(self, state, action, reward, next_state, done): self.last = state
"""
NOTEBOOK = {
    "cells": [
        {"cell_type": "markdown", "source": ["# Mine"]},
        {
            "cell_type": "code",
            "source": ["%matplotlib inline\n", "!pip install x\n", "import math"],
        },
        {"cell_type": "code", "source": AGENT.splitlines(keepends=True), "outputs": []},
    ],
    "nbformat": 4,
}
NAMES = [  # of the files that course sites put in a download, in parts
    ["ada", "Ada Lovelace", "hw_ada", "", "凉", "..x", "a b", "hw-submissions"],
    [
        "",
        "_LATE_12_34_",
        "_12_35_",
        "_12_text",
        "_7_assignsubmission_file_",
        "/",
        "_attempt_2026-01",
    ],
    ["", "_", "/", "..", ".", "-1"],
    ["agent.py", "agent-1.py", "work.ipynb", "work.zip", ".txt", ".html", "", "a/b.py", "x" * 300],
]


@pytest.fixture(params=[1, pytest.param(20, marks=pytest.mark.slow)], ids=["few", "many"])
def tries(request):
    """Return a function that gives so many seeded generators, or in a slow test more."""
    return lambda count: map(Random, range(count * request.param))


def parts_of(data):
    """Yield each list or dictionary in nested data, with each of its keys."""
    for key in range(len(data)) if isinstance(data, list) else data:
        yield data, key
        if isinstance(data[key], list | dict):
            yield from parts_of(data[key])


def damaged(data, rng):
    """Return a copy of nested data in which a value or two is replaced, moved or left out."""
    data = deepcopy(data)
    for _ in range(rng.choice((1, 1, 2))):
        if parts := list(parts_of(data)):
            (holder, key), (other, other_key), luck = *rng.choices(parts, k=2), rng.random()
            if luck < 0.15:
                del holder[key]
            elif luck < 0.3 and isinstance(holder, dict) and isinstance(other, dict):
                holder[other_key] = deepcopy(other[other_key])
            else:
                holder[key] = deepcopy(other[other_key] if luck < 0.45 else rng.choice(JUNK))
    return data


def damaged_yaml(texts, rng):
    """Return the bytes of one of these documents, damaged."""
    data = Source(rng.choice(texts.split("---")).encode(), "").root.data
    return json.dumps(damaged(data, rng), indent=1).encode()


def damaged_bytes(data, rng):
    at = rng.randrange(len(data))
    return data[:at] + rng.randbytes(rng.choice((0, 1, 1, 4))) + data[at + rng.choice((1, 1, 99)) :]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


@contextmanager
def loads_or_says(given, where):
    """Let through only an error of the product's own, whose message starts with `where`."""
    try:
        try:
            yield
        except PlaygroundError as error:
            assert re.match(where, str(error)), error
    except Exception as error:
        error.add_note(f"The input was {given!r:.3000}")
        raise


def use(world):
    """Learn in a world and show it, as any screen would."""
    (simulation := Simulation(world, "q-learning")).run(steps=20)
    assert simulation.display.board() and simulation.steps == 20


@pytest.mark.parametrize("text", [KEYS, GRAPH], ids=["keys", "graph"])
def test_a_level_file(text, tries):
    use(compile_level(parse_level(text.encode(), "f.yaml")))
    for rng in tries(30):
        with loads_or_says(data := damaged_yaml(text, rng), r"f\.yaml:\d+: \S"):
            use(compile_level(level := parse_level(data, "f.yaml")))
            assert parse_level(level_text(level), "f.yaml") == level


def test_a_level_as_a_dict(tries):
    for rng in tries(30):
        given = damaged(Source(rng.choice((KEYS, GRAPH)).encode(), "").root.data, rng)
        with loads_or_says(given, r"(?!Untitled:)\S"):
            use(playground.load(given))


def test_a_table(tries):
    table = {0: {0: [[0.5, 0, 1, False], [0.5, 1, 0, True]], 1: [[1, 2, -1, False]]}}
    table |= {1: {0: [[1, 1, 0, True]]}, 2: [[[1, 0, 2, False]], [[1, -1, 3, True]]]}
    use(playground.from_table(table))
    for rng in tries(60):
        given = damaged({"P": table, "gamma": 0.5, "start": 0}, rng)
        with loads_or_says(given, r".*\b(P|gamma|start)\b"):
            world = playground.from_table(
                given.get("P"), given.get("gamma"), start=given.get("start")
            )
            use(world)


@pytest.mark.parametrize(
    "make",
    [
        lambda huge: playground.from_table([[[(1, 0, huge, False)]]]),
        lambda huge: playground.from_arrays([[[1]]], [huge]),
        lambda huge: playground.from_table([[[(1, 0, 1, False)]]], gamma=huge),
    ],
)
def test_a_number_that_no_float_holds_is_refused(make):
    with pytest.raises(PlaygroundError):
        make(10**400)


def test_an_experiment(tries):
    for rng in tries(10):
        with loads_or_says(data := damaged_yaml(EXPERIMENTS, rng), r"f\.yaml:\d+: \S"):
            assert plans_of(parse_experiment(data, Path("f.yaml")))


@pytest.mark.slow
def test_an_experiment_that_loads_can_be_run():
    for text in EXPERIMENTS.split("---"):
        assert tables(run_experiment(parse_experiment(text.encode(), Path("f.yaml"))))
    for rng in map(Random, range(100)):
        with loads_or_says(data := damaged_yaml(EXPERIMENTS, rng), r"f\.yaml:\d+: \S"):
            assert tables(run_experiment(parse_experiment(data, Path("f.yaml"))))


def test_a_lesson_or_a_challenge(tries):
    for text in LESSONS.split("---"):
        check_lesson(parse_lesson(text.encode(), Path("f.yaml")))
    for rng in tries(10):
        with loads_or_says(data := damaged_yaml(LESSONS, rng), r"f\.yaml:\d+: \S"):
            check_lesson(parse_lesson(data, Path("f.yaml")))


def test_progress_scores_and_preferences(tries, home):
    lesson = parse_lesson(LESSONS.split("---")[1].encode(), home / "f.yaml")
    progress.ProgressKeeper(lesson).keep(0, True, given="1", done=True, best=2.0)
    scores.record_try("returns", True)
    Preferences().choose("theme", "dark")
    sound = {file: file.read_bytes() for file in sorted(home.rglob("*.json"))}
    assert len(sound) == 3
    for rng in tries(20):
        for file, data in sound.items():
            changed = json.dumps(damaged(json.loads(data), rng)).encode()
            file.write_bytes(rng.choice((changed, changed, damaged_bytes(data, rng))))
        found = progress.load_progress(lesson)
        assert 0 <= found.step <= found.reached < len(lesson.steps)
        assert np.isfinite(progress.best_score(lesson, found) or 0)
        assert set(scores.next_set(["returns"], rng)) == {"returns"}
        assert Preferences.load().theme in ("light", "dark")


@pytest.mark.parametrize(
    ("level", "agent"),
    [
        ("key-and-door", "dyna-q"),
        ("bandit", "thompson"),
        ("cartpole", "semi-gradient-sarsa"),
        pytest.param("blackjack", "off-policy-monte-carlo", marks=pytest.mark.slow),
        pytest.param("gym:MountainCar-v0", "q-learning", marks=pytest.mark.slow),
        pytest.param("cartpole", "dqn", marks=pytest.mark.slow),
        pytest.param("cartpole", "ppo", marks=pytest.mark.slow),
    ],
)
def test_a_saved_run(level, agent, tries, tmp_path):
    save_run(go(run_of(level, agent), 13), path := tmp_path / "f.run")
    with zipfile.ZipFile(path) as archive:
        sound = {name: archive.read(name) for name in archive.namelist()}
    for rng in tries(4):
        files, name = dict(sound), rng.choice([*sound, *["run.json"] * len(sound)])
        if name == "run.json":
            files[name] = change = json.dumps(damaged(json.loads(sound[name]), rng))
        elif (array := np.load(io.BytesIO(sound[name]))).size:
            change = (
                name,
                0 if rng.random() < 0.5 else rng.randrange(array.size),
                rng.choice((-2, 10**6)),
            )
            array.flat[change[1]] = np.array(change[2]).astype(array.dtype)
            np.save(data := io.BytesIO(), array)
            files[name] = data.getvalue()
        else:
            continue
        path.write_bytes(zipped(files, zipfile.ZIP_STORED))
        with loads_or_says(change, re.escape(f"{path}: ")):
            run = load_run(path)
            with suppress(PlaygroundError):  # A huge weight may well diverge.
                go(run, 20)


def test_a_notebook(tries, tmp_path):
    path = tmp_path / "f.ipynb"
    for rng in tries(40):
        data = json.dumps(damaged(NOTEBOOK, rng)).encode()
        path.write_bytes(data := damaged_bytes(data, rng) if rng.random() < 0.3 else data)
        where = re.escape(str(path)) + r"(, cell \d+)?(:|, line )\d+"
        with loads_or_says(data, where):
            assert answer_files(tmp_path, "q-learning") == [path]
            assert all(
                re.match(where, str(each)) for each in read_program(path).unreadable.values()
            )


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_download_from_a_course_site(tries, tmp_path):
    path, inner = tmp_path / "class.zip", zipped({"agent.py": AGENT})
    for rng in tries(15):
        names = ["".join(map(rng.choice, NAMES)) for _ in range(rng.randint(0, 5))]
        works = {".zip": rng.choice((inner, damaged_bytes(inner, rng)))}
        method = rng.choice((zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA))
        data = zipped({name: works.get(name[-4:], AGENT) for name in names if name}, method)
        path.write_bytes(damaged_bytes(data, rng) if rng.random() < 0.3 else data)
        with loads_or_says(names, re.escape(f"{path}: ")), unpacked_download(path) as folder:
            submissions, others = submissions_in(folder)
            given = [entry for each in submissions.values() for entry in each.entries.values()]
            assert sorted(given + others) == sorted(folder.iterdir())  # Nobody's file is dropped.
            for each in submissions.values():
                with suppress(PlaygroundError), private_copy(each.entries) as copy:
                    assert all(f.is_relative_to(copy) for f in answer_files(copy, "q-learning"))
    assert list(tmp_path.iterdir()) == [path]
