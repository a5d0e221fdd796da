"""The algorithms. Read `a_plain_loop.py` first, then `agent.py`, then any of the folders.

The folders follow the parts of Sutton and Barto's *Reinforcement Learning: An Introduction*.
"""
