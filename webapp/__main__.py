"""`python -m webapp`: the `germo` command, for when its script is not on the path."""

from webapp.cli import germo

germo(prog_name="germo")
