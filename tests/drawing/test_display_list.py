"""Repainting only what has changed gives the same pixels as painting everything."""

from random import Random

import pygame
import pytest
from pygame import Rect, Surface

from playground.drawing.display_list import ListingCanvas, Repainter
from playground.drawing.pixel_canvas import PixelCanvas
from playground.drawing.theme import LIGHT
from playground.presenters.roles import SERIES, Role

SIZE = 400, 300


def some_shape(rng):
    """Return a function that draws one shape, perhaps partly clipped or off the canvas."""
    rect = Rect(rng.randint(-30, 290), rng.randint(-30, 190), *rng.choices((6, 20, 150), k=2))
    colour, clip = rng.choice(SERIES), rng.choice((Rect(0, 0, 400, 300), Rect(40, 30, 150, 90)))
    draw = rng.choice(
        (
            lambda canvas: canvas.box(rect, colour),
            lambda canvas: canvas.fill(rect, colour),
            lambda canvas: canvas.outline(rect, colour, 2, 3),
            lambda canvas: canvas.disc(rect.center, 9, colour),
            lambda canvas: canvas.dots([rect.move(k, k % 7).center for k in range(30)], 4, colour),
            lambda canvas: canvas.line([rect.topleft, rect.bottomright], colour, 3),
            lambda canvas: canvas.text("−0.5 in all", rect.center, colour=colour),
        )
    )

    def clipped(canvas):
        with canvas.clipped(clip):
            draw(canvas)

    return clipped


@pytest.mark.parametrize("scale", [1, 1.35])
def test_shapes_that_come_go_repeat_and_change_order_leave_no_trace(scale):
    rng, repainter, window = Random(0), Repainter(), Surface(SIZE)
    shapes = [some_shape(rng) for _ in range(25)]
    for _ in range(80):
        taken = shapes.pop(rng.randrange(len(shapes)))
        given = rng.choice((taken, some_shape(rng), rng.choice(shapes)))
        shapes.insert(rng.randrange(len(shapes)), given)
        listed, plain = (
            ListingCanvas(window, scale, LIGHT),
            PixelCanvas(Surface(SIZE), scale, LIGHT),
        )
        dimmed = rng.random() < 0.1
        for canvas in listed, plain:
            canvas.clear(Role.BACKGROUND)
            for shape in shapes:
                shape(canvas)
            if dimmed:
                canvas.dim()
        repainter.show(listed)
        assert pygame.image.tobytes(window, "RGB") == pygame.image.tobytes(plain.surface, "RGB")


def test_only_what_changed_is_painted_until_the_surface_is_forgotten():
    repainter, window = Repainter(), Surface(SIZE)

    def show(text):
        canvas = ListingCanvas(window, 1, LIGHT)
        canvas.clear(Role.PANEL)
        canvas.text(text, (20, 20))
        repainter.show(canvas)

    show("1")
    window.set_at((300, 200), "red")
    show("2")
    assert window.get_at((300, 200)) == pygame.Color("red")
    repainter.forget()
    show("2")
    assert window.get_at((300, 200)) == pygame.Color("white")
