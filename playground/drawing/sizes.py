"""Sizes and spacing, in logical units. A canvas says how many pixels one of those is."""

TINY, SMALL, LABEL, BODY, LARGE, TITLE = 11, 12, 13, 14, 16, 18  # of text
GAP, PAD, RADIUS = 8, 14, 10
ROW = 32  # the height of a button


def line_height(size: float) -> int:
    """Return the distance from one line of text of this size to the next."""
    return round(size * 1.4)
