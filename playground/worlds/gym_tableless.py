"""The functions that examine a Gymnasium environment with no table, and make its `GymWorld`."""

import copy
import itertools
import math
import random
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random.mtrand import get_bit_generator, set_bit_generator

from playground.core.arrays import Floats
from playground.core.tasks import raise_if_cancelled
from playground.levels.model import Suggestion
from playground.worlds.continuous import Variable
from playground.worlds.gym_world import GymWorld

GAMMA, USUAL_LIMIT = 0.99, 1000
SAMPLED_STEPS = 1000  # of random play, which shows the usual range of an unbounded number
UNBOUNDED = 1e6  # a bound that is further out than this says nothing of the usual range
MOST_NUMBERS, MOST_ACTIONS = 512, 1000
SUGGESTION = Suggestion.model_construct(agent="ppo")
# Gymnasium's own environments that have no table, with the names of their numbers and actions.
OWN = {
    "CartPole": ("position, velocity, angle, spin", "push left, push right"),
    "MountainCar": ("position, velocity", "left, coast, right"),
    "Acrobot": ("cos θ₁, sin θ₁, cos θ₂, sin θ₂, spin₁, spin₂", "torque −1, no torque, torque +1"),
    "LunarLander": (
        "x, y, x velocity, y velocity, angle, spin, left leg, right leg",
        "no engine, left engine, main engine, right engine",
    ),
    "Blackjack": ("sum, dealer, usable ace", "stick, hit"),
}


class RandomPlay(NamedTuple):
    """What an environment did in some steps of random actions."""

    observations: Floats
    returns: list[float]  # from each step on, discounted
    limit: int | None  # the step at which it cut its episodes, if it always cut them there
    is_random: bool


class Repeatable:
    """An environment whose draws from `np.random` and `random` follow each episode's seed.

    What it prints goes to standard error.
    """

    _lock = threading.RLock()  # The modules have one state each, for all threads.

    def __init__(self, env: Any, uses_random: bool) -> None:
        self.env, self.uses_random = env, uses_random
        self._rng = np.random.default_rng(0)

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped

    def render(self) -> Any:
        return self.env.render()

    def reset(self, seed: int) -> Any:
        self._rng = np.random.default_rng([seed, 1])
        return self._call(self.env.reset, seed=seed)

    def step(self, action: Any) -> Any:
        return self._call(self.env.step, action)

    def _call(self, method: Callable[..., Any], *given: Any, **named: Any) -> Any:
        with self._lock, redirect_stdout(sys.stderr):
            numpy, python = get_bit_generator(), self.uses_random and random.getstate()
            set_bit_generator(self._rng.bit_generator)
            if python:
                random.seed(self._rng.random())
            try:
                return method(*given, **named)
            finally:
                set_bit_generator(numpy)
                if python:
                    random.setstate(python)


def tableless_world(env: Any, name: str, by_id: bool, warnings: tuple[str, ...] = ()) -> GymWorld:
    """Return the world of an environment, or raise ValueError with the reason why it has none.

    The environment itself is left alone. Runs get new ones from its id, or else copies.
    """
    import gymnasium
    from gymnasium.vector.utils import CloudpickleWrapper

    actions, (low, high, whole) = env_actions(env), _bounds(env.observation_space)
    source = partial(gymnasium.make, env.spec) if by_id else partial(copy.deepcopy, copy_of(env))
    drawn = random.getstate()
    play = _random_play(_prepared(source, False), actions, len(low))
    if uses_random := random.getstate() != drawn:
        random.setstate(drawn)
        play = _random_play(_prepared(source, True), actions, len(low))
    own = _is_own(env) and (by_id or _is_unchanged(source(), play, actions))
    make = partial(_prepared, source, None if own else uses_random)
    numbers = ["state"] if whole == [True] else [f"x[{k}]" for k in range(len(low))]
    names = numbers, [str(np.squeeze(each)) for each in actions]
    if own:
        names = OWN[env.spec.name][0].split(", "), OWN[env.spec.name][1].split(", ")
    return GymWorld(
        name=name,
        description="A Gymnasium environment.",
        gamma=GAMMA,
        max_steps=time_limit(env) or play.limit or USUAL_LIMIT,
        suggest=SUGGESTION,
        warnings=warnings,
        make=CloudpickleWrapper(make),
        space=env.observation_space,
        variables=tuple(map(_variable, names[0], low, high, whole, play.observations.T)),
        actions=tuple(names[1]),
        env_actions=actions,
        seen_random=play.is_random and all(whole),
        seen_returns=(min(0, *play.returns), max(0, *play.returns)),
        axes=_axes(play.observations),
        own_id=env.spec.id if own else "",
        copies=not own and _can_be_copied(make()),
    )


