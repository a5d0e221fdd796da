"""A playground for reinforcement learning."""
