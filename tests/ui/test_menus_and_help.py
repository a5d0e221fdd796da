import pytest

from playground.agents.registry import AGENTS
from playground.presenters.glossary import glossary
from playground.simulation.registry import METHODS, methods_by_part
from playground.ui.display import SMALLEST
from tests.ui.legibility import faults, show_on


def test_the_parts_of_the_book_hold_every_agent_once():
    parts = [[method.name for method in methods] for methods in methods_by_part().values()]
    assert sorted(name for part in parts for name in part) == sorted(METHODS)
    firsts = (
        "action-value value-iteration q-learning dyna-q semi-gradient-sarsa reinforce dqn random"
    )
    assert [part[0] for part in parts] == firsts.split()


@pytest.mark.parametrize("screen", ["Learn", "Compare"])
def test_the_smallest_window_shows_the_whole_agent_menu_under_its_headings(user, screen):
    show_on(user, SMALLEST)
    user.open("cliff-walk")
    user.do(screen)
    user.click("Agent")
    assert "Policy gradient (chapter 13) REINFORCE Actor-critic" in user.text
    assert ("Dynamic programming" in user.text) == (screen == "Learn")
    for agent in AGENTS.values():
        assert user.control(agent.title).visible == user.control(agent.title).rect
    assert faults(user) == []


def test_the_arrows_cross_the_columns_of_the_agent_menu(user):
    user.open("cliff-walk")
    user.click("Agent")
    user.press("down", "right", "down", "return")
    assert user.simulation.title == "Sarsa"


def test_the_keys_reach_every_term_of_the_glossary(user):
    show_on(user, SMALLEST)
    user.press("f1", "right")
    seen = ""
    for _ in range(11):
        assert faults(user) == []
        seen += user.text
        user.press("page down")
    assert [term for term, meaning in glossary().items() if f"{term} {meaning}" not in seen] == []
    user.press("home")
    assert user.sees("Action What the agent can choose in a state.")


def test_the_tip_of_a_button_goes_once_it_is_pressed_until_the_mouse_comes_again(user):
    user.open("cliff-walk")
    step = user.control("Step").rect.center
    user.click("Step")
    assert user.hover(step) == ""
    user.hover((0, 0))
    assert user.hover(step) == "One step (N)"
