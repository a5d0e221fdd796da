"""The command `playground train`."""

import itertools
from argparse import Namespace
from functools import partial
from typing import cast

import numpy as np

from playground.cli.flags import Parser
from playground.cli.inputs import add_run_flags, setup_of
from playground.cli.outputs import RUN_OUTPUTS, check_outputs, say_written
from playground.cli.solve import path_json, path_summary, per_action_json
from playground.cli.terminal import finite_or_none, say, say_json, say_wrapped, with_progress
from playground.core.arrays import Floats
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.core.wording import counted, number
from playground.runs.csv_files import write_curves, write_q, write_run_curve
from playground.runs.many import band, check_driver, check_size
from playground.runs.replay import action_names, evaluate, greedy_replay
from playground.runs.run import Run
from playground.runs.saved import check_savable, save_run
from playground.runs.settings import EPISODES, LENGTH, RUNS
from playground.runs.training import TrainedRuns, resume, train_many, train_steps
from playground.simulation.advice import report_on
from playground.simulation.registry import LABS, METHODS, find_learner
from playground.simulation.simulation import Simulation
from playground.simulation.suggestions import suggested_episodes, suggested_steps
from playground.worlds.warnings import located_warnings

LATEST = 100  # episodes
MOST_MOVES = 40  # of the greedy route that are printed for people


def train_flags(parser: Parser) -> None:
    parser.runs(train)
    parser.epilog = "A level may suggest other defaults. The summary shows the settings in force."
    add_training_flags(parser)


def add_training_flags(parser: Parser, *more: Parameter) -> None:
    """Add the flags of a run, and those for its length and for the files that it writes."""
    parser.settings(EPISODES, RUNS)
    parser.flag("--steps", LENGTH.help.lower(), type=LENGTH.check, metavar="N")
    parser.path("--save", "save the first run, to resume it", "FILE")
    parser.path("--curves", "write every episode's return and steps", "FILE.csv")
    parser.path("--q-table", "write the first run's Q-values", "FILE.csv")
    add_run_flags(parser, *more)


def train(args: Namespace) -> None:
    """Train an agent as the flags say, and print how well it did."""
    if args.agent in METHODS | LABS:
        find_learner(args.agent)
    simulation = Simulation.open(setup_of(args))
    check_trainable(simulation, args)
    check_outputs(args, RUN_OUTPUTS)
    warnings = located_warnings(simulation.world, args.level)
    if not args.json:
        for warning in warnings:
            say(warning)
    trained = learn(simulation, args)
    judging = partial(report_on, trained.first, simulation)
    if args.json:
        verdict, share, advice = with_progress("Judging", judging)
        judged = {"verdict": verdict._asdict(), "share": share, "advice": advice}
        say_json(trained_json(trained) | judged | {"warnings": warnings})
        return
    _say_summary(trained)
    verdict, _, advice = with_progress("Judging", judging)
    for paragraph in filter(None, (" ".join(verdict), advice)):
        say()
        say_wrapped(paragraph.split(), " ")
    say_written(args, *RUN_OUTPUTS)


def episodes_asked(simulation: Simulation, args: Namespace) -> int:
    """Return the number of episodes that the flags give, or else the usual number."""
    if args.episodes or args.resume:
        return int(args.episodes or EPISODES.default)
    return suggested_episodes(simulation.world, simulation.method)


def steps_asked(simulation: Simulation, args: Namespace) -> int | None:
    """Return the number of steps to train for, unless the length is a number of episodes."""
    if args.steps or args.episodes or args.resume:
        return cast("int | None", args.steps)
    return suggested_steps(simulation.world, simulation.method, simulation.settings)


def check_trainable(simulation: Simulation, args: Namespace) -> None:
    """Raise an error if the flags ask for something that this run cannot give."""
    if args.resume and (args.runs or 1) > 1:
        raise PlaygroundError("a saved run is one run; leave out --runs")
    check_driver(simulation.settings)
    if not args.steps:
        check_size(episodes_asked(simulation, args), args.runs or 1)
    elif args.episodes:
        raise PlaygroundError("give either --episodes or --steps")
    if args.q_table and simulation.q is None:
        raise PlaygroundError(f"{simulation.title} has no Q-table; --json prints what it learns")
    if args.save:
        check_savable(cast(Run, simulation.algorithm))


