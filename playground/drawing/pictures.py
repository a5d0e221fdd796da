"""Pictures with no window: for files, notebooks and Gymnasium."""

import io

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image
from pygame import Rect, Surface

from playground.arrays import Point
from playground.drawing import theme
from playground.drawing.board import Board, View
from playground.drawing.boards import first_view, run_board, solution_board
from playground.drawing.chart import Chart, chart_panel
from playground.drawing.curves import learning_chart
from playground.drawing.heat import draw_legend
from playground.drawing.shapes import panel
from playground.drawing.text import write
from playground.drawing.views import view_for
from playground.jobs import check_in
from playground.planning.solve import solve
from playground.runs.run import Run
from playground.runs.timeline import Timeline
from playground.wording import number
from playground.worlds.grid import GridWorld
from playground.worlds.world import FiniteWorld, World

WIDTH, CHART_HEIGHT, FRAMES = 960, 190, 60


def run_png(run: Run) -> bytes:
    return board_png(
        run.world, run_board(run, first_view(run)), caption_of(run), learning_chart(run, None)
    )


def solution_png(world: FiniteWorld, gamma: float) -> bytes:
    board = solution_board(world, solve(world.table, gamma), world.max_steps)
    return board_png(world, board, f"Optimal values, γ {number(gamma, 6)}")


def board_png(world: World, board: Board, caption: str, chart: Chart | None = None) -> bytes:
    file = io.BytesIO()
    _picture(world, view_for(world), board, caption, chart).save(file, "PNG")
    return file.getvalue()


def world_rgb(world: World, state: int, point: Point) -> NDArray[np.uint8]:
    surface = Surface((WIDTH, 400))
    surface.fill(theme.PANEL)
    view_for(world).draw(surface, surface.get_rect().inflate(-16, -16), Board(agent=(state, point)))
    return np.array(_image(surface))


def learning_gif(run: Run, episodes: int) -> bytes:
    """Trains the run for so many more episodes, and shows it on the way."""
    view, frames, first = view_for(run.world), [], run.counts.episodes
    for count in _moments(episodes):
        run.train(first + count)
        frames.append(_frame(run, view))
    return _gif(frames)


def replay_gif(fork: Timeline[Run], until: int) -> bytes:
    """The run so far, changed settings and manual moves included."""
    view, frames = view_for(fork.run.world), list[Image.Image]()
    for step in _moments(until - fork.first):
        check_in(len(frames) / FRAMES)
        fork.seek(fork.first + step)
        frames.append(_frame(fork.run, view))
    return _gif(frames)


def caption_of(run: Run) -> str:
    return f"{run.agent.title}, {run.counts.episodes:,} episodes, {run.steps:,} steps"


def _moments(last: int) -> list[int]:
    """Closest together at the start, where the most changes."""
    return sorted({round(last * share**2.5) for share in np.linspace(0, 1, FRAMES).tolist()})


def _frame(run: Run, view: View) -> Image.Image:
    picture = _picture(
        run.world, view, run_board(run, first_view(run)), caption_of(run), learning_chart(run, None)
    )
    return picture.quantize(255, Image.Quantize.FASTOCTREE)


def _gif(frames: list[Image.Image]) -> bytes:
    file, durations = io.BytesIO(), [160] * (len(frames) - 1) + [2500]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _picture(
    world: World, view: View, board: Board, caption: str, chart: Chart | None
) -> Image.Image:
    height, margin = 360, theme.GAP + theme.PAD
    if isinstance(world, GridWorld):
        height = max(120, min(620, (WIDTH - 2 * margin) * world.shape[0] // world.shape[1]))
    frame = Rect(theme.GAP, theme.GAP, WIDTH - 2 * theme.GAP, height + 2 * theme.PAD + 30)
    surface = Surface(
        (WIDTH, frame.bottom + theme.GAP + (CHART_HEIGHT + theme.GAP if chart else 0))
    )
    surface.fill(theme.BACKGROUND)
    inner = panel(surface, frame)
    name = write(surface, world.name, (inner.x, inner.y + 8), bold=True, width=300)
    write(surface, caption, (name.right + 14, name.centery), theme.SMALL, theme.MUTED, width=400)
    draw_legend(surface, (inner.right, name.centery), 200, board.scale)
    view.draw(surface, Rect(inner.x, inner.y + 30, inner.width, height), board)
    if chart:
        chart_panel(
            surface, Rect(frame.x, frame.bottom + theme.GAP, frame.width, CHART_HEIGHT), chart
        )
    return _image(surface)


def _image(surface: Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
