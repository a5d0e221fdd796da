"""Lessons: their files, and each step worked out on a simulation. No pygame."""
