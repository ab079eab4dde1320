from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from reuse_metrics import unmodified_share
from reuse_metrics.statistics import krippendorff_alpha, wilson_interval
from reuse_metrics.subsequence import longest_common

TOKENS = st.lists(st.sampled_from("abc"), max_size=12)


@given(TOKENS, TOKENS)
def test_the_common_subsequence_is_the_longest(one, other):
    @cache
    def by_definition(i, j):
        if i == len(one) or j == len(other):
            return 0
        if one[i] == other[j]:
            return 1 + by_definition(i + 1, j + 1)
        return max(by_definition(i + 1, j), by_definition(i, j + 1))

    assert longest_common(one, other) == by_definition(0, 0)


def test_content_translations_measure_is_over_the_longer_text():
    assert unmodified_share("a b c d", "a x c d e f") == 0.5


@given(st.integers(0, 500), st.integers(1, 500))
def test_the_interval_is_wilsons(count, others):
    expected = binomtest(count, count + others).proportion_ci(method="wilson")
    assert wilson_interval(count, count + others) == pytest.approx(tuple(expected), abs=1e-6)


def test_alpha_gives_krippendorffs_worked_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011): four observers, with missing values."""
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    assert krippendorff_alpha([list(map(int, unit)) for unit in units]) == pytest.approx(0.849, abs=0.0005)
    assert krippendorff_alpha([[1], [2]]) is None
