import csv
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

from playground.agents.registry import AGENTS
from playground.runs.run import Run
from playground.runs.saved import save_run
from playground.runs.settings import ALL_PARAMETERS
from playground.worlds.load import load_world

AGENT = """
import numpy as np

class Mine:
    def __init__(self, action_counts):
        print("hello")
        self.q = [np.zeros(n) for n in action_counts]

    def act(self, state, epsilon, rng):
        row = self.q[state]
        return rng.choice(len(row) if rng.random() < epsilon else np.flatnonzero(row == row.max()))

    def learn(self, state, action, reward, next_state, terminated, alpha, gamma):
        future = 0 if terminated else self.q[next_state].max()
        self.q[state][action] += alpha * (reward + gamma * future - self.q[state][action])
"""


@pytest.mark.parametrize("how", ["", "--method policy-iteration", "--sweep synchronous"])
def test_solve_gives_the_racing_cars_values_and_policy(cli, how):
    solved = cli(f"solve racing-car --json {how}").json
    assert solved["gamma"] == 0.9
    assert solved["values"] == pytest.approx({"cool": 15.5, "warm": 14.5, "overheated": -10})
    assert solved["policy"] == {"cool": ["fast"], "warm": ["slow"], "overheated": ["slow", "fast"]}
    assert len(solved["path"]["actions"]) == 100


def test_solve_lists_only_the_states_that_an_agent_acts_in(cli):
    values = cli("solve cliff-walk --gamma 0.9 --json").json["values"]
    assert len(values) == 37 and values["3,0"] == pytest.approx(-7.175705, abs=1e-6)


def test_gamma_zero_is_not_taken_for_no_gamma(cli):
    assert cli("solve racing-car --gamma 0 --json").json["values"]["cool"] == 2


def test_the_seed_picks_the_sample_path(cli):
    one, again, other = (cli(f"solve racing-car --seed {seed}").out for seed in (1, 1, 2))
    assert one == again != other


def test_solve_shows_a_grid_as_a_grid(cli):
    rows = [line.split() for line in cli("solve cliff-walk-book").out.splitlines()]
    assert ["3", "-13", *"CCCCCCCCCCG"] in rows and ["2", *">>>>>>>>>>>v"] in rows


def test_solve_prints_little_of_a_huge_grid(cli):
    rows = ["S" + "." * 59, *["." * 60] * 58, "." * 59 + "G"]
    Path("big.yaml").write_text(f"grid: {json.dumps(rows)}")
    out = cli("solve big.yaml").out
    assert "3,549 more" in out and len(out.splitlines()) < 100


@pytest.mark.slow
def test_train_reports_every_run_and_the_first_ones_table(cli):
    trained = cli("train cliff-walk-book --runs 2 --json").json
    assert [len(returns) for returns in trained["returns"]] == [500, 500]
    assert len(trained["q"]) == 37 and trained["q"]["3,0"]["up"] == pytest.approx(-13, abs=0.01)
    assert trained["greedy"]["actions"] == ["up", *["right"] * 11, "down"]
    assert trained["greedy"]["outcome"] == "end"


def test_episodes_cut_by_the_limit_are_counted(cli):
    line = "train mountain-car --episodes 3 --runs 2 --max-steps 20"
    assert "Cut by the limit of 20 steps: 6 of 6 episodes" in cli(line).out
    trained = cli(f"{line} --json").json
    assert (trained["steps"], trained["greedy"]["outcome"]) == (120, "limit")
    assert "q" not in trained


@pytest.mark.parametrize(("typed", "value"), [("-1e3", -1000), ("-1/2", -0.5), ("-.5", -0.5)])
def test_negative_values_are_not_taken_for_flags(cli, typed, value):
    line = f"train cliff-walk --episodes 1 --max-steps 1 --initial-q {typed} --json"
    assert cli(line).json["q"]["0,0"]["up"] == value


def test_every_parameter_is_a_flag(cli):
    out = cli("train --help").out
    assert all(f"{parameter.flag} " in out for parameter in ALL_PARAMETERS.values())


