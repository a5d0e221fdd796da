"""Watch an agent learn, or a planner plan."""

from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from playground.agents.memory import NONE
from playground.agents.registry import PLANNERS, find_agent
from playground.drawing import theme
from playground.drawing.board import Board
from playground.drawing.boards import ERROR, EXACT
from playground.drawing.card import Card, draw_card
from playground.drawing.grid_view import GridView
from playground.drawing.shapes import panel
from playground.drawing.text import write
from playground.drawing.views import view_for
from playground.parameters import Settings
from playground.runs.planned import Planned
from playground.runs.run import Run
from playground.runs.settings import applicable
from playground.runs.transfer import transfer
from playground.ui.exports import learning_exports, picture_export
from playground.ui.kit.boards import (
    banner,
    board_control,
    board_keys,
    move_keys,
    show_chart,
    view_bar,
)
from playground.ui.kit.dialogs import Choices
from playground.ui.kit.gui import Gui
from playground.ui.kit.keys import Key, arrow_keys
from playground.ui.kit.layout import cut, parts
from playground.ui.kit.notices import sentence
from playground.ui.kit.player import Player, watchable_speed
from playground.ui.learn.activities import Learning, Planning
from playground.ui.learn.ghost import Ghost
from playground.ui.learn.inspector import Inspector
from playground.ui.learn.panel import draw_side
from playground.ui.page import Page
from playground.worlds.grid import GridWorld
from playground.worlds.world import World

if TYPE_CHECKING:
    from playground.ui.studio import Studio

WRONG_KEY = "Learned less exact. Red marks a greedy action that is not a best one"


