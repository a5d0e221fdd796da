"""Speed and stress. Run `python -m benchmarks`."""
