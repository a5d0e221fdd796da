"""This module gives a student's class or function its settings and episodes, and reads its table.

Nothing is ever written into the student's code. It is made or called afresh for each script.
"""

import inspect
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np

from playground.core.arrays import Floats
from playground.student_code.classes import WIDTHS, Caller, UserClass, arguments_of
from playground.student_code.code import AgentError, Where, guarded, raise_located
from playground.student_code.instance import WHOLE_NUMBERS, bad_action, sizes_of
from playground.student_code.names import SETTINGS, SIZES, START, attributes
from playground.student_code.table import MISFITS, table_name
from playground.teaching.grading.environment import (
    END,
    SCRIPTED,
    STATES,
    STEP_RESULTS,
    RecordingEnvironment,
    Script,
    ScriptEnded,
    Step,
)
from playground.teaching.grading.functions import (
    PolicyTable,
    UserFunction,
    results_in,
    setting_among,
    switches_among,
)
from playground.teaching.grading.rules import HomeworkRule
from playground.teaching.grading.seeds import shifting_seeds

LARGE = 1e6  # a reward beside which any first value is small
START_MARGIN = 10  # No random first value is so many times the largest that has been seen.
# A function is asked for so many, since its schedules and its reports of progress may divide them.
FEWEST_EPISODES = 300
MEANINGS = ("num_episodes", "max_steps", *SETTINGS, *SIZES, *START, "rng")
# These errors are the code's own. Any other may come from what the checker gave it.
OWN_ERRORS = (NameError, NotImplementedError, ZeroDivisionError)


class Setting(NamedTuple):
    """The settings that a student's code is given."""

    alpha: float = 0.25
    gamma: float = 0.8
    epsilon: float = 0.9
    initial_q: float = 0.0


class Experience(NamedTuple):
    """The episodes that a student's code played, and the values that it ended with."""

    setting: Setting
    script: Script
    episodes: list[list[Step]]  # those of the script
    extra: int  # how many more episodes it played than it was asked to
    table: Floats  # states x actions, or x 1 for state values; NaN where it has no value
    start: tuple[float, float] = (0, 0)  # bounds on the table's first values, for a replay


class Learner(ABC):
    """A student's code that learns from episodes."""

    name: str
    where: Where
    takes: frozenset[str]
    switches: list[str]  # the arguments that keep their defaults, and may choose what it does
    function: UserFunction | None = None  # if it is no class
    widths: tuple[int, ...] = (4,)  # the numbers of actions that it must cope with

    def __init__(self, rule: HomeworkRule, is_late: Callable[[], bool]) -> None:
        self.rule = rule
        self.decay = 0.999  # what it is given if it must have an `epsilon_decay`
        self.errors: dict[str, str] = {}  # the first that its `act` and its `learn` each raised
        self._is_late = is_late
        self._results = 5
        self._seeds = count()
        self.start = cache(self._start)

    @property
    @abstractmethod
    def knows_time_limits(self) -> bool:
        """Whether it is told when the time limit cuts an episode."""

    @abstractmethod
    def own(self, setting: str) -> float | None:
        """Return the value that the code states for a setting that it does not take."""

    @abstractmethod
    def _train(self, env: RecordingEnvironment, episodes: int, offered: dict[str, Any]) -> Floats:
        """Let the code learn from at least so many episodes, and return its table."""

    def watch(self, script: Script, setting: Setting) -> Experience:
        """Let the code learn from a script, from the start."""
        env, seed = RecordingEnvironment(script, self._results, self._is_late), next(self._seeds)
        counts = np.array([script.actions] * END + [0])
        spaces = {"env": env, "action_space": env.action_space}
        offered = sizes_of(counts, self.takes, spaces) | setting._asdict()
        offered |= {"seed": seed, "min_epsilon": 0.01, "epsilon_decay": self.decay}
        offered |= {"rng": np.random.default_rng(seed)} if "rng" in self.takes else {}
        self._env, table, length = env, np.zeros(0), len(script.paths)
        try:
            with shifting_seeds(seed):
                table = self._train(env, script.abandons or length, offered)
        except ScriptEnded:
            pass
        except TimeoutError as error:
            raise_located(error, self.where)
        extra = len(env.episodes) - offered.get("num_episodes", len(env.episodes))
        return Experience(setting, script, env.episodes[:length], extra, table)

    def first_run(self) -> Experience:
        """Return what the code makes of one large reward in each state."""
        paths = [(a, b, END) for a, b in zip(SCRIPTED[::2], SCRIPTED[1::2], strict=False)]
        return self.watch(Script(paths, lambda *_: LARGE), Setting())

    def _start(self, initial_q: float) -> tuple[float, float]:
        """Return bounds on the values that its table starts with, from episodes with no reward."""
        script = Script([(state, END) for state in SCRIPTED[:6]], lambda *_: 0)
        seen = self.watch(script, Setting(initial_q=initial_q))
        values = seen.table[SCRIPTED]
        size = float(np.abs(np.nan_to_num(values)).max())
        if size > LARGE / 1000:
            raise self.where.error(
                f"{self.name} keeps its values from one run to the next; make the table inside it"
            )
        for state, action, *_ in (step for episode in seen.episodes for step in episode):
            values[SCRIPTED.index(state), action % values.shape[1]] = np.nan
        bound = START_MARGIN * size
        untouched = set(values[~np.isnan(values)].tolist())
        return (min(untouched),) * 2 if len(untouched) == 1 else (-bound, bound)


