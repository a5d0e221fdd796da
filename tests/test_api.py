import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import playground
from tests.teaching.grading.submissions import EXAMPLES


@pytest.mark.slow
def test_the_examples_of_the_docs_print_what_they_say(capsys):
    source = "\n".join(EXAMPLES)
    exec(source, {"__name__": "example"})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", source)


@pytest.mark.slow
def test_importing_is_light_and_only_drawing_needs_pygame():
    script = (
        "import sys, playground; assert 'numpy' not in sys.modules;"
        "playground.solve('racing-car'); playground.train('cliff-walk', episodes=2);"
        "import playground.gym; assert 'pygame' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[1])


def test_solve_marks_what_does_not_exist():
    solved = playground.solve("cliff-walk", gamma=0.9, method="policy-iteration")
    assert solved.values[36] == pytest.approx(-7.175705, abs=1e-6)
    assert solved.policy[36:38].tolist() == [0, -1]
    assert np.isnan(solved.q[37]).all()


def test_train_takes_the_flags_as_keywords():
    traces = playground.train(
        "cliff-walk", "sarsa-lambda", episodes=9, alpha=0.5, lambda_=0, max_steps=5
    )
    plain = playground.train("cliff-walk", "sarsa", episodes=9, max_steps=5)
    np.testing.assert_array_equal(traces.q, plain.q)
    assert plain.steps.max() == 5
    assert (plain.returns[plain.cut] == -5).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: playground.load("clif-walk"), "cliff-walk"),
        (lambda: playground.solve("mountain-car"), "no table to solve"),
        (lambda: playground.solve("cliff-walk", gamma=2), "gamma must be"),
        (lambda: playground.train("cliff-walk", alhpa=1), "did you mean 'alpha'"),
        (lambda: playground.train("cliff-walk", episodes=-1), "episodes must be"),
        (lambda: playground.train("cliff-walk", object()), "not an instance"),
    ],
)
def test_bad_input_raises_the_one_error(call, message):
    with pytest.raises(playground.PlaygroundError, match=message):
        call()


@pytest.mark.slow
@pytest.mark.parametrize("level", ["cliff-walk", "racing-car", "gym:Taxi-v4"])
def test_results_show_as_pictures(level):
    for result in (playground.solve(level), playground.train(level, episodes=1, max_steps=9)):
        assert result._repr_png_().startswith(b"\x89PNG")


@pytest.mark.slow
def test_pictures_go_on_after_pygame_quits():
    script = (
        "import playground, pygame; sim = playground.Simulation('cliff-walk')\n"
        "sim.picture().image()\n"
        "for end in pygame.quit, pygame.font.quit, lambda: (pygame.quit(), pygame.font.init()):\n"
        "    end(); sim.run(steps=50); sim.picture().image(); sim.picture().encoded('.svg')"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[1])


@pytest.mark.parametrize("agent", ["q-learning", "value-iteration", "policy-evaluation"])
@pytest.mark.parametrize("name", ["q", "values", "policy"])
def test_writing_to_a_simulations_arrays_is_an_error(agent, name):
    with pytest.raises(ValueError, match="read-only"):
        getattr(playground.Simulation("cliff-walk", agent), name)[:] = 1


def test_a_count_may_be_a_whole_float():
    learner = playground.Simulation("racing-car", max_steps=1e1)
    learner.run(steps=1e3)
    learner.seek(np.float64(2e1))
    assert learner.steps == 20
    planner = playground.Simulation("racing-car", "value-iteration")
    planner.run(sweeps=1e1)
    assert planner.rounds == 10
    assert playground.train("cliff-walk", episodes=1e1, runs=1e0).returns.shape == (1, 10)
    assert playground.solve("racing-car", sweeps=1e1)._planned().rounds == 10
    for count in (1.5, -1.0, np.inf, np.nan, "3"):
        with pytest.raises(playground.PlaygroundError, match="whole number"):
            learner.run(steps=count)


@pytest.mark.parametrize(
    ("asked", "caption"),
    [
        ({}, "Value iteration, converged"),
        ({"method": "policy-iteration"}, "Policy iteration, converged"),
        ({"policy": "uniform", "sweeps": 2}, "Policy evaluation, 2 sweeps"),
    ],
)
def test_a_solved_picture_names_its_method(asked, caption):
    assert playground.solve("racing-car", **asked)._planned().caption == caption
