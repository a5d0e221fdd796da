"""An experiment's figure. It uses no pyplot and no global style, so any thread can draw it."""

import io
import math
import textwrap
import warnings
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from playground.experiments.charts import Line, Subplot, charts_of
from playground.experiments.reader import Design
from playground.experiments.runner import Measured, Results, fate
from playground.levels.model import CLIFF, GOAL, HOLE, START, WALL
from playground.worlds.grid import GridWorld

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

AS_TYPED: dict[str, Any] = {"parse_math": False}  # a user's $ is not mathtext


class Look(NamedTuple):
    paper: str
    ink: str
    faint: str
    lines: tuple[str, ...]  # Okabe and Ito's colours, which colour-blind eyes can tell apart

    def style(self, line: int) -> dict[str, Any]:
        turn, place = divmod(line, len(self.lines))
        return {"color": self.lines[place], "linestyle": ("-", "-.", ":")[turn]}


SHARED_LINES = ("#009E73", "#CC79A7")
LIGHT = Look(
    "#ffffff", "#1f2430", "#e4e6eb",
    ("#0072B2", "#D55E00", *SHARED_LINES, "#E69F00", "#56B4E9", "#000000"),
)  # fmt: skip
DARK = Look(
    "#191e28", "#e6e9f0", "#2e3442",
    ("#56B4E9", "#E69F00", *SHARED_LINES, "#F0E442", "#D55E00", "#ffffff"),
)  # fmt: skip


def figure_png(results: Results, size_in_pixels: tuple[int, int], dark: bool) -> bytes:
    from matplotlib.figure import Figure

    warnings.filterwarnings("ignore", "Glyph .* missing from")  # it is drawn as a box
    (width, height), look = size_in_pixels, DARK if dark else LIGHT
    dpi = min(width / 10, height / 6)
    inches = (width + 0.01) / dpi, (height + 0.01) / dpi  # pixels are rounded down
    figure = Figure(inches, dpi, facecolor=look.paper)
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.06)
    _draw(figure, results, look)
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()


def _draw(figure: "Figure", results: Results, look: Look) -> None:
    design, charts = results.experiment.design, charts_of(results)
    runs = f"mean of {design.runs:,} runs, with its 95% band" if design.runs > 1 else "one run"
    runs += "; overall means dashed" * ("means" in design.show)
    title = f"{_clipped(results.experiment.name, 80)}\n{runs.capitalize()}"
    figure.suptitle(title, color=look.ink, size=12, **AS_TYPED)

    routes = "routes" in design.show
    parts = figure.add_gridspec(1 + routes, height_ratios=(3, 1)[: 1 + routes])
    rows = math.ceil(len(charts) / 3)
    places = parts[0].subgridspec(rows, math.ceil(len(charts) / rows))
    first = None
    for index, chart in enumerate(charts):
        axes = figure.add_subplot(places[index], sharey=first)
        first = first or axes
        _draw_chart(axes, chart, results, look)
        axes.tick_params(labelleft=index % places.ncols == 0)
        if index == (rows - 1) // 2 * places.ncols:
            y_label = textwrap.fill(_clipped(results.subject.axis_labels[1], 80), 45)
            if design.scale == "log":
                y_label += (
                    "\n(symmetric log scale)" if _symmetric(charts, design) else "\n(log scale)"
                )
            axes.set_ylabel(y_label, color=look.ink, **AS_TYPED)
    assert first
    _scale(first, charts, design)
    _draw_legend(figure, charts, look)
    if routes and isinstance(world := getattr(results.subject, "world", None), GridWorld):
        lines = [each for chart in charts for each in zip(chart.lines, look.lines, strict=False)]
        places = parts[1].subgridspec(1, len(lines))
        for index, (line, colour) in enumerate(lines):
            axes = figure.add_subplot(places[index])
            _draw_grid(axes, world, look)
            _draw_routes(axes, world, line.measured, colour, look.ink)


def _draw_chart(axes: "Axes", chart: Subplot, results: Results, look: Look) -> None:
    design = results.experiment.design
    dots = design.plot == "sweep" or len(chart.x) == 1
    for index, line in enumerate(chart.lines):
        style, (mean, low, high) = look.style(index), line.band
        if any(np.allclose(mean, under.band.mean, atol=0) for under in chart.lines[:index]):
            style["linestyle"] = (0, (3, 3))  # so that the line under it shows
        axes.plot(chart.x, mean, linewidth=1.7, marker="o" if dots else "", markersize=4, **style)
        axes.fill_between(chart.x, low, high, color=style["color"], alpha=0.18, linewidth=0)
    if "means" in design.show:
        for index, line in enumerate(chart.lines):
            mean, colour = line.measured.values.mean(), look.style(index)["color"]
            axes.axhline(mean, color=colour, linestyle="--", linewidth=1)
    for index, line in enumerate(chart.lines):
        _mark_divergence(axes, chart.x, line, index, look, every=design.plot == "sweep")
    axes.set_title(chart.title, color=look.ink, size=11, **AS_TYPED)
    axes.set_xlabel(chart.x_label, color=look.ink, **AS_TYPED)
    axes.set_facecolor(look.paper)
    axes.grid(color=look.faint)
    axes.set_axisbelow(True)
    axes.margins(x=0.03 if dots else 0)
    axes.tick_params(which="both", colors=look.ink, length=0, pad=5)
    axes.spines[:].set_color(look.faint)


