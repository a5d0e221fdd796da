"""A run as a file: a zip of one JSON document and NumPy arrays, all stored by name."""

import io
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from playground.agents.memory import NONE
from playground.agents.registry import AGENTS
from playground.errors import PlaygroundError
from playground.files import is_file, write_atomically
from playground.runs.run import Run
from playground.runs.saved_versions import arrays_of_version_1, document_of_version_1
from playground.runs.saved_worlds import pack_world, unpack_world

VERSION = 2
DOCUMENT = "run.json"
MOST_BYTES = 2**30  # once unzipped
FEWEST_BINS = 1024  # so that the curve of a short run has room to go on

T = TypeVar("T")


def save_run(run: Run, path: Path | str) -> None:
    check_savable(run.agent.name)
    state, arrays = run.state, dict(_arrays(run.state))
    document = {
        "version": VERSION,
        "agent": run.agent.name,
        "index": run.index,
        "settings": state.settings,  # every plain number in an agent's memory comes from these
        "world": pack_world(run.world),
        "rng": state.rng.bit_generator.state,
        "loop": _pack(state.loop),
        "learned": _pack(state.learned),
        "by_hand": state.by_hand,
        "arrays": list(arrays),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, json.dumps(document, default=lambda number: number.item()))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
        _check_size(archive, path)
    write_atomically(Path(path), data.getvalue())


def check_savable(agent_name: str) -> None:
    if agent_name not in AGENTS:
        raise PlaygroundError(
            "a run of your own agent cannot be saved, because a saved run never holds code; "
            "export its curve and Q-table as CSV instead"
        )


def load_run(path: Path | str) -> Run:
    if not is_file(Path(path)):
        raise PlaygroundError(f"{path}: there is no such file")
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive, path)
            document = json.loads(archive.read(DOCUMENT))
            if document["version"] <= VERSION and document["agent"] in AGENTS:
                return _restored(document, archive)
    except PermissionError as error:
        raise PlaygroundError(f"{path}: cannot be read: {error.strerror}") from error
    except TooLarge:
        raise
    except Exception as error:  # damage can surface as almost any error, from any layer
        raise PlaygroundError(f"{path}: is damaged, or is not a saved run") from error
    raise PlaygroundError(f"{path}: was saved by a newer release; upgrade RL Playground")


class TooLarge(PlaygroundError):
    """A run that is over the limit of the format."""


def _check_size(archive: zipfile.ZipFile, path: Path | str) -> None:
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise TooLarge(f"{path}: is over the limit of 1 GB for a saved run, once unzipped")


def _restored(document: dict[str, Any], archive: zipfile.ZipFile) -> Run:
    """A fresh run, filled in. What is newer than the file keeps its fresh value."""
    # Reading a member to its end is what verifies its checksum.
    stored = {
        name: np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
        for name in document["arrays"]
    }
    world, agent = unpack_world(document["world"]), AGENTS[document["agent"]]
    curve = stored["tally.curve"]
    stored["tally.curve"] = curve = np.pad(curve, ((0, max(0, FEWEST_BINS - len(curve))), (0, 0)))
    run = Run(world, agent, document["settings"], document["index"], len(curve))
    fresh = dict(_arrays(run.state))
    if document["version"] == 1:
        stored, document = arrays_of_version_1(stored, fresh), document_of_version_1(document)
    for name, array in stored.items():
        if (array.shape, array.dtype) != (fresh[name].shape, fresh[name].dtype):
            raise ValueError(f"{name} has the wrong shape or type")
        fresh[name][...] = array
    run.state.rng.bit_generator.state = document["rng"]
    plain = ("loop", "learned", "by_hand")
    parts = {name: _unpack(getattr(run.state, name), document[name]) for name in plain}
    run.state = run.state._replace(**parts)
    _check_place(run)
    memories = (run.agent, run.state.memory), (run.driver, run.state.driver_memory)
    for owner, memory in memories:
        if owner and memory and not owner.is_sound(memory, run.place.time):
            raise ValueError("an agent's memory points outside the world")
    return run


def _check_place(run: Run) -> None:
    """Compiled kernels check no bounds, so what they index with is checked here."""
    place, counts, step, actions = run.place, run.counts, run.latest.step, run.world.action_counts
    limit, room = run.settings["max_steps"], len(run.state.tally.curve) * counts.bin_width
    if not (
        place.state >= 0
        and actions[place.state] > max(place.action, 0)
        and place.action >= NONE
        and 0 <= place.time < limit
        and 0 <= counts.episodes <= min(room, counts.steps)
        and room > 0
        and (step.state == NONE or (step.state >= 0 and 0 <= step.action < actions[step.state]))
    ):
        raise ValueError("the run is at a place that its world does not have")


def _arrays(part: object, path: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    """Every array that a run can change, with a name such as `memory.own.steps.rewards`."""
    if isinstance(part, np.ndarray) and part.flags.writeable:
        yield path, part
    elif isinstance(part, tuple):
        for name, branch in _fields(part).items():
            yield from _arrays(branch, f"{path}.{name}" if path else name)


def _pack(part: object) -> object:
    if isinstance(part, tuple):
        return {name: _pack(branch) for name, branch in _fields(part).items()}
    return part


def _unpack(fresh: T, packed: Any) -> T:
    """The packed numbers, in the tuples and types of `fresh`."""
    if isinstance(fresh, tuple):
        parts = [_unpack(p, packed.get(name, _pack(p))) for name, p in _fields(fresh).items()]
        return cast(T, getattr(fresh, "_make", tuple)(parts))
    kind = np.asarray(fresh).dtype
    return cast(T, np.asarray(packed).astype(kind, casting="safe").item())


def _fields(part: tuple[object, ...]) -> dict[str, object]:
    return dict(zip(getattr(part, "_fields", map(str, range(len(part)))), part, strict=True))
