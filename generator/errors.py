"""The one exception that a caller's mistake raises."""

import msgspec

# What decoding raises for a text that is malformed, not UTF-8, or nested deeper than Python's stack.
UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class InputError(Exception):
    """Something that the user gave cannot be used. The message is one line and names the cause."""
