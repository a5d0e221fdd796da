"""The page for watching a learner, a planner or a lab."""
