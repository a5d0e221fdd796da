"""The sentence above the board is always about the step that the board shows."""

import re

import pytest

from playground import Simulation
from playground.presenters.learner import LearnerPresenter

OPEN_FIELD = (
    "gamma: 0.99\ngrid: |\n  S" + "." * 11 + ("\n  " + "." * 12) * 10 + "\n  " + "." * 11 + "G"
)


@pytest.mark.slow
@pytest.mark.parametrize("large", [False, True])
def test_in_a_fast_run_the_sentence_the_card_and_the_board_are_of_one_step(
    user, tmp_path, monkeypatch, large
):
    level = tmp_path / "field.yaml" if large else "two-exits"
    (tmp_path / "field.yaml").write_text(OPEN_FIELD)
    board_of, steps = LearnerPresenter.board, {}

    def board(presenter, *given):
        made = board_of(presenter, *given)
        steps[id(made)] = made, presenter.run.steps
        return made

    monkeypatch.setattr(LearnerPresenter, "board", board)
    user.open(level, "q-learning")
    user.settle()
    view, painted = user.holder.page.board.view, []
    draw = view.draw
    monkeypatch.setattr(view, "draw", lambda *given: (painted.append(given[2]), draw(*given)))
    user.simulation.playback.set_speed(10 if large else 8)
    user.do("Run")
    twin, judged = Simulation(level), set()
    for _ in range(90):
        user.send([])
        twin.seek(steps[id(painted[-1])][1])
        assert twin.display.card().sentence in user.text
        if found := re.search(r"(Still lost|Found (a|the best) route)\.", user.text):
            assert f"{twin.verdict.headline} {twin.verdict.reason.split('. ')[0]}" in user.text
            judged.add(found[0])
        else:
            assert (large and "how good" in user.text) or not twin.steps
    assert large or len(judged) > 1
