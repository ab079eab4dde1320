"""A quick, seeded round of what tests/drills does at length."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.fuzzing import PARSERS, feed

PIECES = [b"", b"null", b"[]", b"{}", b"-1", b"1e999", b"9" * 30, b"\\u0000", b"\xff", b'"', b"\r", b"{{", b"[" * 2000]
EDITS = st.tuples(st.integers(0, 3000), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=3))


@pytest.mark.parametrize("name", PARSERS)
def test_each_sample_is_taken(name, tmp_path):
    assert feed(name, PARSERS[name][1], tmp_path)


@pytest.mark.parametrize("name", PARSERS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EDITS, min_size=1, max_size=3))
def test_a_damaged_sample_is_taken_or_refused_and_raises_nothing_else(name, tmp_path, edits):
    data = bytearray(PARSERS[name][1])
    for place, length, piece in edits:
        data[place % (len(data) + 1) : place % (len(data) + 1) + length] = piece
    feed(name, bytes(data), tmp_path)
