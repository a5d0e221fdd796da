"""A lab is a small demonstration of prediction, which can be stepped like a run."""
