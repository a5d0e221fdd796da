"""A user's class in the playground, against the same class in a bare Gymnasium loop."""

import inspect
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import playground
from playground.simulation.registry import find_learner
from playground.simulation.suggestions import load_level
from playground.worlds.world import World

SIDE, LIMIT = 100, 1000  # of the grid, and of an episode's steps
STEPS, TURNS = 300_000, 3
ALPHA, GAMMA, EPSILON = 0.5, 0.9, 0.1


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


def bare_speed(cls: Any, env: Any, steps: int) -> float:
    """Return the steps a second of the loop that a student would write."""
    began, rng = time.perf_counter(), np.random.default_rng(0)
    agent, (state, _) = cls(env.observation_space.n, 4), env.reset(seed=0)
    for _ in range(steps):
        action = agent.act(state, EPSILON, rng)
        next_state, reward, terminated, truncated, _ = env.step(action)
        agent.learn(state, action, reward, next_state, terminated, ALPHA, GAMMA)
        state = env.reset()[0] if terminated or truncated else next_state
    return steps / (time.perf_counter() - began)


def our_speeds(agent: Any, world: World, steps: int) -> tuple[float, float]:
    """Return the steps a second of `Simulation.run`, and of the same run through `train`.

    The time that a file's process takes to start is left out, as Python's is from the bare loop.
    """
    settings: Any = {"alpha": ALPHA, "gamma": GAMMA, "epsilon": EPSILON, "max_steps": LIMIT}
    launch = launch_seconds(agent)
    began = time.perf_counter() + launch
    simulation = playground.Simulation(world, agent, **settings)
    simulation.run(steps=steps)
    in_simulation = steps / (time.perf_counter() - began)
    began = time.perf_counter() + launch
    trained = playground.train(world, agent, episodes=simulation.rounds, **settings)
    return in_simulation, trained.steps.sum() / (time.perf_counter() - began)


def launch_seconds(agent: Any) -> float:
    began = time.perf_counter()
    find_learner(agent)
    return time.perf_counter() - began


def measure() -> list[tuple[str, str, str]]:
    squares = ["S" + "F" * (SIDE - 1), *["F" * SIDE] * (SIDE - 2), "F" * (SIDE - 1) + "G"]
    lake: Any = {"desc": squares, "is_slippery": False}
    envs = {
        "the cliff": gymnasium.make("CliffWalking-v1", max_episode_steps=LIMIT),
        f"{SIDE} x {SIDE}": gymnasium.make("FrozenLake-v1", max_episode_steps=LIMIT, **lake),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        imports = "import random\nfrom collections import defaultdict\nfrom typing import Any\n"
        for place, env in envs.items():
            world = load_level(env)
            for cls in (Arrays, Matrix, Pairs):
                file = Path(folder, "mine.py")
                file.write_text(f"{imports}import numpy as np\n{inspect.getsource(cls)}", "utf-8")
                for way, agent in (("as a class", cls), ("from a file", str(file))):
                    turns = [
                        np.array(our_speeds(agent, world, STEPS)) / bare_speed(cls, env, STEPS // 3)
                        for _ in range(TURNS)
                    ]
                    run, train = np.median(turns, axis=0)
                    measured = f"{train:.2f} of a bare loop in `train`, {run:.2f} in `Simulation`"
                    rows.append((f"A user's {cls.__name__} on {place}, {way}", measured, "half"))
        rows.append(
            ("Starting the process of a user's file", f"{launch_seconds(str(file)):.2f} s", "")
        )
    return rows
