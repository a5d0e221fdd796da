import pygame
import pytest

import playground
from playground.files.source import MAX_BYTES, LevelError
from playground.levels.document import Document
from playground.levels.reader import read_level
from tests.levels.examples import save

SUGGESTED_POLICY = """
grid: [S..G]
policies: {east: [">>>."]}
suggest:
  agent: td
  settings: {Policy: EAST}  # mine
  agents: {monte-carlo-prediction: {policy: east, alpha: 0.5}}
"""
SUGGESTED_ACTION = """
start: a
states: {a: {go: [{to: b, reward: 1}], stay: [{to: a}]}, b: , c: {wait: [{to: b}]}}
suggest: {agent: td, settings: {policy: go}}
"""
WAYS_OUT = {
    "quit": lambda user: user.press("ctrl+q"),
    "close": lambda user: user.send([pygame.Event(pygame.QUIT)]),
    "home": lambda user: user.press("escape"),
    "new": lambda user: user.press("ctrl+n"),
    "open": lambda user: user.open("forest"),
}


@pytest.fixture
def opened(user, tmp_path):
    def open_text(text, **settings):
        file = tmp_path / "mine.yaml"
        file.write_text(text)
        user.open(file, **settings)
        return file

    return open_text


def test_suggestions_follow_a_policy_that_is_renamed_and_then_deleted(user, opened):
    file = opened(SUGGESTED_POLICY)
    user.do("Policy")
    user.type("Name", "onward")
    user.do("Save")
    suggest = playground.load(file).suggest
    assert suggest.settings == {"Policy": "onward"}
    assert suggest.agents["monte-carlo-prediction"] == {"policy": "onward", "alpha": "0.5"}
    user.do("Delete", "Save")
    assert playground.load(file).suggest.agents["monte-carlo-prediction"] == {"alpha": "0.5"}
    assert "# mine" in file.read_text()
    user.open(file)
    assert user.simulation.settings["policy"] == "uniform"


@pytest.mark.parametrize("steps", [0, 5])
def test_so_does_a_run_that_follows_it(user, opened, steps):
    opened(SUGGESTED_POLICY.partition("suggest")[0], agent="td", policy="east")
    user.simulation.run(steps=steps)
    user.do("Policy")
    user.type("Name", "onward")
    user.do("Learn")
    assert (user.simulation.settings["policy"], user.simulation.steps) == ("onward", steps)


@pytest.mark.parametrize(
    ("keys", "policy"),
    [
        (("down", "r", "u", "p", "return"), "up"),
        (("down", "delete"), "uniform"),
        (("left", "s", "right", "delete"), "uniform"),
        (("left", "s", "right", "x"), "uniform"),
        (("r", "z", "return"), "go"),
    ],
)
def test_a_suggestion_to_take_one_action_follows_that_action(user, opened, keys, policy):
    file = opened(SUGGESTED_ACTION)
    user.do("Edit")
    user.press(*keys, "ctrl+s")
    assert not user.document.dirty
    user.open(file)
    assert user.simulation.settings["policy"] == policy


def test_suggestions_that_would_not_open_are_not_saved(user, opened):
    file = opened(SUGGESTED_POLICY)
    user.document.edit(
        user.document.level.model_copy(update={"policies": {}})
    )  # as in an old draft
    user.press("ctrl+s")
    assert (user.dialog, file.read_text()) == ("Drop its suggestions?", SUGGESTED_POLICY)
    user.click("Save without suggestions")
    assert playground.load(file).level.suggest is None


def test_nor_is_a_file_that_would_be_too_large_to_open(tmp_path):
    file = tmp_path / "large.yaml"
    text = "version: 1\nname: x\nstart: a\nstates:\n  a: {go: [{to: b}]}\n  b: {}\n  c: {} #"
    file.write_bytes(text.ljust(MAX_BYTES - 1, "x").encode() + b"\n")
    document = Document.open(file)
    document.edit(document.level.model_copy(update={"name": "A longer name"}))
    with pytest.raises(LevelError):
        save(document)
    assert read_level(file).name == "x"


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS_OUT)
@pytest.mark.parametrize("noticed", [False, True])
def test_leaving_a_level_whose_file_was_deleted_asks_first(user, opened, way, noticed):
    file = opened("grid: [S.G]  # mine\n")
    file.unlink()
    if noticed:
        user.waits_to_see("is gone")
    WAYS_OUT[way](user)
    assert (user.dialog, user.app.running) == ("Save the level?", True)
    user.click("Save")
    assert "grid: [S.G]  # mine" in file.read_text()


@pytest.mark.slow
def test_a_level_whose_file_was_replaced_can_be_saved_beside_it(user, opened, home):
    file = opened("grid: [S.G]")
    file.write_text("milk, eggs")
    user.waits_to_see("The file is broken")
    user.press("ctrl+q")
    user.click("Save", "Save as a copy")
    assert (user.app.running, file.read_text()) == (False, "milk, eggs")
    assert read_level(home / "levels" / "mine.yaml").grid == ("S.G",)


@pytest.mark.slow
def test_a_level_whose_file_is_gone_has_a_draft_until_the_file_is_back(user, opened, home):
    file = opened("grid: [S.G]")
    file.unlink()
    user.waits_to_see("is gone")
    assert list(home.glob("drafts/*.draft"))
    file.write_text("grid: [S.G]")
    user.waits_to_see("was reloaded")
    user.press("ctrl+q")
    assert (user.app.running, list(home.glob("drafts/*.draft"))) == (False, [])
