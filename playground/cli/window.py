"""`playground` and `playground open`: a mistake is reported before any window appears."""

from argparse import Namespace
from pathlib import Path

from playground.agents.registry import PLANNERS, find_agent
from playground.cli.inputs import chosen_settings, named_world, planned_world, resumed_run
from playground.parameters import Settings
from playground.runs.run import Run
from playground.runs.suggestions import DEFAULT_AGENT, with_suggestions


def gallery(args: Namespace) -> None:
    _open(None, None, {}, None)


def open_level(args: Namespace) -> None:
    chosen, agent = chosen_settings(args), args.agent
    if agent in PLANNERS:
        planned_world(args)
    elif args.resume:
        resumed_run(args)
        return _open(None, None, {}, args.resume)
    elif agent or chosen:
        agent, world = agent or DEFAULT_AGENT, named_world(args)
        learner = find_agent(agent)
        Run(world, learner, with_suggestions(world, learner, chosen))
    elif args.level is not None:
        named_world(args)
    return _open(args.level, agent, chosen, None)


def _open(level: str | None, agent: str | None, chosen: Settings, resume: Path | None) -> None:
    from playground.ui.app import open_window

    open_window(level, agent, chosen, resume)
