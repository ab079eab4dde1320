"""Facts in, sentence out."""
