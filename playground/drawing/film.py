"""Films of a run's learning, as animated GIFs."""

import io
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from playground.core.tasks import raise_if_cancelled
from playground.files.outputs import GIF, save_as

FRAMES = 60
LARGEST = 1100  # the most that a board grows to in a film, which holds all its frames in memory
COLOURS = 255  # the last of a GIF's 256 marks the pixels that a frame leaves as they are
FRAME, LAST_FRAME = 160, 2500  # milliseconds


@dataclass(frozen=True)
class Film:
    """An animated GIF, which plays in a notebook."""

    data: bytes = field(repr=False)

    def save(self, file: str | Path) -> None:
        """Write it to a file that ends in `.gif`, replacing only our own unchanged film."""
        save_as(file, {".gif": GIF}, lambda _: self.data)

    def _repr_html_(self) -> str:
        return f'<img alt="A run" src="data:image/gif;base64,{b64encode(self.data).decode()}">'


def film_of(last: int, frame_at: Callable[[int], Image.Image]) -> Film:
    """Return a film of counts from 0 to `last`. Frames are closest at first, where most changes."""
    frames: list[Image.Image] = []
    for count in sorted({round(last * share**2.5) for share in np.linspace(0, 1, FRAMES).tolist()}):
        raise_if_cancelled(len(frames) / FRAMES)
        frames.append(frame_at(count))
    return Film(gif_of(frames))


def gif_of(frames: Sequence[Image.Image]) -> bytes:
    """Return a looping GIF. Its frames share one palette, so that nothing flickers."""
    found, counts = zip(*(np.unique_counts(_codes(frame)) for frame in frames), strict=True)
    codes, which = np.unique_inverse(np.concatenate(found))
    colours = codes.view(np.uint8).reshape(-1, 4)[:, :3]
    palette, nearest = _palette(colours, np.bincount(which, np.concatenate(counts)))
    places = np.zeros(1 << 24, np.uint8)
    places[codes] = nearest
    first, *rest = images = [Image.fromarray(places.take(_codes(frame))) for frame in frames]
    for image in images:
        image.putpalette(colours[palette].tobytes())
    file, durations = io.BytesIO(), [FRAME] * len(rest) + [LAST_FRAME]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()


def _codes(frame: Image.Image) -> NDArray[np.uint32]:
    """Return each pixel's colour as one number."""
    padded = np.frombuffer(frame.tobytes("raw", "RGBX"), "<u4").reshape(frame.height, frame.width)
    return np.asarray(padded & 0xFFFFFF)


def _palette(
    colours: NDArray[np.uint8], counts: NDArray[Any]
) -> tuple[list[int], NDArray[np.uint8]]:
    """Return which colours make the palette, and the place in it of each colour's nearest.

    Each choice is the colour whose pixels are worst served so far. That keeps flat areas exact
    and gradients fine, where Pillow's quantisers shift the first and band the second.
    """
    palette: list[int] = []
    channels = np.ascontiguousarray(colours.T, np.int32)
    errors, nearest = np.full(len(colours), 1e9), np.zeros(len(colours), np.uint8)
    while len(palette) < COLOURS and errors.any():
        palette.append(int(np.argmax(errors * counts)))
        distances = np.square(channels - channels[:, palette[-1:]]).sum(axis=0, dtype=np.int32)
        nearest[distances < errors] = len(palette) - 1
        errors = np.minimum(errors, distances)
    return palette, nearest
