"""The parts that several screens have."""
