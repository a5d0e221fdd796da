"""The controls that a step offers: which of a page's commands work, and what the guide shows."""

from functools import partial

from pygame import Rect

from playground.drawing import sizes
from playground.drawing.layout import columns, cut
from playground.presenters.roles import Role
from playground.simulation.comparison import Comparison
from playground.simulation.simulation import Simulation
from playground.teaching.lessons.controls import BUTTONS, MOVE, RUN, STEP, VIEWS, Controls
from playground.ui.kit.commands import Command
from playground.ui.kit.parameters import parameter_rows, row_height
from playground.ui.kit.widgets import button, command_button
from playground.ui.screens.common.page import Page
from playground.ui.screens.common.rules import ROW
from playground.ui.screens.edit.page import DocumentPage
from playground.ui.screens.lesson.guide import GuideBlock

STEPPING = ("Step", "Back", "Episode", "Sweep")
TRANSPORT = (*STEPPING, "Run", "Rewind", "Latest", "Slower", "Faster")
ENABLED_BY = {
    RUN: TRANSPORT,
    STEP: STEPPING,
    VIEWS: ("Next view", "Next chart", "Sample"),
    MOVE: ("Move", "Action", "Pause", "Next pace"),
}
ALWAYS = ("Zoom", "Pan", "Close", "Next layer")
NEVER = ("Save as…", "New", "Details", "Inspect", "Rules")
IN_ONE_LINE = 6  # buttons for moves


def allowed_commands(page: Page, controls: Controls, locked: bool) -> list[Command]:
    """Return the page's commands, with those that the step does not offer greyed out.

    All of an editor's commands work, unless a question is open.
    """
    names = [name for each in controls.commands for name in ENABLED_BY.get(each, (each,))]
    editing = isinstance(page, DocumentPage)

    def works(name: str) -> bool:
        if name.startswith(ALWAYS):
            return True
        if locked or not editing:
            return any(name == n or name.startswith(f"{n} ") for n in names)
        return name != "Improve" or name in names

    commands = (command for command in page.commands() if command.name not in NEVER)
    return [c if works(c.name) else c._replace(action=None, keys=(), help="") for c in commands]


def control_blocks(page: Page, controls: Controls) -> list[GuideBlock]:
    """Return the sliders and buttons that the step offers, as blocks for the guide."""
    gui, simulation = page.gui, _simulation_of(page)
    blocks = []
    for parameter in simulation.parameters if simulation and controls.settings else ():
        if simulation and parameter.name in controls.settings:
            rows = partial(
                parameter_rows,
                parameters=[parameter],
                settings=simulation.settings,
                change=page.change,
            )
            blocks.append(GuideBlock(row_height(parameter), partial(rows, page.host)))
    if sliders := page.sliders:
        rules = (sliders.live.rules[name] for name in controls.rules if name in sliders.live.rules)
        blocks += [GuideBlock(ROW, partial(sliders.draw_rule, rule=rule)) for rule in rules]
    if simulation and MOVE in controls.commands and len(moves := simulation.algorithm.moves) <= 8:
        # The room is for the state with the most actions, so that the guide holds still.
        lines = 1 if simulation.world.action_counts.max() <= IN_ONE_LINE else 2
        blocks.append(GuideBlock(38 * lines, partial(_draw_moves, page, list(moves))))
    if names := [name for name in controls.commands if name in BUTTONS]:

        def draw(rect: Rect) -> None:
            for name, place in zip(names, columns(cut(rect, "top", 30), len(names)), strict=True):
                command_button(gui, place, name)

        blocks.append(GuideBlock(38, draw))
    return blocks


def _simulation_of(page: Page) -> Simulation | None:
    """Return the page's simulation, or the first of a comparison's."""
    run = page.workspace.run
    return run.simulations[0] if isinstance(run, Comparison) else run


def _draw_moves(page: Page, names: list[str], rect: Rect) -> None:
    across = len(names) if len(names) <= IN_ONE_LINE else 4
    places = [place for _ in range(2) for place in columns(cut(rect, "top", 32, 6), across, 6)]
    for action, (name, place) in enumerate(zip(names, places, strict=False)):
        tip = f"Key {action + 1}, or an arrow key."
        size = int(page.gui.canvas.fitting_size(name, sizes.LABEL, place.width - 4, 9))
        move = page.gui.commands[f"Action {action + 1}"].action
        button(page.gui, place, name, move, tip=tip, size=size)


def point_at(page: Page, names: tuple[str, ...]) -> None:
    """Outline the controls of these names, which have just been drawn."""
    simulation = _simulation_of(page)
    labels = {MOVE: "Board", VIEWS: "Legend", "Rules": "Rule summary"}
    labels |= {each.name: each.label for each in (simulation.parameters if simulation else ())}
    if sliders := page.sliders:
        labels |= {name: rule.label for name, rule in sliders.live.rules.items() if name in names}
    wanted = {labels.get(name, name) for name in names}
    for control in page.gui.controls:
        if control.name in wanted and control.visible:
            page.gui.canvas.outline(control.visible.inflate(5, 5), Role.MARK, 2.5, 10)
