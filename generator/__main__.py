"""`python -m generator`: the generator's commands, for a machine with no web packages."""

from generator.cli import commands

commands(prog_name="python -m generator")
