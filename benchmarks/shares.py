"""With no flags, how close each tabular learner's policy comes to the best.

A policy's share is how much of the way it earns from the uniform policy's start value to the
optimum. The policy is the greedy one, or the stochastic one that a policy gradient learns.
`python -m benchmarks.shares` prints the median over 20 seeds, level by
level, for the agents that are named, or for all.
"""

import sys

import numpy as np

from playground.levels.library import shipped_levels
from playground.worlds.load import load_world
from tests.agents.training import LEARNERS, POLICY_GRADIENTS, random_grid, shares, trained

SEEDS = 20


def main() -> None:
    names = sys.argv[1:] or [*LEARNERS, *POLICY_GRADIENTS]
    print("| Level |", " | ".join(names), "|")
    print("|---" * (len(names) + 1) + "|")
    for path in shipped_levels():
        world = load_world(path).finite
        assert world
        found = [shares(world, [trained(world, n, s) for s in range(SEEDS)]) for n in names]
        cells = [f"{np.median(each):.2f}" for each in found]
        cells[0] += f" ({(found[0] >= 0.9).sum()} of {SEEDS} at 0.9)"
        print(f"| {path.stem} |", " | ".join(cells), "|", flush=True)
    grids = [random_grid(seed) for seed in range(40)]
    medians = [
        [np.median(shares(w, [trained(w, name, s) for s in range(SEEDS)])) for w in grids]
        for name in names
    ]
    print(
        "| The worst of 40 random grids |", " | ".join(f"{np.nanmin(m):.2f}" for m in medians), "|"
    )


if __name__ == "__main__":
    main()
