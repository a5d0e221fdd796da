"""What the rules share, and the support for users' own agents."""
