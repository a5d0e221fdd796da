"""The camera of a graph, which says what part of its layout is on screen, and how large."""

from pygame import FRect, Rect, Vector2
from pygame.typing import Point

LARGEST_FIT, LARGEST = 1.7, 3.0
READABLE = 0.72  # the zoom at which the window opens a graph that is too large to show whole


class GraphCamera:
    """A camera that fits the graph into its rectangle, until someone zooms or pans."""

    def __init__(self) -> None:
        self.zoom = 1.0
        self.centre = Vector2()
        self.fitting = True
        self.rect = Rect(0, 0, 1, 1)
        self._bounds = FRect(0, 0, 1, 1)
        self._whole = 1.0  # the zoom that shows all of it

    @property
    def shows_all(self) -> bool:
        """Whether the whole graph is in view."""
        return self.rect.inflate(2, 2).contains(self.box(self._bounds))

    def frame(self, rect: Rect, bounds: FRect, least: float) -> None:
        """Fit the whole of `bounds` into `rect`, unless that takes a zoom below `least`."""
        self.rect, self._bounds = rect.copy(), bounds
        self._whole = max(
            1e-9, min(LARGEST_FIT, rect.width / bounds.width, rect.height / bounds.height)
        )
        if self.fitting:
            self.zoom = self._whole if self._whole >= least else READABLE
            for axis in (0, 1):
                slack = max(0, bounds.size[axis] - rect.size[axis] / self.zoom) / 2
                middle = bounds.center[axis]
                self.centre[axis] = min(max(self.centre[axis], middle - slack), middle + slack)

    def position(self, point: Point) -> Vector2:
        """Return where a point of the layout is on screen."""
        return (Vector2(point) - self.centre) * self.zoom + self.rect.center

    def box(self, box: FRect) -> FRect:
        """Return where a box of the layout is on screen."""
        return FRect(self.position(box.topleft), Vector2(box.size) * self.zoom)

    def point_at(self, position: Point) -> Vector2:
        """Return the point of the layout that is at this position on screen."""
        return (Vector2(position) - self.rect.center) / self.zoom + self.centre

    def zoom_by(self, turns: int, position: Point | None) -> None:
        """Zoom by so many turns of the wheel, keeping the spot under `position` where it is."""
        anchor = position or self.rect.center
        spot = self.point_at(anchor)
        self.zoom = min(LARGEST, max(min(self._whole, 0.5), self.zoom * 1.25**turns))
        self.centre += spot - self.point_at(anchor)
        self.fitting = False

    def pan(self, by: Point) -> None:
        """Drag the graph, but never wholly out of view."""
        if Vector2(by).length_squared():
            near = self._bounds.inflate(Vector2(self.rect.size) * 0.8 / self.zoom)
            self.centre = Vector2(
                FRect(self.centre - Vector2(by) / self.zoom, (0, 0)).clamp(near).topleft
            )
            self.fitting = False

    def reveal(self, point: Point) -> None:
        """Bring a point of the layout into the middle, if it is out of view or near the edge."""
        if not self.rect.scale_by(0.9).collidepoint(self.position(point)) and not self.shows_all:
            self.centre = Vector2(point)
