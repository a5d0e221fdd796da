"""Features, and models that generalise from some states to the others."""