class ClassLearner(Learner):
    """A class with `act` and `learn`, which the checker calls in the order that a run does."""

    def __init__(self, cls: type, rule: HomeworkRule, is_late: Callable[[], bool]) -> None:
        super().__init__(rule, is_late)
        self._user = user = UserClass(cls)
        self.name, self.where = cls.__name__, user.init.where
        self._calls = {"act": user.act.caller(), "learn": user.learn.caller()}
        methods = user.init, user.act, user.learn
        arguments = [(m, a) for m in methods for _, a in arguments_of(cls, m.name)]
        self.switches = switches_among(a for m, a in arguments if a.name not in m.takes.values())
        optional = {a.name for m, a in arguments if m is user.init and a.default is not a.empty}
        own = {m for m in ("min_epsilon", "epsilon_decay") if user.init.takes.get(m) in optional}
        self.takes = user.takes - own
        self.widths = (4, 5) if user.takes & (WIDTHS | {"action_counts"}) else (4,)
        self._attributes: dict[str, Any] = {}  # as they are in a new instance
        needed = ["reward", "terminated" if rule.name == "monte-carlo" else "next_state"]
        if untold := [name for name in needed if name not in user.learn.takes]:
            raise user.learn.where.error(f"let {user.learn.name} take {' and '.join(untold)}")

    @property
    def knows_time_limits(self) -> bool:
        return "truncated" in self.takes

    def own(self, setting: str) -> float | None:
        return None if setting in self.takes else setting_among(self._attributes, setting)

    def _train(self, env: RecordingEnvironment, episodes: int, offered: dict[str, Any]) -> Floats:
        user = self._user
        given = {name: offered[m] for m, name in user.init.takes.items() if m in self.takes}
        agent = guarded(self.where, lambda: user.cls(**given))
        if not self._attributes:
            names = [name for setting in SETTINGS for name in attributes(agent, setting)]
            self._attributes = {"": 0} | {n: inspect.getattr_static(agent, n, 0) for n in names}
            self._table_of(agent, env.nA)
        # One more episode lets an update that waits for the next step be made.
        for _ in range(episodes + 1):
            self._play(agent, env, offered)
        return self._table_of(agent, env.nA)

    def _play(self, agent: Any, env: RecordingEnvironment, offered: dict[str, Any]) -> None:
        """Play an episode. An agent that takes `next_action` acts before it learns."""
        state = env.reset()[0]
        action, acts_first = self._act(agent, state, env.nA, offered), "next_action" in self.takes
        while True:
            next_state, reward, terminated, truncated, _ = env.step(action)
            next_action = 0
            if acts_first and not terminated:
                next_action = self._act(agent, next_state, env.nA, offered)
            offered["state"], offered["action"], offered["reward"] = state, action, reward
            offered["next_state"], offered["next_action"] = next_state, next_action
            offered["terminated"], offered["truncated"] = terminated, truncated
            self._call("learn", agent, offered)
            if terminated or truncated:
                return
            state = next_state
            action = next_action if acts_first else self._act(agent, state, env.nA, offered)

    def _act(self, agent: Any, state: int, actions: int, offered: dict[str, Any]) -> int:
        """Return the agent's action. If it fails, return a random one, so that it still learns."""
        offered["state"] = state
        action = self._call("act", agent, offered)
        is_whole = isinstance(action, WHOLE_NUMBERS)
        if is_whole and 0 <= int(action) < actions:
            return int(action)
        act = self._user.act
        error = act.where.error(bad_action(act.name, action, state, actions))
        if not (action is None or (is_whole and len(self.widths) > 1)):
            raise error
        self.errors.setdefault("act", str(error))
        return random.randrange(actions)

    def _call(self, method: str, agent: Any, offered: dict[str, Any]) -> Any:
        call: Caller = self._calls[method]
        try:
            return call(agent, offered)
        except BaseException as error:
            if method in self.errors and isinstance(error, OWN_ERRORS):
                return None
            try:
                raise_located(error, getattr(self._user, method).where)
            except AgentError as located:
                if not isinstance(error, OWN_ERRORS):
                    raise
                self.errors[method] = str(located)

    def _table_of(self, agent: Any, actions: int) -> Floats:
        def read() -> Floats:
            name = table_name(agent)
            if (table := table_from(getattr(agent, name), actions)) is None:
                raise self._user.line_that_sets(name).error(
                    f"self.{name} must hold one number as [state][action] or [state, action], "
                    f"here for {STATES} states and {actions} actions, which are numbers from 0"
                )
            return table

        return guarded(self.where, read)


