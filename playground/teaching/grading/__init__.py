"""Marking a student's own agent."""
