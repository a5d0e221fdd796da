import os
from pathlib import Path

import pytest

from playground.runs.run import Run


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trian", "trian"),
        ("train", "LEVEL"),
        ("train clif-walk", "did you mean 'cliff-walk'"),
        ("train windy windy", "not expected"),
        ("train windy --alhpa 1", "did you mean '--alpha'"),
        ("train windy --alpha", "expected one argument"),
        ("train windy --alpha nan", "alpha must be a number from 0 to 1"),
        ("train windy --alpha -inf", "alpha must be"),
        ("train windy --alpha 1,500", "alpha must be"),
        ("train windy --episodes -1", "episodes must be"),
        ("train windy --runs 1000000000", "runs must be"),
        ("train windy --runs 100000 --episodes 100000", "limit"),
        ("train windy --lambda 0.5", "lambda does not apply to q-learning"),
        ("train windy --cells 10", "cells does not apply"),
        ("train windy --agent sarza", "did you mean 'sarsa'"),
        ("train windy --agent value-iteration", "solve"),
        ("train windy --driver keys", "window"),
        ("train windy --save .", "is a folder"),
        ("train windy --save pipe", "pipe"),
        ("train windy --save mine.yaml/a.run", "cannot be written"),
        (f"train windy --save {'a' * 300}", "cannot be written"),
        ("train mine.yaml --save mine.yaml", "is not a saved run"),
        ("train windy --curves a.csv --q-table ./a.csv", "already uses"),
        ("train --resume mine.yaml", "not a saved run"),
        ("solve mountain-car", "continuous"),
        ("solve racing-car --gamma 1", "unbounded"),
        ("solve windy --method policy-iteration --sweep synchronous", "sweep goes with"),
        ("render windy", "--out"),
        ("render windy --out a.jpg", ".png"),
        ("render windy --out mine.yaml/a.png", "cannot be written"),
        ("render windy --out a.gif --agent value-iteration", "no episodes"),
        ("render windy --out a.png --agent value-iteration --alpha 1", "does not apply"),
        ("open nowhere", "no file or level"),
        ("open mountain-car --agent policy-iteration", "continuous"),
        ("open windy --sweep synchronous", "sweep goes with"),
        ("open windy --agent sarsa --n 3", "does not apply"),
        ("experiment dyna-mace", "did you mean 'dyna-maze'"),
        ("experiment dyna-maze --out mine.yaml", "cannot be written"),
        ("check-agent none.py:A --as sarsa", "no file"),
        ("check 'a\x1b[2J\nb'", "no file or level"),
    ],
)
def test_bad_input_gets_one_line_before_any_training(cli, monkeypatch, line, cause):
    monkeypatch.setattr(Run, "advance", lambda *_: pytest.fail("it trained first"))
    Path("mine.yaml").write_text("grid: S.G")
    os.mkfifo("pipe") if hasattr(os, "mkfifo") else Path("pipe").mkdir()
    code, out, err = cli(line)
    assert (code, out) == (2, "")
    assert cause in err and err.count("\n") == 1 and "\x1b" not in err
    assert Path("mine.yaml").read_text() == "grid: S.G"
