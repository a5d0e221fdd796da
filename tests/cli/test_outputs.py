"""An output replaces only a file of its own kind."""

from pathlib import Path

import pytest

WRITERS = {
    "a.run": "train windy --episodes 1 --save {}",
    "curves.csv": "train windy --episodes 1 --curves {}",
    "q.csv": "train windy --episodes 1 --q-table {}",
    "a.png": "render windy --episodes 1 --out {}",
    "a.gif": "render windy --episodes 1 --out {}",
}


@pytest.mark.parametrize("file", WRITERS)
def test_its_own_kind_and_an_empty_file_are_replaced(cli, file):
    Path(file).touch()
    assert cli(WRITERS[file].format(file)).code == 0
    first = Path(file).read_bytes()
    assert cli(WRITERS[file].format(file) + " --seed 1").code == 0
    assert Path(file).read_bytes() != first != b""


@pytest.mark.parametrize("file", WRITERS)
@pytest.mark.parametrize("text", ["grid: S.G", "name,mark\nA,1", "state,action,q,my notes\n"])
def test_any_other_file_is_kept(cli, file, text):
    Path(file).write_text(text)
    said = cli(WRITERS[file].format(file))
    assert (said.code, Path(file).read_text()) == (2, text)
    assert "so it is not replaced" in said.err


def test_a_saved_level_is_kept_when_it_is_named_by_its_name(cli, home):
    (home / "levels").mkdir(parents=True)
    (level := home / "levels" / "mine.yaml").write_text("grid: S.G")
    assert cli(f"train mine --save '{level}'").code == 2
    assert level.read_text() == "grid: S.G"


def test_one_kind_of_csv_does_not_replace_another(cli):
    cli("train windy --episodes 1 --curves a.csv")
    assert "is not a Q-table" in cli("train windy --q-table a.csv").err


def test_names_that_differ_only_in_case_are_one_file(cli):
    assert "already uses" in cli("train windy --curves D.csv --q-table d.csv").err
    assert not Path("D.csv").exists()


def test_an_experiment_replaces_only_its_own_results(cli):
    Path("e.yaml").write_text(
        "level: windy\nagents: sarsa\nepisodes: 1\nruns: 1\nsweep: {alpha: 1}"
    )
    assert cli("experiment e.yaml").code == cli("experiment e.yaml").code == 0
    Path("results/e-table.csv").write_text("mine")
    assert "not replaced" in cli("experiment e.yaml").err


@pytest.mark.parametrize("edit", ["gamma: 0.5", "max_steps: 7", "slip: 0.1"])
def test_a_run_is_not_resumed_on_an_edited_level(cli, edit):
    Path("lv.yaml").write_text("grid: S.G")
    cli("train lv.yaml --episodes 1 --save l.run")
    Path("lv.yaml").write_text("grid: S.G\nname: Renamed")
    assert cli("train lv.yaml --resume l.run").code == 0
    Path("lv.yaml").write_text(f"grid: S.G\n{edit}")
    assert "leave out the level" in cli("train lv.yaml --resume l.run").err
