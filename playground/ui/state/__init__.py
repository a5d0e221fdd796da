"""What the window holds between frames: the open level, its runs, and the recent ones."""
