"""The level editors."""
