"""The one exception that the database's absence raises. It stands apart so that the command starts without SQL."""


class OutageError(Exception):
    """The database is down, full or too busy. The message is its own first line, which holds nobody's text."""
