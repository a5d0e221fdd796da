"""Agents that keep a table of values (Sutton and Barto, chapters 5 to 7 and 12)."""