def learn(simulation: Simulation, args: Namespace) -> TrainedRuns:
    """Train as the flags say, with every episode's figures, and write the files that they name."""
    episodes, run = episodes_asked(simulation, args), cast(Run, simulation.algorithm)
    steps = steps_asked(simulation, args)
    train, length = (train_steps, steps) if steps else (train_many, episodes)
    work = partial(train, run.world, run.agent, run.settings, length, args.runs or 1)
    if args.resume:
        work = partial(resume, run, steps=length) if args.steps else partial(resume, run, length)
    trained = with_progress("Training", work)
    run = trained.first
    if args.save:
        save_run(run, args.save)
    if args.curves and args.resume:
        write_run_curve(args.curves, run)
    elif args.curves:
        write_curves(args.curves, trained.returns, trained.steps)
    if args.q_table:
        write_q(args.q_table, run.world, run.q)
    return trained


def trained_json(trained: TrainedRuns) -> dict[str, object]:
    """Return what `train --json` says of the runs, but for the verdict and the warnings."""
    returns, cut, run = trained.returns, trained.cut, trained.first
    world = run.world
    report = {
        "agent": run.agent.name,
        "settings": _settings_used(run),
        "steps": trained.total_steps,
        "first_episode": trained.first_episode,
        "returns": returns.tolist(),
        "cut": int(cut.sum()),
        "greedy": path_json(world, greedy_replay(run)),
        "measures": {each.name: finite_or_none(value) for each, value in run.measures.items()},
    }
    if not world.finite:
        report["evaluation"] = {"mean_return": evaluate(run).mean_return}
    if world.finite or (world.is_discrete and len(world.action_counts) == 1):  # as a bandit is
        if run.agent.learns == "q":
            report["q"] = per_action_json(world, run.q)
        if (v := run.v) is not None:
            states = np.flatnonzero(world.action_counts).tolist()
            report["v"] = {world.state_name(state): float(v[state]) for state in states}
        if run.agent.learns == "policy" and (policy := run.own_policy) is not None:
            report["policy"] = per_action_json(world, policy)
    return report


def _settings_used(run: Run) -> dict[str, object]:
    return {k: v for k, v in run.settings.items() if k != "gamma" or run.agent.takes_gamma}


def _say_summary(trained: TrainedRuns) -> None:
    returns, steps, cut, run, total_steps, first_episode = trained
    runs, episodes = returns.shape
    latest, last = min(LATEST, episodes), first_episode + episodes - 1
    size = f"{counted(runs, 'run')} of {counted(last, 'episode')}"
    size += " or more" if runs > 1 and total_steps > steps.sum() else ""
    total = counted(total_steps, "step")
    say(f"{run.agent.title} on {run.world.name}: {size}, {total}")
    say_wrapped((f"{k.replace('_', '-')} {v}" for k, v in _settings_used(run).items()), ", ")
    say()
    for count in sorted({episodes, latest} - {0}, reverse=True):
        span = f"{last - count + 1:,} to {last:,}"
        earned, taken = (_mean(column[:, -count:].mean(axis=1)) for column in (returns, steps))
        say(f"Episodes {span}: mean return {earned}, mean steps {taken}")
    if runs > 1 and episodes:
        say("Each +/- gives the 95% confidence interval of a mean over the runs.")
    limit = counted(run.settings["max_steps"], "step")
    advice = " (--max-steps changes it)" if cut.any() else ""
    say(f"Cut by the limit of {limit}: {cut.sum():,} of {counted(cut.size, 'episode')}{advice}")
    say()
    title = "A route of its policy" if run.agent.learns in ("v", "other") else "Greedy route"
    if run.agent.learns == "v":
        _say_values(run)
    _say_route(run, title if runs == 1 else f"{title} of the first run")


def _say_values(run: Run) -> None:
    states = np.flatnonzero(run.world.action_counts)[:MOST_MOVES].tolist()
    say("Learned values:")
    say_wrapped([f"{run.world.state_name(s)} = {number(run.values[s], 3)}" for s in states], "; ")
    say()


def _mean(per_run: Floats) -> str:
    mean, _, high = band(per_run)
    text = number(float(mean), 3 if abs(mean) < 10 else 1)
    return f"{text} +/- {float(f'{high - mean:.2g}'):g}" if len(per_run) > 1 else text


def _say_route(run: Run, title: str) -> None:
    path = greedy_replay(run)
    groups = itertools.groupby(action_names(run.world, path))
    lengths = [(action, len(list(repeats))) for action, repeats in groups]
    moves = [action if length == 1 else f"{action} x{length}" for action, length in lengths]
    say(f"{title}: {path_summary(path)}")
    say_wrapped(moves if len(moves) <= MOST_MOVES else [*moves[:MOST_MOVES], "..."], ", ")
