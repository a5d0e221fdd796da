import json
import shlex
from typing import NamedTuple

import pytest

from playground.cli import main


class Said(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    # What a command says must not depend on which tests have filled the cache.
    monkeypatch.setattr("playground.cli.terminal._prepare_to_compile", lambda: None)

    def run(line):
        try:
            main(shlex.split(line))
        except SystemExit as stop:
            return Said(stop.code, *capsys.readouterr())
        return Said(0, *capsys.readouterr())

    return run