def is_own_id(env_id: object) -> bool:
    """Return whether an id names one of Gymnasium's own environments, and so no other code."""
    import gymnasium

    spec = gymnasium.registry.get(str(env_id))
    return bool(spec and spec.name in OWN and str(spec.entry_point).startswith("gymnasium.envs."))


def layers(env: Any) -> Iterator[Any]:
    """Yield each wrapper from the outside in, and last the environment itself."""
    import gymnasium

    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env
    yield env


def without_added_wrappers(env: Any) -> Any:
    """Return an environment without the outer wrappers that `gymnasium.make` adds."""
    from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

    added = OrderEnforcing, PassiveEnvChecker, TimeLimit
    return next(layer for layer in layers(env) if not isinstance(layer, added))


def time_limit(env: Any) -> int | None:
    """Return the lowest limit of its `TimeLimit` wrappers."""
    limits = (getattr(layer, "_max_episode_steps", None) for layer in layers(env))
    return min((int(limit) for limit in limits if limit), default=None)


def _prepared(source: Callable[[], Any], uses_random: bool | None) -> Any:
    """Return a new environment that shows nothing, and leaves the step limit to the run."""
    from gymnasium.wrappers import TimeLimit

    env = without_added_wrappers(source())
    env.unwrapped.render_mode = None
    for layer in layers(env):
        if isinstance(layer, TimeLimit):
            layer._max_episode_steps = sys.maxsize
    return env if uses_random is None else Repeatable(env, uses_random)


def copy_of(env: Any) -> Any:
    """Return a copy of an environment, without what it has kept from drawing itself."""
    drawing = {
        id(part): None
        for part in vars(env.unwrapped).values()
        if type(part).__name__ in ("Surface", "Clock", "Font")
    }
    try:
        return copy.deepcopy(env, drawing)
    except Exception as error:
        raise ValueError(
            f"each run needs its own, and it cannot be copied ({error}); "
            "register it with gymnasium.register, and name it as gym:ID"
        ) from error


def _can_be_copied(env: Any) -> bool:
    """Return whether a copy of an environment stands where the original does."""
    from gymnasium.utils import EzPickle

    try:
        env.reset(seed=0)
        return not isinstance(copy.deepcopy(env).unwrapped, EzPickle)  # whose copy starts afresh
    except Exception:
        return False


def _is_own(env: Any) -> bool:
    """Return whether an environment was made from one of Gymnasium's own ids, and nothing more."""
    import gymnasium

    if not (env.spec and is_own_id(env.spec.id) and without_added_wrappers(env) is env.unwrapped):
        return False
    given = {key: value for key, value in env.spec.kwargs.items() if key != "render_mode"}
    return bool(given == gymnasium.spec(env.spec.id).kwargs)


def _is_unchanged(env: Any, play: RandomPlay, actions: tuple[Any, ...]) -> bool:
    """Return whether an environment has the attributes, and the episodes, of a new one."""
    import gymnasium

    fresh = _prepared(partial(gymnasium.make, env.spec.id), None)
    again = _random_play(fresh, actions, play.observations.shape[1])
    _random_play(env := _prepared(lambda: env, None), actions, play.observations.shape[1])
    plain = {k: v for k, v in vars(env).items() if isinstance(v, int | float | str)}
    same = np.array_equal(play.observations, again.observations) and play.returns == again.returns
    return same and all(getattr(fresh, name, value) == value for name, value in plain.items())


def env_actions(env: Any) -> tuple[Any, ...]:
    """Return every action as the environment's `step` takes it, or refuse its spaces."""
    from gymnasium import spaces

    if not (hasattr(env, "action_space") and hasattr(env, "observation_space")):
        raise ValueError("it needs an observation_space and an action_space")
    _bounds(env.observation_space)
    space = env.action_space
    if isinstance(space, spaces.Box):
        raise ValueError("its actions are continuous, and the agents here pick among discrete ones")
    if not isinstance(space, spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary):
        raise ValueError(f"its actions are a {type(space).__name__}; they must be Discrete")
    low, high, _ = _bounds(space)
    ranges = [range(int(first), int(last) + 1) for first, last in zip(low, high, strict=True)]
    if math.prod(map(len, ranges)) > MOST_ACTIONS:
        raise ValueError(f"it has over {MOST_ACTIONS:,} actions")
    if isinstance(space, spaces.Discrete):
        return tuple(ranges[0])
    choices = itertools.product(*ranges)
    return tuple(np.array(each, space.dtype).reshape(space.shape) for each in choices)


