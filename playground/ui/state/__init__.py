"""The state that the window holds between frames: the open level, its runs, and recent runs."""
