"""The nearest training item by its triples: TF-IDF, reduced by LSA, and Euclidean distance (thesis 3.2.3)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from generator.templating.slots import Brief

_DIMENSIONS = 200


def _terms(brief: Brief) -> list[str]:
    """Each triple's predicate and object. A rare entity is itself here, and not its type."""
    triples = brief.slots[:-1]
    return [term for each in triples for term in (*each.traits, (each.aliases and each.key) or each.symbols[0])]


@dataclass(frozen=True)
class Index:
    terms: Sequence[str]
    weights: NDArray[np.float32]  # (terms,), the inverse document frequencies
    components: NDArray[np.float32]  # (terms, dimensions)
    vectors: NDArray[np.float32]  # (items, dimensions)

    @classmethod
    def learn(cls, briefs: Sequence[Brief]) -> Self:
        from scipy.sparse import csr_array
        from scipy.sparse.linalg import aslinearoperator, eigsh

        frequencies = Counter(term for brief in briefs for term in set(_terms(brief)))
        # A term of one item alone says nothing about which items are alike.
        terms = sorted(term for term, count in frequencies.items() if count > 1)
        weights = np.array([np.log((1 + len(briefs)) / (1 + frequencies[term])) + 1 for term in terms], np.float32)
        empty = np.empty((0, 0), np.float32)
        rows = list(map(cls(terms, weights, empty, empty)._weighed, briefs))
        columns, values = (np.concatenate(each) for each in zip(*rows, strict=True))
        starts = np.cumsum([0, *(len(own) for own, _ in rows)])
        matrix = csr_array((values, columns, starts), shape=(len(briefs), len(terms)))
        if min(matrix.shape) > _DIMENSIONS + 1:
            # `svds` does the same, but gives its solver no seed.
            products = aslinearoperator(matrix.T) @ aslinearoperator(matrix)
            components = eigsh(products, _DIMENSIONS, rng=0)[1].T
        else:
            components = np.linalg.svd(matrix.toarray(), full_matrices=False)[2][:_DIMENSIONS]
        components = np.ascontiguousarray(components.T)
        return cls(terms, weights, components, matrix @ components)

    def nearest(self, brief: Brief) -> int:
        columns, values = self._weighed(brief)
        vector = values @ self.components[columns]
        # The squared distances, less the square of `vector`, which is the same in all of them.
        return int((self._squares - 2 * (self.vectors @ vector)).argmin())

    def _weighed(self, brief: Brief) -> tuple[NDArray[Any], NDArray[np.float32]]:
        counts = Counter(self._columns[term] for term in _terms(brief) if term in self._columns)
        columns = np.array(list(counts), np.int64)
        values = np.array(list(counts.values()), np.float32) * self.weights[columns]
        return columns, values / (np.linalg.norm(values) or 1)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    @cached_property
    def _squares(self) -> NDArray[np.float32]:
        squares: NDArray[np.float32] = (self.vectors**2).sum(1)
        return squares
