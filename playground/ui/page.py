"""One tab of an open level."""

from typing import TYPE_CHECKING

from playground.ui.kit.dialogs import Choices
from playground.ui.scene import Scene
from playground.worlds.world import World

if TYPE_CHECKING:
    from playground.ui.studio import Studio


class Page(Scene):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.app)
        self.studio = studio

    def adopt(self, world: World) -> None:
        """Go on in this world, which the edited level has become."""

    def exports(self) -> Choices:
        return []
