"""A user's class in the playground, against the same class in a bare Gymnasium loop."""

import inspect
import os
import random
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import psutil

import playground
from playground.simulation.registry import find_learner
from playground.simulation.suggestions import load_level
from playground.worlds.world import World

SIDE, LIMIT = 100, 1000  # of the grid, and of an episode's steps
STEPS, TURNS = 300_000, 3
ALPHA, GAMMA, EPSILON = 0.5, 0.9, 0.1
IMPORTS = """import random
from collections import defaultdict
from typing import Any
import numpy as np
"""


class Arrays:
    """The manual's agent: a list of NumPy rows, and the run's generator."""

    def __init__(self, n_states: int, n_actions: int) -> None:
        self.q = [np.zeros(n_actions) for _ in range(n_states)]

    def act(self, state: int, epsilon: float, rng: Any) -> Any:
        values = self.q[state]
        if rng.random() < epsilon:
            return rng.integers(len(values))
        return rng.choice(np.flatnonzero(values == values.max()))

    def learn(self, s: int, a: int, r: float, s2: int, done: bool, alpha: Any, gamma: Any) -> None:
        self.q[s][a] += alpha * (r + (0 if done else gamma * self.q[s2].max()) - self.q[s][a])


class Matrix:
    """An agent with one NumPy table, which draws from `np.random`."""

    def __init__(self, n_states: int, n_actions: int) -> None:
        self.q = np.zeros((n_states, n_actions))

    def act(self, state: int, epsilon: float, rng: Any) -> Any:
        return np.random.randint(4) if np.random.rand() < epsilon else np.argmax(self.q[state])

    def learn(self, s: int, a: int, r: float, s2: int, done: bool, alpha: Any, gamma: Any) -> None:
        self.q[s, a] += alpha * (r + (0 if done else gamma * np.max(self.q[s2])) - self.q[s, a])


class Pairs:
    """An agent with a dictionary, which draws from `random`. Its steps are the quickest."""

    def __init__(self, n_states: int, n_actions: int) -> None:
        self.q: dict[tuple[int, int], float] = defaultdict(float)

    def act(self, state: int, epsilon: float, rng: Any) -> Any:
        if random.random() < epsilon:
            return random.randrange(4)
        values = [self.q[state, action] for action in range(4)]
        return random.choice([a for a in range(4) if values[a] == max(values)])

    def learn(self, s: int, a: int, r: float, s2: int, done: bool, alpha: Any, gamma: Any) -> None:
        future = 0 if done else max(self.q[s2, action] for action in range(4))
        self.q[s, a] += alpha * (r + gamma * future - self.q[s, a])


def processor_seconds() -> float:
    """Return the processor time of this process and its children, which work by turns."""
    while True:
        ended, living = sum(os.times()[2:4]), 0.0
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                living += sum(child.cpu_times()[:2])
        if sum(os.times()[2:4]) == ended:  # A child that ended meanwhile may be in neither sum.
            return sum(os.times()[:2]) + ended + living


def bare_speed(cls: Any, env: Any, steps: int) -> float:
    """Return the steps a second of the loop that a student would write."""
    began, rng = processor_seconds(), np.random.default_rng(0)
    agent, (state, _) = cls(env.observation_space.n, 4), env.reset(seed=0)
    for _ in range(steps):
        action = agent.act(state, EPSILON, rng)
        next_state, reward, terminated, truncated, _ = env.step(action)
        agent.learn(state, action, reward, next_state, terminated, ALPHA, GAMMA)
        state = env.reset()[0] if terminated or truncated else next_state
    return steps / (processor_seconds() - began)


def our_speeds(agent: Any, world: World, steps: int) -> tuple[float, float]:
    """Return the steps a second of `Simulation.run`, and of the same run through `train`.

    The time that a file's process takes to start is left out, as Python's is from the bare loop.
    """
    settings: Any = {"alpha": ALPHA, "gamma": GAMMA, "epsilon": EPSILON, "max_steps": LIMIT}
    launch = launch_seconds(agent)
    began = processor_seconds() + launch
    simulation = playground.Simulation(world, agent, **settings)
    simulation.run(steps=steps)
    in_simulation = steps / (processor_seconds() - began)
    began = processor_seconds() + launch
    trained = playground.train(world, agent, episodes=simulation.rounds, **settings)
    return in_simulation, trained.steps.sum() / (processor_seconds() - began)


def launch_seconds(agent: Any) -> float:
    """Return how long it takes to load an agent, in a process of its own if it is a file."""
    began = processor_seconds()
    _loaded = find_learner(agent)  # Its process must not end before its time has been read.
    return processor_seconds() - began


def ratios(cls: type, from_file: Path | None, env: Any) -> Any:
    """Return our two speeds as shares of the bare loop's, each the median of a few turns."""
    if from_file:
        from_file.write_text(IMPORTS + inspect.getsource(cls), "utf-8")
    agent, world = str(from_file) if from_file else cls, load_level(env)
    turns = [
        bare_speed(cls, env, STEPS // 3) / np.array(our_speeds(agent, world, STEPS))
        for _ in range(TURNS)
    ]
    return 1 / np.median(turns, axis=0)


def measure() -> list[tuple[str, str, str]]:
    squares = ["S" + "F" * (SIDE - 1), *["F" * SIDE] * (SIDE - 2), "F" * (SIDE - 1) + "G"]
    lake: Any = {"desc": squares, "is_slippery": False}
    envs = {
        "the cliff": gymnasium.make("CliffWalking-v1", max_episode_steps=LIMIT),
        f"{SIDE} x {SIDE}": gymnasium.make("FrozenLake-v1", max_episode_steps=LIMIT, **lake),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mine.py")
        for place, env in envs.items():
            for way, source in (("as a class", None), ("from a file", file)):
                found = np.array([ratios(cls, source, env) for cls in (Arrays, Matrix, Pairs)])
                run, train = (f"{each.min():.2f} to {each.max():.2f}" for each in found.T)
                measured = f"{train} of a bare loop in `train`, {run} in `Simulation.run`"
                rows.append((f"A user's agent on {place}, {way}", measured, "half"))
        launch = f"{np.median([launch_seconds(str(file)) for _ in range(5)]):.2f} s"
    return [*rows, ("Starting the process of a user's file", launch, "")]
