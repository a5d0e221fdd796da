"""The one kind of error that users are meant to read."""


class PlaygroundError(Exception):
    """An error that says what is wrong and how to mend it. It is shown with no traceback."""
