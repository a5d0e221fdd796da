"""Importing this registers `playground/Level-v0`: any level as a Gymnasium environment."""

import operator
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import InvalidAction, ResetNeeded

from playground.api import load
from playground.core.errors import PlaygroundError
from playground.runs.settings import MAX_STEPS
from playground.worlds.world import World


class LevelEnv(gymnasium.Env[Any, Any]):
    """A world as an environment. Observations are state numbers, or a continuous world's vectors.

    Where a state has fewer actions than the action space, the numbers wrap around, so that any
    sampled action is legal. `info["action_mask"]` marks the state's own.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 8}  # noqa: RUF012 (Gymnasium's form)

    def __init__(
        self,
        level: str | Path | World = "shipped:cliff-walk",
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise PlaygroundError(f"render_mode must be rgb_array or None, not {render_mode!r}")
        self.world, self.render_mode = load(level), render_mode
        self.max_steps = MAX_STEPS.check(self.world.max_steps if max_steps is None else max_steps)
        states, self._width = self.world.q_shape
        self.action_space = spaces.Discrete(self._width)
        self.observation_space = self.world.observation_space()
        if self.world.finite:
            table = self.world.finite.table
            self.initial_state_distrib = np.bincount(table.starts, table.start_probability, states)
        self._actions, self._counts = range(self._width), self.world.action_counts.tolist()
        self._masks = list(np.tri(self._width + 1, self._width, -1, np.int8))  # by action count
        self._dynamics = self.world.dynamics
        self._own = self._dynamics.init(rng := np.random.default_rng(0))
        self._state, self._numbers = self._dynamics.reset(self._own, rng)
        self._time, self._ended = 0, True

    @cached_property
    def P(self) -> dict[int, dict[int, list[tuple[float, int, float, bool]]]]:
        """`P[state][action]` lists (probability, next state, reward, terminated).

        As in Gymnasium's own, a state where no agent acts leads to itself, and ends.
        """
        if not self.world.finite:
            raise AttributeError(f"{self.world.name} {self.world.why_no_table}, and so no table P")
        return {
            state: {
                action: self.world.transitions(state, action % count)
                if count
                else [(1.0, state, 0.0, True)]
                for action in range(self._width)
            }
            for state, count in enumerate(self._counts)
        }

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:  # a seed begins a new run, for which the world is drawn afresh
            self._own = self._dynamics.init(self.np_random)
        self._state, self._numbers = self._dynamics.reset(self._own, self.np_random)
        self._time, self._ended = 0, False
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if self._ended:
            raise ResetNeeded("no episode is under way; call reset()")
        try:  # this is several times as fast as asking the action space
            own = self._actions.index(operator.index(action)) % self._counts[self._state]
        except (TypeError, ValueError):
            problem = f"an action is a whole number below {self._width}, not {action!r}"
            raise InvalidAction(problem) from None
        outcome = self._dynamics.step(self._own, self._state, self._numbers, own, self.np_random)
        self._state, self._numbers = outcome.next_state, outcome.next_observation
        self._time += 1
        self._ended = bool(outcome.terminated)
        cut = self.world.is_cut(self._own) or self._time >= self.max_steps
        truncated = cut and not self._ended
        return self._observation(), float(outcome.reward), self._ended, truncated, self._info()

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from playground.drawing.pictures import world_rgb

        return world_rgb(self.world, int(self._state), self._numbers)

    def _observation(self) -> Any:
        return self.world.observed(self._state, self._numbers)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._masks[self._counts[self._state]].copy()}


class OneStepLimit(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """A `max_episode_steps` that is given to `make` replaces the level's own limit."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        super().__init__(env)
        spec, level = env.spec, env.unwrapped
        assert spec and isinstance(level, LevelEnv)
        if spec.max_episode_steps and spec.kwargs.get("max_steps") is None:
            level.max_steps = spec.max_episode_steps


gymnasium.register(
    "playground/Level-v0",
    entry_point="playground.gym:LevelEnv",
    additional_wrappers=(OneStepLimit.wrapper_spec(),),
)
