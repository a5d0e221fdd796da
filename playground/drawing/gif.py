"""Pictures of one size as an animated GIF."""

import io
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

COLOURS = 255  # the last of a GIF's 256 marks the pixels that a frame leaves as they are
FRAME, LAST_FRAME = 160, 2500  # milliseconds


def gif_of(frames: Sequence[Image.Image]) -> bytes:
    """Return a looping GIF. Its frames share one palette, so that nothing flickers."""
    counts: Counter[int] = Counter()
    for frame in frames:
        counts.update(dict(zip(*np.unique(_codes(frame), return_counts=True), strict=True)))
    codes = np.array(list(counts), "<u4")
    colours = codes.view(np.uint8).reshape(-1, 4)[:, :3]
    palette, nearest = _palette(colours.astype(float), np.array(list(counts.values())))
    places = np.zeros(1 << 24, np.uint8)
    places[codes] = nearest
    first, *rest = images = [Image.fromarray(places[_codes(frame)]) for frame in frames]
    for image in images:
        image.putpalette(colours[palette].tobytes())
    file, durations = io.BytesIO(), [FRAME] * len(rest) + [LAST_FRAME]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _codes(frame: Image.Image) -> NDArray[np.uint32]:
    """Return each pixel's colour as one number."""
    return np.asarray(np.asarray(frame.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF)


def _palette(
    colours: NDArray[np.float64], counts: NDArray[np.int64]
) -> tuple[list[int], NDArray[np.uint8]]:
    """Return which colours make the palette, and the place in it of each colour's nearest.

    Each choice is the colour whose pixels are worst served so far. That keeps flat areas exact
    and gradients fine, where Pillow's quantisers shift the first and band the second.
    """
    palette: list[int] = []
    errors, nearest = np.full(len(colours), 1e9), np.zeros(len(colours), np.uint8)
    while len(palette) < COLOURS and errors.any():
        palette.append(int(np.argmax(errors * counts)))
        distances = np.square(colours - colours[palette[-1]]).sum(axis=1)
        nearest[distances < errors] = len(palette) - 1
        errors = np.minimum(errors, distances)
    return palette, nearest
