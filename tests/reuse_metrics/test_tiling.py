import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reuse_metrics import Tile, tile

texts = st.lists(st.sampled_from("abc"), max_size=24)
minimums = st.integers(1, 4)


def brute_force(generated, edited, minimum):
    generated, edited, tiles = list(generated), list(edited), []
    while True:
        runs = [
            (-length, i, j)
            for i in range(len(generated))
            for j in range(len(edited))
            for length in range(minimum, min(len(generated) - i, len(edited) - j) + 1)
            if generated[i : i + length] == edited[j : j + length]
        ]
        if not runs:
            return tiles
        negative, i, j = min(runs)
        tiles.append(Tile(i, j, -negative))
        generated[i : i - negative], edited[j : j - negative] = [0] * -negative, [1] * -negative


@given(texts, texts, minimums)
@settings(max_examples=400)
def test_agrees_with_brute_force(generated, edited, minimum):
    assert tile(generated, edited, minimum) == brute_force(generated, edited, minimum)


@given(texts, texts, minimums)
def test_tiles_never_overlap_and_the_longest_comes_first(generated, edited, minimum):
    tiles = tile(generated, edited, minimum)
    for side in ("generated", "edited"):
        covered = [getattr(each, side) + offset for each in tiles for offset in range(each.length)]
        assert len(covered) == len(set(covered))
    lengths = [each.length for each in tiles]
    assert lengths == sorted(lengths, reverse=True)


@pytest.mark.parametrize(
    ("generated", "edited", "expected"),
    [
        ("abcxabc", "abc", [Tile(0, 0, 3)]),
        ("abc", "xabcabc", [Tile(0, 1, 3)]),
        ("abcdefg", "efgxabcd", [Tile(0, 4, 4), Tile(4, 0, 3)]),
        ("ab", "ab", []),
        ("a" * 2000, "a" * 2000, [Tile(0, 0, 2000)]),
    ],
    ids=["earliest generated", "earliest edited", "moved", "too short", "all alike"],
)
def test_known_tilings(generated, edited, expected):
    assert tile(generated, edited) == expected
