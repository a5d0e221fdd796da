"""Two to four agents race on one level; many seeds then show whether the gap is real."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from playground.agents.registry import find_agent
from playground.drawing import theme
from playground.drawing.boards import first_view, run_board
from playground.drawing.chart import Chart
from playground.drawing.curves import episode_chart, mean_line, measure_for
from playground.drawing.heat import Scale, draw_legend
from playground.drawing.shapes import disc, panel
from playground.drawing.text import write
from playground.drawing.views import view_for
from playground.parameters import Settings
from playground.planning.horizon import best_return
from playground.runs.race import Race
from playground.runs.run import Run
from playground.runs.settings import DRIVER, applicable, parameters_for
from playground.runs.timeline import Timeline
from playground.ui.compare.seeds import Seeds
from playground.ui.kit.background import Background
from playground.ui.kit.boards import banner, board_control, show_chart
from playground.ui.kit.dialogs import dropdown
from playground.ui.kit.gui import Gui
from playground.ui.kit.keys import Key
from playground.ui.kit.layout import columns, cut, frame, rows
from playground.ui.kit.notices import sentence
from playground.ui.kit.parameters import settings_dialog
from playground.ui.kit.player import Player, watchable_speed
from playground.ui.kit.widgets import button
from playground.ui.page import Page
from playground.worlds.grid import GridWorld
from playground.worlds.world import FiniteWorld, World

if TYPE_CHECKING:
    from playground.ui.studio import Studio

Entrant = tuple[str, Settings]
AUTOMATIC = replace(DRIVER, choices=tuple(name for name in DRIVER.choices if name != "keys"))
SUGGESTED = ("q-learning", "sarsa", "expected-sarsa", "dyna-q")


class ComparePage(Page):
    def __init__(self, studio: "Studio", world: World, entrants: list[Entrant]) -> None:
        super().__init__(studio)
        self.world, self.seeds = world, Seeds(self.app)
        self.best: Background[float] = Background()
        self.player = Player(self.app, self._line_up(entrants), watchable_speed(world, False))

    def enter(self, entrants: list[Entrant]) -> None:
        self.player.load(self._line_up(entrants))

    def adopt(self, world: World) -> None:
        self.world = world
        self.best.forget()
        self.enter(self.entrants)

    def keys(self) -> list[Key]:
        return [
            *self.player.keys(),
            Key("R", "Reset the race", lambda: self.enter(self.entrants)),
            Key("M", "Run many seeds", lambda: self.seeds.start(self.runs)),
        ]

    def update(self, seconds: float) -> bool:
        busy, world = self.player.update(seconds) | self.seeds.update(), self.world
        limits = {run.settings["max_steps"] for run in self.runs}
        if isinstance(world, FiniteWorld) and len(limits) == 1:
            busy |= self.best.follow(limits, lambda: partial(best_return, world.table, *limits))
        else:  # no one figure is the best possible for all of them
            self.best.forget()
        return busy

    def close(self) -> None:
        self.seeds.clear()
        self.best.cancel()

    def draw(self, gui: Gui, rect: Rect) -> None:
        main, side, bar = frame(rect)
        self.player.draw(bar)
        self._draw_side(gui, side)
        labels = self._labels()
        show_chart(
            gui,
            cut(main, "bottom", int(main.height * 0.36), theme.GAP),
            partial(self._chart, labels),
        )
        self._draw_boards(gui, main, labels)
        if self.player.error:
            banner(gui, main, sentence(self.player.error), theme.BAD)

    def _chart(self, labels: list[str]) -> Chart:
        looks, measure = zip(self.runs, theme.SERIES, labels, strict=False), measure_for(self.world)
        lines = [mean_line(run.curve, measure, colour, label) for run, colour, label in looks]
        means, best = self.seeds.lines(labels), self.best.value if self.best.fresh else None
        chart = episode_chart(self.world, means or lines, best)
        chart.title += f": {self.seeds.sizes['runs']:,} seeds, with 95% bands" * bool(means)
        return chart

    def _line_up(self, entrants: list[Entrant]) -> Timeline[Race]:
        agents = [(find_agent(name), chosen) for name, chosen in entrants]
        runs = [Run(self.world, a, applicable(self.world, a, chosen)) for a, chosen in agents]
        self.entrants, self.runs, self.views = entrants, runs, [view_for(run.world) for run in runs]
        self.seeds.clear()
        return Timeline(Race(runs))

    def _replace(self, place: int, *entrant: Entrant) -> None:
        self.enter([*self.entrants[:place], *entrant, *self.entrants[place + 1 :]])

    def _labels(self) -> list[str]:
        """Each agent's name, and whichever of its settings differ from the others'."""
        labels = []
        for run in self.runs:
            differing = [
                f"{p.symbol or p.label.lower()} {run.settings[p.name]}"
                for p in parameters_for(run.world, run.agent, run.settings)
                if any(
                    other.settings.get(p.name, run.settings[p.name]) != run.settings[p.name]
                    for other in self.runs
                )
            ]
            labels.append(", ".join([run.agent.title, *differing]))
        return labels

    def _draw_boards(self, gui: Gui, rect: Rect, labels: list[str]) -> None:
        boards = [run_board(run, first_view(run)) for run in self.runs]
        scale = Scale(min(b.scale.low for b in boards), max(b.scale.high for b in boards))
        scale = replace(scale, open_top=any(b.scale.open_top for b in boards))
        for k, place in enumerate(self._places(rect)):
            inner, board = panel(gui.surface, place).inflate(8, 12), boards[k]
            title = cut(inner, "top", 20, 2)
            if title.width > 340:
                draw_legend(gui.surface, cut(title, "right", 140).midright, 140, scale)
            text = f"{labels[k]} · episode {self.runs[k].laps + 1:,}"
            write(
                gui.surface, text, title.midleft, 13, theme.SERIES[k], bold=True, width=title.width
            )
            board.scale = scale
            self.player.animate(board)
            board_control(gui, inner, self.views[k], board, turn=k)

    def _places(self, rect: Rect) -> list[Rect]:
        """Side by side, stacked, or two by two: whichever makes the boards largest."""
        count = len(self.runs)
        high, wide = self.world.shape if isinstance(self.world, GridWorld) else (1, 2)
        square = [cell for row in rows(rect, 2) for cell in columns(row, 2)]
        options = columns(rect, count), rows(rect, count), square[:count]
        return max(options, key=lambda o: min((o[0].height - 40) / high, (o[0].width - 20) / wide))

    def _draw_side(self, gui: Gui, rect: Rect) -> None:
        inner, count = panel(gui.surface, rect, "In the race"), len(self.runs)
        for place, run in enumerate(self.runs):
            line = cut(inner, "top", 30, 6)
            disc(gui.surface, cut(line, "left", 12, 4).center, 5, theme.SERIES[place])
            remove, settings = cut(line, "right", 24, 2), cut(line, "right", 30, 4)
            dropdown(self.app, line, "Agent", run.agent.title, partial(self._choices, place))
            button(
                gui,
                settings,
                "⚙",
                partial(self._settings, place),
                tip="Its settings.",
                name="Settings",
                size=17,
            )
            button(
                gui,
                remove,
                "✕",
                partial(self._replace, place) if count > 2 else None,
                "flat",
                name="Remove",
            )
        add, reset = columns(cut(inner, "top", 30, 14), 2)
        names = [name for name, _ in self.entrants]
        more = next((name for name in SUGGESTED if name not in names), names[0])
        button(
            gui,
            add,
            "Add one",
            partial(self._replace, count, (more, {})) if count < 4 else None,
            size=13,
        )
        button(gui, reset, "Reset", lambda: self.enter(self.entrants), tip="R", size=13)
        self.seeds.draw(gui, inner, self.runs)

    def _choices(self, place: int) -> list[tuple[str, Any]]:
        titles, chosen = self.studio.agent_titles(planners=False), self.entrants[place][1]
        return [
            (title, partial(self._replace, place, (name, chosen))) for name, title in titles.items()
        ]

    def _settings(self, place: int) -> None:
        def current() -> tuple[list[Any], Settings]:
            run = self.runs[place]
            parameters = parameters_for(run.world, run.agent, run.settings)
            return [AUTOMATIC if p is DRIVER else p for p in parameters], run.settings

        def change(name: str, value: Any) -> None:
            agent, chosen = self.entrants[place]
            self._replace(place, (agent, chosen | {name: value}))

        self.app.show(settings_dialog(self.app, self.runs[place].agent.title, current, change))
