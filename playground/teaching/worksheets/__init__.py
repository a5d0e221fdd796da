"""Exercises on paper: a learner's updates or a planner's sweeps, and their key."""
