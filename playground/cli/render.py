"""`playground render`."""

from argparse import Namespace

from playground.agents.registry import PLANNERS
from playground.cli.inputs import chosen_settings, planned_world
from playground.cli.outputs import RUN_OUTPUTS, check_outputs, say_written
from playground.cli.terminal import progress_bar, say_json
from playground.cli.train import episodes_asked, first_run, learn, watched
from playground.errors import PlaygroundError
from playground.files import write_atomically
from playground.outputs import GIF, PNG


def render(args: Namespace) -> None:
    kind = args.out.suffix.lower()
    if kind not in (".png", ".gif"):
        raise PlaygroundError(f"{args.out}: must end in .png for the board, or .gif for a film")
    if kind == ".gif" and args.agent in PLANNERS:
        raise PlaygroundError(f"{args.agent} has no episodes to make a GIF of; name a .png file")
    check_outputs(args, {"out": PNG if kind == ".png" else GIF} | RUN_OUTPUTS)
    draw = _solution if args.agent in PLANNERS else _board if kind == ".png" else _film
    write_atomically(args.out, draw(args))
    if args.json:
        say_json({"out": str(args.out)})
    else:
        say_written(args, "out", *RUN_OUTPUTS)


def _solution(args: Namespace) -> bytes:
    world = planned_world(args, "episodes", "runs", *RUN_OUTPUTS)
    from playground.drawing.pictures import solution_png

    return solution_png(world, chosen_settings(args).get("gamma", world.gamma))


def _board(args: Namespace) -> bytes:
    run = learn(first_run(args), args).first
    from playground.drawing.pictures import run_png

    return run_png(run)


def _film(args: Namespace) -> bytes:
    run = first_run(args)
    from playground.drawing.pictures import learning_gif

    with progress_bar("Drawing") as progress:
        film = watched(learning_gif, run, episodes_asked(run, args), progress)
    if any(getattr(args, name) for name in RUN_OUTPUTS):
        learn(first_run(args), args)  # the same run again, with every episode kept
    return film
