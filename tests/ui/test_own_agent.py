import numpy as np
import pytest

from playground.student_code import remote
from tests.teaching.grading.submissions import Q_LEARNING, changed
from tests.ui.events import key_events

ENDLESS = changed(Q_LEARNING, ("values = ", "while True: values = "))


@pytest.mark.slow
def test_the_window_goes_on_through_an_endless_loop_and_names_its_line(user, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "STEP_SECONDS", 1)
    (file := tmp_path / "mine.py").write_text(ENDLESS)
    user.open("cliff-walk", str(file))
    user.press("space")
    assert user.simulation.playback.playing  # that frame came back with the loop still going
    assert user.waits_to_see("mine.py:9")
    assert not user.simulation.playback.playing
    monkeypatch.setattr(remote, "STEP_SECONDS", 60)
    file.write_text(Q_LEARNING)
    user.press("r", "n")
    assert user.simulation.steps == 1


@pytest.mark.slow
def test_its_untried_actions_look_untried(user, tmp_path):
    (file := tmp_path / "mine.py").write_text(Q_LEARNING)
    user.open("cliff-walk", str(file))
    user.press("n", "n")
    assert user.simulation.display.board().tries.sum() == 2
    assert user.sees("not tried")


@pytest.mark.slow
@pytest.mark.parametrize("edit", ["paint", "slider"])
def test_frames_go_on_while_it_is_set_up_for_an_edited_level(user, tmp_path, edit):
    hold, held = tmp_path / "hold", tmp_path / "held"
    waits = f"""
import pathlib, time

class Waits(MyAgent):
    def __init__(self, *args, **kwargs):
        while pathlib.Path({str(hold)!r}).exists():
            pathlib.Path({str(held)!r}).touch()
            time.sleep(0.01)
        super().__init__(*args, **kwargs)
"""
    (file := tmp_path / "mine.py").write_text(Q_LEARNING + waits, "utf-8")
    user.open("cliff-walk", f"{file}:Waits")
    user.press("n", "n")
    before = user.simulation
    if edit == "paint":
        user.press("e")
        user.drag(user.cell(0, 5))
        hold.touch()
        user.app.frame(key_events("e"), 0)
    else:
        user.press("u")
        user.holder.page.sliders.live.keep_learning = True
        hold.touch()
        user.type("Step reward value", "-2")
    user.until(held.exists)  # frames are drawn while its `__init__` is still running
    hold.unlink()
    user.until(lambda: user.workspace.learn is not before)
    assert not user.app.host.errors
    assert user.simulation.steps == 2
    assert (user.simulation.algorithm.q == before.algorithm.q).all()


@pytest.mark.slow
def test_a_clicked_value_lists_its_updates(user, tmp_path):
    (file := tmp_path / "mine.py").write_text(Q_LEARNING)
    user.open("cliff-walk", str(file))
    user.press("right", "left", "right", "left")
    user.drag(user.cell(3, 0) + (28, 0))
    assert user.waits_to_see("3 −50 → −75 1 0 → −50")


@pytest.mark.slow
def test_in_compare_it_learns_what_it_does_alone(user, tmp_path):
    (file := tmp_path / "mine.py").write_text(Q_LEARNING)
    user.open("cliff-walk", str(file))
    alone = user.simulation.restarted()
    user.do("Compare")
    playback, lanes = user.simulation.playback, user.simulation.simulations
    for step in (3000, 1234):
        playback.seek(step)
        user.until(lambda: not playback.seeking)
        alone.seek(step)
        assert [lane.steps for lane in lanes] == [step] * len(lanes)
        np.testing.assert_array_equal(lanes[0].q, alone.q)
