"""What several commands take, checked before any long work."""

from argparse import Namespace

from playground.agents.registry import AGENTS
from playground.errors import PlaygroundError
from playground.parameters import Parameter, Settings
from playground.planning.solve import METHODS
from playground.runs.planned import SWEEP
from playground.runs.run import Run
from playground.runs.saved import load_run
from playground.runs.settings import ALL_PARAMETERS
from playground.runs.suggestions import DEFAULT_AGENT, load_level
from playground.worlds.world import FiniteWorld, World

METHOD = Parameter("method", "Method", METHODS[0], "How to solve", choices=METHODS)


def chosen_settings(args: Namespace) -> Settings:
    """Those that were typed."""
    typed = {name: value for name, value in vars(args).items() if value is not None}
    if "sweep" in typed and typed.get("agent") != METHODS[0]:
        raise PlaygroundError(f"sweep goes with --agent {METHODS[0]}")
    agent = AGENTS.get(typed.get("agent", "" if args.resume else DEFAULT_AGENT))
    known = ALL_PARAMETERS | {p.name: p for p in (SWEEP, *(agent.parameters if agent else ()))}
    return {name: known[name].check(typed[name]) for name in known if name in typed}


def named_world(args: Namespace) -> World:
    if args.level is None:
        raise PlaygroundError("name a LEVEL, such as cliff-walk; `playground list` has them all")
    return load_level(args.level)


def solvable(world: World) -> FiniteWorld:
    if not isinstance(world, FiniteWorld):
        raise PlaygroundError(
            f"{world.name} has continuous states, so there is no table to solve; use `train`"
        )
    return world


def planned_world(args: Namespace, *names: str) -> FiniteWorld:
    """The world for a planner, which has no use for the flags `names` or a learner's settings."""
    for name in (*ALL_PARAMETERS, "resume", *names):
        if name != "gamma" and getattr(args, name) is not None:
            raise PlaygroundError(f"{name.replace('_', '-')} does not apply to {args.agent}")
    chosen_settings(args)
    return solvable(named_world(args))


def resumed_run(args: Namespace) -> Run:
    """Flags may repeat what the saved run says, but not contradict it."""
    run = load_run(args.resume)
    saved = run.settings | {"agent": run.agent.name}
    for name, value in (chosen_settings(args) | {"agent": args.agent or run.agent.name}).items():
        if saved.get(name) != value:
            word = name.replace("_", "-")
            had = f"{word} {saved[name]}" if name in saved else f"no {word}"
            raise PlaygroundError(f"{args.resume}: this run has {had}; leave out --{word} {value}")
    if args.level is not None and not load_level(args.level).same_rules_as(run.world):
        raise PlaygroundError(
            f"{args.resume}: this run is on a level other than {args.level} as it is now; "
            "leave out the level"
        )
    return run
