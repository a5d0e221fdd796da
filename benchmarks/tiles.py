"""Steps per second of tile-coded Sarsa on mountain car, against the same algorithm in C."""

from benchmarks.reference import share_of_c


def measure() -> list[tuple[str, str, str]]:
    share = share_of_c("tile_sarsa", "mountain-car", "semi-gradient-sarsa", episodes=5000)
    return [("Tile-coded Sarsa on mountain car", share, "65% of C")]
