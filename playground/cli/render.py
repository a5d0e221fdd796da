"""The `render` command, which draws a view of a run into a file."""

from argparse import Namespace
from typing import Any

from playground.cli.flags import Parser
from playground.cli.inputs import SWEEPING, VIEW, setup_of
from playground.cli.outputs import RUN_OUTPUTS, check_outputs, say_written
from playground.cli.solve import add_sweeps_flag
from playground.cli.terminal import say_json, with_progress
from playground.cli.train import (
    add_training_flags,
    check_trainable,
    episodes_asked,
    learn,
    steps_asked,
)
from playground.core.errors import PlaygroundError
from playground.core.parameters import Parameter
from playground.files.outputs import PICTURES, write_outputs
from playground.runs.planned import EVALUATION_SWEEPS, SWEEP
from playground.simulation.display import PLAIN
from playground.simulation.simulation import Simulation

THEME = Parameter("theme", "Theme", "light", "The colours", choices=("light", "dark"))


def render_flags(parser: Parser) -> None:
    parser.runs(render)
    parser.path("--out", "a .png, .svg, .pdf or .gif file", "FILE", required=True)
    views = f"{VIEW}; a measure such as loss; or chart, update, or plain for the world alone"
    parser.flag("--view", views, metavar="NAME")
    themes = "light or dark (default: light for .svg and .pdf, else dark)"
    parser.flag("--theme", themes, type=THEME.check, metavar="NAME")
    add_sweeps_flag(parser)
    add_training_flags(parser, SWEEP, EVALUATION_SWEEPS)


def render(args: Namespace) -> None:
    """Run the agent or planner that the flags name, and write its picture or film."""
    ending = args.out.suffix.lower()
    if ending not in PICTURES:
        raise PlaygroundError(f"{args.out}: must end in .png, .svg or .pdf, or in .gif for a film")
    check_outputs(args, {"out": PICTURES[ending]} | RUN_OUTPUTS)
    setup = setup_of(args)
    theme = args.theme or ("dark" if ending in (".png", ".gif") else "light")
    simulation = Simulation.open(setup)
    view = simulation.display.view_named(args.view or simulation.display.view)
    if args.sweeps is not None and simulation.method.agent:
        raise PlaygroundError(f"sweeps goes with a planner, and {simulation.title} is none")
    if ending == ".gif":
        data = _film(simulation, view, theme, args)
    elif view == PLAIN and not any(getattr(args, name) for name in RUN_OUTPUTS):
        data = simulation.picture(view, theme).encoded(ending)  # nothing learned would show
    elif view in simulation.display.presenter.measures:  # only a simulation keeps their past
        data = _watched(simulation, args).picture(view, theme).encoded(ending)
    else:
        with_chart = args.view is None and simulation.method.agent is not None
        data = _at_its_end(simulation, args).picture(view, theme, with_chart).encoded(ending)
    write_outputs((args.out, PICTURES[ending], data))
    if args.json:
        say_json({"out": str(args.out)})
    else:
        say_written(args, "out", *RUN_OUTPUTS)


def _at_its_end(simulation: Simulation, args: Namespace) -> Simulation:
    """Return the simulation after the episodes or sweeps asked for, or once it has converged."""
    if simulation.method.agent:
        check_trainable(simulation, args)
        return Simulation.from_run(learn(simulation, args).first)
    for name in ("episodes", "steps", "runs", *RUN_OUTPUTS):
        if getattr(args, name) is not None:
            flag = name.replace("_", "-")
            raise PlaygroundError(f"{flag} does not apply to {simulation.method.name}")
    if args.sweeps is None:
        simulation.algorithm.skip_to_end()
    elif simulation.method.name in SWEEPING:
        simulation.algorithm.state.sweep_exactly(args.sweeps)
    else:
        simulation.run(sweeps=args.sweeps)
    return simulation


def _watched(simulation: Simulation, args: Namespace) -> Simulation:
    """Return a copy of the simulation that has taken the steps or episodes asked for."""
    check_trainable(simulation, args)
    twin = simulation.forked()
    steps = steps_asked(twin, args)
    length = {"steps": steps} if steps else {"episodes": episodes_asked(twin, args)}
    with_progress("Training", lambda: twin.run(**length))
    if any(getattr(args, name) for name in RUN_OUTPUTS):
        learn(simulation, args)  # the same run again, with every episode kept
    return twin


def _film(simulation: Simulation, view: str, theme: str, args: Namespace) -> bytes:
    """Return a GIF of the episodes that the flags ask for."""
    from playground.drawing.film import film_of

    if simulation.method.agent is None:
        name = simulation.method.name
        raise PlaygroundError(f"{name} has no episodes to make a GIF of; name a .png file")
    if view == PLAIN:
        raise PlaygroundError("the plain view never changes, so it makes no GIF; name a .png file")
    check_trainable(simulation, args)
    filmed, episodes = simulation.forked(), episodes_asked(simulation, args)
    filmed.display.view, steps = view, steps_asked(simulation, args)

    def frame_at(count: int) -> Any:
        if steps:
            filmed.seek(simulation.steps + count)
        else:
            filmed.run(episodes=simulation.rounds + count - filmed.rounds)
        return filmed.film_frame(theme)

    film = with_progress("Drawing", lambda: film_of(steps or episodes, frame_at))
    if any(getattr(args, name) for name in RUN_OUTPUTS):
        learn(simulation, args)  # the same run again, with every episode kept
    return film.data
