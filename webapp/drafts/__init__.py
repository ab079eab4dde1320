"""What editors write, as revisions that are only ever added."""
