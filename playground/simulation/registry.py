"""The table of every learner, planner and lab. Only here does it matter which kind one is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from playground.agents.agent import Agent
from playground.agents.dynamic_programming.planners import Planner, PolicyIteration, ValueIteration
from playground.agents.dynamic_programming.policy_evaluation import PolicyEvaluation
from playground.agents.parts.settings import GAMMA
from playground.agents.registry import AGENTS
from playground.core.errors import PlaygroundError
from playground.core.measures import Measure
from playground.core.parameters import Parameter, Settings, in_effect
from playground.core.wording import suggestion
from playground.labs import baird, prediction_settings
from playground.labs.prediction import LAB_MEASURES, Prediction
from playground.labs.problems import walk_world
from playground.presenters.baird import BairdPresenter
from playground.presenters.bandit import BanditPresenter
from playground.presenters.deep import DqnPresenter, PpoPresenter
from playground.presenters.learner import LearnerPresenter
from playground.presenters.planner import EvaluationPresenter, PlannerPresenter
from playground.presenters.prediction import PredictionPresenter
from playground.presenters.predictor import (
    ActingPresenter,
    PolicyGradientPresenter,
    PredictorPresenter,
)
from playground.presenters.presenter import Presenter
from playground.runs.algorithm import Algorithm
from playground.runs.planned import EVALUATION_SWEEPS, SWEEP, Planned
from playground.runs.run import Run, new_run
from playground.runs.settings import ALL_PARAMETERS, parameters_for, refusal
from playground.runs.transfer import transfer
from playground.solvers.policies import POLICY, named_policy, policy_names
from playground.student_code.adapter import find_agent, user_agent
from playground.worlds.bandit import Bandit
from playground.worlds.world import FiniteWorld, World

DEFAULT_AGENT = "q-learning"
PRESENTERS = {
    "q": LearnerPresenter,
    "v": PredictorPresenter,
    "policy": PolicyGradientPresenter,
    "other": ActingPresenter,
}
OWN_PRESENTERS: dict[str, type[LearnerPresenter]] = {"dqn": DqnPresenter, "ppo": PpoPresenter}
PARTS = {  # of Sutton and Barto's book, by their folders in `agents`
    "bandits": "Bandits (chapter 2)",
    "dynamic_programming": "Dynamic programming (chapter 4)",
    "tabular": "Tabular learning (chapters 5–7, 12)",
    "planning": "Planning and learning (chapter 8)",
    "approximate": "Approximation (chapters 9–11)",
    "policy_gradient": "Policy gradient (chapter 13)",
    "deep": "Deep reinforcement learning",
}
OTHER_AGENTS = "Other agents"
SMALL = 30  # states: in so few, a step is watched more slowly


@dataclass(frozen=True, eq=False)
class Method:
    """A learner, planner or lab: how to start its algorithm, and how to present that."""

    name: str
    title: str
    summary: str
    parameters: Callable[[World, Mapping[str, object]], list[Parameter]]  # given the choices so far
    start: Callable[..., Algorithm[Any]]  # takes a world, settings, and perhaps `index`, `bins`
    presenter: Callable[[Any], Presenter]
    speed: Callable[[World], int]  # steps a second at which it is best watched
    refusal: Callable[[World], str] = lambda world: ""  # why it cannot work in a world
    transfer: Callable[[Any, Any], None] = lambda old, new: None  # what it learned, after an edit
    agent: Agent[Any] | None = None  # for training with no timeline, if it learns from episodes
    home: Callable[[], World] | None = None  # a lab's own world
    lab_parameters: Sequence[Parameter] = ()  # all that a lab has there, whatever is chosen
    lab_measures: Sequence[Measure] = ()  # each is read from the lab itself
    part: str = OTHER_AGENTS  # the heading that it is listed under


def _part_of(code: Callable[..., object]) -> str:
    """Return the part of the book that an algorithm belongs to, by the folder of its code."""
    module = getattr(code, "__module__", "")
    return PARTS.get(module.removeprefix("playground.agents.").partition(".")[0], OTHER_AGENTS)


@cache
def _presenter_for(usual: type[LearnerPresenter]) -> Callable[[Run], Presenter]:
    """Return what presents a kind of agent: its `usual` presenter, or on a bandit the bandit's."""
    return lambda run: (
        BanditPresenter(run, usual(run)) if run.world.key == Bandit.key else usual(run)
    )


def learner(agent: Agent[Any]) -> Method:
    """Return the method for an agent that learns from episodes."""

    def speed(world: World) -> int:
        if agent.name in OWN_PRESENTERS and world.max_steps > 1:  # a network needs many steps
            return 10_000
        if world.speeds:
            return world.speeds[0]
        if not world.finite:
            return 30 if world.max_steps == 1 else 300
        if world.is_random and world.bounds:  # it takes thousands of episodes to average the slips
            return 10_000
        return 8 if len(world.action_counts) <= SMALL and not world.bounds else 120

    return Method(
        agent.name,
        agent.title,
        agent.summary,
        parameters=lambda world, chosen: parameters_for(world, agent, chosen),
        start=lambda world, *given: new_run(world, agent, *given),
        presenter=_presenter_for(OWN_PRESENTERS.get(agent.name) or PRESENTERS[agent.learns]),
        speed=speed,
        refusal=lambda world: refusal(world, agent),
        transfer=transfer,
        agent=agent,
        part=_part_of(agent.learn),
    )


