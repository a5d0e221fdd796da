import csv

import numpy as np
import pytest

from playground.runs.csv_files import write_csv, write_curves, write_q, write_run_curve
from tests.runs.helpers import run_of, world_of


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.csv"


def rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_text_is_never_a_formula_and_numbers_stay_numbers(path):
    write_csv(
        path, ["=a"], [["=1+1", " @x", "\t-2", '凉,"', -1.5, np.float64(0.1) * 3, np.int64(-2)]]
    )
    numbers = ["-1.5", "0.30000000000000004", "-2"]
    assert rows(path) == [["'=a"], ["'=1+1", "' @x", "'\t-2", '凉,"', *numbers]]


def test_a_mark_tells_spreadsheets_that_the_file_is_utf_8(path):
    write_csv(path, ["state"], [["凉"]])
    assert path.read_bytes() == b"\xef\xbb\xbfstate\r\n\xe5\x87\x89\r\n"


def test_curves_have_a_row_for_each_run_and_episode(path):
    write_curves(path, [[-3.0, -2.5], [1.0, 0.0]], [[3, 2], [5, 7]])
    assert path.read_text("utf-8-sig").split() == [
        "run,episode,return,steps",
        *("1,1,-3.0,3", "1,2,-2.5,2", "2,1,1.0,5", "2,2,0.0,7"),
    ]


def test_a_binned_curve_says_that_it_holds_means(path):
    run = run_of(world_of("start: a\nstates: {a: {go: [{to: b, reward: 3}]}, b: {}}"), bins=2)
    run.train(1)
    write_run_curve(path, run)
    assert path.read_text("utf-8-sig").split() == ["run,episode,return,steps", "1,1,3.0,1"]
    run.train(3)
    write_run_curve(path, run)
    header = "first_episode,last_episode,mean_return,mean_steps"
    assert path.read_text("utf-8-sig").split() == [header, "1,2,3.0,1.0", "3,3,3.0,1.0"]


def test_the_q_table_holds_only_actions_that_exist(path):
    world = world_of("start: a\nstates: {a: {x: [{to: b}], y: [{to: c}]}, b: {z: [{to: c}]}, c: }")
    write_q(path, world, np.array([[1.0, -2.0], [3.0, 9.0], [9.0, 9.0]]))
    assert path.read_text("utf-8-sig").split() == [
        "state,action,q",
        "a,x,1.0",
        "a,y,-2.0",
        "b,z,3.0",
    ]
