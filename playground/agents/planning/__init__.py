"""Agents that also learn from a model, or from stored steps (Sutton and Barto, chapter 8)."""
