"""The flags that describe a run, and the Setup that they make, checked before any long work."""

from argparse import Namespace

from playground.cli.flags import LEVEL, Parser
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter, Settings
from playground.levels.rules import GRID_RULES
from playground.runs.run import Run
from playground.runs.saved import load_run
from playground.runs.settings import ALL_PARAMETERS, DRIVERS
from playground.simulation.registry import DEFAULT_AGENT, LABS, SETTINGS, find_method
from playground.simulation.setup import AgentSetup, Setup
from playground.simulation.suggestions import first_agent, load_level
from playground.worlds.load import with_rules
from playground.worlds.world import World

VIEW = "what to show, such as q-values, values, visits, exact or error"
SWEEPING = ("value-iteration", "policy-evaluation")  # in place, or synchronously


def add_run_flags(parser: Parser, *more: Parameter) -> None:
    """Add the flags that describe a run, with one for each setting of any agent or world."""
    parser.add_argument("level", nargs="?", metavar="LEVEL", help=LEVEL)
    agents = f"a name from `playground list`, or FILE.py:Class (default: {DEFAULT_AGENT})"
    parser.flag("--agent", agents, metavar="NAME")
    parser.path("--resume", "go on with a saved run; needs no LEVEL", "FILE")
    parser.settings(*sorted((*ALL_PARAMETERS.values(), *more), key=lambda p: p.name), run=True)
    parser.settings(*GRID_RULES)


def setup_of(args: Namespace, agent: str | None = DEFAULT_AGENT) -> Setup:
    """Return the Setup that the flags describe.

    `agent` stands in if none is named, and with None the level's own choice does.
    """
    chosen = _chosen_settings(args)
    view = getattr(args, "view", None) or ""
    if args.resume:
        _check_resumed(args, load_run(args.resume), chosen)
        return Setup(resume=str(args.resume))
    if args.level is None and args.agent not in LABS:
        raise PlaygroundError("name a LEVEL, such as cliff-walk; `playground list` has them all")
    if args.level is None and rules_of(args):
        raise PlaygroundError("--slip and --step-reward change a grid; name one")
    name = args.agent
    if name is None:
        name = _implied_planner(args, chosen) or agent
    if name is None and chosen:
        name = _suggested_if_it_takes(chosen, load_level(args.level))
    if "sweep" in chosen and name not in (*SWEEPING, "policy-iteration"):
        raise PlaygroundError(f"sweep goes with --agent {', '.join(SWEEPING)} or policy-iteration")
    if getattr(args, "sweeps", None) is not None and name in SWEEPING:
        chosen.setdefault("sweep", "synchronous")
    if chosen.keys() & {"policy", "driver"} == {"policy"} and name in DRIVERS:
        raise PlaygroundError(f"to have {name} learn from that policy, add --driver policy")
    agents = () if name is None else (AgentSetup(agent=name, settings=chosen),)
    return Setup(
        level=args.level, rules=rules_of(args), agents=agents, view=view if agent is None else ""
    )


def rules_of(args: Namespace) -> Settings:
    """Return the numbers that were typed in place of the level's own."""
    typed = {rule.name: getattr(args, rule.name, None) for rule in GRID_RULES}
    return {name: value for name, value in typed.items() if value is not None}


def _implied_planner(args: Namespace, chosen: Settings) -> str | None:
    """Return the planner that `--policy` or `--sweeps` implies, if the command takes one."""
    if not hasattr(args, "sweep") or "driver" in chosen:
        return None
    if "policy" in chosen:
        return "policy-evaluation"
    return None if getattr(args, "sweeps", None) is None else "value-iteration"


def _suggested_if_it_takes(chosen: Settings, world: World) -> str:
    method = find_method(first_agent(world))
    taken = {parameter.name for parameter in method.parameters(world, chosen)}
    return method.name if chosen.keys() <= taken else DEFAULT_AGENT


def _chosen_settings(args: Namespace) -> Settings:
    """Return the settings that were typed. The agent checks them, as it sets their ranges."""
    typed = {name: getattr(args, name, None) for name in SETTINGS}
    return {name: value for name, value in typed.items() if value is not None}


def _check_resumed(args: Namespace, run: Run, chosen: Settings) -> None:
    """Refuse flags that contradict the saved run. They may repeat what it says."""
    saved = run.settings | {"agent": run.agent.name}
    given = {name: SETTINGS[name].check(value) for name, value in chosen.items()}
    for name, value in (given | {"agent": args.agent or run.agent.name}).items():
        if saved.get(name) != value:
            word = name.replace("_", "-")
            had = f"{word} {saved[name]}" if name in saved else f"no {word}"
            raise PlaygroundError(f"{args.resume}: this run has {had}; leave out --{word} {value}")
    rules = rules_of(args)
    if not with_rules(run.world, rules).same_rules_as(run.world):
        flags = " and ".join(rule.flag for rule in GRID_RULES if rule.name in rules)
        raise PlaygroundError(f"{args.resume}: this run has other rules; leave out {flags}")
    named = args.level is not None and with_rules(load_level(args.level), rules)
    if named and not named.same_rules_as(run.world):
        raise PlaygroundError(
            f"{args.resume}: this run is on a level other than {args.level} as it is now; "
            "leave out the level"
        )
