from random import Random

import pygame
import pytest

from tests.ui.events import key_events, typing_events

RUSSIAN = {"a": "ф", "c": "с", "v": "м", "x": "ч", "n": "т"}


def russian(user, name, mod=pygame.KMOD_CTRL):
    user.send(key_events(name, mod, RUSSIAN[name]))


def states(user):
    return list(user.document.level.states)


@pytest.fixture
def naming(user):
    """Return a user who has a new state's name, s1, selected in its text box."""
    user.press("ctrl+shift+n", "n")
    return user


def test_a_key_that_opens_a_text_box_does_not_type_into_it(naming):
    naming.enter("hot")
    assert states(naming) == ["hot"]
    for key, name in (("r", "run"), ("shift+r", "Rest"), ("alt+r", "cold")):
        naming.press(key)
        naming.enter(name)
        assert states(naming) == [name]
    for key, name in (("a", "ask"), ("x", "xerox")):
        naming.press(key)
        naming.enter(name)
        assert list(naming.document.level.states["cold"]) == [name]
        naming.press("delete")
    russian(naming, "n", 0)
    naming.enter("жар")
    assert states(naming) == ["cold", "жар"]


def test_nor_does_it_while_it_is_held_or_overlaps_the_next_key(user):
    user.press("ctrl+shift+n")
    down, text, up = key_events("n")
    for events in ([down], [text], [text], [*typing_events("h"), up]):
        user.send(events)
    user.enter("un")
    assert states(user) == ["hun"]


def test_a_whole_name_may_arrive_in_the_frame_of_its_command(user):
    user.press("ctrl+shift+n")
    user.send(typing_events("nnorth") + key_events("return"))
    assert states(user) == ["north"]


def test_the_clipboard_works_on_a_russian_layout(naming):
    naming.write("ab")
    for name in "acvvaxvv":
        russian(naming, name)
    naming.press("return")
    assert states(naming) == ["abababab"]


def test_ctrl_types_nothing_but_altgr_does(naming):
    naming.press("ctrl+1", "ctrl+-")
    naming.send(key_events("a", pygame.KMOD_CTRL | pygame.KMOD_ALT, "ą"))
    naming.press("return")
    assert states(naming) == ["ą"]


def test_text_with_no_width_can_be_edited(naming):
    naming.write("❤\ufe0f")
    naming.press("home", "delete", "end")
    naming.write("a")
    naming.press("return")
    assert states(naming) == ["\ufe0fa"]


@pytest.mark.parametrize("mark", ["\u200e", "\u200b", "\u0301", "\ufeff"])
def test_pasted_text_may_begin_with_a_character_that_has_no_width(naming, mark):
    pygame.scrap.put_text(f"{mark}x")
    naming.press("ctrl+v", "left", "backspace", "return")
    assert states(naming) == ["x"]


@pytest.mark.slow
def test_no_editing_of_odd_text_is_a_fault(naming):
    rng = Random(0)
    pieces = [
        "\u200b",
        "\u200d",
        "\ufe0f",
        "\u0301",
        "a",
        " ",
        "😀",
        "凉",
        "ש",
        "\t",
        "\r",
        "\n",
        "<b>",
    ]
    keys = ["left", "right", "home", "end", "delete", "backspace", "shift+left", "shift+right"]
    keys += ["shift+home", "ctrl+a", "ctrl+x", "ctrl+backspace", "ctrl+delete", "ctrl+v", "ctrl+v"]
    for _ in range(150):
        pygame.scrap.put_text("".join(rng.choices(pieces, k=rng.randint(1, 3))))
        naming.press(rng.choice(keys))
        if rng.random() < 0.3:
            naming.write(rng.choice(pieces[:9]))
        if rng.random() < 0.1:
            naming.drag(naming.app.gui.entry.rect.move(rng.randint(2, 30), 0).midleft)
    assert naming.app.host.faults == []


def composing(text):
    return [pygame.Event(pygame.TEXTEDITING, text=text, start=len(text), length=0)]


def test_an_input_method_shows_its_composition_and_keeps_its_keys(naming, monkeypatch):
    places = []
    monkeypatch.setattr(pygame.key, "set_text_input_rect", places.append)
    naming.write("ab")
    naming.press("left")
    naming.send(composing("kaishi"))
    assert "akaishib" in naming.text
    gui = naming.app.gui
    assert gui.canvas.to_pixels(gui.entry.rect).colliderect(places[-1])
    naming.press("backspace", "return")
    naming.send([pygame.Event(pygame.TEXTINPUT, text="开始はじめ시작")])
    naming.press("return")
    assert states(naming) == ["a开始はじめ시작b"]


def test_a_composition_is_not_lost_when_its_box_closes(naming):
    naming.send([pygame.Event(pygame.TEXTINPUT, text="시"), *composing("작")])
    naming.app.gui.stop_typing()
    assert states(naming) == ["시작"]
