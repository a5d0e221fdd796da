"""This package holds all that a screen, command or script can do with a level and an agent."""
