"""Several systems on one corpus, trained, scored and reported together."""
