"""The thesis's studies: designing one, taking part in it, and its results."""
