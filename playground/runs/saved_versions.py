"""Saved runs of earlier format versions, brought up to the present one."""

import json
from typing import Any

import numpy as np

from playground.runs.saved_state import Arrays

# Parts of the names of arrays and of the loop's fields, in each version and in the next.
RENAMED_AFTER = {
    1: {
        "cursor": "loop",
        "chances": "behaviour_probabilities",
        "chance": "behaviour_probability",
        "rehearsed": "replayed",
        "own.recent.": "own.replay_buffer.",
        "own.past.": "own.replay_buffer.",
        "own.goals": "own.targets",
        "own.outcomes.": "own.model.outcomes.",
        "own.slots": "own.model.heads",
    },
    2: {
        "driver_memory.": "driver.",
        "memory.": "agent.",
        "tally.": "statistics.",
        "own.": "extra.",
        '"place"': '"episode"',
        'point"': 'observation"',
    },
}
# Every agent had these arrays until version 3, even one that had no use for them.
ONCE_SHARED = ("q", "decayed", "tries", "updates")


def migrated(
    document: dict[str, Any], stored: Arrays, fresh: dict[str, Any]
) -> tuple[dict[str, Any], Arrays]:
    """Return a file's document and arrays as the present version has them for this fresh state."""
    version = document["version"]
    if version >= 3:
        return document, stored
    loop = {name: document[name] for name in ("cursor", "loop", "learned") if name in document}
    document = document | json.loads(_renamed(json.dumps(loop), version))
    arrays = {}
    for old_name, array in stored.items():
        if name := _present_name(_renamed(old_name, version), fresh):
            arrays[name] = array[:, : fresh[name].shape[1]] if name.endswith(".updates") else array
    return document, _with_one_outcome_each(arrays, fresh) if version == 1 else arrays


def _renamed(text: str, version: int) -> str:
    for later in range(version, 3):
        for old, new in RENAMED_AFTER[later].items():
            text = text.replace(old, new)
    return text


def _present_name(name: str, fresh: dict[str, Any]) -> str | None:
    """Return where an array belongs, now that each kind of agent has a state of its own."""
    owner, _, rest = name.partition(".")
    moved = f"{owner}.{rest.removeprefix('extra.')}", name.replace(".extra.steps.", ".extra.")
    preferences = [f"{owner}.preferences"] if rest == "q" else []
    found = next((each for each in (name, *moved, *preferences) if each in fresh), None)
    if found is None and rest not in ONCE_SHARED:
        raise ValueError(f"no run has an array {name}")
    return found


def _with_one_outcome_each(arrays: Arrays, fresh: dict[str, Any]) -> Arrays:
    """Turn the one outcome that Dyna-Q's model held for each action into the first of a list."""
    for name, array in fresh.items():
        if ".model.outcomes." in name:
            arrays[name] = np.concatenate([arrays[name], array[len(arrays[name]) :]])
        if name.endswith(".model.counts"):
            tried = arrays[name.replace(".counts", ".outcomes.added")][0]
            arrays[name] = (np.arange(len(array)) < tried).astype(np.float64)
    return arrays
