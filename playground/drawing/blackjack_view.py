"""Blackjack's table of cards, beside the book's maps for hands with and without a usable ace."""

from collections.abc import Sequence
from functools import cached_property

from pygame import FRect, Rect, Vector2

from playground.core.arrays import Ints
from playground.drawing import sizes
from playground.drawing.canvas import Canvas
from playground.drawing.scenery import scene
from playground.drawing.state_maps import MapsView
from playground.drawing.theme import Colour
from playground.drawing.view import sources
from playground.presenters.blackjack import PlayingCard, hand_of, hands
from playground.presenters.data import Board
from playground.presenters.roles import Role
from playground.worlds.blackjack import NATURAL

FELT, RED = (20, 99, 74), (190, 30, 45)
MAPS_WIDTH, LEAST_TABLE = 810, 160  # the least widths of maps with numbers, and of the cards' table
RESULTS: dict[int, tuple[str, Colour]] = {
    1: ("Won", Role.GOAL),
    0: ("A draw", Role.WHITE),
    -1: ("Lost", RED),
}
SHOWPIECE: list[list[PlayingCard | None]] = [
    [PlayingCard(7, "7", "♣"), None],
    [PlayingCard(1, "A", "♠"), PlayingCard(10, "K", "♥")],
]


class BlackjackView(MapsView):
    """The hand in play, and maps of the dealer's card against the player's total."""

    up, across, has_scene = 1, 2, True

    @cached_property
    def layers(self) -> list[Ints]:
        return super().layers[::-1]  # the book puts the usable ace first

    def draw(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        super().draw(canvas, rect, board)
        if board.arrows and not self.hint:
            self.hint = "H: hit. S: stick. BJ: a natural"

    @property
    def proportions(self) -> tuple[float, float]:
        return 2, 3

    def scene_width(self, width: int) -> float:
        spare = width - MAPS_WIDTH
        return min(spare, width / 4) if spare >= LEAST_TABLE else width / 4

    def draw_world(self, canvas: Canvas, rect: Rect, board: Board) -> None:
        with scene(canvas, rect, FELT):
            rim = FRect(rect).inflate(-12, -12)
            canvas.outline(rim, canvas.theme.mix(FELT, Role.WHITE, 0.18), 1.5, 8)
            if board.agent:
                self._draw_game(canvas, rim.inflate(-16, -8), board)
                return
            room = FRect(0, 0, 2.9, 1).fit(rim.inflate(-16, -0.2 * rim.height))
            for k, hand in enumerate(SHOWPIECE):
                half = FRect(room.x + k * room.width * 0.53, room.y, room.width * 0.47, room.height)
                _draw_hand(canvas, half, hand, room.height)

    def _draw_game(self, canvas: Canvas, rect: FRect, board: Board) -> None:
        """Draw the dealer's cards above the player's, with their totals and the result."""
        assert board.agent
        start, move = int(board.agent[0]), board.move
        rows: tuple[int, ...] = ()
        if move and len(steps := board.episodes()[1]):
            start, rows = int(sources(self.world, steps)[0]), tuple(map(int, steps[:, 1]))
        if not self.rules.parts_of(start):  # an ending, with nothing to say how it came about
            canvas.tag(self.world.state_name(start), rect.center, Role.WHITE, sizes.TITLE)
            return
        done = not move or move.progress >= 0.5
        player, dealer = hands(self.rules, start, rows if done else rows[:-1])
        size = max(sizes.SMALL, min(20, rect.height / 22))
        height = min(0.5 * rect.height - 2.9 * size, rect.width * 0.5)
        for name, cards, side in ("Dealer", dealer, -1), ("Player", player, 1):
            centre = Vector2(rect.centerx, rect.centery + side * (1.3 * size + height / 2))
            place = FRect(rect.x, centre.y - height / 2, rect.width, height)
            _draw_hand(canvas, place, [*cards, None] if len(cards) == 1 else cards, height)
            below = centre + (0, side * (height / 2 + 0.85 * size))
            canvas.text(f"{name} {_total(cards)}", below, size, Role.WHITE, "center", True)
        if move and done and move.step.terminated:
            words, colour = RESULTS[round(move.step.reward)]
            canvas.tag(f" {words} ", rect.center, colour, size)


def _total(cards: list[PlayingCard]) -> str:
    """Describe a hand, as it reads after its holder's name."""
    if len(cards) == 1:
        return f"shows {'an ace' if cards[0].value == 1 else cards[0].value}"
    soft, total = hand_of([card.value for card in cards])
    if total == NATURAL and len(cards) == 2:
        return "has a natural"
    return f"busts with {total}" if total > 21 else f"has {'a soft ' * soft}{total}"


def _draw_hand(
    canvas: Canvas, rect: FRect, cards: Sequence[PlayingCard | None], height: float
) -> None:
    """Draw cards in a row, which overlap if they must. None is a card that lies face down."""
    width = 0.7 * height
    pitch = min(1.08 * width, (rect.width - width) / (len(cards) - 1))
    left = rect.centerx - (width + pitch * (len(cards) - 1)) / 2
    for k, card in enumerate(cards):
        corner = Vector2(left + k * pitch, rect.y)
        canvas.sprites(_card, (width, height), [(card and card.suit, corner)])
        if card:
            ink = RED if card.suit in "♥♦" else Role.BLACK
            size = min(0.26 * height, max(9, pitch * 0.62))
            canvas.text(card.rank, corner + (0.09 * width, 0.7 * size + 2), size, ink, bold=True)


def _card(canvas: Canvas, rect: FRect, suit: str | None) -> None:
    """Draw a card's back, or its face with a large sign of its suit."""
    radius, unit = rect.width / 9, rect.width / 4.2
    canvas.box(rect, Role.WHITE, radius)
    canvas.outline(rect, canvas.theme.mix(Role.WHITE, Role.BLACK, 0.25), 1, radius)
    if suit is None:
        canvas.box(rect.inflate(-radius * 1.3, -radius * 1.3), RED, radius / 2)
        canvas.outline(rect.inflate(-radius * 2.6, -radius * 2.6), Role.WHITE, 1, radius / 3)
    centre = Vector2(rect.center) + (Vector2(0.3, 0.75) * unit if suit else Vector2())
    ink = Role.WHITE if suit is None else RED if suit in "♥♦" else Role.BLACK

    def shape(*corners: tuple[float, float]) -> None:
        canvas.polygon([centre + Vector2(corner) * unit for corner in corners], ink)

    def lobe(x: float, y: float) -> None:
        canvas.disc(centre + Vector2(x, y) * unit, 0.52 * unit, ink)

    if suit in (None, "♦"):
        shape((0, -1.1), (0.8, 0), (0, 1.1), (-0.8, 0))
        return
    up = -1 if suit == "♥" else 1
    lobe(-0.48, 0.3 * up)
    lobe(0.48, 0.3 * up)
    if suit == "♣":
        lobe(0, -0.5)
    else:
        shape((-0.88, -0.03 * up), (0, -1.1 * up), (0.88, -0.03 * up), (0, 0.4 * up))
    if suit != "♥":
        shape((0, -0.1), (0.3, 1.2), (-0.3, 1.2))
