"""One short file per learning rule. Start with q_learning.py."""
