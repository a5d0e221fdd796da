"""Agents that learn the policy itself (Sutton and Barto, chapter 13)."""
