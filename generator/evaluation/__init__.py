"""Judging anyone's sentences from their text and the facts alone, by none of the generator's logic."""
