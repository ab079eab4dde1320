"""The Flask app, its tables, and the `germo` command."""
