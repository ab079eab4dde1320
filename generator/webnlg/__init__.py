"""The WebNLG 2017 benchmark (Gardent et al. 2017): its data, its scoring, and our generator on it."""
