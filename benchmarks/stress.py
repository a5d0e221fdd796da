"""A long run of the tests' random tester.

`python -m benchmarks.stress [EVENTS] [SEED]` ends with a traceback if the window meets a fault,
or loses an edit or a run.
"""

import os
import sys
import tempfile
from pathlib import Path

from playground.ui.app import new_app
from tests.ui.random_tester import stress

if __name__ == "__main__":
    count, first_seed = map(int, [*sys.argv[1:], *("200000", "0")[len(sys.argv) - 1 :]])
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"SDL_VIDEODRIVER": "dummy", "PLAYGROUND_HOME": home}
        for name, events in sorted(stress(new_app(), count, first_seed, Path(home)).items()):
            print(f"{events:7,} {name}")
