"""Whether a difference between two systems on the same items is more than chance."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
_RESAMPLES = 1000


def paired_bootstrap(one: Table, other: Table, score: Callable[[Table], float] = np.sum) -> float:
    """The two-sided p-value of the difference (Koehn 2004).

    Each table has a row of counts for each item, and `score` turns their column sums into a figure.
    """
    dice, count = np.random.default_rng(0), len(one)
    draws = (np.bincount(dice.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES))
    differences = np.array([score(weights @ one) - score(weights @ other) for weights in draws])
    rarer = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (_RESAMPLES + 1))
