"""The limits that the manual gives: each takes its very number, and refuses one more by name.

The limits of a level's file, grid and graph are in levels/test_reader.py.
"""

import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import playground
from playground.core.errors import PlaygroundError
from playground.experiments.plan import plans_of
from playground.experiments.reader import parse_experiment
from playground.levels.reader import level_of_dict
from playground.teaching.grading.private_copy import private_copy
from playground.teaching.lessons.reader import parse_lesson

ROW = {"grid": ["S.G"]}


def level(**keys):
    return level_of_dict(ROW | keys)


def experiment(**keys):
    text = json.dumps({"level": ROW, "agents": ["sarsa"], "episodes": 2, "runs": 1} | keys)
    return plans_of(parse_experiment(text.encode(), Path("f.yaml")))


def lesson(*steps):
    return parse_lesson(json.dumps({"steps": steps}).encode(), Path("f.yaml"))


def setting(agent, world="cliff-walk", **settings):
    return playground.Simulation(world, agent, **settings)


def alphas(count):
    return {"alpha": [(k + 1) / 1000 for k in range(count)]}


def changes(count):
    return [{"step": k + 1, "rules": {"step_reward": -k}} for k in range(count)]


class Spaces(gymnasium.Env):
    """An environment of any size, in which nothing happens."""

    def __init__(self, numbers=1, actions=2):
        self.observation_space = gymnasium.spaces.Box(0, 1, (numbers,))
        self.action_space = gymnasium.spaces.MultiDiscrete([actions, 1])

    def reset(self, seed=None, options=None):
        return np.zeros(self.observation_space.shape, np.float32), {}

    def step(self, action):
        return self.reset()[0], 0.0, True, False, {}


LIMITS = {
    "things": (6, lambda n: level(tiles={"$": {"once": True}}, grid=["S" + "$" * n])),
    "a key's name": (20, lambda n: level(tiles={"k": {"gives": "k" * n}})),
    "wind": (500, lambda n: level(wind=[-n, 0, n])),
    "a reward": (10**9, lambda n: level(step_reward=n)),
    "a level's step limit": (10**7, lambda n: level(max_steps=n)),
    "a reward in a table": (10**9, lambda n: playground.from_table([[[(1, 0, n, False)]]])),
    "trials": (200, lambda n: experiment(sweep=alphas(n), plot="sweep")),
    "changes": (20, lambda n: experiment(changes=changes(n), episodes=None, steps=50)),
    "lines": (16, lambda n: experiment(sweep=alphas(n))),
    "panels": (12, lambda n: experiment(panels=[{"title": "One"}] * n)),
    "routes": (4, lambda n: experiment(sweep=alphas(n), show="routes")),
    "a caption": (1000, lambda n: experiment(caption="x" * n)),
    "runs": (100_000, lambda n: experiment(runs=n)),
    "a lesson's steps": (200, lambda n: lesson(*[{"say": "Hello"}] * n)),
    "a lesson's text": (1200, lambda n: lesson({"say": "x" * n})),
    "a lesson's run": (20_000_000, lambda n: lesson({"run": {"steps": n}})),
    "alpha": (1, lambda n: setting("q-learning", alpha=n)),
    "a linear agent's alpha": (3, lambda n: setting("semi-gradient-sarsa", alpha=n)),
    "the gradient bandit's alpha": (4, lambda n: setting("gradient-bandit", "bandit", alpha=n)),
    "layers": (4, lambda n: setting("dqn", "cartpole", hidden=",".join("2" * n))),
    "units": (1024, lambda n: setting("ppo", "cartpole", hidden=str(n))),
    "observed numbers": (512, lambda n: playground.load(Spaces(numbers=n))),
    "an environment's actions": (1000, lambda n: playground.load(Spaces(actions=n))),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_allowed_and_one_more_is_refused(name):
    limit, make = LIMITS[name]
    assert make(limit)
    with pytest.raises(PlaygroundError, match=rf"\b{limit:,}\b"):
        make(limit + 1)


def test_a_long_text_is_counted_in_characters():
    with pytest.raises(PlaygroundError, match="say is over the limit of 1,200 characters"):
        lesson({"say": "x" * 1201})


@pytest.mark.slow
def test_a_submission_that_is_too_large_does_not_blame_its_last_file(tmp_path):
    (file := tmp_path / "notes.txt").touch()
    with pytest.raises(PlaygroundError, match=r"^it holds over the limit of 2,000 files"):
        private_copy({f"{k}.txt": file for k in range(2001)}).__enter__()
