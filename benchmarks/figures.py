"""The book's figures, against plain Python loops that take the same steps one at a time."""

import time
from bisect import bisect
from collections.abc import Callable

import numpy as np

from benchmarks.reference import median_and_range
from playground.core.arrays import Floats
from playground.experiments import runner
from playground.experiments.reader import find_experiment, read_experiment
from playground.runs import many
from playground.worlds.blackjack import Blackjack

TURNS = 5


def testbed(runs: int = 2000, pulls: int = 1000, arms: int = 10) -> Floats:
    """Return figure 2.2's rewards, then whether each pull was of the best arm, for each epsilon."""
    results = np.zeros((2, 3, runs, pulls))
    for place, epsilon in enumerate((0, 0.01, 0.1)):
        for index in range(runs):
            rng = np.random.default_rng([0, index])
            means = rng.standard_normal(arms).tolist()
            rng.random()  # the seed of the drift
            best, q, counts = means.index(max(means)), [0.0] * arms, [0] * arms
            rewards, hits = [], []
            for _ in range(pulls):
                if rng.random() < epsilon:
                    arm = int(rng.random() * arms)
                else:
                    top, ties = max(q), 1
                    arm = q.index(top)
                    for other in range(arm + 1, arms):
                        if q[other] == top:
                            ties += 1
                            arm = other if rng.random() * ties < 1 else arm
                reward = means[arm] + rng.standard_normal()
                counts[arm] += 1
                q[arm] += 1 / counts[arm] * (reward - q[arm])
                rewards.append(reward)
                hits.append(arm == best)
            results[:, place, index] = rewards, hits
    return results.reshape(6, runs, pulls)


def monte_carlo_es(episodes: int = 5_000_000) -> Floats:
    """Return figure 5.2's value of each state, from Monte Carlo with exploring starts."""
    table, rng = Blackjack().table, np.random.default_rng([0, 0])
    columns = table.action_counts, table.first, table.cumulative, table.next_state, table.reward
    actions, first, cumulative, next_state, rewards = (column.tolist() for column in columns)
    q, counts = [[0.0, 0.0] for _ in actions], [[0, 0] for _ in actions]
    for _ in range(episodes):
        state = int(rng.random() * len(actions))
        while not actions[state]:
            state = int(rng.random() * len(actions))
        action, visited = int(rng.random() * 2), []
        while True:
            visited.append((state, action))
            pair = 2 * state + action
            row = bisect(cumulative, rng.random(), first[pair], first[pair + 1] - 1)
            state = next_state[row]
            if not actions[state]:
                break
            rng.random()  # against an epsilon of 0
            stick, hit = q[state]
            action = int(hit > stick or (hit == stick and rng.random() < 0.5))
        for state, action in visited:  # a hand never comes back to a state
            counts[state][action] += 1
            q[state][action] += 1 / counts[state][action] * (rewards[row] - q[state][action])
    return np.array([[max(values) for values in q]])


def against(name: str, plain_loop: Callable[[], Floats]) -> tuple[str, str, str]:
    """Time an experiment and its plain loop on one core. Both must give the same numbers."""
    experiment = read_experiment(find_experiment(name))
    many.CORES = 1
    runner.run_experiment(experiment)  # compiles
    ours, theirs = [], []
    for _ in range(TURNS):
        began = time.process_time()
        results = runner.run_experiment(experiment)
        between = time.process_time()
        expected = plain_loop()
        theirs.append(time.process_time() - between)
        ours.append(between - began)
        found = [each.values for each in results.measured or results.stills]
        np.testing.assert_array_equal(found, expected)
        del results, expected
    times = median_and_range(np.divide(theirs, ours).tolist(), ".0f")
    seconds = f"{np.median(ours):.2f} s against {np.median(theirs):.1f} s"
    return (
        f"{name.replace('-', ' ').title()}, one core",
        f"{times} times a plain loop: {seconds}",
        "20 times",
    )


def measure() -> list[tuple[str, str, str]]:
    return [against("figure-2.2", testbed), against("figure-5.2", monte_carlo_es)]
