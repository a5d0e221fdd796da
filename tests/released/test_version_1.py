"""Runs that release 0.1.0 saved, with the figures that it gave for them. Never write them again."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from playground.agents.registry import AGENTS
from playground.runs.saved import load_run, save_run
from tests.runs.helpers import assert_same, go

FOLDER = Path(__file__).with_name("runs-1")
RECORDED = json.loads((FOLDER / "recorded.json").read_text())

pytestmark = pytest.mark.parametrize("name", RECORDED)


def test_it_opens_whole(name):
    run, recorded = load_run(FOLDER / f"{name}.run"), RECORDED[name]
    assert (run.steps, run.counts.episodes) == (recorded["steps"], recorded["episodes"])
    assert run.episode.state == recorded["state"]
    assert run.q.sum() == pytest.approx(recorded["q"], rel=1e-12)
    with zipfile.ZipFile(FOLDER / f"{name}.run") as archive:
        document = json.loads(archive.read("run.json"))
    assert run.agent is AGENTS[document["agent"]]
    assert run.settings.items() >= document["settings"].items()


def test_it_goes_on_as_it_would_have(name):
    run = go(load_run(FOLDER / f"{name}.run"), 200)
    assert np.isfinite(run.q).all()
    # Dyna-Q's model now keeps every outcome of a slip, and a network's fit varies by machine.
    # Off-policy Monte Carlo's importance ratios have been corrected since.
    if name not in ("dyna-q", "network", "off-policy-monte-carlo"):
        assert run.q.sum() == pytest.approx(RECORDED[name]["q after 200 more steps"], rel=1e-9)


def test_it_can_be_saved_again(name, tmp_path):
    run = go(load_run(FOLDER / f"{name}.run"), 20)
    save_run(run, tmp_path / "again.run")
    assert_same(load_run(tmp_path / "again.run").state, run.state)
