"""Planners that know the rules, one backup at a time (Sutton and Barto, chapter 4)."""
