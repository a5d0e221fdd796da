"""The race in Compare: its verdicts, and its many seeds."""

import pytest

from playground.simulation.comparison import Comparison
from playground.simulation.simulation import Simulation


def test_a_paused_race_judges_each_agent_and_a_rewind_judges_them_again(user, tmp_path):
    (tmp_path / "row.yaml").write_text("tiles: {G: {reward: 10}}\ngrid: [S..G]")
    user.open(tmp_path / "row.yaml")
    user.do("Compare")
    race = user.simulation
    race.playback.seek(300)
    user.until(lambda: user.text.count("Found the best route. It earns 8") == 2)  # -1 - 1 + 10
    race.playback.seek(1)
    user.send([])
    assert not user.sees("Found the best route")


def test_escape_closes_the_card_of_many_seeds_and_keeps_the_race(user):
    user.open("cliff-walk")
    user.do("Compare")
    user.simulation.resize("episodes", 2)
    user.simulation.resize("runs", 2)
    user.press("m", "escape")
    assert user.workspace.screen == "compare" and not user.sees("Is it just luck?")


def test_a_network_gets_few_seeds_unless_their_number_was_given():
    race = Comparison([Simulation("cliff-walk", name) for name in ("q-learning", "sarsa")])
    deep = [Simulation("cliff-walk", name) for name in ("dqn", "sarsa")]
    assert race.sizes == {"runs": 50, "episodes": 500}
    assert race.replaced(deep).sizes == {"runs": 5, "episodes": 100}
    race.resize("runs", 20)
    assert race.replaced(deep).sizes == {"runs": 20, "episodes": 100}


@pytest.mark.slow
def test_a_race_shows_the_epsilon_that_is_in_force(user):
    user.open("cliff-walk", epsilon=0.8, epsilon_decay=0.5)
    user.do("Compare")
    user.simulation.timeline.advance(10_000, rounds=1)
    first = min(each.rounds for each in user.simulation.simulations)
    assert first == 1 and user.sees("ε is falling: now 0.4")
