"""A bandit as a row of slot machines, with what is known of each arm on an axis above it."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import FRect, Rect, Vector2
from pygame.typing import Point

from playground.agents.records import NONE
from playground.core.arrays import Floats
from playground.core.wording import compact, percent
from playground.drawing import sizes
from playground.drawing.axes import round_numbers, tick_labels
from playground.drawing.canvas import Canvas
from playground.drawing.layout import cut
from playground.drawing.theme import Colour
from playground.drawing.view import View
from playground.presenters.data import ArmsShown, Board
from playground.presenters.roles import Role
from playground.worlds.bandit import KEPT, Bandit

BELIEF, TRUTH, SCORE = Role.SERIES_1, Role.GOAL, Role.MARK
MARGIN, WIDEST = 46, 150  # of the axis's labels, and of one arm's column
ROOMY, DOTTED = 34, 20  # the widths from which a column has its numbers, and its rewards
LOW = 200  # the height up to which there is no room for the key, nor for the machines
REACH = 3.5  # of the axis, to each side of the arms' mean
DEVIATIONS = np.linspace(-3, 3, 37)  # at which a bell's outline has its corners
SCATTER = ((np.arange(KEPT) * 0.618 + 0.3) % 1 - 0.5) * 0.6  # of the rewards' dots, across a column


class BanditView(View):
    """A view with a column for each arm: its estimate, uncertainty, rewards and pulls."""

    def __init__(self, world: Bandit) -> None:
        self.world = world
        self._area = self._plot = Rect()
        self._range = 0.0, 1.0
        self._estimates: Floats | None = None

    @property
    def _pitch(self) -> float:
        return self._area.width / self.world.arms

    def height_at(self, width: int) -> int:
        return 440

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        rect, arms = rect.copy(), board.arms
        self._estimates = None if board.q is None else board.q[0]
        if arms is None:
            self._draw_plain(canvas, rect, board)
            return
        key = cut(rect, "top", 20, 2) if rect.height > LOW else Rect()
        cut(rect, "left", MARGIN)
        self._area = rect.inflate(min(0, self.world.arms * WIDEST - rect.width), 0)
        self._plot = self._area.copy()
        self._draw_key(canvas, key, arms)
        if arms.chances is not None and rect.height > 240:
            shares = [*map(percent, arms.chances)]
            self._draw_bars(canvas, "chance", arms.chances, shares, SCORE)
        if board.tries is not None:
            pulls = board.tries[0]
            counts = [compact(count) for count in pulls.tolist()]
            self._draw_bars(canvas, "pulls", pulls / max(1, pulls.max()), counts, Role.AGENT)
        side = min(self._pitch * 0.8, rect.height / 6.5) if key else 0
        self._draw_machines(canvas, cut(self._plot, "bottom", side, 4), side, board)
        if self._pitch >= ROOMY:
            self._draw_values(canvas, board, arms)
        self._draw_axis(canvas, board, arms)
        with canvas.clipped(self._plot.inflate(2 * MARGIN, 0)):
            for arm in range(self.world.arms):
                self._draw_arm(canvas, arm, arms)
            if arms.baseline is not None:
                y = self._y(arms.baseline)
                canvas.dashed([(self._plot.left, y), (self._plot.right, y)], Role.OLD, 1.5)
            if (move := board.move) and move.progress > 0.5:
                self._draw_spot(canvas, move.step.action, move.step.reward, Role.AGENT)

    def pick(self, position: Point) -> tuple[int, int] | None:
        if not self._area.collidepoint(position):
            return None
        return 0, int((position[0] - self._area.x) / self._pitch)

    def position_of(self, state: int, action: int) -> Vector2 | None:
        if self._estimates is None or action == NONE or np.isnan(self._estimates[action]):
            return None
        return Vector2(self._x(action), self._y(self._estimates[action]))

    def _x(self, arm: int) -> float:
        return self._area.x + (arm + 0.5) * self._pitch

    def _y(self, value: float) -> float:
        low, high = self._range
        return float(self._plot.bottom - (value - low) / (high - low) * self._plot.height)

    def _draw_plain(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Draw the machines alone. A thumbnail has the first few."""
        count = min(4, self.world.arms) if board.unlabelled else self.world.arms
        side = min(rect.width / count * 0.92, rect.height * 0.8)
        for arm in range(count):
            x = rect.x + (arm + 0.5) * rect.width / count
            centre = Vector2(x, rect.centery)
            _draw_machine(canvas, centre, side, str(arm + 1), board.unlabelled and arm == 1)

    def _draw_key(self, canvas: Canvas, line: Rect, arms: ArmsShown) -> None:
        doubt, drift = arms.uncertainty, ", drift aside" * bool(self.world.drift)
        entries: list[tuple[Colour, str, tuple[int, int]]] = [(Role.TEXT, arms.meaning, (12, 3))]
        if doubt:
            entries.append((_pale(canvas, BELIEF), f"its uncertainty{drift}", (9, 13)))
        if arms.true_means is not None:
            entries.append((Role.FLAME, "true mean", (12, 3)))
        if doubt and doubt.scores is not None:
            entries.append((SCORE, doubt.score_name, (8, 8)))
        if arms.baseline is not None:
            entries.append((Role.OLD, "V", (12, 2)))
        entries.append((Role.AGENT, "latest reward", (8, 8)))
        if self._pitch >= DOTTED:
            entries.append((Role.LINE, f"last {KEPT} rewards", (5, 5)))
        if arms.true_means is not None:
            entries.append((_pale(canvas, TRUTH), "spread of the rewards", (9, 13)))
        cut(line, "left", MARGIN)
        for colour, label, size in entries:
            width = canvas.width_of(label, sizes.TINY) + 18
            if width <= line.width:
                place, sample = cut(line, "left", width, 14), FRect((0, 0), size)
                sample.center = place.x + 6, place.centery
                canvas.box(sample, colour, 4)
                canvas.text(label, (place.x + 17, place.centery), sizes.TINY, Role.MUTED)

    def _draw_bars(
        self, canvas: Canvas, name: str, shares: Floats, labels: list[str], colour: Role
    ) -> None:
        """Draw a row with a bar and a number for each arm, and cut its room off the plot."""
        row, width = cut(self._plot, "bottom", 24), self._pitch * 0.74
        canvas.text(name, (row.x - 6, row.centery), sizes.TINY, Role.MUTED, "midright")
        for arm, share in enumerate(shares.tolist()):
            if self._pitch < ROOMY:  # the bars stand upright, in place of the numbers
                bar = FRect(self._x(arm) - width / 2, row.bottom - 20 * share, width, 20 * share)
                canvas.fill(bar, colour)
                continue
            track = FRect(self._x(arm) - width / 2, row.bottom - 5, width, 4)
            canvas.box(track, Role.RAISED, 2)
            canvas.box(FRect(track.topleft, (width * share, 4)), colour, 2)
            canvas.text(labels[arm], (track.centerx, row.y + 10), sizes.SMALL, anchor="center")

    def _draw_machines(self, canvas: Canvas, row: Rect, side: float, board: Board) -> None:
        move, every = board.move, math.ceil(ROOMY / self._pitch / 5) * 5
        for arm in range(self.world.arms):
            centre, pulled = Vector2(self._x(arm), row.centery), move and move.step.action == arm
            lever = math.sin(math.pi * move.progress) if move and pulled else 0.0
            if side:
                _draw_machine(canvas, centre, side, str(arm + 1), bool(pulled), lever)
            if side < 26 and (self._pitch >= DOTTED or (arm + 1) % every == 0):
                canvas.text(str(arm + 1), (centre.x, row.y - 6), sizes.TINY, Role.MUTED, "center")
        cut(self._plot, "bottom", 12 * (side < 26))

    def _draw_axis(self, canvas: Canvas, board: Board, arms: ArmsShown) -> None:
        """Draw the columns and the axis, whose range tells nothing of means that are hidden."""
        centre, plot = self.world.arm_mean, self._plot
        drawn = [each for each in (self._estimates, arms.true_means) if each is not None]
        values = np.concatenate([[centre], *drawn])
        values = np.clip(values[np.isfinite(values)], -1e12, 1e12)
        self._range = (
            min(centre - REACH, math.floor(values.min()) - 0.5),
            max(centre + REACH, math.ceil(values.max()) + 0.5),
        )
        for arm in range(self.world.arms):
            column = FRect(0, plot.y, self._pitch * 0.92, plot.height)
            column.centerx = self._x(arm)
            pulled = board.move and board.move.step.action == arm
            ground = canvas.theme.mix(
                Role.PANEL, *(Role.PATH, 0.45) if pulled else (Role.RAISED, 0.5)
            )
            canvas.box(column, ground, 10)
            if any(mark.action == arm for mark in board.marks):
                canvas.outline(column, Role.MARK, 1.5, 10)
        ticks = round_numbers(*self._range, max(2, plot.height // 22), least=1)
        for tick, label in zip(ticks, tick_labels(ticks), strict=True):
            y = self._y(tick)
            canvas.fill(FRect(plot.x, y, plot.width, 1), Role.PANEL if tick else Role.HOVER)
            canvas.text(
                label, (plot.x - 6, y), sizes.TINY, Role.MUTED, "midright", width=MARGIN - 6
            )

    def _draw_arm(self, canvas: Canvas, arm: int, arms: ArmsShown) -> None:
        x, pitch, doubt = self._x(arm), self._pitch, arms.uncertainty
        if arms.true_means is not None:
            self._draw_bell(canvas, arm, arms.true_means[arm], 1, 0.43, _pale(canvas, TRUTH))
        estimate = math.nan if self._estimates is None else self._estimates[arm]
        if doubt and math.isfinite(estimate):
            self._draw_bell(
                canvas, arm, estimate, doubt.deviations[arm], 0.27, _pale(canvas, BELIEF)
            )
        if pitch >= DOTTED:
            dots = zip((x + SCATTER * pitch).tolist(), arms.rewards[arm].tolist(), strict=True)
            centres = [(at, self._y(reward)) for at, reward in dots if not math.isnan(reward)]
            canvas.dots(centres, min(4.4, pitch / 15 + 0.8), Role.LINE)
        if arms.true_means is not None:
            self._draw_level(canvas, arm, arms.true_means[arm], 0.9, Role.FLAME)
        if math.isfinite(estimate):
            self._draw_level(canvas, arm, estimate, 0.56, Role.TEXT)
        if doubt and doubt.scores is not None and not math.isnan(score := doubt.scores[arm]):
            self._draw_spot(canvas, arm, score, SCORE)

    def _draw_spot(self, canvas: Canvas, arm: int, value: float, colour: Role) -> None:
        """Draw a large dot at a value, or an arrowhead at the edge if the axis ends before it."""
        (low, high), radius = self._range, min(5, self._pitch / 2.6, self._plot.height / 24)
        centre = self._x(arm), self._y(min(max(value, low), high))
        if low <= value <= high:
            canvas.disc(centre, radius + 1.5, Role.PANEL)
            canvas.disc(centre, radius, colour)
        else:
            canvas.arrowhead(centre, Vector2(0, -1 if value > high else 1), 2 * radius, colour)

    def _draw_bell(
        self, canvas: Canvas, arm: int, mean: float, deviation: float, width: float, colour: Colour
    ) -> None:
        """Draw a normal distribution on its side, mirrored, up to `width` of a column each way."""
        size = 2 * width * self._pitch, 6 * (self._y(0) - self._y(deviation))
        place = FRect(self._x(arm) - size[0] / 2, self._y(mean) - size[1] / 2, *size)
        if size[1] > 2 * self._plot.height:  # too large to be worth keeping as a sprite
            _bell(canvas, place, colour)
        else:
            canvas.sprites(_bell, size, [(colour, place.topleft)])

    def _draw_level(
        self, canvas: Canvas, arm: int, value: float, share: float, colour: Role
    ) -> None:
        width = share * self._pitch
        canvas.box(FRect(self._x(arm) - width / 2, self._y(value) - 1.5, width, 3), colour, 1.5)

    def _draw_values(self, canvas: Canvas, board: Board, arms: ArmsShown) -> None:
        """Write the estimates above the plot and the true means below. The highest stands out."""
        every = range(self.world.arms)
        if (estimates := self._estimates) is not None:
            leader = _leader(estimates)
            inks = [board.lit(0, k) or (BELIEF if k == leader else Role.PANEL) for k in every]
            self._draw_numbers(canvas, "top", estimates, inks)
        if (means := arms.true_means) is not None:
            leader, mix = _leader(means), canvas.theme.mix
            golds = [mix(Role.PANEL, TRUTH, 1 if k == leader else 0.25) for k in every]
            self._draw_numbers(canvas, "bottom", means, golds)

    def _draw_numbers(
        self, canvas: Canvas, side: str, values: Floats, grounds: Sequence[Colour]
    ) -> None:
        """Write a number for each arm at the top or the bottom, and cut that room off the plot."""
        row, size = cut(self._plot, side, 24), sizes.LABEL if self._pitch > 56 else sizes.TINY
        for arm, value in enumerate(values.tolist()):
            text = "?" if math.isnan(value) else compact(value, 5 if self._pitch > 44 else 4)
            canvas.tag(text, (self._x(arm), row.centery), grounds[arm], size)


def _pale(canvas: Canvas, colour: Role) -> Colour:
    return canvas.theme.mix(Role.PANEL, colour, 0.42)


def _leader(values: Floats) -> int:
    """Return the one arm with the highest number, or NONE if several have it."""
    leaders = np.flatnonzero(values == np.nanmax(values, initial=-np.inf))
    return int(leaders[0]) if len(leaders) == 1 else NONE


def _draw_machine(
    canvas: Canvas, centre: Vector2, side: float, label: str, lit: bool, lever: float = 0.0
) -> None:
    """Draw a slot machine with a label in its window. A `lever` of 1 is pulled right down."""
    key = lit, round(lever * 6) / 6
    canvas.sprites(_machine, (side, side), [(key, centre - (side / 2, side / 2))])
    if side >= 26:
        size = max(sizes.TINY, round(side * 0.26))
        canvas.text(label, centre - (0, side * 0.06), size, anchor="center", bold=True)


def _machine(canvas: Canvas, rect: FRect, key: tuple[bool, float]) -> None:
    (lit, lever), unit = key, rect.width / 100

    def part(x: float, y: float, width: float, height: float) -> FRect:
        return FRect(rect.x + x * unit, rect.y + y * unit, width * unit, height * unit)

    body = Role.AGENT if lit else Role.WALL
    knob = Vector2(part(91, 24 + 58 * lever, 0, 0).topleft)
    arm: list[Point] = [part(80, 60, 0, 0).topleft, part(91, 60, 0, 0).topleft, knob]
    canvas.line(arm, Role.LINE, 4.5 * unit)
    canvas.disc(knob, 7.5 * unit, Role.FLAME if lit else Role.AGENT)
    canvas.box(part(36, 2, 28, 20), Role.GOAL if lit else Role.LINE, 9 * unit)
    canvas.box(part(17, 12, 66, 82), body, 13 * unit)
    canvas.box(part(12, 86, 76, 13), canvas.theme.mix(body, Role.BLACK, 0.3), 5 * unit)
    canvas.box(part(24, 23, 52, 42), Role.PANEL, 7 * unit)
    for x in (35, 50, 65):
        canvas.disc(part(x, 75, 0, 0).topleft, 4 * unit, Role.GOAL)


def _bell(canvas: Canvas, rect: FRect, colour: Colour) -> None:
    across = np.exp(-(DEVIATIONS**2) / 2) * rect.width / 2
    ys = rect.centery + DEVIATIONS * rect.height / 6
    outline = rect.centerx + np.append(across, -across), np.append(ys, ys[::-1])
    canvas.polygon(np.column_stack(outline), colour)
