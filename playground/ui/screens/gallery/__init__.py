"""The first screen, where the user chooses a lesson, a level, a lab or an experiment."""
