"""How sure a share is, and how far raters agree."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

_Z_95 = 1.959964


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays within 0 and 1 even for a handful of edits."""
    if not total:
        return 0.0, 1.0
    middle = (count + _Z_95**2 / 2) / (total + _Z_95**2)
    reach = _Z_95 * math.sqrt(count * (total - count) / total + _Z_95**2 / 4) / (total + _Z_95**2)
    return max(middle - reach, 0.0), min(middle + reach, 1.0)


def krippendorff_alpha(units: Iterable[Sequence[float]]) -> float | None:
    """For interval data, which for yes-or-no answers equals the nominal alpha.

    A unit is all the values that one thing was given. None if no thing has two, or all values are alike.
    """
    counted = [Counter(unit) for unit in units if len(unit) > 1]
    overall = sum(counted, Counter[float]())
    expected = _disagreement(overall)
    return 1 - sum(map(_disagreement, counted)) / expected if expected else None


def _disagreement(values: Counter[float]) -> float:
    squares = sum(values[a] * values[b] * (a - b) ** 2 for a, b in permutations(values, 2))
    return squares / max(values.total() - 1, 1)
