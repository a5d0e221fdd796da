"""An experiment runs many agents, settings and seeds, and gives a table and a figure."""
