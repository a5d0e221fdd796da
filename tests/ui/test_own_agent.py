from playground.agents.support.user import remote
from tests.homework.submissions import Q_LEARNING, changed

ENDLESS = changed(Q_LEARNING, ("values = ", "while True: values = "))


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


def test_its_untried_actions_look_untried(user, tmp_path):
    (file := tmp_path / "mine.py").write_text(Q_LEARNING)
    user.open("cliff-walk", str(file))
    user.press("n", "n")
    assert user.simulation.display.board().tries.sum() == 2
    assert user.sees("not tried")