def _planner(
    name: str, title: str, summary: str, make: Callable[..., Planner], *own: Parameter
) -> Method:
    def parameters(world: World, chosen: Mapping[str, object]) -> list[Parameter]:
        fitted = (replace(p, choices=policy_names(world)) if p is POLICY else p for p in own)
        return [replace(GAMMA, default=float(world.gamma)), *fitted]

    def speed(world: World) -> int:
        if world.speeds:
            return world.speeds[1]
        return 4 if len(world.action_counts) <= SMALL and not world.bounds else 30

    def start(world: World, settings: Settings) -> Planned:
        assert world.finite
        given = dict(settings)
        if POLICY in own:
            given["probabilities"] = named_policy(world, given.pop("policy"), given["gamma"])
        return Planned(world.finite, make(world.finite.table, **given), settings)

    return Method(
        name,
        title,
        summary,
        parameters=parameters,
        start=start,
        presenter=EvaluationPresenter if POLICY in own else PlannerPresenter,
        speed=speed,
        refusal=lambda world: "" if world.finite else no_table(world),
        part=_part_of(make),
    )


def no_table(world: World) -> str:
    """Return the message that a world cannot be solved exactly."""
    return f"{world.name} {world.why_no_table}, so there is no table to solve; use `train`"


def _grid(world: World) -> FiniteWorld | None:
    return world.finite if world.shape else None


PLANNERS = (
    _planner(
        "value-iteration",
        "Value iteration",
        "Knows the rules, and sweeps the states, giving each its best action's value.",
        ValueIteration,
        SWEEP,
    ),
    _planner(
        "policy-iteration",
        "Policy iteration",
        "Knows the rules. Evaluates a policy, improves it, and starts over.",
        PolicyIteration,
        EVALUATION_SWEEPS,
        SWEEP,
    ),
    _planner(
        "policy-evaluation",
        "Policy evaluation",
        "Knows the rules, and sweeps the states to find what a fixed policy is worth.",
        PolicyEvaluation,
        POLICY,
        SWEEP,
    ),
)
PREDICTION = Method(
    "prediction",
    "Prediction lab",
    "Approximate a fixed policy's values. See the bias of TD, and the noise of Monte Carlo.",
    parameters=lambda world, chosen: in_effect(
        prediction_settings.parameters(_grid(world)), chosen
    ),
    start=lambda world, settings, index=0, bins=0: Prediction(settings, _grid(world), index),
    presenter=PredictionPresenter,
    speed=lambda world: 10_000,
    refusal=lambda world: "" if _grid(world) or world is walk_world() else "this lab needs a grid",
    home=walk_world,
    lab_parameters=prediction_settings.parameters(),
    lab_measures=LAB_MEASURES,
)
BAIRD = Method(
    "baird",
    "The deadly triad",
    "Approximate, bootstrap and learn off-policy: it can diverge.",
    parameters=lambda world, chosen: in_effect(baird.parameters(chosen), chosen),
    start=lambda world, settings, index=0, bins=0: baird.Baird(settings, index),
    presenter=BairdPresenter,
    speed=lambda world: 1000,
    refusal=lambda world: "" if world is baird.baird_world() else "this lab has a world of its own",
    home=baird.baird_world,
    lab_parameters=baird.PARAMETERS,
    lab_measures=baird.LAB_MEASURES,
)

METHODS = {method.name: method for method in (*map(learner, AGENTS.values()), *PLANNERS)}
LABS = {method.name: method for method in (PREDICTION, BAIRD)}
SETTINGS = ALL_PARAMETERS | {p.name: p for p in (SWEEP, EVALUATION_SWEEPS)}  # all but the labs'


def methods_by_part() -> dict[str, list[Method]]:
    """Return the learners and planners under the parts of the book, in the book's order."""
    parts: dict[str, list[Method]] = {part: [] for part in (*PARTS.values(), OTHER_AGENTS)}
    for method in METHODS.values():
        parts[method.part].append(method)
    return parts


def find_method(agent: str | type) -> Method:
    """Return the method with this name, or a user's agent from a class or `FILE.py:Class`.

    A file is read afresh on every call.
    """
    if isinstance(agent, type):
        return learner(user_agent(agent, agent.__name__))
    if not isinstance(agent, str):
        raise PlaygroundError("give the agent's name or its class, not an instance of it")
    if known := (METHODS | LABS).get(agent):
        return known
    if ":" not in agent and not agent.lower().endswith(".py"):
        raise PlaygroundError(f"there is no agent {agent!r}; {suggestion(agent, METHODS)}")
    return learner(find_agent(agent))


def find_learner(name: str | type) -> Agent[Any]:
    """Return the agent with this name, or raise an error if it is a planner or a lab."""
    method = find_method(name)
    if method in PLANNERS:
        flag = "--policy NAME" if name == "policy-evaluation" else f"--method {name}"
        raise PlaygroundError(f"{name} plans and takes no steps: use `solve {flag}`")
    if method.agent is None:
        raise PlaygroundError(f"{name} is a lab: open it in the window, or in an experiment")
    return method.agent
