"""An n-gram model with interpolated, modified Kneser-Ney smoothing, estimated as KenLM does (Heafield et al. 2013)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Gram = tuple[int, ...]
# KenLM's own, for an order with too few counts to estimate them from.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


class KneserNey:
    def __init__(self, sentences: Iterable[Sequence[int]], size: int, order: int = 5) -> None:
        """Each sentence has its start and end tokens. `size` is the vocabulary's."""
        self.order, self._size = order, size
        counts = [Counter[Gram]() for _ in range(order + 1)]
        for sentence in sentences:
            for end in range(2, len(sentence) + 1):
                gram = tuple(sentence[max(0, end - order) : end])
                counts[len(gram)][gram] += 1
        # Below the highest order, and but for a sentence's opening, a gram counts the words that it follows.
        for length in range(order, 1, -1):
            counts[length - 1].update(gram[1:] for gram in counts[length])
        self._discounts = list(map(_discounts, counts))
        self._following: dict[Gram, dict[int, int]] = defaultdict(dict)
        for gram, count in (pair for own in counts for pair in own.items()):
            self._following[gram[:-1]][gram[-1]] = count

    def distribution(self, context: Gram) -> NDArray[np.float64]:
        """The probability of each token after the context."""
        probabilities = np.full(self._size, 1 / self._size)
        for length in range(min(len(context), self.order - 1) + 1):
            if following := self._following.get(context[len(context) - length :]):
                counts = np.fromiter(following.values(), np.int64)
                discounts = self._discounts[length + 1][np.minimum(counts, 3) - 1]
                probabilities *= discounts.sum() / counts.sum()
                probabilities[list(following)] += (counts - discounts) / counts.sum()
        return probabilities


def _discounts(counts: Counter[Gram]) -> NDArray[np.float64]:
    """For counts of one, two and more (Chen and Goodman 1998, equation 26)."""
    seen = Counter(counts.values())
    if not all(seen[count] for count in (1, 2, 3, 4)):
        return np.array(_FALLBACK_DISCOUNTS)
    ratio = seen[1] / (seen[1] + 2 * seen[2])
    discounts = np.array([count - (count + 1) * ratio * seen[count + 1] / seen[count] for count in (1, 2, 3)])
    return discounts if (discounts > 0).all() else np.array(_FALLBACK_DISCOUNTS)
