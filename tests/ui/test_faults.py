import pygame
import pytest

from playground.ui.kit.entry import TextEntry
from playground.ui.screens.edit.graph import GraphEditor


def broken(*_):
    raise ZeroDivisionError("on purpose")


@pytest.mark.parametrize(
    ("widget", "method"),
    [
        (TextEntry, "handle"),
        (TextEntry, "draw"),
        (GraphEditor, "update"),
        (GraphEditor, "commands"),
    ],
)
def test_a_fault_is_shown_and_logged_and_the_edits_can_still_be_kept(
    user, home, monkeypatch, capsys, widget, method
):
    user.press("ctrl+shift+n", "n")
    monkeypatch.setattr(widget, method, broken)
    user.press("left")
    user.idle(0.5)
    assert "a fault in this program: ZeroDivisionError('on purpose')" in user.text
    for log in (capsys.readouterr().err, (home / "logs" / "errors.log").read_text("utf-8")):
        assert log.count("ZeroDivisionError: on purpose") == len(user.app.host.faults) <= 2
    user.send([pygame.Event(pygame.QUIT)])
    user.click("Keep as a draft")
    assert not user.app.running
    assert user.app.host.faults  # which would fail any other test
    user.app.host.faults.clear()
