"""A Gymnasium environment that has no table, as a world.

An episode is its seed and its actions, from which a new environment can be brought to the same
place. That is how it is rewound, saved, drawn and sent to another process.
"""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from playground.core.arrays import Observation
from playground.core.errors import PlaygroundError
from playground.core.tasks import raise_if_cancelled
from playground.worlds.continuous import ContinuousWorld, Variable, cell_of
from playground.worlds.table import Outcome
from playground.worlds.world import Dynamics, World


class LiveEnvironment:
    """A place for an environment, outside the fields that are saved and sent."""

    __slots__ = ("copies", "env")
    env: Any
    copies: bool  # a copy of the episode gets a copy of the environment, and needs no replay


@dataclass
class GymEpisode(LiveEnvironment):
    """The episode that is under way. Its `env` is None until a step or a picture needs it."""

    seed: int = 0
    actions: list[int] = field(default_factory=list)
    cut: bool = False  # by the environment itself, at the latest step
    previous: tuple[int, list[int]] = (0, [])  # the seed and actions of the episode before

    def __post_init__(self) -> None:
        self.env, self.copies = None, False

    def __reduce__(self) -> tuple[Any, ...]:
        return GymEpisode, (self.seed, self.actions, self.cut, self.previous)

    def __deepcopy__(self, memo: dict[int, Any]) -> "GymEpisode":
        twin = GymEpisode(self.seed, self.actions.copy(), self.cut, self.previous)
        if self.copies:
            twin.env, twin.copies = copy.deepcopy(self.env, memo), True
        return twin


@dataclass(frozen=True, eq=False, kw_only=True)
class GymWorld(ContinuousWorld):
    """A world whose rules are an environment's own `reset` and `step`."""

    rivals = ("ppo", "dqn")

    make: Callable[[], Any]  # a new environment, with no step limit
    space: Any  # of its observations
    variables: tuple[Variable, ...]  # type: ignore[misc]
    actions: tuple[str, ...]  # type: ignore[misc]
    env_actions: tuple[Any, ...]  # what its `step` takes for each action
    own_id: str = ""  # if it is one of Gymnasium's own, unchanged
    copies: bool = False  # whether checkpoints copy the environment, which may remember more
    seen_random: bool = False  # one action was seen to have two outcomes from one observation
    seen_returns: tuple[float, float]  # the lowest and highest, discounted, in random play
    axes: tuple[int, int]

    def init(self, rng: Generator) -> GymEpisode:
        return GymEpisode()

    def reset(self, episode: GymEpisode, rng: Generator) -> Observation:  # type: ignore[override]
        episode.previous = episode.seed, episode.actions
        return self.start(episode, int(rng.random() * 2**31))

    def start(self, episode: GymEpisode, seed: int) -> Observation:
        """Begin the episode that has this seed, and return its first observation."""
        episode.seed, episode.actions, episode.cut = seed, [], False
        try:
            if episode.env is None:
                episode.env, episode.copies = self.make(), self.copies
            return self._numbers(episode.env.reset(seed=seed)[0])
        except Exception as error:  # an environment is other people's code, and can raise anything
            raise self._failure("reset", error) from error

    def step(  # type: ignore[override]
        self, episode: GymEpisode, observation: Observation, action: int, rng: Any = None
    ) -> tuple[Observation, float, bool]:
        if episode.env is None and not self.resume(episode, observation):
            raise PlaygroundError(
                f"{self.name} cannot go on from here, because the same seed and actions gave it "
                "another episode; draw all of its random numbers from self.np_random"
            )
        try:
            seen, reward, terminated, episode.cut, _ = episode.env.step(self.env_actions[action])
            if not math.isfinite(reward := float(reward)):
                raise ValueError(f"it paid {reward}")
            episode.actions.append(int(action))
            return self._numbers(seen), reward, bool(terminated)
        except Exception as error:
            raise self._failure("step", error) from error

    def resume(self, episode: GymEpisode, observation: Observation) -> bool:
        """Replay an episode, and return whether it comes to this observation again."""
        actions = episode.actions
        if not set(actions) <= set(range(len(self.actions))):
            raise ValueError("the episode has an action that does not exist")
        again = GymEpisode()
        seen = self.start(again, episode.seed)
        for action in actions:
            raise_if_cancelled()
            seen = self.step(again, seen, action)[0]
        if repeats := np.allclose(seen, observation, rtol=1e-4, atol=1e-6):
            episode.env, episode.copies = again.env, again.copies
        return repeats

    @property
    def dynamics(self) -> Dynamics:
        discretisation, has_cells = self.discretisation, len(self.action_counts) > 1

        def reset(episode: GymEpisode, rng: Generator) -> tuple[int, Observation]:
            observation = self.reset(episode, rng)
            return cell_of(discretisation, observation), observation

        def step(episode: GymEpisode, _: int, before: Observation, action: int, __: Any) -> Outcome:
            after, reward, terminated = self.step(episode, before, action)
            return Outcome(
                cell_of(discretisation, after) if has_cells else 0, after, reward, terminated, -1
            )

        return Dynamics(self.init, reset, step)

    @staticmethod
    def own_state(state: Any) -> Any:
        return state

    @staticmethod
    def is_cut(state: GymEpisode) -> bool:
        return bool(state.cut)

    def shown_state(self, state: GymEpisode) -> GymEpisode:
        return copy.deepcopy(state)

    @property
    def is_random(self) -> bool:
        return self.seen_random

    @property
    def why_no_table(self) -> str:
        return "has no true table P" if self.warnings else "has no table P"

    @property
    def usual_axes(self) -> tuple[int, int]:
        return self.axes

    def value_range(self, gamma: float) -> tuple[float, float]:
        return self.seen_returns

    def same_rules_as(self, other: World) -> bool:
        same_id = self.own_id and self.own_id == getattr(other, "own_id", "")
        same = same_id or self.make is getattr(other, "make", None)
        return super().same_rules_as(other) and bool(same)

    def observation_space(self) -> Any:
        return copy.deepcopy(self.space)

    def observed(self, state: int, observation: Observation) -> Any:
        return _member(self.space, observation)

    def env_action(self, action: int) -> Any:
        return self.env_actions[action]

    def _numbers(self, seen: Any) -> Observation:
        numbers = tuple(np.asarray(seen, np.float64).ravel().tolist())
        if len(numbers) != len(self.variables) or not math.isfinite(sum(numbers)):
            raise ValueError(f"its observation {seen!s:.60} does not fit its observation_space")
        return numbers

    def _failure(self, method: str, error: Exception) -> PlaygroundError:
        reason = " ".join(f"{type(error).__name__}: {error}".split())
        return PlaygroundError(f"{self.name} failed in its {method}: {reason:.300}")


def _member(space: Any, numbers: Sequence[float]) -> Any:
    """Return some numbers as a member of a Gymnasium space."""
    if space.shape is None:  # a Tuple
        return tuple(_member(part, [x]) for part, x in zip(space, numbers, strict=True))
    if not space.shape and hasattr(space, "n"):
        return int(numbers[0])
    return np.array(numbers, space.dtype).reshape(space.shape)
