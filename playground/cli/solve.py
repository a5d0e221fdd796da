"""The command `playground solve`, which prints exact values and a sample path."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from playground.agents.dynamic_programming.answers import SWEEP_COUNT, answer
from playground.agents.parts.settings import GAMMA
from playground.cli.flags import LEVEL, Parser
from playground.cli.inputs import rules_of
from playground.cli.terminal import say, say_json, say_table, say_wrapped
from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.core.wording import counted, number, sentence
from playground.levels.arrows import ARROWS
from playground.levels.layers import layer_name
from playground.levels.model import GridLevel
from playground.levels.rules import GRID_RULES
from playground.presenters.verdicts import start_worth
from playground.runs.planned import SWEEP
from playground.runs.replay import action_names
from playground.runs.settings import SEED
from playground.simulation.registry import no_table
from playground.simulation.suggestions import load_level
from playground.solvers.policies import POLICY
from playground.solvers.rollout import Rollout, roll_out
from playground.solvers.solve import METHODS, Solution
from playground.worlds.bandit import ARM_MEAN, ARMS
from playground.worlds.load import with_rules
from playground.worlds.warnings import located_warnings
from playground.worlds.world import FiniteWorld, World

METHOD = Parameter("method", "Method", METHODS[0], "How to solve", choices=METHODS)
DRAWN_BY = ARMS, ARM_MEAN  # the settings, beside the seed, of a world that each run draws
PATH_STEPS = 100
MOST_ROWS, MOST_COLUMNS = 50, 24  # that are printed for people


def solve_flags(parser: Parser) -> None:
    parser.runs(solve_level)
    parser.add_argument("level", metavar="LEVEL", help=LEVEL)
    parser.settings(GAMMA, METHOD, SWEEP, SEED, *GRID_RULES, *DRAWN_BY)
    parser.flag(
        "--policy", "give this policy's values: " + POLICY.help.partition(": ")[2], metavar="NAME"
    )
    add_sweeps_flag(parser)


def add_sweeps_flag(parser: Parser) -> None:
    text = "the values after K sweeps from zero, which are synchronous unless --sweep is given"
    parser.flag("--sweeps", text, type=SWEEP_COUNT.check, metavar="K")


def solve_level(args: Namespace) -> None:
    loaded = with_rules(load_level(args.level), rules_of(args))
    method = args.method or METHODS[0]
    chosen = {p.name: value for p in DRAWN_BY if (value := getattr(args, p.name)) is not None}
    if not (world := loaded.solvable(chosen, args.seed or 0)):
        raise PlaygroundError(no_table(loaded))
    gamma = world.gamma if args.gamma is None else args.gamma
    solution, followed = answer(world, gamma, method, args.sweep, args.policy, args.sweeps)
    rng = np.random.default_rng(args.seed or 0)
    path = roll_out(world.table, followed, min(PATH_STEPS, world.max_steps), rng)
    states = np.flatnonzero(world.action_counts).tolist()
    undecided = [world.state_name(s) for s in np.flatnonzero(solution.undecided).tolist()]
    warnings = located_warnings(world, args.level)
    start = world.table.start_value(solution.values)
    if args.json:
        values = {world.state_name(s): solution.values[s] + 0.0 for s in states}
        policy = {world.state_name(s): _best(world, solution, s) for s in states}
        report: dict[str, object] = {
            "gamma": gamma,
            "start_value": start + 0.0,
            "values": values,
            "policy": policy,
            "undecided": undecided,
        }
        report["q"] = per_action_json(world, solution.q)
        say_json(report | {"path": path_json(world, path), "warnings": warnings})
        return
    for warning in warnings:
        say(warning)
    how = f"by {method}" if args.policy is None else f"under the policy {args.policy}"
    if args.sweeps is not None:
        how += f" after {counted(args.sweeps, 'sweep')}"
    if args.policy is not None:
        title = "Its actions"
    elif args.sweeps is not None:
        title = "Greedy actions"
    else:
        title = "Best actions"
    worth = sentence(start_worth(world, _value(start)))
    say(f"{world.name}, {how} with gamma {gamma:.12g}. {worth}")
    say()
    level = world.level
    if isinstance(level, GridLevel) and np.all(np.array(level.shape) <= (MOST_ROWS, MOST_COLUMNS)):
        _say_grids(world, level, solution, title)
    else:
        _say_states(world, solution, states, title)
    if undecided:
        say(
            f"? marks {counted(len(undecided), 'state')} too close to call: the goal is so far "
            "that the numbers cannot tell these actions apart. A gamma nearer 1 can."
        )
        say()
    say(f"Sample path: {path_summary(path)}")
    say("Each step is a state, an action and its reward.")
    say_wrapped([*_moves(world, path), world.state_name(path.states[-1])], " -> ")


def per_action_json(world: World, numbers: Floats) -> dict[str, dict[str, float]]:
    rows = (numbers + 0.0).tolist()
    return {
        world.state_name(state): dict(zip(world.action_names(state), rows[state], strict=False))
        for state in np.flatnonzero(world.action_counts).tolist()
    }


def path_json(world: World, path: Rollout) -> dict[str, object]:
    return {
        "actions": action_names(world, path),
        "outcome": path.outcome,
        "states": [world.state_name(state) for state in path.states],
        "return": path.total_reward,
    }


def path_summary(path: Rollout) -> str:
    how = {"end": "the episode ends", "loop": "it circles for ever", "limit": "it is cut off"}
    steps, total = counted(len(path.actions), "step"), number(path.total_reward, 4)
    return (
        f"{steps} with return {total}, then {'it is stuck' if path.stuck else how[path.outcome]}."
    )


def _say_grids(
    world: FiniteWorld, level: GridLevel, solution: Solution, actions_title: str
) -> None:
    """Print the values and the actions in the shape of the grid, for each layer."""
    assert world.grid_map
    (rows, columns), things = level.shape, world.grid_map.things

    def grid(title: str, layer: int, cell: Callable[[int], str]) -> None:
        tiles = enumerate("".join(level.grid), layer * rows * columns)
        cells = [cell(state) if world.action_counts[state] else tile for state, tile in tiles]
        body = [[str(row), *cells[row * columns :][:columns]] for row in range(rows)]
        say(f"{title}, with {layer_name(layer, things)}" if things else title)
        say_table([["", *map(str, range(columns))], *body], ">" * (columns + 1))
        say()

    decimals = 3 if np.abs(solution.values).max() < 2 else 2
    for layer in world.grid_map.layers:
        grid("Values", layer, lambda state: _value(solution.values[state], decimals))
        grid(actions_title, layer, lambda state: _listed(ARROWS, "", solution, state))


def _say_states(world: FiniteWorld, solution: Solution, states: list[int], title: str) -> None:
    rows = [
        (
            world.state_name(s),
            _value(solution.values[s]),
            _listed(world.action_names(s), ", ", solution, s),
        )
        for s in states[:MOST_ROWS]
    ]
    say_table([("State", "Value", title), *rows], "<><")
    if len(states) == 1:  # as in a bandit
        values = zip(world.action_names(states[0]), solution.q[states[0]], strict=False)
        say()
        say_table([("Action", "Value"), *((name, _value(q)) for name, q in values)], "<>")
    if len(states) > MOST_ROWS:
        say(f"  and {len(states) - MOST_ROWS:,} more; --json prints them all")
    say()


def _moves(world: FiniteWorld, path: Rollout) -> list[str]:
    steps = zip(path.states, action_names(world, path), path.rows, strict=False)
    return [
        f"{world.state_name(state)} {action} {number(world.table.reward[row], 4)}"
        for state, action, row in steps
    ]


def _listed(names: Sequence[str], separator: str, solution: Solution, state: int) -> str:
    best = separator.join(compress(names, solution.optimal[state]))
    return f"{best}?" if solution.undecided[state] else best


def _best(world: FiniteWorld, solution: Solution, state: int) -> list[str]:
    return list(compress(world.action_names(state), solution.optimal[state]))


def _value(value: float, decimals: int = 6) -> str:
    """Format a value, without the digits that are below the solver's accuracy."""
    return number(round(value, 6), decimals)
