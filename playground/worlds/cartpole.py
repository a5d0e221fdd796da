"""The cart-pole (Barto, Sutton and Anderson, 1983), with the dynamics of Gymnasium's CartPole."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Floats, Observation
from playground.core.kernels import kernel
from playground.levels.model import Suggestion
from playground.worlds.continuous import ContinuousWorld, Variable

TRACK_END, FALLEN = 2.4, 12 * 2 * math.pi / 360  # metres from the middle, and radians from upright
GRAVITY, FORCE, SECONDS = 9.8, 10.0, 0.02  # a step lasts a fiftieth of a second
POLE_MASS, TOTAL_MASS, HALF_LENGTH = 0.1, 1.1, 0.5
HARDEST_KNOCK = 2.0  # radians a second, which are added to the spin
# A cell hides much of the state, so a table needs small steps. It starts at the highest value.
OPTIMISTIC = {"alpha": 0.05, "initial_q": 100}
ON_CELLS = OPTIMISTIC | {"epsilon": 1, "epsilon_decay": 0.998, "episodes": 3000}
TABULAR = ("q-learning", "sarsa", "expected-sarsa", "double-q", "n-step-sarsa", "sarsa-lambda")
PLANNING = ("dyna-q", "dyna-q-plus", "prioritized-sweeping", "replay-q")
SUGGESTION = Suggestion.model_construct(
    agent="dqn",
    agents=dict.fromkeys((*TABULAR, "monte-carlo"), ON_CELLS) | dict.fromkeys(PLANNING, OPTIMISTIC),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class CartPole(ContinuousWorld):
    """A pole stands on a cart, which is pushed left or right with the same force at every step.

    Every step pays 1. The episode ends when the pole leans over 12°, or the cart leaves the track.
    """

    key = "cartpole"
    compiles = True
    rivals = ("dqn", "ppo", "semi-gradient-sarsa")
    can_be_knocked = True
    real_time = round(1 / SECONDS)
    success = "survive"
    headlines = ("Not steady yet.", "It keeps the pole up.")
    actions = ("push left", "push right")
    variables = (
        Variable("position", -TRACK_END, TRACK_END, limits=(-2 * TRACK_END, 2 * TRACK_END)),
        Variable("velocity", -2.0, 2.0, limits=(-math.inf, math.inf)),
        Variable("angle", -FALLEN, FALLEN, limits=(-2 * FALLEN, 2 * FALLEN)),
        Variable("spin", -2.0, 2.0, limits=(-math.inf, math.inf)),
    )

    name: str = "Cart-pole"
    description: str = "Each step with the pole up pays 1."
    gamma: float = 0.99
    max_steps: int = 500
    suggest: Suggestion = field(default_factory=lambda: SUGGESTION)

    def init(self, rng: Generator) -> Floats:
        """Return the strength of the latest knock, and the steps that have been taken since."""
        return np.zeros(2)

    @staticmethod
    @kernel
    def reset(world: Floats, rng: Generator) -> Observation:
        world[0] = 0
        position, velocity = rng.uniform(-0.05, 0.05), rng.uniform(-0.05, 0.05)
        return position, velocity, rng.uniform(-0.05, 0.05), rng.uniform(-0.05, 0.05)

    @staticmethod
    @kernel
    def step(
        world: Floats, observation: Observation, action: int, rng: Generator
    ) -> tuple[Observation, float, bool]:
        position, velocity, angle, spin = observation
        if world[0] and not world[1]:
            spin += float(world[0]) * HARDEST_KNOCK
        world[1] += 1
        sin, cos = math.sin(angle), math.cos(angle)
        force = FORCE if action == 1 else -FORCE
        push = (force + POLE_MASS * HALF_LENGTH * (spin * spin) * sin) / TOTAL_MASS
        inertia = HALF_LENGTH * (4 / 3 - POLE_MASS * (cos * cos) / TOTAL_MASS)
        angular_acceleration = (GRAVITY * sin - cos * push) / inertia
        acceleration = push - POLE_MASS * HALF_LENGTH * angular_acceleration * cos / TOTAL_MASS
        position, velocity = position + SECONDS * velocity, velocity + SECONDS * acceleration
        angle, spin = angle + SECONDS * spin, spin + SECONDS * angular_acceleration
        ended = abs(position) > TRACK_END or abs(angle) > FALLEN
        return (position, velocity, angle, spin), 1.0, ended

    def knock(self, state: Any, strength: float) -> None:
        self.own_state(state)[:] = strength, 0

    def shown_state(self, state: Any) -> Floats:
        return np.copy(self.own_state(state))

    def highest_return(self, max_steps: int) -> float:
        return float(max_steps)