def _mark_divergence(
    axes: "Axes", x: list[Any], line: Line, index: int, look: Look, every: bool
) -> None:
    """A cross near the top: where a curve breaks off, or at `every` setting that diverged."""
    lost = [x[k] for k in np.flatnonzero(np.isnan(line.band.mean))[: None if every else 1]]
    height = [0.97 - 0.035 * index] * len(lost)
    style = {"color": look.style(index)["color"], "transform": axes.get_xaxis_transform()}
    axes.plot(lost, height, "X", markersize=9, clip_on=False, in_layout=False, **style)


def _symmetric(charts: list[Subplot], design: Design) -> bool:
    """Whether a log scale has to show 0 or less."""
    if design.range:
        return design.range[0] <= 0
    return any((line.band.mean <= 0).any() for chart in charts for line in chart.lines)


def _scale(axes: "Axes", charts: list[Subplot], design: Design) -> None:
    """The vertical axis, which all the charts share."""
    lines = [line for chart in charts for line in chart.lines]
    if design.scale == "log" and _symmetric(charts, design):
        sizes = np.abs(np.concatenate([line.band.mean for line in lines]))
        smallest = max(sizes.min(where=sizes > 0, initial=1.0), 1e-6 * np.nanmax(sizes, initial=0))
        axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(smallest)), subs=(2, 5))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.autoscale_view()
    elif design.scale == "log":
        axes.set_yscale("log")
    elif design.plot == "curves" and 0 < sum(line.diverged for line in lines) < len(lines):
        sound = np.concatenate([line.band[1:] for line in lines if not line.diverged], axis=None)
        if np.nanmax([np.abs(line.band.mean) for line in lines]) > 100 * np.abs(sound).max() > 0:
            margin = 0.1 * (np.ptp(sound) or np.abs(sound).max())  # or the others would look flat
            axes.set_ylim(sound.min() - margin, sound.max() + margin)
    if design.range:
        axes.set_ylim(*design.range)
    if axes.get_yscale() == "log":
        _plain_log_ticks(axes)


def _plain_log_ticks(axes: "Axes") -> None:
    from matplotlib.ticker import LogLocator, NullLocator

    low, high = axes.get_ylim()
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1e4 * low else (1,)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_locator(NullLocator())


def _draw_legend(figure: "Figure", charts: list[Subplot], look: Look) -> None:
    from matplotlib.lines import Line2D

    labels = [_clipped(line.label, 70) for line in charts[0].lines]
    keys = [Line2D([], [], linewidth=2, **look.style(line)) for line in range(len(labels))]
    if any(line.diverged for chart in charts for line in chart.lines):
        keys.append(Line2D([], [], color=look.ink, marker="X", linestyle=""))
        labels.append("A run diverged")
    columns = max(1, min(4, 125 // (max(map(len, labels)) + 8)))
    legend = figure.legend(keys, labels, loc="outside lower center", ncols=columns, frameon=False)
    for text in legend.get_texts():
        text.set(color=look.ink, **AS_TYPED)


def _draw_grid(axes: "Axes", world: GridWorld, look: Look) -> None:
    from matplotlib.colors import to_rgb

    chars = np.array([list(row) for row in world.level.grid])
    shade = np.select([chars == WALL, np.isin(chars, (CLIFF, HOLE))], [0.7, 0.35], 0.07)
    axes.imshow(np.dstack([np.broadcast_to(to_rgb(look.ink), (*chars.shape, 3)), shade]))
    if max(chars.shape) <= 30:
        for row, column in np.argwhere(np.isin(chars, (START, GOAL, CLIFF, HOLE))):
            letter = chars[row, column]
            text = axes.text(column, row, letter, color=look.ink, size=8, ha="center", va="center")
            if letter in (START, GOAL):  # routes run under these
                text.set_bbox({"color": look.paper, "boxstyle": "circle,pad=0.1"})
    axes.set_axis_off()


def _draw_routes(axes: "Axes", world: GridWorld, measured: Measured, colour: str, ink: str) -> None:
    """The most common greedy route in bold, and the other runs' faintly."""
    if not measured.routes:
        axes.set_title(
            f"{_clipped(measured.trial.title, 32)}\nDiverged", color=ink, size=9, **AS_TYPED
        )
        return
    usual, count = measured.usual_route()
    for route in measured.routes.values():
        axes.plot(*world.points[route.states].T, color=colour, linewidth=1, alpha=0.3)
    points = world.points[usual.states].T
    axes.plot(*points, color=colour, linewidth=2.5)
    if usual.outcome != "end":
        axes.plot(*points[:, -1], color=colour, marker="X", markersize=8)
    title = f"{_clipped(measured.trial.title, 32)}\n"
    title += f"Greedy: {fate(usual)} in {count} of {len(measured.routes)} runs"
    axes.set_title(title, color=ink, size=9, **AS_TYPED)


def _clipped(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
