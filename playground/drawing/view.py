"""The base class of the views of worlds."""

import numpy as np
from pygame import Rect, Vector2
from pygame.typing import Point

from playground.core.arrays import Floats, Ints
from playground.drawing.canvas import Canvas
from playground.presenters.data import Board
from playground.worlds.world import FiniteWorld


class View:
    """A painter of boards, which remembers where in its rectangle it put things."""

    animating = False  # it needs more frames, even while the run is paused
    shape: tuple[int, int] | None = None  # the rows and columns of a grid
    has_layers = False  # that `next_layer` goes through
    shades_values = True  # it last drew with the board's colour scale, which needs a legend
    hint = ""  # a key to what it last drew
    overflows = False  # some of that was out of sight, and the hint says so
    left_out = ""  # a sentence for pictures, which says what there was no room to draw
    live = False  # it is in the window, where it must not wait for anything
    knocks = False  # a drag on it knocks its world
    pull = 0.0  # the strength of the knock that such a drag has wound up, from -1 to 1

    @property
    def pending(self) -> bool:
        """Whether a later frame will show more of the same board."""
        return False

    @property
    def extent(self) -> tuple[float, float] | None:
        """The height and width in cells of a grid, or None if it fills any rectangle."""
        return self.shape

    @property
    def proportions(self) -> tuple[float, float]:
        """The height and width, in any unit."""
        return self.extent or (1, 2)

    def copy_camera_from(self, before: "View") -> None:
        """Take over the zoom of the view of this level before it was edited."""

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        """Draw the board inside the rectangle."""
        raise NotImplementedError

    def height_at(self, width: int) -> int:
        """Return the height that suits a picture of this width."""
        return 360

    def pick(self, position: Point) -> tuple[int, int] | None:
        """Return the state and action drawn here. The action is NONE if only the state is."""
        return None

    def follow(self, board: Board) -> None:
        """Turn to the layer in which this board has something going on."""

    def next_layer(self) -> None:
        """Keep the next layer in sight. After the last, follow the agent again."""

    def click(self, position: Point) -> bool:
        """Act on a click that is meant for the view itself, and return whether this one is."""
        return False

    def position_of(self, state: int, action: int) -> Vector2 | None:
        """Return where an action's value was last drawn, or None if it is out of sight.

        The action NONE stands for the state's own value.
        """
        return None

    def wheel(self, turns: int, position: Point | None = None) -> None:
        """Zoom or scroll, where there is more to see."""

    def pan(self, by: Point) -> None:
        """Drag the picture, where there is more to see."""


def sources(world: FiniteWorld, trail: Floats) -> Ints:
    """Return the state that each step of a trail began in."""
    table = world.table
    return (table.first.searchsorted(trail[:, 1].astype(np.int64), "right") - 1) // table.width


def eased(share: float) -> float:
    """Return how far a motion that starts and stops gently has gone, at a share of its time."""
    share = min(1.0, max(0.0, share))
    return share * share * (3 - 2 * share)
