"""A world unlike any that is shipped, to prove that a new one needs no other edit."""

from dataclasses import dataclass

import numpy as np

from playground.core.kernels import kernel
from playground.core.measures import Measure
from playground.core.parameters import Parameter
from playground.worlds.continuous import ContinuousWorld, Variable

NOISE = Parameter("noise", "Noise", 0.5, "How far rewards stray from their means", live=False)


@kernel
def regret(world):
    """The yield that was forgone, which is 1 for each draw from the poor well."""
    _, yields, draws = world
    return draws[0] * (1 - yields[0]) + draws[1] * (1 - yields[1])


@dataclass(frozen=True, eq=False, kw_only=True)
class Wells(ContinuousWorld):
    """Each run draws two wells, one rich and one poor. Drawing from one pays its yield, with noise.

    The world counts the draws from each. An episode ends when the clock reaches 1, after 8 steps.
    """

    key = "wells"
    actions = ("west", "east")
    variables = tuple(Variable(name, -1, 1) for name in ("clock", "well", "sun", "wind", "rain"))
    parameters = (NOISE,)
    measures = (Measure("regret", "Regret so far", regret, compiles=True),)

    name: str = "Wells"
    description: str = "One well is rich, and one is poor."
    gamma: float = 0.5
    max_steps: int = 20
    noise: float = 0.5

    def init(self, rng):
        return self.noise, rng.permutation([0.0, 1.0]), np.zeros(2)

    @staticmethod
    @kernel
    def reset(world, rng):
        return -1.0, 0.0, rng.random(), 0.0, 0.0

    @staticmethod
    @kernel
    def step(world, observation, action, rng):
        noise, yields, draws = world
        draws[action] += 1
        clock = observation[0] + 0.25
        after = clock, 2.0 * action - 1, observation[2], rng.random(), 3 * rng.random()
        return after, yields[action] + noise * (rng.random() - 0.5), clock >= 1


class CompiledWells(Wells):
    key = "compiled-wells"
    compiles = True
