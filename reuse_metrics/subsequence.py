"""The longest common subsequence, on which Content Translation's check for unedited text rests."""

from collections.abc import Sequence

from reuse_metrics.tokens import shown_text, tokenize


def longest_common(one: Sequence[str], other: Sequence[str]) -> int:
    """Its length, with a bit for each token of `one` (Hyyrö 2004)."""
    places: dict[str, int] = {}
    for index, token in enumerate(one):
        places[token] = places.get(token, 0) | 1 << index
    unmatched = everything = (1 << len(one)) - 1
    for token in other:
        matches = unmatched & places.get(token, 0)
        unmatched = ((unmatched + matches) | (unmatched - matches)) & everything
    return len(one) - unmatched.bit_count()


def unmodified_share(generated: str, edited: str) -> float:
    """The common subsequence over the longer text. Unlike the reuse score, it falls as the editor adds to the text."""
    left, right = tokenize(generated), tokenize(shown_text(edited))
    return longest_common(left, right) / max(len(left), len(right), 1)
