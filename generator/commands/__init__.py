"""The parts of the generator's command line. Slow imports wait inside the commands, so that `--help` is quick."""