class LearnPage(Page):
    def __init__(
        self, studio: "Studio", world: World, agent: str, chosen: Settings, run: Run | None = None
    ) -> None:
        super().__init__(studio)
        self.world, self.agent, self.chosen = world, agent, dict(chosen)
        self.activity = Learning(run) if run else self._new_activity(world, agent, chosen)
        self.player = Player(
            self.app,
            self.activity.timeline,
            watchable_speed(world, agent in PLANNERS),
            self.activity.lap,
        )
        self.view, self.shown = view_for(self.activity.run.world), self.activity.views[0]
        self.inspector: Inspector | None = None
        self.ghost: Ghost | None = None
        self._ghost_step, self._drawn, self._card = 0, Board(), Card("")

    def restart(self, agent: str = "", changed: Settings | None = None) -> None:
        """Start again, with the settings on show. A user's own agent is read from its file anew."""
        agent, settings = agent or self.agent, self.activity.run.settings
        chosen = (
            self.chosen | {k: settings[k] for k in self.chosen if k in settings} | (changed or {})
        )
        activity = self._new_activity(self.world, agent, chosen)
        if (agent in PLANNERS) != (self.agent in PLANNERS):
            self.player.speed = watchable_speed(self.world, agent in PLANNERS)
        self.agent, self.chosen = agent, chosen
        self._load(activity)

    def change(self, name: str, value: Any) -> None:
        if next(parameter for parameter in self.activity.parameters if parameter.name == name).live:
            self.chosen[name] = value
            self.player.tune({name: value})
        else:
            self.restart(changed={name: value})

    def adopt(self, world: World) -> None:
        """The level's gamma and step limit replace the user's, if they were edited too."""
        edited = {k for k in ("gamma", "max_steps") if getattr(world, k) != getattr(self.world, k)}
        chosen = {name: value for name, value in self.chosen.items() if name not in edited}
        old = self.activity.run if self.studio.keep_learning else None
        activity = self._new_activity(world, self.agent, chosen, old)
        self.world, self.chosen = world, chosen
        self._load(activity)

    def replay(self) -> None:
        def haunt(ghost: Ghost) -> None:
            self.ghost, self._ghost_step = ghost, self.activity.run.steps

        self.player.pause()
        work = self.activity.replay()
        self.app.wait_for("Following the greedy policy", lambda: Ghost(work()), haunt)

    def inspect(self, state: int = NONE, action: int = NONE) -> None:
        """With no state, or one that has no actions, it closes the inspector."""
        if self.inspector:
            self.inspector.past.cancel()
        self.inspector, activity = None, self.activity
        if (
            isinstance(activity, Learning)
            and state != NONE
            and activity.run.world.action_counts[state]
        ):
            self.inspector = Inspector(activity, self.player, state, action)

    def exports(self) -> Choices:
        activity = self.activity
        picture = picture_export(
            self.studio,
            activity.run.world,
            self._board,
            f"{activity.title}: {self.shown}",
            activity.chart,
        )
        return [
            picture,
            *(learning_exports(self.studio, activity) if isinstance(activity, Learning) else []),
        ]

    def keys(self) -> list[Key]:
        views, activity = self.activity.views, self.activity
        keys = [
            *self.player.keys(),
            Key("R", "Reset, and reload your own agent", self.restart),
            Key("G", "Run the greedy policy", self.replay),
            Key(
                "V",
                "Next view",
                lambda: self._show(views[(views.index(self.shown) + 1) % len(views)]),
            ),
            *board_keys(self.view),
        ]
        if self.inspector:
            keys += [
                *arrow_keys("Inspect another state", self._inspect_beside),
                Key("Esc", "", self.inspect),
            ]
        elif isinstance(activity, Learning):
            keys += move_keys(activity.run.world, activity.run.place.state, self.player.steer)
        if isinstance(activity, Learning):
            keys.append(Key("I", "Inspect a value; again, the next action", self._inspect_next))
        return keys

    def update(self, seconds: float) -> bool:
        self.player.by_hand = self.activity.run.settings.get("driver") == "keys"
        busy = self.player.update(seconds) | self.activity.update()
        if self.activity.run.steps != self._ghost_step:
            self.ghost = None
        busy |= bool(self.ghost and self.ghost.update(seconds))
        return busy | bool(self.inspector and self.inspector.update()) | self.view.restless

    def close(self) -> None:
        self.inspect()
        if self.activity.appraisal:
            self.activity.appraisal.close()

    def draw(self, gui: Gui, rect: Rect) -> None:
        layout = parts(rect, self.world.shape if isinstance(self.world, GridWorld) else None)
        self.player.draw(layout.bar)
        draw_side(self, gui, layout.side)
        if gui.due(1):  # both are taken in one turn, and painted in the next
            self._drawn, self._card = self._board(), (self.ghost or self.activity).card()
        inner, board, appraisal = (
            panel(gui.surface, layout.board),
            self._drawn,
            self.activity.appraisal,
        )
        bar = cut(inner, "bottom", 22, 8).inflate(0, 6).move(0, 3)
        board_control(gui, inner, self.view, board, self.inspect)
        hint = WRONG_KEY * (self.shown == ERROR) or self.view.hint
        write(gui.surface, hint, (inner.right, inner.y - 6), 11, theme.MUTED, "midright")
        view_bar(self.app, bar, self.activity.views, self.shown, self._show, board)
        if self.player.error:
            banner(gui, inner, f"{sentence(self.player.error)}\nPress R to start again.", theme.BAD)
        elif self.shown in (EXACT, ERROR) and appraisal and appraisal.exact is None:
            banner(gui, inner, sentence(appraisal.absent))
        gui.paint(0, layout.card, partial(draw_card, gui.surface, layout.card, self._card))
        show_chart(gui, layout.chart, (self.inspector or self.activity).chart)

    def agent_choices(self) -> Choices:
        titles = self.studio.agent_titles(planners=True)
        return [(title, partial(self.restart, name)) for name, title in titles.items()]

    def _new_activity(
        self, world: World, agent: str, chosen: Settings, old: Run | Planned | None = None
    ) -> Learning | Planning:
        if agent in PLANNERS:
            return Planning(Planned(world, agent, chosen), agent)
        found = find_agent(agent)
        run = Run(world, found, applicable(world, found, chosen))
        if isinstance(old, Run):
            transfer(old, run)
        return Learning(run)

    def _load(self, activity: Learning | Planning) -> None:
        self.close()
        if activity.run.world is not self.activity.run.world:
            before, self.view = self.view, view_for(activity.run.world)
            if isinstance(before, GridView) and isinstance(self.view, GridView):
                self.view.camera = before.camera
        self.activity, self.ghost, self._drawn = activity, None, Board()
        self.shown = self.shown if self.shown in activity.views else activity.views[0]
        self.player.load(activity.timeline, activity.lap)

    def _board(self) -> Board:
        board = self.activity.board(self.shown)
        self.player.animate(board)
        if self.ghost:
            self.ghost.haunt(board)
        if self.inspector:
            board.lights.insert(0, self.inspector.light)
        return board

    def _show(self, view: str) -> None:
        self.shown = view

    def _inspect_next(self) -> None:
        assert isinstance(self.activity, Learning)
        run, now = self.activity.run, self.inspector
        if now:
            self.inspect(now.state, (now.action + 1) % int(run.world.action_counts[now.state]))
        else:
            update = run.latest.update
            self.inspect(*((run.place.state, NONE) if update.state == NONE else update[:2]))

    def _inspect_beside(self, way: int) -> None:
        """The next state with actions, that way on a grid, or else in the order of states."""
        assert self.inspector
        world, state = self.activity.run.world, self.inspector.state
        width = world.shape[1] if isinstance(world, GridWorld) else -getattr(world, "cells", -1)
        step, counts = (-width, 1, width, -1)[way], world.action_counts
        beyond = range(state + step, len(counts) if step > 0 else -1, step)
        self.inspect(next((other for other in beyond if counts[other]), state))
