"""The parts that several agents share: ways to explore, step sizes and stored steps."""
