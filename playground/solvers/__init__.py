"""Exact answers for worlds that have a transition table."""
