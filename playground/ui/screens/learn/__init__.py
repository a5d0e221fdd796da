"""Watching a learner, a planner or a lab."""
