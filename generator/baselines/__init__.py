"""The baselines of the thesis (3.2)."""
