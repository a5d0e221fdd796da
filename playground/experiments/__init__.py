"""Many agents, settings and seeds, named in a small file: a table, CSV and a figure."""