@pytest.mark.slow
def test_a_resumed_run_equals_one_that_never_stopped(cli):
    line = "train windy --agent sarsa --alpha 0.3 --json"
    cli(f"{line} --episodes 7 --save a.run")
    whole = cli(f"{line} --episodes 12 --curves whole.csv").json
    assert cli("train --resume a.run --episodes 5 --json --curves parts.csv").json == whole
    assert cli(f"{line} --resume a.run --episodes 5 --save a.run").json == whole
    assert Path("parts.csv").read_text() == Path("whole.csv").read_text()


def test_a_run_that_kept_only_means_reports_its_new_episodes(cli):
    run = Run(load_world("cliff-walk"), AGENTS["q-learning"], {}, bins=4)
    run.train(10)
    save_run(run, "a.run")
    resumed = cli("train --resume a.run --episodes 5 --json").json
    whole = cli("train cliff-walk --episodes 15 --json").json
    assert resumed == whole | {"first_episode": 11, "returns": [whole["returns"][0][10:]]}


@pytest.mark.parametrize(
    "more", ["cliff-walk", "mountain-car", "--alpha 0.1", "--agent sarsa", "--n 2", "--runs 2"]
)
def test_what_contradicts_a_saved_run_is_refused(cli, more):
    cli("train cliff-walk-book --episodes 1 --save a.run")
    said = cli(f"train --resume a.run {more}")
    assert said.code == 2 and "leave out" in said.err


def test_curves_and_q_table_hold_what_json_does(cli):
    trained = cli("train racing-car --episodes 2 --json --curves c.csv --q-table q/q.csv").json
    curves, q = (
        csv.DictReader(Path(name).read_text("utf-8-sig").split()) for name in ("c.csv", "q/q.csv")
    )
    assert [float(row["return"]) for row in curves] == trained["returns"][0]
    assert float(next(q)["q"]) == trained["q"]["cool"]["slow"]


@pytest.mark.parametrize(
    "line", ["a.png --episodes 3", "a.gif --episodes 3", "a.png --agent value-iteration"]
)
def test_render_writes_a_picture(cli, line):
    name = cli(f"render cliff-walk --json --out {line}").json["out"]
    with Image.open(name) as picture:
        assert picture.format == name[2:].upper()
        assert (picture.n_frames > 1) == (picture.format == "GIF")


def test_check_goes_on_after_a_broken_file(cli):
    Path("bad.yaml").write_text("name: x\ngrid: SXG")
    Path("shut.yaml").write_text("grid: SHG")
    said = cli("check bad.yaml shut.yaml windy mountain-car")
    assert said.code == 2 and said.err.startswith("bad.yaml:2:")
    assert "shut.yaml:1: warning" in said.out and "windy: ok" in said.out
    assert cli("check shut.yaml --json").json["levels"][0]["warnings"]


@pytest.mark.slow
def test_list_shows_saved_levels_as_text_even_if_broken(cli, home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "mine.yaml").write_text("description: '[/b] :smile:'\ngrid: SG")
    (home / "levels" / "bro\x9bken.yaml").write_text("grid: [")
    out = cli("list").out
    assert "[/b] :smile:" in out and "bro?ken" in out and "\x9b" not in out
    assert "dyna-maze" in [each["name"] for each in cli("list --json").json["experiments"]]


@pytest.mark.slow
def test_a_users_agent_trains_and_is_graded(cli):
    Path("mine.py").write_text(AGENT)
    assert cli("train cliff-walk --agent mine.py:Mine --episodes 2 --json").json["steps"] > 0
    assert cli("check-agent mine.py:Mine --as q-learning --json").json["passed"]
    said = cli("check-agent mine.py:Mine --as sarsa")
    assert said.code == 1 and "FAIL" in said.out


def test_train_shows_no_gamma_for_an_agent_that_takes_none(cli):
    Path("mine.py").write_text(AGENT.replace(", gamma", "").replace("gamma", "0.9"))
    said = cli("train cliff-walk --agent mine.py --episodes 1")
    assert "alpha 0.5" in said.out and "gamma" not in said.out


