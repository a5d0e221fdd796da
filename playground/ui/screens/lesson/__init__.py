"""A lesson: a real screen, with a guide beside it."""
