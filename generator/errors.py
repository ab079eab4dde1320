"""The one exception that a caller's mistake raises."""


class InputError(Exception):
    """Something that the user gave cannot be used. The message is one line and names the cause."""