def _bounds(space: Any) -> tuple[list[float], list[float], list[bool]]:
    """Return the lowest and highest value of each number in a space, and which are whole."""
    from gymnasium import spaces

    if isinstance(space, spaces.Tuple):
        parts = [_bounds(part) for part in space.spaces]
        if parts and all(len(part[0]) == 1 for part in parts):
            return [p[0][0] for p in parts], [p[1][0] for p in parts], [p[2][0] for p in parts]
    if isinstance(space, spaces.Box):
        low, high = space.low, space.high
    elif isinstance(space, spaces.Discrete):
        low, high = space.start, space.start + space.n - 1
    elif isinstance(space, spaces.MultiDiscrete):
        low, high = space.start, space.start + space.nvec - 1
    elif isinstance(space, spaces.MultiBinary):
        low, high = np.zeros(space.shape), np.ones(space.shape)
    else:
        raise ValueError(
            f"its observations are a {type(space).__name__}, and not a number, a tuple of numbers "
            "or a vector; wrap it in gymnasium.wrappers.FlattenObservation"
        )
    if np.ndim(low) > 2 or (np.ndim(low) == 2 and np.size(low) > MOST_NUMBERS):
        raise ValueError("its observations are images, and the agents here take only vectors")
    if not 0 < np.size(low) <= MOST_NUMBERS:
        raise ValueError(
            f"it has {np.size(low):,} numbers in an observation, not 1 to {MOST_NUMBERS}"
        )
    whole = np.dtype(space.dtype).kind in "iub"
    return np.ravel(low).tolist(), np.ravel(high).tolist(), [whole] * np.size(low)


def _random_play(env: Any, actions: tuple[Any, ...], count: int) -> RandomPlay:
    seen, rewards, lengths, cuts = [copy.copy(env.reset(seed=0)[0])], [], [0], []
    outcomes = set()
    for action in np.random.default_rng(0).integers(len(actions), size=SAMPLED_STEPS).tolist():
        raise_if_cancelled()
        observation, reward, terminated, truncated, _ = env.step(actions[action])
        seen.append(copy.copy(observation))
        rewards.append(float(reward))
        outcomes.add(
            (np.asarray(seen[-2]).tobytes(), action, np.asarray(seen[-1]).tobytes(), rewards[-1])
        )
        lengths[-1] += 1
        if truncated and not terminated:
            cuts.append(lengths[-1])
        if terminated or truncated:
            seen.append(copy.copy(env.reset(seed=len(lengths))[0]))
            lengths.append(0)
    rows = [np.asarray(each, np.float64).ravel() for each in seen]
    if odd := [row for row in rows if len(row) != count or not np.isfinite(row).all()]:
        raise ValueError(f"its observation {odd[0]!s:.60} does not fit its observation_space")
    ends = set(itertools.accumulate(lengths))
    for step in range(len(rewards) - 1, 0, -1):
        rewards[step - 1] += 0 if step in ends else GAMMA * rewards[step]
    limit = cuts[0] if set(cuts) == {max(lengths)} else None
    is_random = len({outcome[:2] for outcome in outcomes}) < len(outcomes)
    return RandomPlay(np.array(rows), rewards, limit, is_random)


def _axes(seen: Floats) -> tuple[int, int]:
    """Return the last two variables, but pass over any that only switch on and off."""
    order = sorted(range(seen.shape[1]), key=lambda k: len(set(seen[:, k].tolist())) > 2)
    return min(order[-2:]), max(order[-2:])


def _variable(name: str, low: float, high: float, whole: bool, seen: Floats) -> Variable:
    """Return a variable. Where it has no bound, random play shows how far it usually goes."""
    limits, least, most = (low, high), float(seen.min()), float(seen.max())
    if least < 0 < most:
        least, most = min(least, -most), max(most, -least)
    digits = 0 if whole else 1 - math.floor(math.log10(most - least or 1))
    if low < -UNBOUNDED:
        low = math.floor(least * 10**digits) / 10**digits
    if high > UNBOUNDED:
        high = math.ceil(most * 10**digits) / 10**digits
    high = high if high > low else low + 1
    decimals = 0 if whole else min(6, max(2, 2 - math.floor(math.log10(high - low))))
    return Variable(name, float(low), float(high), decimals, limits, whole)
