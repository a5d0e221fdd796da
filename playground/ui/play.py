"""Play by hand, against the best possible score."""

import secrets
from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from playground.agents.registry import AGENTS
from playground.drawing import theme
from playground.drawing.board import Board
from playground.drawing.boards import with_agent
from playground.drawing.chart import Chart, Series, chart_panel
from playground.drawing.curves import best_guide
from playground.drawing.explain import step_sentence
from playground.drawing.shapes import panel
from playground.drawing.text import paragraph, write
from playground.drawing.views import view_for
from playground.planning.horizon import best_return
from playground.runs.run import Run
from playground.runs.tally import RETURN
from playground.runs.timeline import Timeline
from playground.ui.kit.background import Background
from playground.ui.kit.boards import board_control, board_keys, move_keys
from playground.ui.kit.gui import Gui
from playground.ui.kit.keys import Key
from playground.ui.kit.layout import cut, frame
from playground.ui.kit.player import Player
from playground.ui.kit.widgets import button, figures, scrolling
from playground.ui.page import Page
from playground.wording import number
from playground.worlds.world import FiniteWorld, World

if TYPE_CHECKING:
    from playground.ui.studio import Studio


class PlayPage(Page):
    def __init__(self, studio: "Studio", world: World) -> None:
        super().__init__(studio)
        self.best: Background[float] = Background()
        self.adopt(world)

    def adopt(self, world: World) -> None:
        self.best.forget()
        self.world, self.view = world, view_for(world)
        self.run = Run(world, AGENTS["random"], {"seed": secrets.randbits(32)})
        self.player = Player(self.app, Timeline(self.run), 1)
        self.player.by_hand = True

    def give_up(self) -> None:
        """Back to a start. The unfinished game does not count."""
        self.run.abandon_episode()
        self.player.load(Timeline(self.run))

    def keys(self) -> list[Key]:
        moves = move_keys(self.world, self.run.place.state, self.player.steer)
        return [*moves, Key("R", "Start this game again", self.give_up), *board_keys(self.view)]

    def update(self, seconds: float) -> bool:
        busy, world = self.player.update(seconds) | self.view.restless, self.world
        if isinstance(world, FiniteWorld):
            busy |= self.best.follow(0, lambda: partial(best_return, world.table, world.max_steps))
        return busy

    def close(self) -> None:
        self.best.cancel()

    def draw(self, gui: Gui, rect: Rect) -> None:
        main, side, bar = frame(rect)
        run, step, board = self.run, self.run.latest.step, with_agent(Board(), self.run)
        self.player.animate(board)
        inner = panel(gui.surface, main)
        board_control(gui, inner, self.view, board, self._clicked)
        line, words = panel(gui.surface, bar), "Move with the arrows or WASD, or click an action."
        if step.terminated or step.truncated:
            over = f"You scored {number(run.latest.total)}. Move to play again."
            score = write(gui.surface, over, line.midright, 14, theme.AGENT, "midright", True)
            cut(line, "right", score.width, theme.GAP)
        words = step_sentence(run) if run.moved else words
        write(gui.surface, words, line.midleft, width=line.width)
        self._draw_chart(gui, cut(side, "bottom", int(side.height * 0.34), theme.GAP))
        self._draw_score(gui, side)

    def _clicked(self, state: int, action: int) -> None:
        if state == self.run.place.state and action >= 0:
            self.player.steer(action)

    def _draw_score(self, gui: Gui, rect: Rect) -> None:
        run, inner = self.run, panel(gui.surface, rect, "Your score")
        write(
            gui.surface,
            number(run.latest.total),
            cut(inner, "top", 46).midleft,
            32,
            theme.AGENT,
            bold=True,
        )
        best = "…" if isinstance(self.world, FiniteWorld) else "not known"
        best = best if self.best.value is None else number(self.best.value)
        rows = [
            (
                "Best possible",
                best,
                "The highest expected return within the step limit. Luck can beat it.",
            ),
            ("Steps", f"{run.latest.step.time + run.moved:,} of {self.world.max_steps:,}", ""),
        ]
        figures(gui, cut(inner, "top", 46, 6), rows)
        again = cut(inner, "bottom", theme.ROW, 8)
        if inner.height > 150:
            paragraph(gui.surface, self.world.description, cut(inner, "top", 54, 4))
        names = self.world.action_names(run.place.state)[:100]
        with scrolling(gui, "Actions", inner, 36 * ((len(names) + 1) // 2)) as top:
            for action, name in enumerate(names):
                half = inner.width // 2
                place = Rect(
                    inner.x + action % 2 * (half + 3), top + action // 2 * 36, half - 3, 30
                )
                label = f"{name}  (key {action + 1})" if action < 9 and len(name) < 7 else name
                button(gui, place, label, partial(self.player.steer, action), name=name, size=13)
        button(gui, again, "Start again", self.give_up, tip="R")

    def _draw_chart(self, gui: Gui, rect: Rect) -> None:
        curve = self.run.curve
        games = Series(curve.episodes, curve.means[:, RETURN], theme.AGENT)
        chart = Chart(
            "Your games", [games], best_guide(self.best.value), "game", "No game is finished yet."
        )
        chart_panel(gui.surface, rect, chart)
