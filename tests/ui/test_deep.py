"""DQN and PPO in the window and in pictures."""

import numpy as np
import pytest

from playground import Simulation
from playground.ui.display import SMALLEST
from tests.ui.legibility import faults, show_on


@pytest.mark.slow
def test_the_samples_the_axes_the_charts_and_the_strip_can_be_worked(user):
    user.open("cartpole", "dqn", hidden="8")
    user.simulation.run(steps=40)
    assert user.sees("1 of 64")
    user.press("shift+j")
    user.click("Sample before", "Axes", "position up")
    assert user.sees("63 of 64") and user.sees("The velocity and spin follow the agent.")
    assert user.hover(user.holder.page.board.panels.map.center).startswith("Near position 0")
    user.click("Loss", "Replay")
    assert user.simulation.display.chart().series[0].x[0] == 4  # the first update
    user.control("Learning rate").nudge(1)
    assert [user.simulation.settings[k] for k in ("replay", "learning_rate")] == ["off", 0.0015]
    user.do("All settings…")
    user.type("Hidden layers", "9, 9,30")
    user.press("escape")
    assert user.sees("7 of 30") and user.sees("The velocity and spin follow the agent.")


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["dqn", "ppo"])
@pytest.mark.parametrize("level", ["cartpole", "four-by-three", "racing-car"])
def test_every_view_is_legible(user, level, agent):
    user.open(level, agent)
    user.simulation.run(steps=1030)
    views = user.simulation.display.presenter.views
    for command in ("Present", "Present", *["Next view"] * (len(views) - 1), "Compare"):
        user.do(command)
        for size, theme in (SMALLEST, "light"), ((1920, 1080), "dark"):
            show_on(user, size, theme=theme)
            assert not faults(user), (command, size)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("agent", ["dqn", "ppo"])
@pytest.mark.parametrize("level", ["cartpole", "four-by-three"])
def test_weights_that_have_overflowed_can_be_drawn(level, agent):
    simulation = Simulation(level, agent)
    simulation.run(steps=512)
    for part in simulation.algorithm.state.agent:
        if hasattr(part, "weights"):
            part.weights[:] *= np.float32(1e20)
    for view in ("network", "spread", "update", "loss"):
        assert len(simulation.picture(view).image().getcolors(10**6)) > 10
    assert b"The network" in simulation.picture().encoded(".svg")
