"""Reading YAML with located errors, and writing files safely."""
