"""Start here: Q-learning, whole, in a plain loop (Sutton and Barto, section 6.5).

Every agent in this folder is a variation on it. The real loop, in `runs/loop.py`, adds rewind,
statistics and speed, and a test shows that the two give the same run, number for number.
"""

import gymnasium
import numpy as np
from numpy.random import Generator

from playground.core.arrays import Floats


def q_learning(
    env: gymnasium.Env[int, int],
    q: Floats,
    episodes: int,
    alpha: float,
    gamma: float,
    epsilon: float,
    rng: Generator,
) -> None:
    """Improve `q`, a table with a row for each state and a column for each action, in place."""
    for _ in range(episodes):
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            # Act: now and then at random, to explore, and otherwise as the table says is best.
            if rng.random() < epsilon:
                action = int(rng.random() * len(q[state]))
            else:
                action = int(np.argmax(q[state]))

            # Step: the world answers with a reward and the next state.
            next_state, reward, terminated, truncated, _ = env.step(action)

            # Learn: move the action's value toward the reward plus the best that can follow.
            future = 0.0 if terminated else q[next_state].max()
            target = float(reward) + gamma * future
            q[state, action] += alpha * (target - q[state, action])
            state = next_state
