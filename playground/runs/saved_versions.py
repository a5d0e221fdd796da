"""Saved runs of earlier format versions, brought up to the present one."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

# Parts of the arrays' names in version 1, and since.
RENAMED = {
    ".chances": ".behaviour_probabilities",
    ".rehearsed": ".replayed",
    "own.recent.": "own.replay_buffer.",
    "own.past.": "own.replay_buffer.",
    "own.goals": "own.targets",
    "own.outcomes.": "own.model.outcomes.",
    "own.slots": "own.model.heads",
}


def document_of_version_1(document: dict[str, Any]) -> dict[str, Any]:
    def renamed(part: Any) -> Any:
        return json.loads(json.dumps(part).replace('"chance"', '"behaviour_probability"'))

    return document | {"loop": renamed(document["cursor"]), "learned": renamed(document["learned"])}


def arrays_of_version_1(stored: Arrays, fresh: Arrays) -> Arrays:
    """Dyna-Q's model held one outcome for each action. That becomes the first of its outcomes."""
    arrays = {}
    for name, array in stored.items():
        for old, new in RENAMED.items():
            name = name.replace(old, new)
        if ".model.outcomes." in name:
            array = np.concatenate([array, fresh[name][len(array) :]])
        arrays[name] = array
    for name in fresh:
        if name.endswith(".model.counts"):
            tried = arrays[name.replace(".counts", ".outcomes.added")][0]
            arrays[name] = (np.arange(len(fresh[name])) < tried).astype(np.float64)
    return arrays
