import pygame
import pytest

from playground.ui.kit.keyboard import names_of

SHIFT = pygame.KMOD_SHIFT


def press(key, place, typed="", mod=0):
    scancode = getattr(pygame, f"KSCAN_{place}")
    return pygame.Event(pygame.KEYDOWN, key=ord(key), scancode=scancode, mod=mod, unicode=typed)


@pytest.mark.parametrize(
    ("event", "name"),
    [
        pytest.param(press("+", "1", "+"), "+", id="Czech plus"),
        pytest.param(press("1", "1", "+"), "+", id="Czech plus, with digits for key codes"),
        pytest.param(press("+", "1", "1", SHIFT), "1", id="Czech one"),
        pytest.param(press("1", "1", "+", SHIFT), "+", id="Swiss plus"),
        pytest.param(press("3", "3", "+", SHIFT), "+", id="Hungarian plus"),
        pytest.param(press("4", "4", "+", SHIFT), "+", id="Turkish plus"),
        pytest.param(press("6", "6", "-"), "-", id="French minus"),
        pytest.param(press("&", "1", "&"), "1", id="French one"),
        pytest.param(press("т", "N", "т"), "N", id="Russian N"),
    ],
)
def test_a_key_is_what_it_types(user, event, name):
    assert names_of(event)[0] == name


def test_a_letter_with_a_command_wins_over_its_place_in_wasd(user):
    user.open("cliff-walk")
    user.send([press("z", "W", "z")])  # AZERTY
    assert user.sees("you chose up")
    user.send([press("r", "S", "r")])  # Colemak
    assert user.sees("Episode 1 step 0")
    user.send([press("e", "D", "e")])  # Dvorak
    assert user.sees("Undo")


def test_a_held_key_repeats_once_a_frame_however_slow_that_is(user):
    user.open("cliff-walk")
    user.send([press("n", "N", "n")], 0.25)
    assert user.simulation.steps == 1
    user.send([], 5)
    user.send([pygame.Event(pygame.KEYUP, scancode=pygame.KSCAN_N)], 5)
    assert user.simulation.steps == 2


def test_a_text_box_does_not_leave_pygames_own_repeat_on(user):
    user.open("cliff-walk")
    user.click("Step size α value")
    assert pygame.key.get_repeat() == (0, 0)


def test_a_mac_is_told_cmd_and_needs_no_fn_key(user, monkeypatch):
    user.open("cliff-walk")
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "darwin")
        user.press("h")
        assert "Cmd+S" in user.text
    needs_fn = {"Home", "End", "Page Up", "Page Down", "F1", "F11"}
    assert all(set(each.keys) - needs_fn for each in user.app.commands() if each.keys)


def test_an_input_method_is_on_only_in_a_text_box(user, monkeypatch):
    calls = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("off"))
    user.open("cliff-walk")
    user.send([pygame.Event(pygame.TEXTEDITING, text="ㅜ", start=0, length=1)])
    user.type("Step size α value", "0.3")
    assert calls == ["off", "on", "off"]
