"""DQN at top speed in the window: the memory that a long run takes, and whether it still rewinds.

`python -m benchmarks.long_dqn [MINUTES]` fails if the process passes 700 MB, or if a rewind does
not give the very network that the run had at that step.
"""

import sys
import time

from benchmarks.frames import opened, play
from benchmarks.processes import benchmark_environment, peak_megabytes
from playground.core.arrays import arrays_in
from playground.simulation.playback import Playback
from playground.ui.app import FRAME, App

MOST_MEGABYTES = 700
PARTS = 10  # of the run; it is rewound to the end of each


def weights(playback: Playback) -> bytes:
    """Return the weights of the network, at the step that is shown."""
    return b"".join(each.tobytes() for each in arrays_in(playback.timeline.run.state.agent.network))


def seek(app: App, playback: Playback, step: int) -> float:
    """Go to a step as the window does, and return the seconds that it took."""
    began = time.perf_counter()
    playback.seek(step)
    while playback.seeking:
        app.frame([], FRAME)
    return time.perf_counter() - began


def main(minutes: float) -> bool:
    """Print the memory during the run and the times of rewinds, and return whether it passed."""
    app, playback = opened("DQN on the cart-pole")
    timeline, seen = playback.timeline, {}
    for part in range(1, PARTS + 1):
        play(app, 60 * minutes / PARTS)
        assert playback.playing, playback.error
        seen[timeline.last] = weights(playback)
        print(
            f"minute {minutes * part / PARTS:g}: {timeline.last:,} steps, "
            f"{len(timeline.checkpoints)} checkpoints, peak {peak_megabytes():.0f} MB",
            flush=True,
        )
    back = [seek(app, playback, timeline.last - steps) for steps in range(1, 11)]
    far, same = [], []
    for step, expected in seen.items():
        far.append(seek(app, playback, step))
        same.append(timeline.run.steps == step and weights(playback) == expected)
    print(f"The slowest of ten single steps back took {max(back):.2f} s.")
    print(f"{sum(same)} of {len(same)} rewinds were exact; the slowest took {max(far):.1f} s.")
    print(f"Peak memory was {peak_megabytes():.0f} MB, against a limit of {MOST_MEGABYTES} MB.")
    return all(same) and peak_megabytes() < MOST_MEGABYTES


if __name__ == "__main__":
    with benchmark_environment():
        passed = main(float(sys.argv[1]) if sys.argv[1:] else 10)
    sys.exit(not passed)
