"""From a level to the bytes of its file."""

from contextlib import suppress

from playground.files.source import LevelError, Source
from playground.levels.excerpt import excerpt
from playground.levels.model import GraphLevel, Level
from playground.levels.reader import level_in
from playground.levels.spelling import fresh_text
from playground.levels.splices import Splicer

# One change can call for another: defining the tile `s` gives an `s` in the grid a new meaning.
PASSES = 8


def level_text(
    level: Level, original: bytes | None = None, origin: str = "", stored: Level | None = None
) -> bytes:
    """Return a file that reads back as `level`, and differs from `original` only where it must.

    `origin` is the name that the file will have, which is the level's if the file gives none.
    `stored` is the level that `original` holds, with which a graph's other states need not be read.
    """
    if original and isinstance(level, GraphLevel) and isinstance(stored, GraphLevel):
        with suppress(LevelError):
            if data := _revised_in_part(level, original, origin, stored):
                return data
    text, encoding = fresh_text(level), "utf-8"
    if original is not None:
        source = Source(original, origin)
        with suppress(LevelError):
            if data := _revised(level, original, source):
                return data
        # The layout cannot be kept, as when a grid replaces a graph. The comments still are.
        text = "\n".join([*source.comments(source.root, 0, len(source.text)), text])
        encoding = source.encoding
    if not _same(level_in(Source(text.encode(), origin)), level):
        raise LevelError("this level would not read back the same; simplify its names")
    return (text if encoding == "utf-8" else f"\ufeff{text}").encode(encoding)


def _revised_in_part(
    level: GraphLevel, data: bytes, origin: str, stored: GraphLevel
) -> bytes | None:
    """Return a graph's revised file, reading only the states that changed, or None if it cannot."""
    if not (part := excerpt(data, stored, level)):
        return None
    source = Source(part.data, origin)
    found = level_in(source)
    if not _same(found.model_copy(update={"name": stored.name}), part.before):
        return None
    revised = _revised(part.after, part.data, source)
    whole = revised and all(revised.count(line) == 1 for line in part.left_out)
    return part.restored(revised) if revised and whole else None


def _revised(level: Level, data: bytes, source: Source) -> bytes | None:
    """Return the file with the smallest changes that make it this level, or None if none do."""
    bom = data.removesuffix(source.text.encode(source.encoding))
    for _ in range(PASSES):
        stored = level_in(source)
        if type(stored) is not type(level):
            break
        if _same(stored, level) and source.root.child("version"):
            return data
        data = bom + Splicer(source).rewrite(stored, level).encode(source.encoding)
        source = Source(data, source.origin)
    return None


def _same(one: Level, other: Level) -> bool:
    """Return whether two levels are equal, with states and actions in the same order."""
    if isinstance(one, GraphLevel) and isinstance(other, GraphLevel):
        orders = [[(name, *acts) for name, acts in level.states.items()] for level in (one, other)]
        return one == other and orders[0] == orders[1]
    return one == other
