"""The one kind of error that users are meant to read."""


class PlaygroundError(Exception):
    """Says what is wrong and how to mend it. Shown as it is, with no traceback."""
