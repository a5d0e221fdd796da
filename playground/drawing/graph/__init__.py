"""The picture of a graph: what is in it, where that goes, and how it is painted."""
