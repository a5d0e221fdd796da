"""Agents stepping through worlds: one run, its history, and many runs at once."""
