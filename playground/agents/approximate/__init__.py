"""Agents that approximate their values (Sutton and Barto, chapters 9 to 11)."""