def test_a_tilde_that_the_shell_left_alone_is_the_home_folder(cli, monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    Path("l.yaml").write_text("grid: SG")
    Path("e.yaml").write_text("level: l.yaml\nagents: q-learning\nepisodes: 1\nruns: 1")
    assert cli("experiment ~/e.yaml").code == cli("check ~/l.yaml").code == 0


def test_an_experiment_prints_a_table_and_writes_its_files(cli):
    Path("e.yaml").write_text("level: cliff-walk\nagents: q-learning\nepisodes: 20\nruns: 2")
    assert "Q-learning" in cli("experiment e.yaml").out
    assert len(list(Path("results").iterdir())) == 3
    table = cli("experiment e.yaml --out other --json").json["table"]
    returns = cli("train cliff-walk --episodes 20 --runs 2 --json").json["returns"]
    assert table[0]["mean"] == pytest.approx(sum(map(sum, returns)) / 40)


@pytest.mark.parametrize(
    ("line", "agent", "settings"),
    [
        ("open racing-car", "value-iteration", {}),
        ("open racing-car --alpha 0.3", "q-learning", {"alpha": 0.3}),
        ("open dyna-maze --alpha 0.3", "dyna-q", {"alpha": 0.3}),
        ("open windy --driver keys", "q-learning", {"driver": "keys"}),
        (
            "open windy --agent value-iteration --sweep synchronous",
            "value-iteration",
            {"sweep": "synchronous"},
        ),
        ("open --resume a.run", "sarsa", {}),
    ],
)
def test_open_hands_its_choices_to_the_window(cli, monkeypatch, line, agent, settings):
    calls = []
    app = SimpleNamespace(open_window=calls.append)
    monkeypatch.setitem(sys.modules, "playground.ui.app", app)
    cli("train windy --agent sarsa --episodes 1 --save a.run")
    assert cli(line).code == 0
    assert calls[0].learn.method.name == agent
    assert settings.items() <= calls[0].learn.settings.items()


def test_open_takes_any_file_that_the_window_shows(cli, monkeypatch, tmp_path):
    calls = []
    monkeypatch.setitem(sys.modules, "playground.ui.app", SimpleNamespace(open_window=calls.append))
    (tmp_path / "level.yaml").write_text("name: Mine\ngrid: S.G")
    (tmp_path / "study.yaml").write_text(
        "name: Two rules\nlevel: windy\nagents: [sarsa, q-learning]"
    )
    (tmp_path / "talk.yaml").write_text("title: Wind\nsteps:\n- open: {level: windy}\n  say: Look.")
    cli("train windy --agent sarsa --episodes 1 --save a.run")
    for name in "level.yaml", "study.yaml", "talk.yaml", "a.run":
        assert cli(f"open {name}").code == 0
    level, experiment, lesson, run = calls
    assert level.learn.world.name == "Mine"
    assert (experiment.name, lesson.title, run.learn.method.name) == ("Two rules", "Wind", "sarsa")
    (tmp_path / "study.yaml").write_text("level: windy\nagents: [sarsa]\nrnus: 3")
    said = cli("open study.yaml")
    assert (said.code, len(calls)) == (2, 4)
    assert said.err.startswith("study.yaml:3:") and "did you mean 'runs'?" in said.err


@pytest.mark.slow
def test_check_plays_a_lesson_through_and_list_has_the_course(cli, tmp_path):
    assert cli("check value-iteration --json").json["levels"][0]["steps"] == 9
    (tmp_path / "a.yaml").write_text("steps:\n- open: {level: windy}\n  controls: Jump")
    said = cli("check a.yaml")
    assert (said.code, "a.yaml:3: this screen has no control 'Jump'" in said.err) == (2, True)
    assert len(cli("list --json").json["lessons"]) >= 12
    assert "did you mean 'sarsa'" in cli("lesson sarsaa").err
