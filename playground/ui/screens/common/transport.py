"""Run, step, the timeline and the speed: their commands, and the bar that shows them."""

from functools import partial

from pygame import Rect

from playground.core.wording import compact
from playground.drawing import sizes
from playground.drawing.layout import cut
from playground.presenters.roles import Role
from playground.runs.algorithm import FOREVER
from playground.simulation.playback import SPEEDS, Playback
from playground.ui.kit.commands import Command
from playground.ui.kit.gui import Control
from playground.ui.kit.host import Host
from playground.ui.kit.widgets import command_button, progress_bar, slider
from playground.ui.screens.common.layout import BOARD, CARD, CHART


def transport_commands(playback: Playback, presenting: bool) -> list[Command]:
    """In Present, the page keys step, since clickers send them."""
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
    """Parts that change too fast to be read, or that are `costly`, take turns to be painted."""
    host.flat_out = playback.flat_out
    if costly or (playback.playing and playback.speed > 60):
        host.paints.hurried = BOARD, CHART, CARD
    elif playback.playing:
        host.paints.hurried = (CHART, CARD) if playback.speed > 8 else (CHART,)


def draw_transport(host: Host, rect: Rect, playback: Playback) -> None:
    host.paints.in_turn(host.gui, CARD, rect, partial(_draw_transport, host, rect, playback))


def _draw_transport(host: Host, rect: Rect, playback: Playback) -> None:
    gui, timeline, run = host.gui, playback.timeline, playback.timeline.run
    gui.canvas.box(rect, Role.PANEL, sizes.RADIUS)
    row = rect.inflate(-16, -16)
    label = "❚❚  Pause" if playback.running else "▶  Run"
    command_button(gui, cut(row, "left", 96, 6), "Run", "primary", label)
    for name in ("Back", "Step", run.round_name):
        command_button(gui, cut(row, "left", 30 + 7 * len(name), 6), name)
    if gui.commands["Faster"].action:
        _draw_speed(host, cut(row, "right", 204, 12).move(-6, 0), playback)
    place = cut(row, "right", 176)
    text = f"step {run.steps:,}, {run.round_name.lower()} {run.rounds + 1:,}"
    if run.finished or gui.canvas.width_of(text, sizes.SMALL) > place.width:
        text = f"step {run.steps:,}"
    gui.canvas.text(text, place.midleft, sizes.SMALL, Role.MUTED)
    first, last = timeline.first, timeline.last
    span = max(1, last - first)
    if not gui.commands["Rewind"].action:
        gui.add(Control("Timeline", row.inflate(-12, -8)))
        progress_bar(
            gui,
            Rect(row.x + 14, row.centery - 2, row.width - 28, 4),
            (playback.position - first) / span,
        )
        return
    slider(
        gui,
        row.inflate(-12, -8),
        "Timeline",
        (playback.position - first) / span,
        lambda share: playback.seek(min(last, first + round(share * span))),
        lambda notches: playback.seek(min(last, playback.position + notches * max(1, span // 100))),
        "Drag to go back in time. Change anything there to start a new future.",
    )


def _draw_speed(host: Host, rect: Rect, playback: Playback) -> None:
    canvas, top = host.gui.canvas, len(SPEEDS) - 1
    text = "max" if playback.speed == FOREVER else f"{compact(playback.speed)} / s"
    if playback.lagging:
        text = f"{compact(round(playback.pace))} / s"
    canvas.text("Speed", cut(rect, "left", 42).midleft, sizes.SMALL, Role.MUTED)
    canvas.text(text, cut(rect, "right", 56).midright, sizes.SMALL, anchor="midright")
    slider(
        host.gui,
        rect.inflate(0, -8),
        "Speed",
        SPEEDS.index(playback.speed) / top,
        lambda share: playback.set_speed(round(share * top)),
        playback.change_speed,
        "Steps a second. It rises by itself until you set it.",
    )
