"""One tab of an open level."""

from typing import TYPE_CHECKING

from playground.ui.dialogs import Choices
from playground.ui.scene import Scene

if TYPE_CHECKING:
    from playground.ui.studio import Studio


class Page(Scene):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.app)
        self.studio = studio

    def exports(self) -> Choices:
        return []
