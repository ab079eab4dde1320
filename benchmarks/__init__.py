"""Timings of Germo through the interfaces that people use. `make benchmark` runs them."""
