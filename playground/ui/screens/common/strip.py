"""The strip below the header: the buttons that run and rewind, and the main settings."""

from collections.abc import Sequence
from functools import partial

from pygame import Rect

from playground.core.parameters import Parameter, Settings
from playground.core.wording import compact
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.presenters.roles import Role
from playground.runs.algorithm import FOREVER
from playground.simulation.playback import SPEEDS, Playback
from playground.ui.kit.commands import Command
from playground.ui.kit.gui import Control, Gui
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import command_button, progress_bar, slider
from playground.ui.screens.common.layout import BOARD, CARD, CHART

USUAL = ("alpha", "epsilon", "temperature", "bonus", "gamma")  # settings that most agents have
MINOR = (
    *("driver", "exploration", "initial_q", "initial_v", "epsilon_decay"),
    *("arm_mean", "buffer", "start", "ties", "max_steps", "seed"),
)


def main_settings(parameters: Sequence[Parameter], settings: Settings) -> list[Parameter]:
    """Return the settings for the strip, with the most important first.

    An agent's own settings, such as λ, lead. A minor one is listed only once it has been changed.
    """
    named = {parameter.name: parameter for parameter in parameters}
    if settings.get("max_steps") == 1:  # as on a bandit, where there is nothing to discount
        named.pop("gamma", None)
    own = [each for each in parameters if each.name not in (*USUAL, *MINOR)]
    leading = [each for k, each in enumerate(own) if k < 2 or each.is_switch]
    return [
        *leading,
        *(named[name] for name in USUAL if name in named),
        *(each for each in own if each not in leading),
        *(named[name] for name in MINOR if name in named and settings[name] != named[name].default),
    ]


def transport_commands(playback: Playback, presenting: bool) -> list[Command]:
    """Return the commands that run, step and rewind. In Present, a clicker's page keys step."""
    timeline, name = playback.timeline, playback.timeline.run.round_name
    ahead, behind = not timeline.run.finished, playback.position > timeline.first
    step = ("N", "Page Down") if presenting else ("N",)
    back = ("B", "Page Up") if presenting else ("B",)
    slower = (",",) if presenting else (",", "Page Down")
    faster = (".",) if presenting else (".", "Page Up")
    return [
        Command("Run", playback.toggle if ahead else None, ("Space",), "Run or pause"),
        Command("Step", playback.step if ahead else None, step, "One step", repeats=True),
        Command(
            name,
            playback.finish_round if ahead else None,
            ("Shift+N",),
            f"To the end of the {name.lower()}",
        ),
        Command(
            "Back",
            partial(playback.step, -1) if behind else None,
            back,
            "One step back",
            repeats=True,
        ),
        Command("Rewind", partial(playback.seek, 0), ("Home", "Shift+B"), "To the first step"),
        Command(
            "Latest", partial(playback.seek, timeline.last), ("End", "L"), "To the latest step"
        ),
        Command("Slower", partial(playback.change_speed, -1), slower, "Slower", repeats=True),
        Command("Faster", partial(playback.change_speed, 1), faster, "Faster", repeats=True),
    ]


def keep_pace(host: Host, playback: Playback, costly: bool = False) -> None:
    """Let parts that change too fast to be read, or are `costly`, take turns to be painted."""
    host.flat_out = playback.flat_out
    if costly or (playback.playing and playback.speed > 60):
        host.paints.hurried = BOARD, CHART, CARD
    elif playback.playing:
        host.paints.hurried = (CHART, CARD) if playback.speed > 8 else (CHART,)


def strip_row(gui: Gui, rect: Rect) -> Rect:
    """Draw the strip's panel, and return the room inside it."""
    gui.canvas.panel(rect)
    return rect.inflate(-20, -12)


def middle(place: Rect, height: int = sizes.ROW) -> Rect:
    """Return a rectangle of this height, across the middle of another."""
    return place.inflate(0, height - place.height)


def draw_transport(host: Host, row: Rect, playback: Playback, reset: bool) -> None:
    """Draw the buttons, the timeline and the speed, and cut their room off the left of the row."""
    gui, roomy = host.gui, row.width > 1200
    icon = "pause" if playback.running else "play"
    command_button(gui, cut(row, "left", row.height, 6), "Run", "primary", icon=icon)
    icons = {"Back": "back", "Step": "step", playback.timeline.run.round_name: "round"}
    for name, icon in (icons | ({"Reset": "reset"} if reset else {})).items():
        command_button(gui, middle(cut(row, "left", 32 if roomy else 27)), name, "flat", icon=icon)
    cut(row, "left", 12)
    _draw_timeline(gui, cut(row, "left", 190 if roomy else 146, 28 if roomy else 20), playback)
    if gui.commands["Faster"].action:
        _draw_speed(gui, cut(row, "left", 96 if roomy else 84, 14), playback)
    gui.canvas.fill(middle(cut(row, "left", 1, 13), 30), Role.HOVER)


def _draw_timeline(gui: Gui, rect: Rect, playback: Playback) -> None:
    canvas, timeline, run = gui.canvas, playback.timeline, playback.timeline.run
    line, track = cut(rect, "top", 19), rect.inflate(14, 0)
    title = "Finished" if run.finished else f"{run.round_name} {run.rounds + 1:,}"
    used = canvas.text(title, line.midleft, sizes.SMALL, bold=True).width
    for steps in (f"step {run.steps:,}", f"step {compact(run.steps)}"):
        if used + 6 + canvas.width_of(steps, sizes.SMALL) <= line.width:
            canvas.text(steps, line.midright, sizes.SMALL, Role.MUTED, "midright")
            break
    first, last = timeline.first, timeline.last
    span = max(1, last - first)
    share = (playback.position - first) / span
    if not gui.commands["Rewind"].action:
        gui.add(Control("Timeline", track))
        progress_bar(gui, middle(rect, 4), share)
        return
    slider(
        gui,
        track,
        "Timeline",
        share,
        lambda share: playback.seek(min(last, first + round(share * span))),
        lambda notches: playback.seek(min(last, playback.position + notches * max(1, span // 100))),
        f"This is step {run.steps:,}. Drag to go back in time. "
        "If you change anything there, Recent keeps the run as it was.",
        colour=Role.ACCENT,
    )


def _draw_speed(gui: Gui, rect: Rect, playback: Playback) -> None:
    canvas, top, line = gui.canvas, len(SPEEDS) - 1, cut(rect, "top", 19)
    text = "max" if playback.speed == FOREVER else f"{compact(playback.speed)} / s"
    if playback.lagging:
        text = f"{compact(round(playback.pace))} / s"
    used = canvas.text(text, line.midright, sizes.SMALL, anchor="midright", bold=True).width
    if used + canvas.width_of("Speed ", sizes.SMALL) <= line.width:
        canvas.text("Speed", line.midleft, sizes.SMALL, Role.MUTED)
    slider(
        gui,
        rect.inflate(14, 0),
        "Speed",
        SPEEDS.index(playback.speed) / top,
        lambda share: playback.set_speed(round(share * top)),
        playback.change_speed,
        "Steps a second. It rises by itself until you set it.",
        colour=Role.ACCENT,
    )
