"""The two labs' screens."""
