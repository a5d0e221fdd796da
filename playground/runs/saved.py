"""A run as a file: a zip of one JSON document and NumPy arrays, all stored by name."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from playground.agents.records import NONE
from playground.agents.registry import AGENTS
from playground.core.errors import PlaygroundError
from playground.files.paths import is_file, write_atomically
from playground.runs.run import Run
from playground.runs.saved_state import Arrays, changing_parts, named_parts, packed, unpacked
from playground.runs.saved_versions import migrated
from playground.worlds.packing import pack_world, unpack_world

VERSION = 3
DOCUMENT = "run.json"
MOST_BYTES = 2**30  # once unzipped
FEWEST_BINS = 1024  # so that the curve of a short run has room to go on

T = TypeVar("T")


def save_run(run: Run, path: Path | str) -> None:
    check_savable(run.agent.name)
    state, arrays = run.state, Arrays()
    parts = {name: packed(part, name, arrays) for name, part in _changing(run).items()}
    document = {
        "version": VERSION,
        "agent": run.agent.name,
        "index": run.index,
        "settings": state.settings,
        "world": pack_world(run.world),
        "rng": state.rng.bit_generator.state,
        "loop": _pack(state.loop),
        "learned": _pack(state.learned),
        "by_hand": state.by_hand,
        "arrays": list(arrays),
        "collections": {name: part for name, part in parts.items() if name not in arrays},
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
    name = "statistics.curve" if document["version"] >= 3 else "tally.curve"
    stored[name] = np.pad(stored[name], ((0, max(0, FEWEST_BINS - len(stored[name]))), (0, 0)))
    run = Run(world, agent, document["settings"], document["index"], len(stored[name]))
    fresh = _changing(run)
    document, stored = migrated(document, stored, fresh)
    for name, part in fresh.items():
        if not isinstance(part, np.ndarray):
            unpacked(document["collections"][name], stored, part)
        elif (array := stored.get(name, part)).shape == part.shape and array.dtype == part.dtype:
            part[...] = array
        else:
            raise ValueError(f"{name} has the wrong shape or type")
    run.state.rng.bit_generator.state = document["rng"]
    plain = ("loop", "learned", "by_hand")
    parts = {name: _unpack(getattr(run.state, name), document[name]) for name in plain}
    run.state = run.state._replace(**parts)
    _check_episode(run)
    for owner, state in (run.agent, run.state.agent), (run.driver, run.state.driver):
        if owner and not owner.is_sound(state, run.episode.time):
            raise ValueError("an agent's state points outside the world")
    return run


def _check_episode(run: Run) -> None:
    """Compiled kernels check no bounds, so what they index with is checked here."""
    here, counts, step, actions = run.episode, run.counts, run.latest.step, run.world.action_counts
    limit, room = run.settings["max_steps"], len(run.state.statistics.curve) * counts.bin_width
    if not (
        here.state >= 0
        and actions[here.state] > max(here.action, 0)
        and here.action >= NONE
        and 0 <= here.time < limit
        and 0 <= counts.episodes <= min(room, counts.steps)
        and room > 0
        and (step.state == NONE or (step.state >= 0 and 0 <= step.action < actions[step.state]))
    ):
        raise ValueError("the run is at a place that its world does not have")


def _changing(run: Run) -> dict[str, Any]:
    """Return the parts of the world, the agents and the statistics that a run can change."""
    owners = ("world", "agent", "driver", "statistics")
    return dict(part for name in owners for part in changing_parts(getattr(run.state, name), name))


def _pack(part: object) -> object:
    if isinstance(part, tuple):
        return {name: _pack(branch) for name, branch in named_parts(part).items()}
    return part


def _unpack(fresh: T, packed: Any) -> T:
    """The packed numbers, in the tuples and types of `fresh`."""
    if isinstance(fresh, tuple):
        parts = [_unpack(p, packed.get(name, _pack(p))) for name, p in named_parts(fresh).items()]
        return cast(T, getattr(fresh, "_make", tuple)(parts))
    kind = np.asarray(fresh).dtype
    return cast(T, np.asarray(packed).astype(kind, casting="safe").item())