class FunctionLearner(Learner):
    """A function that plays its own episodes, and returns a table."""

    def __init__(self, function: Any, rule: HomeworkRule, is_late: Callable[[], bool]) -> None:
        super().__init__(rule, is_late)
        self._predicts = rule.kind == "prediction"
        self.function = self._user = user = UserFunction(
            function, (*MEANINGS, *(("policy", "V") if self._predicts else ("q",)))
        )
        self.name, self.where = user.name, user.where
        self.takes, self.switches = user.takes, user.switches
        self._gives_probabilities = False  # its policy does, in place of actions
        self._place: int | None = None  # of the table among its results
        if "env" not in user.takes:
            raise self.where.error(f"let {self.name} take the environment, as `env`")

    @property
    def knows_time_limits(self) -> bool:
        return self._results == 5

    def own(self, setting: str) -> float | None:
        return None if setting in self.takes else self._user.constant(setting)

    def first_run(self) -> Experience:
        """Find out which kind of environment and of policy the function expects, by trying."""
        failures: list[tuple[int, AgentError]] = []
        disobedient: list[tuple[int, bool]] = []
        for way in product(STEP_RESULTS, (False, True)[: 1 + self._predicts]):
            self._results, self._gives_probabilities = way
            try:
                seen = super().first_run()
            except AgentError as error:
                failures.append((sum(map(len, self._env.episodes)), error))
                continue
            if not (self._predicts and next(steps_off_policy(seen), None)):
                return seen
            disobedient.append(way)
        if not disobedient:
            raise max(failures, key=lambda failure: failure[0])[1]
        self._results, self._gives_probabilities = disobedient[0]
        return super().first_run()

    def _train(self, env: RecordingEnvironment, episodes: int, offered: dict[str, Any]) -> Floats:
        actions = np.arange(STATES) % env.nA
        policy = np.eye(env.nA)[actions] if self._gives_probabilities else actions.tolist()
        offered |= {"num_episodes": max(FEWEST_EPISODES, episodes), "max_steps": 100}
        offered |= {
            "policy": PolicyTable(enumerate(policy)),
            "q": np.zeros((STATES, env.nA)),
            "V": np.zeros(STATES),
        }
        try:
            results = results_in(self._user(offered)) + [
                offered[m] for m in self.takes & {"q", "V"}
            ]
        except ScriptEnded:
            raise
        except BaseException as error:
            raise_located(error, self.where)
        width = None if self._predicts else env.nA
        if self._place is None:
            self._place = _place_of_table(results, width)
        table = table_from((*results, None)[min(self._place, len(results))], width)
        if table is None:
            shape = "V, as V[state]" if self._predicts else "Q, as Q[state][action]"
            raise self.where.error(
                f"{self.name} must return {shape}, here for {STATES} states and {env.nA} actions"
            )
        return table


def steps_off_policy(seen: Experience) -> Iterator[Step]:
    """Yield the steps whose action is not the one that the given policy takes."""
    steps = (step for episode in seen.episodes for step in episode)
    return (step for step in steps if step.action != step.state % seen.script.actions)


def table_from(values: Any, actions: int | None) -> Floats | None:
    """Return Q as states x actions, or V as states x 1, or None if the values are neither."""
    table = np.full((STATES, actions or 1), np.nan)
    try:
        if isinstance(values, np.ndarray) and values.shape == table.shape[::-1] != table.shape:
            values = values.T
        if not isinstance(values, Mapping):
            values = {state: values[state] for state in range(END)}
        for key, row in values.items():
            state, *action = key if isinstance(key, tuple) else [key]
            if state >= END:
                continue
            if len(action) == bool(actions):
                table[state, *action] = float(np.reshape(row, ()))
            elif action or not actions:
                return None
            elif isinstance(row, Mapping):
                table[state, list(row)] = list(row.values())
            else:
                table[state] = np.array(row, float).reshape(actions)
    except MISFITS:
        return None
    return table


def _place_of_table(results: list[Any], actions: int | None) -> int:
    """Return which result is the table: the first that shows the large reward, and no policy."""
    ranks = {}
    for place, result in enumerate(results):
        if (table := table_from(result, actions)) is not None:
            sums = table[SCRIPTED].sum(axis=1)
            if not (actions and np.isclose(sums, 1).any()):
                is_other_size = isinstance(result, list | np.ndarray) and len(result) != STATES
                ranks[place] = is_other_size, not (np.abs(table) > 1000).any()
    return min(ranks, key=ranks.__getitem__, default=len(results))
